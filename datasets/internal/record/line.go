package record

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/sparchess/spar/datasets/internal/table"
)

// The fields of a FEN before its counters.
const boardFields = 4

const (
	separators   = "|;,\t"
	noBreakSpace = "\u00a0"
)

var (
	spaces    = setOf(" ")
	blanks    = setOf(" \t")
	gaps      = setOf(separators + " ")
	emptyRow  = setOf(separators + ` "`)
	wrapping  = setOf(" \t\"")
	fieldEnds = setOf(separators + ` ["`)
)

var errNoLabel = errors.New(`the position has no result; want a line like FEN c9 "1-0"; or FEN [0.5] or FEN | score | result`)

// IsFiller reports whether a line is blank, a comment, a spreadsheet's empty
// row, or the fence around text that was pasted from Markdown.
func IsFiller(line string) bool {
	line = strings.TrimLeft(line, ` "`+"\t"+noBreakSpace)
	for _, mark := range [...]string{"#", "%", "//", "--", "```"} {
		if strings.HasPrefix(line, mark) {
			return true
		}
	}
	return emptyRow.holdsAll(line) || line[0] == ';' && IsTitle(line)
}

// StartsLikeBoard is a quick test that most positions pass and no filler does.
func StartsLikeBoard(line []byte) bool {
	return len(line) > 0 && (isLetter(line[0]) || isDigit(line[0]))
}

// signsOfData finds any part of a labelled position: most of a board, a board
// and a side to move, or a label at the end.
var signsOfData = regexp.MustCompile(`(?i)(/[1-9a-z]{1,9}){6}|/\S* [wb] |(c9 ".*"|\s(1-0|0-1|1/2-1/2)|\[[01][.,]\d+\].*|\|\s*[01][.,]\d+);?\s*$`)

// IsTitle reports whether a line above the data is prose, and not a position
// that is bad.
func IsTitle(line string) bool { return !signsOfData.MatchString(line) }

// Line is a labelled position from one line of text.
type Line struct {
	Record
	// MoverScore says that the score is for the side to move, as EPD's ce is.
	MoverScore bool
}

// Parse reads a FEN with up to the given number of counters and, as the fields
// that follow it, one of
//
//	c9 "1-0";    [0.5] score    | score | result    ; result    result
//
// The label is never searched for: a FEN can hold "1/2" and "0 1" itself.
func (l *Line) Parse(line string, counters int) error {
	*l = Line{}
	if strings.IndexByte(line, noBreakSpace[1]) >= 0 {
		line = strings.ReplaceAll(line, noBreakSpace, " ")
	}
	fen, rest, err := cutFEN(gaps.trimRight(trimComment(blanks.trimLeft(line))), counters)
	if err != nil {
		return err
	}
	l.Record[FEN] = text(fen)

	rest = spaces.trimLeft(rest)
	fields := gaps.trimLeft(rest)
	switch {
	case fields == "":
		return errNoLabel
	case fields[0] == '[':
		result, score, closed := strings.Cut(fields[1:], "]")
		if !closed {
			return fmt.Errorf("%s has no closing bracket", Quote(fields))
		}
		l.Record[Result], l.Record[Score] = text(result), text(gaps.trimLeft(score))
		return nil
	case isLetter(fields[0]) && rest[0] != '|':
		return l.parseOperations(fields)
	case strings.IndexByte(separators, rest[0]) >= 0:
		return l.parseFields(blanks.trimLeft(rest))
	}
	l.Record[Result] = text(rest)
	return nil
}

// trimComment drops a remark at the end of a line.
func trimComment(line string) string {
	for _, mark := range [...]string{"#", "//"} {
		if at := strings.Index(line, mark); at > 0 && blanks[line[at-1]] && !strings.Contains(line[at:], `"`) && !isMateScore(line[at:]) {
			line = line[:at]
		}
	}
	return line
}

// isMateScore tells "#3" and "#-3" from a remark.
func isMateScore(text string) bool {
	return len(text) > 1 && text[0] == '#' && numeric[text[1]]
}

// cutFEN splits a line after its FEN.
func cutFEN(line string, counters int) (fen, rest string, err error) {
	if quoted, ok := strings.CutPrefix(line, `"`); ok {
		fen, rest, _ = strings.Cut(quoted, `"`)
		return fen, rest, nil
	}
	end := fieldEnds.find(line, 0)
	if !strings.Contains(line[:end], "/") {
		return "", "", fmt.Errorf("%s is not a position; start a comment with #", Quote(line))
	}
	for range boardFields - 1 {
		end = fieldEnds.find(line, blanks.skip(line, end))
	}

	numbers, beforeLast := 0, end
	for {
		start := spaces.skip(line, end)
		next := fieldEnds.find(line, start)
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

// parseFields reads "| result" or "| score | result", with any separator. With
// none in front, the fields are apart by tabs.
func (l *Line) parseFields(rest string) error {
	separator := "\t"
	if strings.IndexByte(separators, rest[0]) >= 0 {
		separator, rest = rest[:1], rest[1:]
	}
	score, result, both := strings.Cut(rest, separator)
	if !both || strings.HasPrefix(rest, `"`) && strings.Count(score, `"`) == 1 {
		l.Record[Result] = text(rest)
		return nil
	}
	if strings.Contains(result, separator) {
		return errors.New("too many fields after the position; name the columns in a header line")
	}
	if x, isNumber := number(text(rest)); separator == "," && isNumber && 0 <= x && x <= 1 {
		return fmt.Errorf("%s may be a result, or a score and a result; name the columns in a header line", Quote(rest))
	}
	l.Record[Score], l.Record[Result] = text(wrapping.trimRight(wrapping.trimLeft(score))), text(result)
	return nil
}

// parseOperations reads EPD operations, of which c9 is the result.
func (l *Line) parseOperations(operations string) error {
	var clock, moveNumber string
	for operations != "" {
		var operation string
		operation, operations = cutOperation(operations)
		operation = strings.TrimSpace(operation)
		split := fieldEnds.find(operation, 0)
		operand := wrapping.trimRight(wrapping.trimLeft(operation[split:]))
		switch strings.ToLower(operation[:split]) {
		case "c9":
			l.Record[Result] = text(operand)
		case "ce":
			l.Record[Score], l.MoverScore = text(operand), true
		case "sm":
			l.Record[Move] = text(operand)
		case "hmvc":
			clock = operand
		case "fmvn":
			moveNumber = operand
		}
	}
	if l.Record[Result].Kind == table.Null {
		return errNoLabel
	}
	if fen := &l.Record[FEN].Text; clock+moveNumber != "" && len(strings.Fields(*fen)) == boardFields {
		*fen += " " + cmp.Or(clock, "0") + " " + cmp.Or(moveNumber, "1")
	}
	return nil
}

// cutOperation splits at the first semicolon outside quotes.
func cutOperation(operations string) (first, rest string) {
	quoted := false
	for i := range len(operations) {
		switch {
		case operations[i] == '"':
			quoted = !quoted
		case operations[i] == ';' && !quoted:
			return operations[:i], operations[i+1:]
		}
	}
	return operations, ""
}
