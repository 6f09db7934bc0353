package rules_test

import (
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/perft"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

func readTable(t *testing.T, path string) [][]string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var rows [][]string
	for line := range strings.Lines(string(data)) {
		rows = append(rows, strings.Split(strings.TrimRight(line, "\r\n"), "\t"))
	}
	if len(rows) < 2 {
		t.Fatalf("%s has no cases", path)
	}
	return rows[1:]
}

func variant(t testing.TB, name string) *rules.Variant {
	t.Helper()
	v, err := rules.LoadVariant(name)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func position(t testing.TB, name, fen string) rules.Position {
	t.Helper()
	if fen == "" {
		return variant(t, name).Start()
	}
	p, err := variant(t, name).ParseFEN(fen)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func sortedText(moves []rules.Move) string {
	var names []string
	for _, m := range moves {
		names = append(names, m.String())
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

// strayPawnCase has a Pawn on d7, behind its own third rank. ParseFEN must refuse
// that, so the case's moves are checked on an unvalidated board.
const strayPawnCase = "8/3p3k/8/3pn3/3QP3/8/8/K7 w - - 0 1"

func TestMoveCases(t *testing.T) {
	for _, row := range readTable(t, "testdata/moves.tsv") {
		t.Run(row[6], func(t *testing.T) {
			p, err := variant(t, row[0]).ParseFEN(row[1])
			if row[1] == strayPawnCase {
				if err == nil {
					t.Error("ParseFEN took a Pawn behind its third rank")
				}
				p, err = variant(t, row[0]).ParseFENWithStrayPawns(row[1])
			}
			if err != nil {
				t.Fatal(err)
			}
			outcome := p.Outcome()
			got := []string{p.FEN(), strconv.FormatBool(p.InCheck()), outcome.Result.String(), string(outcome.Termination), sortedText(p.LegalMoves())}
			if !slices.Equal(got, row[1:6]) {
				t.Errorf("got  %q\nwant %q", got, row[1:6])
			}
		})
	}
}

// sized picks a size for -short, for a plain run or for -full.
func sized(short, plain, full int) int {
	switch {
	case testenv.Full():
		return full
	case testing.Short():
		return short
	default:
		return plain
	}
}

// checkPerft leaves the largest counts to -full.
func checkPerft(t *testing.T, name, fen string, depth int, want string) {
	t.Helper()
	if nodes, _ := strconv.Atoi(want); nodes > sized(5_000, 500_000, math.MaxInt) {
		return
	}
	got, err := perft.Count(t.Context(), position(t, name, fen), depth)
	if err != nil || strconv.FormatInt(got, 10) != want {
		t.Errorf("%s %q depth %d: got %d, %v; want %s", name, fen, depth, got, err, want)
	}
}

func TestPerftCases(t *testing.T) {
	for _, row := range readTable(t, "testdata/perft.tsv") {
		for i, want := range row[2:] {
			checkPerft(t, row[0], row[1], i+1, want)
		}
	}
}

func TestPerftFromTheStart(t *testing.T) {
	for _, c := range []struct{ name, fourPlies, fivePlies string }{
		{"quangtrung", "316137", "8228097"},
		{"princes", "964624", "31373002"},
		{"princes+sixpoint", "964624", "31367588"},
		{"chess", "197281", "4865609"},
	} {
		start := position(t, c.name, "")
		if got, err := perft.Count(t.Context(), start, 4); err != nil || strconv.FormatInt(got, 10) != c.fourPlies {
			t.Errorf("%s: got %d, %v; want %s", c.name, got, err, c.fourPlies)
		}
		checkPerft(t, c.name, "", 5, c.fivePlies)
	}
}

func TestPerftStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := perft.Count(ctx, position(t, "chess", ""), 30); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want cancellation", err)
	}
}

func BenchmarkPerft(b *testing.B) {
	for _, name := range []string{"quangtrung", "princes", "chess"} {
		b.Run(name, func(b *testing.B) {
			var total int64
			for b.Loop() {
				nodes, _ := perft.Count(b.Context(), position(b, name, ""), 5)
				total += nodes
			}
			b.ReportMetric(float64(total)/1e6/b.Elapsed().Seconds(), "Mnodes/s")
		})
	}
}
