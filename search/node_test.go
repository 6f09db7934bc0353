package search

import (
	"math/rand/v2"
	"testing"

	"github.com/sparchess/spar/rules"
)

func TestOnlyTheMoversMovesFit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, v := range rules.Variants() {
		p := v.Start()
		var earlier []rules.Move
		for range 200 {
			for _, m := range earlier {
				if fits(&p, m) {
					t.Fatalf("%s: the opponent's %s fits", p.FEN(), m)
				}
			}
			moves := p.LegalMoves()
			if len(moves) == 0 {
				break
			}
			for _, m := range moves {
				if !fits(&p, m) {
					t.Fatalf("%s: %s is legal, but does not fit", p.FEN(), m)
				}
			}
			p.Play(moves[random.IntN(len(moves))])
			earlier = moves
		}
	}
}
