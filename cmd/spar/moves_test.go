package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/cmd/spar/internal/analysis"
	"github.com/sparchess/spar/cmd/spar/internal/bench"
)

func TestMovesReportsTheEnding(t *testing.T) {
	got := sparJSON[map[string]any](t, "moves", "--fen", "8/3P4/8/8/8/7k/8/K7 w - - 0 1", "--moves", "d7c8")
	if moves, ok := got["moves"].([]any); !ok || len(moves) != 0 || got["result"] != "1-0" || got["termination"] != "pawnmate" ||
		got["check"] != false || got["fen"] != "2P5/8/8/8/8/7k/8/K7 b - - 0 1" {
		t.Errorf("got %v", got)
	}
}

func TestMovesListsThemInOrder(t *testing.T) {
	got := sparJSON[movesResult](t, "moves", "--variant", "princes")
	if len(got.Moves) != 31 || !slices.IsSorted(got.Moves) || got.Result != "*" || got.Termination != "" {
		t.Errorf("got %+v", got)
	}
	if text := mustSpar(t, "moves"); !strings.Contains(text, "Black to move. Legal moves (23)") {
		t.Errorf("got %s", text)
	}
}

func TestPerftDivides(t *testing.T) {
	got := sparJSON[analysis.Count](t, "perft", "--variant", "chess", "--depth", "3", "--divide")
	if got.Nodes != 8902 || len(got.Divide) != 20 || got.Divide["e2e4"] != 600 {
		t.Errorf("got %+v", got)
	}
	spar(t, "perft").wantError(t, exitUsage, "--depth is required")
	spar(t, "perft", "--depth", "-1").wantError(t, exitUsage, "--depth must be")
}

func TestBenchHasASignature(t *testing.T) {
	first, second := sparJSON[bench.Result](t, "bench", "--depth", "5"), sparJSON[bench.Result](t, "bench", "--depth", "5")
	if first.Nodes == 0 || first.Nodes != second.Nodes {
		t.Errorf("%d nodes, then %d", first.Nodes, second.Nodes)
	}
}
