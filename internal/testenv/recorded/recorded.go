// Package recorded holds a game to what Fairy-Stockfish was seen to make of it.
package recorded

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/perft"
	"github.com/sparchess/spar/internal/splitmix"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

// Check runs the rows of a file, each a game's name and then one of these, with tabs between:
//
//	perft  FEN  DEPTH  COUNT
//	games  RESULT:PLIES:MOVES ...
//
// The games are seeded and random, from seed 1 on. MOVES is the sum of the legal moves over the plies.
func Check(t *testing.T, path string, load func(name string) (*rules.Variant, error)) {
	t.Helper()
	const quickCount = 200_000
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		row := strings.Split(strings.TrimSpace(line), "\t")
		variant, err := load(row[0])
		if err != nil {
			t.Fatal(err)
		}
		if row[1] == "games" {
			checkGames(t, variant, strings.Fields(row[2]))
			continue
		}
		position, err := variant.ParseFEN(row[2])
		if err != nil {
			t.Fatal(err)
		}
		depth, _ := strconv.Atoi(row[3])
		if want, _ := strconv.ParseInt(row[4], 10, 64); want <= quickCount || testenv.Full() {
			if got, _ := perft.Count(t.Context(), position, depth); got != want || want == 0 {
				t.Errorf("%s %s: perft %d is %d, want %d", row[0], row[2], depth, got, want)
			}
		}
	}
}

func checkGames(t *testing.T, variant *rules.Variant, games []string) {
	t.Helper()
	const quickGames = 6
	if !testenv.Full() {
		games = games[:min(len(games), quickGames)]
	}
	for i, want := range games {
		if got := play(t, variant, uint64(i+1)); got != want && !strings.HasPrefix(want, got+":") {
			t.Errorf("%s: game %d is %s, want %s", variant, i+1, got, want)
		}
	}
}

func play(t *testing.T, variant *rules.Variant, seed uint64) string {
	t.Helper()
	const maxPlies = 1000
	game, total := rules.NewGame(variant.Start()), 0
	for ply := uint64(0); ; ply++ {
		position, outcome := game.Position(), game.Outcome()
		if outcome.Termination == rules.InsufficientMaterial {
			return outcome.Result.String() // Fairy-Stockfish plays on to a later draw
		}
		if outcome.Result != rules.InPlay || ply == maxPlies {
			return fmt.Sprint(outcome.Result, ":", ply, ":", total)
		}
		moves := position.LegalMoves()
		slices.SortFunc(moves, func(a, b rules.Move) int { return strings.Compare(a.String(), b.String()) })
		move := moves[splitmix.Mix(seed<<32|ply)%uint64(len(moves))]
		checkTexts(t, position, move)
		total += len(moves)
		if err := game.Play(move); err != nil {
			t.Fatal(err)
		}
	}
}

// checkTexts reads back a position and a move from all that is written of them.
func checkTexts(t *testing.T, position *rules.Position, move rules.Move) {
	t.Helper()
	fen := position.FEN()
	if read, err := position.Variant().ParseFEN(fen); err != nil || read != *position {
		t.Fatalf("%s reads back as another position: %v", fen, err)
	}
	fromCoordinates, _ := position.ParseMove(move.String())
	if fromSAN, err := position.ParseSAN(position.SAN(move)); fromSAN != move || fromCoordinates != move {
		t.Fatalf("%s: %s or %s reads back as another move: %v", fen, move, position.SAN(move), err)
	}
}
