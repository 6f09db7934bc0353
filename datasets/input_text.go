package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/datasets/internal/table"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
)

const (
	// maxTitleLines is how many lines of prose may stand above the data.
	maxTitleLines = 20
	// maxBatchBytes cuts a batch short when its lines are very long.
	maxBatchBytes = 4 << 20
)

// splitLabelled passes over any titles, and reads a table if it then finds a
// header, and otherwise labelled lines.
func (s *splitter) splitLabelled(lines *textin.Lines) error {
	var firstTitle error
	for titles := 0; titles <= maxTitleLines && lines.Scan(); {
		line := lines.Text()
		if header, separator, ok := record.SplitHeader(line); ok {
			return s.splitCSV(lines, header, separator)
		}
		switch {
		case record.IsFiller(line):
		case !record.IsTitle(line):
			return s.splitLines(lines)
		default:
			titles++
			firstTitle = cmp.Or(firstTitle,
				lines.Errorf("%s is no labelled position, nor a header with a fen column", record.Quote(line)))
		}
	}
	return cmp.Or(lines.Err(), firstTitle)
}

// lineBatch is labelled lines.
type lineBatch struct {
	name  string
	first int64
	rows  int64
	text  strings.Builder
	lines []lineEnd
}

// lineEnd is where a line ends in its batch's text, and its number in its file.
type lineEnd struct{ end, number int }

// splitLines starts at the current line.
func (s *splitter) splitLines(lines *textin.Lines) error {
	for more, lastBytes := true, 0; more; {
		b := &lineBatch{name: lines.Name(), first: s.next}
		if s.pass != counting {
			b.text.Grow(lastBytes + lastBytes/8)
			b.lines = make([]lineEnd, 0, batchRows)
		}
		for ; more && b.rows < batchRows && b.text.Len() < maxBatchBytes; more = lines.Scan() {
			line := lines.Bytes()
			if !record.StartsLikeBoard(line) && record.IsFiller(string(line)) {
				continue
			}
			if b.rows++; s.pass != counting {
				b.text.Write(line)
				b.lines = append(b.lines, lineEnd{b.text.Len(), lines.Number()})
			}
		}
		lastBytes = b.text.Len()
		s.next += b.rows
		if err := s.emit(b); err != nil {
			return err
		}
	}
	return lines.Err()
}

func (b *lineBatch) size() Size              { return Size{Positions: b.rows} }
func (b *lineBatch) variant() *rules.Variant { return nil }

func (b *lineBatch) decode(d *decoder) error {
	counters := 2
	if d.variant.HasLead() {
		counters++
	}
	var line record.Line
	text, start := b.text.String(), 0
	for i, at := range b.lines {
		err := line.Parse(text[start:at.end], counters)
		if err == nil {
			err = d.foreign(&line.Record, b.first+int64(i), line.MoverScore)
		}
		if err != nil {
			if err := d.reject(fmt.Errorf("%s:%d: %w", b.name, at.number, err)); err != nil {
				return err
			}
		}
		start = at.end
	}
	return nil
}

func (s *splitter) splitCSV(lines *textin.Lines, header []string, separator rune) error {
	reader, err := record.NewCSVReader(lines, header, separator)
	for err == nil {
		var b *tableBatch
		b, err = readCSVBatch(lines.Name(), reader)
		if b.rows() == 0 {
			break
		}
		b.first = s.next
		s.next += int64(b.rows())
		if err := s.emit(b); err != nil {
			return err
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// readCSVBatch returns the rows before any error along with it.
func readCSVBatch(name string, reader *record.CSVReader) (*tableBatch, error) {
	var numbers []int
	b := &tableBatch{
		cells:     make([]table.Cell, 0, batchRows*record.Width),
		malformed: map[int]error{},
		place:     func(row int) string { return fmt.Sprintf("%s:%d", name, numbers[row]) },
	}
	var rec record.Record
	for row := range batchRows {
		number, bad, err := reader.Read(&rec)
		if err != nil {
			return b, err
		}
		if bad != nil {
			b.malformed[row], rec = bad, record.Record{}
		}
		b.cells, numbers = append(b.cells, rec[:]...), append(numbers, number)
	}
	return b, nil
}
