package record

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/textin"
)

// SplitHeader splits a line that names a fen column, and finds its separator.
func SplitHeader(line string) (titles []string, separator rune, ok bool) {
	for _, separator := range separators {
		r := newCSVReader(strings.NewReader(line), separator)
		titles, err := r.Read()
		if err == nil && len(titles) > 1 && slices.ContainsFunc(titles, isFENTitle) {
			return titles, separator, true
		}
	}
	return nil, 0, false
}

func isFENTitle(title string) bool { return slices.Contains(names[FEN], plainTitle(title)) }

func newCSVReader(r io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t' // or it would swallow empty fields
	reader.ReuseRecord = true
	return reader
}

// CSVReader reads the rows under a header.
type CSVReader struct {
	feed     *feed
	csv      *csv.Reader
	header   Header
	width    int
	fenTitle string
}

// NewCSVReader reads on from the current line, which [SplitHeader] has split.
func NewCSVReader(lines *textin.Lines, titles []string, separator rune) (*CSVReader, error) {
	header, err := ParseHeader(titles)
	if err != nil {
		return nil, lines.Errorf("%w", err)
	}
	feed := &feed{lines: lines}
	return &CSVReader{
		feed: feed, csv: newCSVReader(feed, separator),
		header: header, width: len(titles), fenTitle: titles[header[FEN]],
	}, nil
}

// Read reads the next row into rec and gives its line. If just that row is
// malformed the cause is in bad, and reading can go on. At the end err is io.EOF.
func (r *CSVReader) Read(rec *Record) (line int, bad, err error) {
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
		if place := r.header[FEN]; place < len(fields) && fields[place] == r.fenTitle {
			continue // the header again, where files were joined
		}
		return line, r.fill(rec, fields), nil
	}
}

func (r *CSVReader) fill(rec *Record, fields []string) error {
	if len(fields) > r.width && strings.TrimSpace(strings.Join(fields[r.width:], "")) != "" {
		return fmt.Errorf("the row has %d fields and the header %d; quote a value that holds a %q",
			len(fields), r.width, r.csv.Comma)
	}
	*rec = Record{}
	for column, place := range r.header {
		if 0 <= place && place < len(fields) {
			rec[column] = text(fields[place])
		}
	}
	return nil
}

// hashedCell finds a row that only looks like a comment: its first cell is a mate
// score or a spreadsheet's error.
var hashedCell = regexp.MustCompile(`^"?#([+-]?\d+|N/A|[A-Z/0]+[!?])"?[,;|\t]`)

// feed hands lines to encoding/csv one at a time, so that the line count keeps
// step, and drops the filler between rows.
type feed struct {
	lines    *textin.Lines
	pending  string
	rowLine  int // where the current row began
	rowBytes int
}

func (f *feed) Read(p []byte) (int, error) {
	for f.pending == "" {
		if !f.lines.Scan() {
			return 0, cmp.Or(f.lines.Err(), io.EOF)
		}
		line := f.lines.Text()
		switch {
		case f.rowBytes > textin.MaxLineBytes:
			return 0, f.openQuote()
		case f.rowBytes == 0 && IsFiller(line) && !hashedCell.MatchString(line):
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
