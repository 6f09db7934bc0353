package foreign

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/internal/data/epd"
	"github.com/sparchess/spar/internal/data/filefen"
	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/data/table"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
)

const (
	separators = "|;,\t"
	// maxBatchBytes cuts a batch short when its lines are very long.
	maxBatchBytes = 4 << 20
)

var (
	spaces    = setOf(" ")
	blanks    = setOf(" \t")
	gaps      = setOf(separators + " ")
	emptyRow  = setOf(separators + ` "-:`) // or the rule under the header of a table in Markdown
	wrapping  = setOf(" \t\"")
	fieldEnds = setOf(separators + ` ["`)
)

var errNoLabel = errors.New(
	`the position has no result; want a line like FEN c9 "1-0"; or FEN [0.5] or FEN | score | result`)

var errOneNumber = errors.New(
	"the line has one number where those before it have a score and a result; is it cut short?")

// isFiller reports whether a line is blank, a comment or a spreadsheet's empty row.
func isFiller(line string) bool {
	line = wrapping.trimLeft(line)
	if emptyRow.holdsAll(line) {
		return true
	}
	return line[0] == '#' || line[0] == '%' || strings.HasPrefix(line, "//") || line[0] == ';' && isTitle(line)
}

// signsOfData finds any part of a labelled position: most of a board, a board
// and a side to move, or a label at the end.
var signsOfData = regexp.MustCompile(`(?i)` + mostOfABoard + `|` + boardAndTurn + `|` + labelAtEnd)

const (
	mostOfABoard = `(/[0-9a-z+~]{1,24}){6}`
	boardAndTurn = `/\S* [wb] `
	labelAtEnd   = `(c9 ".*"|\s(1-0|0-1|1/2-1/2)|\[[01][.,]\d+\].*|\|\s*[01][.,]\d+);?\s*$`
)

// isTitle reports whether a line above the data is prose, and not a position
// that is bad.
func isTitle(line string) bool { return !signsOfData.MatchString(line) }

// lineBatch is labelled lines.
type lineBatch struct {
	name       string
	first      int64
	rows       int64
	scoresOnly bool
	text       strings.Builder
	lines      []lineEnd
}

// lineEnd is where a line ends in its batch's text, and its number in its file.
type lineEnd struct{ end, number int }

// splitLines starts at the current line.
func (s *Splitter) splitLines(lines *textin.Lines) error {
	more, lastBytes := true, 0
	return s.splitBy(func() (Batch, error) {
		b := &lineBatch{name: lines.Name(), first: s.next, scoresOnly: s.ScoresOnly}
		if !s.SizesOnly {
			b.text.Grow(lastBytes + lastBytes/8)
			b.lines = make([]lineEnd, 0, roomyRows)
		}
		for ; more && b.text.Len() < maxBatchBytes; more = lines.Scan() {
			line := lines.Bytes()
			if (len(line) == 0 || !isLetter(line[0]) && !isDigit(line[0])) && isFiller(string(line)) {
				continue
			}
			rows := int(b.rows)
			if rows >= BatchRows && (s.SizesOnly || endsBefore(rows, b.line(rows-1), string(line))) {
				break
			}
			b.rows++
			if !s.SizesOnly {
				b.text.Write(line)
				b.lines = append(b.lines, lineEnd{b.text.Len(), lines.Number()})
			}
		}
		lastBytes = b.text.Len()
		if !more {
			return b, cmp.Or(lines.Err(), io.EOF)
		}
		return b, nil
	})
}

func (b *lineBatch) Size() (games, positions int64) { return 0, b.rows }
func (b *lineBatch) Variant() *rules.Variant        { return nil }

func (b *lineBatch) line(i int) string {
	start := 0
	if i > 0 {
		start = b.lines[i-1].end
	}
	return gaps.trimRight(trimComment(blanks.trimLeft(b.text.String()[start:b.lines[i].end])))
}

func (b *lineBatch) FENs(variant *rules.Variant) (fens []string) {
	for i := range b.lines {
		fen, _, _ := cutFEN(variant, b.line(i))
		fens = append(fens, fen)
	}
	return fens
}

func (b *lineBatch) Decode(variant *rules.Variant, sink Sink) error {
	var l line
	scored := false // an earlier line has a score before its result
	for i, at := range b.lines {
		err := l.read(variant, b.line(i))
		switch {
		case b.scoresOnly:
			err = l.keepScore(err)
		case l.paired:
			scored = true
		case err == nil && scored && !l.isEPD && !l.bracketed && isInteger(l.Record[record.Result].Text):
			err = errOneNumber
		}
		if err == nil {
			entry := Entry{Record: &l.Record, Number: b.first + int64(i)}
			if l.isEPD {
				entry.Position, entry.MoverScore = &l.epd.Position, true
			}
			err = sink.Entry(entry)
		}
		if err != nil {
			if err := sink.Reject(fmt.Errorf("%s:%d: %w", b.name, at.number, err)); err != nil {
				return err
			}
		}
	}
	return nil
}

// line is a labelled position from one line of text.
type line struct {
	record.Record
	epd epd.Record
	// The label is operations, or in brackets, or a pair of fields, or else one field.
	isEPD, bracketed, paired bool
}

// read reads a FEN and, as the fields that follow it, one of
//
//	c9 "1-0";    [0.5] score    | score | result    ; result    result
//
// The label is never searched for: a FEN can hold "1/2" and "0 1" itself.
func (l *line) read(variant *rules.Variant, text string) error {
	l.Record, l.isEPD, l.bracketed, l.paired = record.Record{}, false, false, false
	fen, rest, err := cutFEN(variant, text)
	if err != nil {
		return err
	}
	l.Record[record.FEN] = record.Field(fen)

	rest = spaces.trimLeft(rest)
	fields := gaps.trimLeft(rest)
	switch {
	case fields == "":
		return errNoLabel
	case fields[0] == '[':
		l.bracketed = true
		result, score, closed := strings.Cut(fields[1:], "]")
		if !closed {
			return fmt.Errorf("%s has no closing bracket", record.Quote(fields))
		}
		l.Record[record.Result], l.Record[record.Score] = record.Field(result), record.Field(gaps.trimLeft(score))
		return nil
	case isLetter(fields[0]) && rest[0] != '|':
		if text[0] == '"' || rest[0] == ',' {
			text = fen + " " + fields
		}
		return l.readEPD(variant, text)
	case strings.IndexByte(separators, rest[0]) >= 0:
		return l.readFields(blanks.trimLeft(rest))
	}
	l.Record[record.Result] = record.Field(rest)
	return nil
}

// keepScore amends what read found, for a file of scores: a lone label is a score.
func (l *line) keepScore(err error) error {
	if l.Record[record.Score].Kind == table.Null && !l.isEPD && !l.bracketed {
		l.Record[record.Score] = l.Record[record.Result]
	}
	if errors.Is(err, errNoLabel) && l.isEPD {
		return nil
	}
	return err
}

// trimComment drops a remark at the end of a line.
func trimComment(line string) string {
	for _, mark := range [...]string{"#", "//"} {
		at := strings.Index(line, mark)
		if at > 0 && blanks[line[at-1]] && !strings.Contains(line[at:], `"`) && !isMateScore(line[at:]) {
			line = line[:at]
		}
	}
	return line
}

// isMateScore tells "#3" and "#-3" from a remark.
func isMateScore(text string) bool {
	return len(text) > 1 && text[0] == '#' && (isDigit(text[1]) || text[1] == '+' || text[1] == '-')
}

// cutFEN splits a line after its FEN.
func cutFEN(variant *rules.Variant, line string) (fen, rest string, err error) {
	if quoted, ok := strings.CutPrefix(line, `"`); ok {
		fen, rest, _ = strings.Cut(quoted, `"`)
		return fen, rest, nil
	}
	end := fieldEnds.find(line, 0)
	if !strings.Contains(line[:end], "/") {
		const advice = "start a comment with #, or name other columns in a header line"
		return "", "", fmt.Errorf("%s is not a position; %s", record.Quote(line), advice)
	}
	if strings.HasPrefix(line[end:], "[") { // the hands
		end += strings.IndexByte(line[end:], ']') + 1
	}
	for range filefen.BoardFields - 1 {
		end = fieldEnds.find(line, blanks.skip(line, end))
	}

	counters := 2
	if variant.Info().HasLead {
		counters++
	}
	numbers, beforeLast := 0, end
	for {
		start := spaces.skip(line, end)
		next := fieldEnds.find(line, start)
		if filefen.IsChecks(line[start:next]) {
			beforeLast, end = next, next
			continue
		}
		// A comma after the last counter separates; after another number it is decimal.
		decimal := strings.HasPrefix(line[next:], ",") && (numbers == 0 || numbers >= counters)
		if !isInteger(line[start:next]) || decimal {
			break
		}
		numbers, beforeLast, end = numbers+1, end, next
	}
	// A final 0 or 1 is the result only if the FEN cannot claim it.
	if end == len(line) && (numbers == 1 || numbers > counters) {
		end = beforeLast
	}
	return line[:end], line[end:], nil
}

func isInteger(field string) bool {
	field = strings.TrimPrefix(field, "-")
	for i := range len(field) {
		if !isDigit(field[i]) {
			return false
		}
	}
	return field != ""
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// readFields reads "| result" or "| score | result", with any separator. With
// none in front, the fields are apart by tabs.
func (l *line) readFields(rest string) error {
	const advice = "name the columns in a header line"
	separator := "\t"
	if strings.IndexByte(separators, rest[0]) >= 0 {
		separator, rest = rest[:1], rest[1:]
	}
	score, result, both := strings.Cut(rest, separator)
	if !both || strings.HasPrefix(rest, `"`) && strings.Count(score, `"`) == 1 {
		l.Record[record.Result] = record.Field(rest)
		return nil
	}
	if strings.Contains(result, separator) {
		return errors.New("too many fields after the position; " + advice)
	}
	if separator == "," {
		if x, isNumber := record.Number(record.Field(rest)); isNumber && 0 <= x && x <= 1 {
			return fmt.Errorf("%s may be a result, or a score and a result; %s", record.Quote(rest), advice)
		}
	}
	l.paired = true
	l.Record[record.Score] = record.Field(wrapping.trimRight(wrapping.trimLeft(score)))
	l.Record[record.Result] = record.Field(result)
	return nil
}

func appendText(b []byte, row *labelled.Row) ([]byte, error) {
	b = append(row.Position.AppendFEN(b), " | "...)
	b = append(strconv.AppendInt(b, int64(row.Score), 10), " | "...)
	return append(appendLabel(b, row.Result), '\n'), nil
}

// appendLabel always writes a decimal point, since trainers look for "1.0".
func appendLabel(b []byte, label float32) []byte {
	digits := -1
	if x := float64(label); x == math.Trunc(x) {
		digits = 1
	}
	return strconv.AppendFloat(b, float64(label), 'f', digits, 32)
}
