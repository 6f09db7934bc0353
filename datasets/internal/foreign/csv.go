package foreign

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
)

// splitHeader splits a line that names a fen column, and finds its separator.
func splitHeader(line string) (titles []string, separator rune, ok bool) {
	for _, separator := range separators {
		if !strings.ContainsRune(line, separator) {
			continue
		}
		r := newCSVReader(strings.NewReader(line), separator)
		titles, err := r.Read()
		if err == nil && len(titles) > 1 && slices.ContainsFunc(titles, record.IsFENTitle) {
			return titles, separator, true
		}
	}
	return nil, 0, false
}

func newCSVReader(r io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t' // or it would swallow empty fields
	reader.ReuseRecord = true
	return reader
}

// csvReader reads the rows under a header.
type csvReader struct {
	feed      *feed
	csv       *csv.Reader
	header    record.Header
	constants record.Record
	width     int
	fenTitle  string
}

// splitCSV reads on from the current line, which is the header.
func (s *Splitter) splitCSV(lines *textin.Lines, titles []string, separator rune) error {
	header, constants, err := s.parseHeader(titles)
	if err != nil {
		return lines.Errorf("%w", err)
	}
	feed := &feed{lines: lines}
	if s.GamesOnly && header[record.Game] >= 0 {
		feed.drop = repeatsField(header[record.Game], byte(separator))
	}
	r := &csvReader{
		feed: feed, csv: newCSVReader(feed, separator),
		header: header, constants: constants, width: len(titles), fenTitle: titles[header[record.FEN]],
	}
	cutter := tableCutter{splitter: s}
	for rec := new(record.Record); ; {
		line, bad, err := r.read(rec)
		if errors.Is(err, io.EOF) {
			return cutter.flush()
		} else if err != nil {
			return cutter.fail(err)
		}
		if err := cutter.add(rec, onLine(lines.Name(), line), bad); err != nil {
			return err
		}
		cutter.batch.bytes += feed.rowBytes
	}
}

// read reads the next row into rec and gives its line. If just that row is
// malformed the cause is in bad, and reading can go on. At the end err is io.EOF.
func (r *csvReader) read(rec *record.Record) (line int, bad, err error) {
	for {
		r.feed.rowBytes = 0
		fields, err := r.csv.Read()
		line = r.feed.rowLine
		if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
			if line != r.feed.lines.Number() {
				return line, nil, r.feed.openQuote()
			}
			return line, syntax.Err, nil
		}
		if err != nil {
			return line, nil, err
		}
		if place := r.header[record.FEN]; place < len(fields) && fields[place] == r.fenTitle {
			continue // the header again, where files were joined
		}
		return line, r.fill(rec, fields), nil
	}
}

func (r *csvReader) fill(rec *record.Record, fields []string) error {
	if len(fields) > r.width && strings.TrimSpace(strings.Join(fields[r.width:], "")) != "" {
		return fmt.Errorf("the row has %d fields and the header %d; quote a value that holds a %q",
			len(fields), r.width, r.csv.Comma)
	}
	if len(fields) < r.width && !slices.ContainsFunc(fields, holdsRanks) {
		line := record.Quote(strings.Join(fields, string(r.csv.Comma)))
		return fmt.Errorf("%s is no row of the table, as it has no position; start a comment with #", line)
	}
	*rec = r.constants
	for column, place := range r.header {
		if 0 <= place && place < len(fields) {
			rec[column] = record.Field(fields[place])
		}
	}
	return nil
}

func holdsRanks(field string) bool { return strings.Contains(field, "/") }

// repeatsField returns a quick test of whether a row surely has the same field in
// one place as the row before it.
func repeatsField(place int, separator byte) func(row []byte) bool {
	var last []byte
	return func(row []byte) bool {
		if bytes.IndexByte(row, '"') >= 0 {
			last = last[:0]
			return false
		}
		for range place {
			_, row, _ = bytes.Cut(row, []byte{separator})
		}
		field, _, _ := bytes.Cut(row, []byte{separator})
		repeats := len(field) > 0 && bytes.Equal(field, last)
		last = append(last[:0], field...)
		return repeats
	}
}

// hashedCell finds a row that only looks like a comment: its first cell is a mate
// score or a spreadsheet's error.
var hashedCell = regexp.MustCompile(`^"?#([+-]?\d+|N/A|[A-Z/0]+[!?])"?[,;|\t]`)

// feed hands lines to encoding/csv one at a time, so that the line count keeps
// step, and drops the filler between rows.
type feed struct {
	lines    *textin.Lines
	drop     func(row []byte) bool // if set, it is shown the first line of each row
	pending  string
	rowLine  int // where the current row began
	rowBytes int
}

func (f *feed) Read(p []byte) (int, error) {
	for f.pending == "" {
		if !f.lines.Scan() {
			return 0, cmp.Or(f.lines.Err(), io.EOF)
		}
		if f.rowBytes == 0 && f.drop != nil && f.drop(f.lines.Bytes()) {
			continue
		}
		line := f.lines.Text()
		switch {
		case f.rowBytes > textin.MaxLineBytes:
			return 0, f.openQuote()
		case f.rowBytes == 0 && isFiller(line) && !hashedCell.MatchString(line):
			continue
		case f.rowBytes == 0:
			f.rowLine = f.lines.Number()
		}
		f.pending = strings.TrimRight(line, " ") + "\n"
		f.rowBytes += len(f.pending)
	}
	n := copy(p, f.pending)
	f.pending = f.pending[n:]
	return n, nil
}

func (f *feed) openQuote() error {
	return fmt.Errorf("%s:%d: a quote opens here and is not closed", f.lines.Name(), f.rowLine)
}

const csvHeader = "variant,game,ply,fen,move,score,result,termination,quiet\n"

// appendCSV needs no quoting, and no cell can pass for a formula: each is a
// number or is spelled by Spar itself.
func appendCSV(b []byte, row *labelled.Row) ([]byte, error) {
	b = append(append(b, row.Position.Variant().ID()...), ',')
	b = append(strconv.AppendInt(b, exportedGame(row), 10), ',')
	b = append(strconv.AppendInt(b, int64(row.Ply), 10), ',')
	b = append(row.Position.AppendFEN(b), ',')
	if row.Move != rules.NoMove {
		b = append(b, row.Move.String()...)
	}
	b = append(b, ',')
	if row.HasScore {
		b = strconv.AppendInt(b, int64(row.Score), 10)
	}
	b = append(appendLabel(append(b, ','), row.Result), ',')
	b = append(append(b, row.Termination...), ',')
	return append(strconv.AppendBool(b, row.Quiet), '\n'), nil
}
