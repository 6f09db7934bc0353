package foreign

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sparchess/spar/rules"
)

// Whole files of every format are tested in datasets, which decodes their labels.

func TestEveryLegalMoveSurvivesABinpack(t *testing.T) {
	chess, _ := rules.ParseVariant("chess")
	random := rand.New(rand.NewPCG(1, 0))
	for _, fen := range []string{
		"r3k2r/pPppqpb1/bn2pnp1/3PN3/Pp2P3/2N2Q1p/1PPBBPpP/R3K2R b KQkq a3",
		"r3k2r/8/8/2pP4/8/8/8/R3K2R w Kq c6",
		"4r2k/8/8/2PpP3/8/8/8/4K3 w - d6", // one of the two captors is pinned
	} {
		position, err := chess.ParseFEN(fen)
		if err != nil {
			t.Fatal(err)
		}
		for range 60 {
			moves := position.LegalMoves()
			if len(moves) == 0 {
				break
			}
			var w bitWriter
			for _, move := range moves {
				w.writeMove(&position, move)
			}
			r := bitReader{data: w.data}
			for _, want := range moves {
				if got, err := r.readMove(&position); err != nil || got != want {
					t.Fatalf("%s in %s reads back as %s, %v", want, position.FEN(), got, err)
				}
			}
			position.Play(moves[random.IntN(len(moves))])
		}
	}
}

func TestEveryScoreSurvivesABinpack(t *testing.T) {
	var w bitWriter
	for score := math.MinInt16; score <= math.MaxInt16; score++ {
		w.writeNumber(zigzag(int16(score)))
	}
	r := bitReader{data: w.data}
	for want := math.MinInt16; want <= math.MaxInt16; want++ {
		if got, err := r.readNumber(); err != nil || int(unzigzag(got)) != want {
			t.Fatalf("%d reads back as %d, %v", want, unzigzag(got), err)
		}
	}
}
