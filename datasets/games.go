package datasets

import (
	"context"
	"slices"

	"github.com/sparchess/spar/datasets/internal/foreign"
)

// UnknownGames says why the latest [Scan] could not tell which rows share a game,
// or is empty if it could. Rows that differ in [Row.GameKey] may then be of one
// game, so they are not independent evidence.
func (s *Source) UnknownGames() string {
	for i, in := range s.inputs {
		isSelfPlay := in.manifest != nil && !in.manifest.Imported
		if s.last != nil && !isSelfPlay && s.last.inputs[i].games.looksBroken() {
			return in.name + " does not show which positions share a game"
		}
	}
	return ""
}

// gatherGames makes later scans bring together the rows of each game that a table
// names, and reports whether any need it. Finding out takes a pass over those tables.
func (s *Source) gatherGames(ctx context.Context) (sorts bool) {
	namesGames := func(in *input) bool { return in.namesGames }
	for _, in := range s.inputs {
		// A table of several files is always checked, and more strictly.
		if len(in.parts) <= 1 && (in.namesGames || slices.ContainsFunc(in.parts, namesGames)) {
			in.checkOrder(ctx, &s.options, &foreign.GameOrder{Together: true})
			sorts = sorts || in.order == needsSorting
		}
	}
	return sorts
}

// gameTally judges whether the runs of rows that bear one game's number are whole games.
// It goes by the rows alone, so its verdict survives an import and an export.
type gameTally struct {
	rows, runs int64
	// lone counts the runs of one row, resumed those that begin at a later ply than the
	// run before them ends, and falls those whose number is lower than that run's.
	lone, resumed, falls int64

	game    int64
	ply     int
	runRows int
}

func (t *gameTally) add(row *Row) {
	if t.rows == 0 || row.Game != t.game {
		t.endRun()
		t.runs++
		if t.rows > 0 && row.Game < t.game {
			t.falls++
		}
		// A file without move numbers has only the plies 0 and 1.
		if t.rows > 0 && row.Ply > max(t.ply, 1) {
			t.resumed++
		}
	}
	t.rows++
	t.runRows++
	t.game, t.ply = row.Game, row.Ply
}

func (t *gameTally) endRun() {
	if t.runRows == 1 {
		t.lone++
	}
	t.runRows = 0
}

func (t *gameTally) merge(other *gameTally) {
	other.endRun()
	t.rows, t.runs = t.rows+other.rows, t.runs+other.runs
	t.lone, t.resumed, t.falls = t.lone+other.lone, t.resumed+other.resumed, t.falls+other.falls
}

func (t *gameTally) looksBroken() bool {
	const tolerated = 0.2
	exceeds := func(count, all int64) bool { return count > 1 && float64(count) > tolerated*float64(all) }
	// Spar numbers what it finds in rising order, so numbers in no order are a table's own.
	if exceeds(t.falls, t.runs) {
		return false
	}
	return exceeds(t.lone, t.rows) || exceeds(t.resumed, t.runs)
}
