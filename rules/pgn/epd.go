package pgn

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
)

// An EPD is a position and the operations that follow it on its line.
type EPD struct {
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
func (e *EPD) Operands(code string) []string {
	for _, operation := range e.Operations {
		if strings.EqualFold(operation.Code, code) {
			return operation.Operands
		}
	}
	return nil
}

// boardFields counts the fields that EPD and FEN share; the counters follow them.
const boardFields = 4

// ParseEPD reads one line: four fields of a FEN or all of it, then operations.
// The operations hmvc and fmvn set the position's counters, and are not kept.
func ParseEPD(variant *rules.Variant, line string) (EPD, error) {
	fen, rest := splitFEN(strings.TrimSpace(line))
	operations, err := parseOperations(rest)
	if err != nil {
		return EPD{}, err
	}
	epd := EPD{Operations: operations}
	if epd.Operands("moves") != nil {
		return EPD{}, errors.New(`"moves" is not part of EPD; give the position after them, or use PGN`)
	}
	for i, code := range [...]string{"hmvc", "fmvn"} {
		operands := epd.Operands(code)
		if operands == nil {
			continue
		}
		if len(operands) != 1 || !isInteger(operands[0]) {
			return EPD{}, fmt.Errorf("%s is %q, want one whole number", code, strings.Join(operands, " "))
		}
		if fields := strings.Fields(fen); len(fields) >= boardFields {
			for len(fields) <= boardFields+i {
				fields = append(fields, "0")
			}
			fields[boardFields+i] = operands[0]
			fen = strings.Join(fields, " ")
		}
		epd.Operations = slices.DeleteFunc(epd.Operations, func(o Operation) bool { return strings.EqualFold(o.Code, code) })
	}
	epd.Position, err = variant.ParseFileFEN(fen)
	return epd, err
}

// splitFEN returns the position, and the text after it. Some suites put a spare
// dash after the four fields, which means nothing.
func splitFEN(line string) (fen, rest string) {
	rest = line
	for fields := 0; ; fields++ {
		field, after := cutWord(rest)
		fen = line[:len(line)-len(rest)]
		if field == "-" && fields >= boardFields {
			counters, operations := cutCounters(after)
			return fen + counters, operations
		}
		if field == "" || fields >= boardFields && !isInteger(field) {
			return fen, rest
		}
		rest = after
	}
}

// cutCounters returns the numbers that open a text, without the dashes among them.
func cutCounters(text string) (counters, rest string) {
	for {
		field, after := cutWord(text)
		switch {
		case isInteger(field):
			counters += " " + field
		case field != "-":
			return counters, text
		}
		text = after
	}
}

// cutWord returns the first word, which white space or a semicolon ends.
func cutWord(text string) (word, rest string) {
	text = trimBlanks(text)
	for i := range len(text) {
		if endsWord(rune(text[i])) {
			return text[:i], text[i:]
		}
	}
	return text, ""
}

func endsWord(r rune) bool { return r == ';' || r <= ' ' }

// trimBlanks takes control characters for spaces, as a FEN does.
func trimBlanks(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return r <= ' ' || unicode.IsSpace(r) })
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
		if isInteger(operation.Code) || operation.Code == "-" {
			continue
		}
		var err error
		if text, err = operation.readOperands(text); err != nil {
			return nil, err
		}
		operations = append(operations, operation)
	}
}

// readOperands returns the text that follows them.
func (o *Operation) readOperands(text string) (string, error) {
	for text = trimBlanks(text); text != "" && text[0] != ';'; text = trimBlanks(text) {
		operand, rest := cutWord(text)
		last := len(o.Operands) - 1
		switch {
		case text[0] == '"':
			var closed bool
			if operand, rest, closed = strings.Cut(text[1:], `"`); !closed {
				return "", fmt.Errorf("operation %.20q has no closing quote", o.Code)
			}
		case o.endsAt(operand, trimBlanks(rest)):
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

// String returns the line as standard EPD: four fields, then the operations, among
// them any counters that matter. A game with a lead keeps its whole FEN, since the
// standard has no place for that. EPD has no escapes, so a quote in an operand becomes '.
func (e *EPD) String() string {
	fields := strings.Fields(e.Position.FEN())
	if !e.Position.Variant().HasLead() {
		fields = fields[:boardFields]
		if clock, number := e.Position.HalfmoveClock(), e.Position.MoveNumber(); clock != 0 || number != 1 {
			fields = append(fields, fmt.Sprintf("hmvc %d; fmvn %d;", clock, number))
		}
	}
	for _, operation := range e.Operations {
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
		operand = strings.ReplaceAll(blankControls(operand), `"`, "'")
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

var tableHeader = regexp.MustCompile(`(?i)(^|[,;|\t])[ "]*fen[ "]*($|[,;|\t])`)

// An EPDReader reads a file of EPD or FEN lines. It passes over blank lines and
// remarks, which start with #, %, ; or //.
type EPDReader struct {
	lines   *textin.Lines
	variant *rules.Variant
}

// NewEPDReader returns a reader of r, which its errors call name.
func NewEPDReader(name string, r io.Reader, variant *rules.Variant) *EPDReader {
	return &EPDReader{lines: textin.NewLines(name, r), variant: variant}
}

// Read returns the next position, or io.EOF after the last. After an [*Error]
// the next call goes on with the following line.
func (r *EPDReader) Read() (EPD, error) {
	for r.lines.Scan() {
		line := strings.TrimSpace(r.lines.Text())
		if line == "" || strings.ContainsAny(line[:1], "#%;") || strings.HasPrefix(line, "//") {
			continue
		}
		epd, err := ParseEPD(r.variant, line)
		if err != nil && tableHeader.MatchString(line) {
			err = errors.New("this is the header of a table; give one FEN or EPD a line, without the other columns")
		}
		if err != nil {
			return EPD{}, &Error{File: r.lines.Name(), Line: r.lines.Number(), Err: err}
		}
		epd.Line = r.lines.Number()
		return epd, nil
	}
	return EPD{}, cmp.Or(r.lines.Err(), io.EOF)
}
