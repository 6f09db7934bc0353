package rules_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/gamefile"
	"github.com/sparchess/spar/internal/testenv"
)

// Each start is rich in one thing that move generators get wrong.
var chessStarts = []string{
	"",
	"r3k2r/1b4bq/8/2n2N2/2N2n2/8/1B4BQ/R3K2R w KQkq - 0 1",
	"2b5/p1p1p1p1/8/KP1P1P1r/R1p1p1pk/8/1P1P1P1P/2B5 w - - 0 1",
	"n1r1k2r/1P4P1/3P4/8/8/3p4/1p4p1/N1R1K2R w Kk - 0 1",
}

func TestChessPerftMatchesStockfish(t *testing.T) {
	testenv.Slow(t)
	random := rand.New(rand.NewPCG(1, 2))
	var fens []string
	for game := range 400 {
		p := position(t, "chess", chessStarts[game%len(chessStarts)])
		for range random.IntN(60) {
			if moves := p.LegalMoves(); len(moves) > 0 {
				p.Play(moves[random.IntN(len(moves))])
			}
		}
		fens = append(fens, p.FEN())
	}
	checkPerftAgainstStockfish(t, "chess", "", fens)
}

func TestGameFilesMatchFairyStockfish(t *testing.T) {
	testenv.Slow(t)
	// Debian's build lacks atomic, and counts a mate by a dropped shogi Pawn. The recorded counts cover those.
	examples := slices.DeleteFunc(gamefile.Examples(), func(name string) bool { return name == "atomic" || strings.HasSuffix(name, "shogi") })
	for _, source := range append(examples, "testdata/games/newzealand.toml", "testdata/games/gardner.toml", "testdata/games/almost.toml") {
		v, random := variant(t, source), rand.New(rand.NewPCG(1, 2))
		var fens []string
		for len(fens) < sized(1, 4, 40) {
			p := v.Start()
			for range random.IntN(80) {
				if moves := p.LegalMoves(); len(moves) > 0 {
					p.Play(moves[random.IntN(len(moves))])
				}
			}
			fens = append(fens, p.FEN())
		}
		checkPerftAgainst(t, "fairy-stockfish", v.ID(), "setoption name UCI_Variant value "+v.String()+"\n", fens)
	}
}

func checkPerftAgainstStockfish(t *testing.T, name, setUp string, fens []string) {
	t.Helper()
	checkPerftAgainst(t, "stockfish", name, setUp, fens)
}

func checkPerftAgainst(t *testing.T, program, name, setUp string, fens []string) {
	t.Helper()
	const depth = 3
	testenv.Slow(t)
	stockfish := exec.CommandContext(t.Context(), testenv.Program(t, program))
	var script strings.Builder
	script.WriteString(setUp)
	for _, fen := range fens {
		fmt.Fprintf(&script, "position fen %s\ngo perft %d\n", fen, depth)
		script.WriteString("ucinewgame\n") // waits for the count to finish
	}
	stockfish.Stdin = strings.NewReader("setoption name Hash value 1\n" + script.String() + "quit\n")
	output, err := stockfish.Output()
	counts := regexp.MustCompile(`Nodes searched: (\d+)`).FindAllStringSubmatch(string(output), -1)
	if err != nil || len(counts) != len(fens) {
		t.Fatalf("%s gave %d counts for %d positions: %v", program, len(counts), len(fens), err)
	}
	for i, fen := range fens {
		checkPerft(t, name, fen, depth, counts[i][1])
	}
}
