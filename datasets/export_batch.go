package datasets

import (
	"fmt"
	"io"
	"iter"

	"github.com/sparchess/spar/datasets/internal/foreign"
	"github.com/sparchess/spar/internal/splitmix"
	"github.com/sparchess/spar/rules"
)

// exporter writes batches in order.
type exporter struct {
	ExportResult
	w          io.Writer
	format     foreign.Format
	seen       map[uint64]struct{} // nil if duplicates are kept
	zeroScores bool
}

func (ex *exporter) write(f formatted) error {
	if ex.format.Header != "" && ex.Positions == 0 && len(f.items) > 0 {
		if _, err := io.WriteString(ex.w, ex.format.Header); err != nil {
			return err
		}
	}
	kept, start := f.text[:0], 0
	for _, item := range f.items {
		if ex.admits(item) {
			kept = append(kept, f.text[start:item.end]...)
		}
		start = item.end
	}
	_, err := ex.w.Write(kept)
	return err
}

// admits counts an item, and reports whether to write it.
func (ex *exporter) admits(item item) bool {
	if item.unscored {
		ex.Unscored += int64(item.positions)
		return false
	}
	if ex.seen != nil {
		if _, duplicate := ex.seen[item.hash]; duplicate {
			ex.Duplicates += int64(item.positions)
			return false
		}
		ex.seen[item.hash] = struct{}{}
	}
	ex.Positions += int64(item.positions)
	return true
}

// prepare returns a row as it is to be written.
func (ex *exporter) prepare(row *Row) *Row {
	if !ex.zeroScores {
		return row
	}
	zeroed := *row
	zeroed.Score, zeroed.HasScore = 0, true
	return &zeroed
}

// formatted is a batch as bytes, in items that can be dropped one by one.
type formatted struct {
	text  []byte
	items []item
}

// item is a position, or a game.
type item struct {
	end       int // in the text
	hash      uint64
	positions int32
	unscored  bool
}

func (ex *exporter) formatRows(rows iter.Seq[*Row]) (f formatted, err error) {
	for row := range rows {
		row = ex.prepare(row)
		if f.text, err = ex.format.AppendRow(f.text, (*foreign.Row)(row)); err != nil {
			return f, ex.refuse(row, err)
		}
		f.items = append(f.items, item{
			end: len(f.text), hash: uint64(row.Position.Hash()), positions: 1, unscored: ex.format.Scored && !row.HasScore,
		})
	}
	return f, nil
}

func (ex *exporter) refuse(row *Row, cause error) error {
	return fmt.Errorf("game %d, ply %d cannot be written as %s: %w", row.Game, row.Ply, ex.format.Name, cause)
}

// formatGames writes each unbroken run of moves as a game, so a filter that
// drops a position also ends the game before it.
func (ex *exporter) formatGames(rows iter.Seq[*Row]) (f formatted, err error) {
	var run []foreign.Row
	endRun := func() {
		if len(run) > 0 {
			if f.text, err = ex.format.AppendGame(f.text, run); err != nil {
				err = ex.refuse((*Row)(&run[0]), err)
			}
			f.items = append(f.items, item{
				end: len(f.text), hash: hashOfRun(run), positions: int32(len(run)), unscored: ex.format.Scored && !run[0].HasScore,
			})
			run = run[:0]
		}
	}
	for row := range rows {
		row = ex.prepare(row)
		if n := len(run); n > 0 && !ex.continues(row, (*Row)(&run[n-1])) {
			if endRun(); err != nil {
				return f, err
			}
		}
		run = append(run, foreign.Row(*row))
	}
	endRun()
	return f, err
}

func (ex *exporter) continues(row, previous *Row) bool {
	return row.Move != rules.NoMove && row.follows(previous) && (row.HasScore == previous.HasScore || !ex.format.Scored)
}

func hashOfRun(run []foreign.Row) uint64 {
	hash := uint64(run[0].Position.Hash())
	for i := range run {
		hash = splitmix.Mix(hash) + uint64(run[i].Move)
	}
	return hash
}
