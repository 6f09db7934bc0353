package search_test

import (
	"slices"
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/search"
)

func TestThreadsShareOneBudget(t *testing.T) {
	const budget = 60_000
	for _, name := range []string{"chess", "crazyhouse"} {
		game := newGame(t, name, "", "e4 d5")
		// The table is small, so that the threads often write one entry.
		s := search.New(eval.Material(game.Position().Variant()), search.Options{TableBytes: 1 << 14, Threads: 4})
		got := s.Search(t.Context(), game, search.Limits{HardNodes: budget}, nil)
		if got.Nodes < budget || !slices.Contains(game.Position().LegalMoves(), got.Move) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestThreadsAgreeOnAMate(t *testing.T) {
	game := newGame(t, "chess", "r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq - 1 1", "")
	s := search.New(eval.Material(game.Position().Variant()), search.Options{Threads: 3})
	for range 2 {
		got := s.Search(t.Context(), game, search.Limits{Depth: 9}, nil)
		if got.Score != eval.WinIn(3) || game.Position().SAN(got.Move) != "Nf6+" {
			t.Errorf("got %+v", got)
		}
		s.Reset()
	}
}
