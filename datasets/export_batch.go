package datasets

import (
	"fmt"
	"io"
	"iter"

	"github.com/sparchess/spar/datasets/internal/foreign"
	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/distinct"
	"github.com/sparchess/spar/internal/splitmix"
	"github.com/sparchess/spar/rules"
)

// exporter writes batches in order.
type exporter struct {
	ExportResult
	put        func(item []byte) error
	format     foreign.Codec
	seen       distinct.Set // nil if duplicates are kept
	zeroScores bool
}

func (ex *exporter) write(f formatted) error {
	start := 0
	for _, item := range f.items {
		if ex.admits(item) {
			if err := ex.put(f.text[start:item.end]); err != nil {
				return err
			}
		}
		start = item.end
	}
	return nil
}

// admits counts an item, and reports whether to write it.
func (ex *exporter) admits(item item) bool {
	if item.unscored {
		ex.Unscored += int64(item.positions)
		return false
	}
	if ex.seen != nil && !ex.seen.Add(item.hash) {
		ex.Duplicates += int64(item.positions)
		return false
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

// end closes the item that has just been appended to the text.
func (ex *exporter) end(f *formatted, first *Row, positions int, hash uint64) {
	unscored := ex.format.Scored && !first.HasScore
	f.items = append(f.items, item{end: len(f.text), hash: hash, positions: int32(positions), unscored: unscored})
}

func (ex *exporter) formatRows(rows iter.Seq[*Row]) (f formatted, err error) {
	for row := range rows {
		row = ex.prepare(row)
		f.text, err = ex.format.AppendRow(f.text, row)
		if err != nil {
			return f, ex.refuse(row, err)
		}
		ex.end(&f, row, 1, uint64(row.Position.Hash()))
	}
	return f, nil
}

func (ex *exporter) refuse(row *Row, cause error) error {
	return fmt.Errorf("game %d, ply %d cannot be written as %s: %w", row.Game, row.Ply, ex.format.Format, cause)
}

// formatGames writes each unbroken run of moves as a game, so a filter that
// drops a position also ends the game before it.
func (ex *exporter) formatGames(rows iter.Seq[*Row]) (f formatted, _ error) {
	var run []Row
	for row := range rows {
		row = ex.prepare(row)
		if n := len(run); n > 0 && !ex.continues(row, &run[n-1]) {
			if err := ex.formatRun(&f, run); err != nil {
				return f, err
			}
			run = run[:0]
		}
		run = append(run, *row)
	}
	if len(run) == 0 {
		return f, nil
	}
	err := ex.formatRun(&f, run)
	return f, err
}

func (ex *exporter) formatRun(f *formatted, run []Row) (err error) {
	f.text, err = ex.format.AppendGame(f.text, run)
	if err != nil {
		return ex.refuse(&run[0], err)
	}
	ex.end(f, &run[0], len(run), hashOfRun(run))
	return nil
}

func (ex *exporter) continues(row, previous *Row) bool {
	keptAlike := row.HasScore == previous.HasScore || !ex.format.Scored
	return keptAlike && row.Result == previous.Result && row.Move != rules.NoMove && labelled.Follows(row, previous)
}

// blockBytes is the size at which Stockfish ends a block of a binpack. It suits any other format.
const blockBytes = 1 << 20

// A blockWriter gathers whole items into blocks, and writes them with their format's headers.
type blockWriter struct {
	w       io.Writer
	format  foreign.Codec
	stopped func() error
	block   []byte
	begun   bool
}

func (b *blockWriter) add(item []byte) error {
	if !b.begun {
		b.block, b.begun = append(b.block, b.format.Header...), true
	}
	b.block = append(b.block, item...)
	if len(b.block) < blockBytes {
		return nil
	}
	return b.flush()
}

func (b *blockWriter) flush() error {
	if len(b.block) == 0 {
		return nil
	}
	if err := b.stopped(); err != nil {
		return err
	}
	if b.format.AppendBlockHeader != nil {
		if _, err := b.w.Write(b.format.AppendBlockHeader(nil, len(b.block))); err != nil {
			return err
		}
	}
	_, err := b.w.Write(b.block)
	b.block = b.block[:0]
	return err
}

func hashOfRun(run []Row) uint64 {
	hash := uint64(run[0].Position.Hash())
	for i := range run {
		hash = splitmix.Mix(hash) + uint64(run[i].Move)
	}
	return hash
}
