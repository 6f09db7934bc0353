package foreign

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/internal/data/filefen"
	"github.com/sparchess/spar/internal/data/table"
)

// runRows is how many rows are sorted in memory at a time.
const runRows = 1 << 17

// Scratch is space that is appended to and read at random.
type Scratch interface {
	io.Writer
	io.ReaderAt
}

// A Sorter brings together the rows of each game of a table, in bounded memory.
type Sorter struct {
	scratch Scratch
	size    int64
	runs    []*run
	pending []sortedRow
	sources []place // of each file
}

// sortedRow is a row in the form that it has in the scratch space.
type sortedRow struct {
	game, ply, file, number int64
	cells                   string
}

func (r *sortedRow) compare(other *sortedRow) int {
	return cmp.Or(cmp.Compare(r.game, other.game), cmp.Compare(r.ply, other.ply),
		cmp.Compare(r.file, other.file), cmp.Compare(r.number, other.number))
}

// NewSorter returns a sorter that keeps its rows in scratch.
func NewSorter(scratch Scratch) *Sorter { return &Sorter{scratch: scratch} }

// GameOrder follows the rows of a table's batches, to tell whether they need a [Sorter].
type GameOrder struct {
	// Together asks only that each game's rows be together, and not that they rise.
	Together bool

	last        sortedRow
	begun, fell bool
	seen        map[int64]bool
}

// maxSeenGames bounds the memory of a GameOrder. Beyond it, games must rise.
const maxSeenGames = 1 << 20

// Holds takes the next batch, and reports whether the order is still kept.
func (o *GameOrder) Holds(batch Batch) bool {
	b, ok := batch.(*tableBatch)
	for i := 0; ok && i < b.rows(); i++ {
		rec := record.At(b.cells, i)
		if rec[record.Game].Kind == table.Null {
			continue
		}
		row := sortedRow{game: record.ParseGame(rec[record.Game])}
		if !o.Together {
			row.ply = plyIn(rec)
		}
		o.fell = o.fell || o.begun && row.compare(&o.last) < 0
		startsGame := !o.begun || row.game != o.last.game
		o.last, o.begun = row, true
		switch {
		case !o.Together, len(o.seen) == maxSeenGames:
			if o.fell {
				return false
			}
		case startsGame && o.seen[row.game]:
			return false
		case startsGame && o.seen == nil:
			o.seen = map[int64]bool{row.game: true}
		case startsGame:
			o.seen[row.game] = true
		}
	}
	return true
}

// NamesGames reports whether a batch is of a table with a column of games.
func NamesGames(batch Batch) bool {
	b, ok := batch.(*tableBatch)
	for i := 0; ok && i < b.rows(); i++ {
		if record.At(b.cells, i)[record.Game].Kind != table.Null {
			return true
		}
	}
	return false
}

// Add takes the rows of a batch that name their games, and returns the others, or nil.
func (s *Sorter) Add(batch Batch) (Batch, error) {
	b, ok := batch.(*tableBatch)
	if !ok {
		return batch, nil
	}
	if n := len(s.sources); n == 0 || s.sources[n-1].file != b.places[0].file {
		s.sources = append(s.sources, b.places[0])
	}
	rest := &tableBatch{first: b.first, malformed: map[int]error{}}
	for i := range b.rows() {
		rec := record.At(b.cells, i)
		if rec[record.Game].Kind == table.Null {
			rest.addAt(rec, b.places[i], b.malformed[i])
			continue
		}
		s.pending = append(s.pending, sortedRow{
			game: record.ParseGame(rec[record.Game]), ply: plyIn(rec),
			file: int64(len(s.sources) - 1), number: b.places[i].number, cells: packCells(rec),
		})
	}
	var err error
	if len(s.pending) >= runRows {
		err = s.spill()
	}
	if rest.rows() == 0 {
		return nil, err
	}
	return rest, err
}

// plyIn gives a row's ply, or else what its FEN says of it, or else -1.
func plyIn(rec *record.Record) int64 {
	if ply, ok := record.Number(rec[record.Ply]); ok {
		return int64(ply)
	}
	const turnField = 1
	fen := rec[record.FEN].Text
	if number, _ := strconv.ParseInt(filefen.Counter(fen, filefen.MoveNumber), 10, 32); number > 1 {
		return 2*(number-1) + int64(strings.Count(strings.Fields(fen)[turnField], "b"))
	}
	return -1
}

func packCells(rec *record.Record) string {
	packed := make([]byte, 0, 160)
	for _, cell := range rec {
		text := cell.String()
		packed = append(binary.AppendUvarint(packed, uint64(len(text))), text...)
	}
	return string(packed)
}

func unpackCells(packed string) (rec record.Record) {
	for column := range rec {
		length, n := binary.Uvarint([]byte(packed[:min(len(packed), binary.MaxVarintLen64)]))
		if length > 0 {
			rec[column] = table.Cell{Kind: table.Text, Text: packed[n:][:length]}
		}
		packed = packed[n+int(length):]
	}
	return rec
}

// spill writes the pending rows as one sorted run.
func (s *Sorter) spill() error {
	slices.SortFunc(s.pending, func(a, b sortedRow) int { return a.compare(&b) })
	var data []byte
	for _, row := range s.pending {
		for _, n := range [...]int64{row.game, row.ply, row.file, row.number, int64(len(row.cells))} {
			data = binary.AppendVarint(data, n)
		}
		data = append(data, row.cells...)
	}
	s.runs = append(s.runs, &run{r: bufio.NewReader(io.NewSectionReader(s.scratch, s.size, int64(len(data))))})
	s.size, s.pending = s.size+int64(len(data)), s.pending[:0]
	_, err := s.scratch.Write(data)
	return err
}

// A run is sorted rows, of which head is the next.
type run struct {
	r    *bufio.Reader
	head sortedRow
}

func (r *run) advance() (err error) {
	var length int64
	for _, n := range [...]*int64{&r.head.game, &r.head.ply, &r.head.file, &r.head.number, &length} {
		*n, err = binary.ReadVarint(r.r)
		if err != nil {
			return err
		}
	}
	cells := make([]byte, length)
	_, err = io.ReadFull(r.r, cells)
	r.head.cells = string(cells)
	return err
}

// Finish hands over all rows in order of game and ply.
func (s *Sorter) Finish(emit func(Batch) error) error {
	if err := s.spill(); err != nil {
		return err
	}
	var queue []*run // in order of their heads
	enqueue := func(r *run) error {
		if err := r.advance(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		at, _ := slices.BinarySearchFunc(queue, r, func(a, b *run) int { return b.head.compare(&a.head) })
		queue = slices.Insert(queue, at, r)
		return nil
	}
	for _, r := range s.runs {
		if err := enqueue(r); err != nil {
			return err
		}
	}
	var game []sortedRow
	for b := new(tableBatch); len(queue) > 0; {
		next := queue[len(queue)-1]
		game, queue = append(game, next.head), queue[:len(queue)-1]
		if err := enqueue(next); err != nil {
			return err
		}
		if len(queue) > 0 && queue[len(queue)-1].head.game == game[0].game && len(game) < runRows {
			continue
		}
		s.addGame(b, game)
		game = game[:0]
		if b.rows() >= BatchRows || len(queue) == 0 {
			if err := emit(b); err != nil {
				return err
			}
			b = new(tableBatch)
		}
	}
	return nil
}

// addGame adds the rows that bear one number. If it has a ply twice, the number was
// given to several games, as in files that each count from 0, or that were joined.
// A game then ends with its file, or where the ply stops rising.
func (s *Sorter) addGame(b *tableBatch, rows []sortedRow) {
	inFiles, inOneFile := false, false
	for i := 1; i < len(rows); i++ {
		if row, previous := &rows[i], &rows[i-1]; row.ply >= 0 && row.ply == previous.ply {
			inFiles = inFiles || row.file != previous.file
			inOneFile = inOneFile || row.file == previous.file && row.cells != previous.cells
		}
	}
	switch {
	case inOneFile:
		slices.SortFunc(rows, func(a, b sortedRow) int {
			return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.number, b.number))
		})
	case inFiles:
		slices.SortStableFunc(rows, func(a, b sortedRow) int { return cmp.Compare(a.file, b.file) })
	}
	var start int64 // the number in its file of the game's first row
	for i, row := range rows {
		rec, at := unpackCells(row.cells), s.sources[row.file]
		at.number = row.number
		if i == 0 || row.file != rows[i-1].file || row.ply <= rows[i-1].ply {
			start = row.number
		}
		switch {
		case inOneFile:
			rec[record.Game] = table.Cell{Kind: table.Text, Text: fmt.Sprintf("row %d of file %d", start, row.file)}
		case inFiles:
			rec[record.Game] = table.Cell{Kind: table.Integer, Integer: row.game + row.file*gamesPerInput}
		}
		b.addAt(&rec, at, nil)
	}
}
