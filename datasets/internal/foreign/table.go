package foreign

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/internal/data/table"
	"github.com/sparchess/spar/rules"
)

// A Constant is a column with one value, such as a folder named "key=value" stands for.
type Constant struct {
	Title string
	Value table.Cell
}

// parseHeader finds the columns among a file's titles, and gives a record of the
// constants that stand in for others.
func (s *Splitter) parseHeader(titles []string) (header record.Header, constants record.Record, err error) {
	all, values := slices.Clone(titles), []table.Cell(nil)
	for _, constant := range s.Constants {
		if !slices.ContainsFunc(all, func(title string) bool { return strings.EqualFold(title, constant.Title) }) {
			all, values = append(all, constant.Title), append(values, constant.Value)
		}
	}
	header, err = record.ParseHeader(all, s.ScoresOnly)
	for column, place := range header {
		if place >= len(titles) {
			constants[column], header[column] = values[place-len(titles)], -1
		}
	}
	return header, constants, err
}

// place is where a row stands: on a line, or else among the rows of its file.
type place struct {
	file   string
	number int64
	isLine bool
}

func onLine(file string, line int) place { return place{file, int64(line), true} }

func (p place) String() string {
	if p.isLine {
		return fmt.Sprintf("%s:%d", p.file, p.number)
	}
	return fmt.Sprintf("%s: row %d", p.file, p.number)
}

// tableBatch is rows of named columns.
type tableBatch struct {
	first     int64
	cells     []table.Cell
	places    []place
	malformed map[int]error
	isPlain   bool
	bytes     int // of the text that its rows were cut from, where that is known
}

// maxTableBytes cuts a batch short when its rows are very long.
const maxTableBytes = 4 * maxBatchBytes

// A tableCutter gathers the rows of one file into batches.
type tableCutter struct {
	splitter *Splitter
	wrap     func(*tableBatch) Batch // if the format has a batch of its own
	batch    tableBatch
}

// add adds a row, or what is wrong with it.
func (c *tableCutter) add(rec *record.Record, at place, bad error) error {
	b := &c.batch
	if c.splitter.GamesOnly && b.rows() > 0 && rec[record.Game] == b.last()[record.Game] {
		return nil
	}
	if b.endsBefore(rec) {
		if err := c.flush(); err != nil {
			return err
		}
	}
	if b.cells == nil {
		b.cells = make([]table.Cell, 0, roomyRows*record.Width)
		b.places = make([]place, 0, roomyRows)
		b.malformed = map[int]error{}
	}
	b.addAt(rec, at, bad)
	return nil
}

// endsBefore reports whether the batch is full, and may end before a row.
func (b *tableBatch) endsBefore(next *record.Record) bool {
	switch {
	case b.rows() > 0 && b.bytes > maxTableBytes:
		return true
	case b.rows() < BatchRows:
		return false
	case next[record.Game].Kind != table.Null:
		return true
	}
	return endsBefore(b.rows(), b.last()[record.FEN].Text, next[record.FEN].Text)
}

// fail returns a fault of the file, after the rows before it, whose own faults come first.
func (c *tableCutter) fail(fault error) error {
	if err := c.flush(); err != nil {
		return err
	}
	return fault
}

// flush emits the rows that have been added.
func (c *tableCutter) flush() error {
	b := c.batch
	b.first, c.batch = c.splitter.next, tableBatch{}
	if c.wrap != nil {
		return c.splitter.emit(c.wrap(&b))
	}
	return c.splitter.emit(&b)
}

func (b *tableBatch) addAt(rec *record.Record, at place, bad error) {
	if bad != nil {
		b.malformed[b.rows()], rec = bad, new(record.Record)
	}
	b.cells, b.places = append(b.cells, rec[:]...), append(b.places, at)
}

func (b *tableBatch) last() *record.Record           { return record.At(b.cells, b.rows()-1) }
func (b *tableBatch) rows() int                      { return len(b.cells) / record.Width }
func (b *tableBatch) Size() (games, positions int64) { return 0, int64(b.rows()) }

func (b *tableBatch) Variant() *rules.Variant {
	for i := range b.rows() {
		if name := record.At(b.cells, i)[record.Variant].String(); name != "" {
			if variant, err := rules.ParseVariant(name); err == nil {
				return variant
			}
		}
	}
	return nil
}

func (b *tableBatch) FENs(*rules.Variant) (fens []string) {
	for i := range b.rows() {
		fens = append(fens, record.At(b.cells, i)[record.FEN].String())
	}
	return fens
}

func (b *tableBatch) Decode(_ *rules.Variant, sink Sink) error {
	for i := range b.rows() {
		err := b.malformed[i]
		if err == nil {
			err = sink.Entry(Entry{
				Record: record.At(b.cells, i), Number: b.first + int64(i),
				MoverScore: b.isPlain, MoverResult: b.isPlain, StockfishUnits: b.isPlain,
			})
		}
		if err != nil {
			if err := sink.Reject(fmt.Errorf("%s: %w", b.places[i], err)); err != nil {
				return err
			}
		}
	}
	return nil
}
