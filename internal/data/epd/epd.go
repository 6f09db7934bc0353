// Package epd reads and writes positions as EPD, as test suites and opening books have them.
package epd

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sparchess/spar/internal/data/filefen"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// A Record is a position and the operations that follow it on its line.
type Record struct {
	Position   rules.Position
	Operations []Operation
	// Line is its place in the file that it was read from.
	Line int
}

// An Operation is a named note on a position, such as bm Nf3; or c9 "1-0";.
type Operation struct {
	Code     string
	Operands []string
}

// Operands returns those of the first operation with the code, or nil.
func (r *Record) Operands(code string) []string {
	for _, operation := range r.Operations {
		if len(operation.Code) == len(code) && strings.EqualFold(operation.Code, code) {
			return operation.Operands
		}
	}
	return nil
}

// Parse reads one line: four fields of a FEN or all of it, then operations.
// The operations hmvc and fmvn set the position's counters, and are not kept.
func Parse(variant *rules.Variant, line string) (Record, error) {
	fen, rest := splitFEN(strings.TrimSpace(line))
	operations, err := parseOperations(rest)
	if err != nil {
		return Record{}, err
	}
	record := Record{Operations: operations}
	if record.Operands("moves") != nil {
		return Record{}, errors.New(`"moves" is not part of EPD; give the position after them, or use PGN`)
	}
	for counter, code := range [...]string{filefen.HalfmoveClock: "hmvc", filefen.MoveNumber: "fmvn"} {
		operands := record.Operands(code)
		if operands == nil {
			continue
		}
		if len(operands) != 1 || !isInteger(operands[0]) {
			return Record{}, fmt.Errorf("%s is %q, want one whole number", code, strings.Join(operands, " "))
		}
		fen = filefen.WithCounter(fen, counter, operands[0])
		record.Set(code)
	}
	record.Position, err = filefen.Parse(variant, fen)
	return record, err
}

// Set replaces the operations that have a code by one at the end, or without operands by none.
func (r *Record) Set(code string, operands ...string) {
	r.Operations = slices.DeleteFunc(r.Operations, func(o Operation) bool { return strings.EqualFold(o.Code, code) })
	if len(operands) > 0 {
		r.Operations = append(r.Operations, Operation{Code: code, Operands: operands})
	}
}

// splitFEN returns the position, and the text after it. Some suites put a spare
// dash after the four fields, which means nothing.
func splitFEN(line string) (fen, rest string) {
	rest = line
	for fields := 0; ; fields++ {
		field, after := cutWord(rest)
		fen = line[:len(line)-len(rest)]
		if field == "-" && fields >= filefen.BoardFields {
			counters, operations := cutCounters(after)
			return fen + counters, operations
		}
		if field == "" || fields >= filefen.BoardFields && !isCount(field) {
			return fen, rest
		}
		rest = after
	}
}

// isCount reports whether a word can be a field of a FEN after the first four.
func isCount(word string) bool { return isInteger(word) || filefen.IsChecks(word) }

// cutCounters returns the numbers that open a text, without the dashes among them.
func cutCounters(text string) (counters, rest string) {
	for {
		field, after := cutWord(text)
		switch {
		case isCount(field):
			counters += " " + field
		case field != "-":
			return counters, text
		}
		text = after
	}
}

// cutWord returns the first word, which white space or a semicolon ends.
func cutWord(text string) (word, rest string) {
	text = skipBlanks(text)
	for i := range len(text) {
		if endsWord(rune(text[i])) {
			return text[:i], text[i:]
		}
	}
	return text, ""
}

func endsWord(r rune) bool { return r == ';' || r <= ' ' }

// skipBlanks takes control characters for spaces, as a FEN does.
func skipBlanks(text string) string {
	for i, c := range text {
		if c > ' ' && (c < utf8.RuneSelf || !unicode.IsSpace(c)) {
			return text[i:]
		}
	}
	return ""
}

func isInteger(text string) bool {
	if text == "" || text[0] > '9' { // spares most words the making of an error
		return false
	}
	_, err := strconv.Atoi(text)
	return err == nil
}

// parseOperations reads operations. Their semicolons may be missing.
func parseOperations(text string) ([]Operation, error) {
	var operations []Operation
	for {
		text = strings.TrimLeftFunc(text, endsWord)
		if text == "" {
			return operations, nil
		}
		var operation Operation
		operation.Code, text = cutWord(text)
		// A label, as in "FEN; 1", would pass for a field of the FEN if it were written back.
		if isCount(operation.Code) || operation.Code == "-" {
			continue
		}
		rest, err := operation.readOperands(text)
		if err != nil {
			return nil, err
		}
		operations, text = append(operations, operation), rest
	}
}

// readOperands returns the text that follows them.
func (o *Operation) readOperands(text string) (string, error) {
	for text = skipBlanks(text); text != "" && text[0] != ';'; text = skipBlanks(text) {
		operand, rest := cutWord(text)
		last := len(o.Operands) - 1
		switch {
		case text[0] == '"':
			var closed bool
			operand, rest, closed = strings.Cut(text[1:], `"`)
			if !closed {
				return "", fmt.Errorf("operation %.20q has no closing quote", o.Code)
			}
		case o.endsAt(operand, skipBlanks(rest)):
			return text, nil
		case last >= 0 && o.holdsMoves() && strings.Trim(operand, "+#!?,") == "":
			operand, o.Operands = o.Operands[last]+operand, o.Operands[:last] // a detached mark
		}
		o.Operands, text = append(o.Operands, operand), rest
	}
	return text, nil
}

// endsAt reports whether a bare word opens the next operation, though no semicolon says so.
func (o *Operation) endsAt(word, rest string) bool {
	if rest == "" || rest[0] == ';' {
		return false
	}
	switch code := strings.ToLower(word); code {
	case "bm", "am", "dm", "id", "ce", "acd", "acn", "acs", "pv", "pm", "sm", "hmvc", "fmvn":
		return true
	default:
		// The comments c1 to c8 are also squares.
		return isComment(code) && (rest[0] == '"' || code == "c0" || code == "c9")
	}
}

func isComment(code string) bool { return len(code) == 2 && code[0] == 'c' && isInteger(code[1:]) }

func (o *Operation) holdsMoves() bool {
	return slices.Contains([]string{"bm", "am", "pm", "pv", "sm", "sv"}, strings.ToLower(o.Code))
}

// String returns the line as standard EPD: four fields and any checks, then the operations,
// among them any counters that matter. A game with a lead keeps its whole FEN, since the
// standard has no place for that. EPD has no escapes, so a quote in an operand becomes '.
func (r *Record) String() string {
	fields := []string{r.Position.FEN()}
	if !r.Position.Variant().Info().HasLead {
		fields[0] = filefen.BeforeCounters(fields[0])
		if clock, number := r.Position.HalfmoveClock(), r.Position.MoveNumber(); clock != 0 || number != 1 {
			fields = append(fields, fmt.Sprintf("hmvc %d; fmvn %d;", clock, number))
		}
	}
	for _, operation := range r.Operations {
		fields = append(fields, operation.format())
	}
	return strings.Join(fields, " ")
}

func (o *Operation) format() string {
	operands := o.Operands
	// The standard's comments and id are always one string.
	isText := o.Code == "id" || isComment(o.Code)
	if isText && len(operands) > 1 {
		operands = []string{strings.Join(operands, " ")}
	}
	text := o.Code
	for _, operand := range operands {
		operand = strings.Map(writable, operand)
		if o.holdsMoves() {
			operand = strings.TrimSuffix(operand, ",")
		}
		_, notNumber := strconv.ParseFloat(operand, 64)
		isBare := !isText && (o.holdsMoves() || notNumber == nil)
		if !isBare || operand == "" || strings.ContainsFunc(operand, endsWord) {
			operand = `"` + operand + `"`
		}
		text += " " + operand
	}
	return text + ";"
}

// writable replaces a character that could end an operand or its line.
func writable(c rune) rune {
	switch {
	case c == '"':
		return '\''
	case unicode.IsControl(c):
		return ' '
	}
	return c
}

var tableHeader = regexp.MustCompile(`(?i)(^|[,;|\t])[ "]*fen[ "]*($|[,;|\t])`)

// Records yields the EPD or FEN lines of r, which errors call name. It passes over blank
// lines and remarks, which start with #, %, ; or //. A bad line is a [*pgn.Error], and
// the lines after it follow. Any other error is the last.
func Records(name string, r io.Reader, variant *rules.Variant) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		lines := textin.NewLines(name, r)
		for lines.Scan() {
			line := strings.TrimSpace(lines.Text())
			if line == "" || strings.ContainsAny(line[:1], "#%;") || strings.HasPrefix(line, "//") {
				continue
			}
			record, err := Parse(variant, line)
			record.Line = lines.Number()
			if err != nil && tableHeader.MatchString(line) {
				err = errors.New("this is the header of a table; give one FEN or EPD a line, without the other columns")
			}
			if err != nil {
				err = &pgn.Error{File: name, Line: record.Line, Err: err}
			}
			if !yield(record, err) {
				return
			}
		}
		if err := lines.Err(); err != nil {
			yield(Record{}, err)
		}
	}
}
