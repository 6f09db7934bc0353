package pgn

import (
	"cmp"
	"errors"
	"fmt"
	"io"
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
	epd.Position, err = variant.ParseFEN(fen)
	return epd, err
}

// splitFEN returns the position, and the text after it.
func splitFEN(line string) (fen, rest string) {
	rest = line
	for fields := 0; ; fields++ {
		field, after := cutWord(rest)
		if field == "" || fields >= boardFields && !isInteger(field) {
			return line[:len(line)-len(rest)], rest
		}
		rest = after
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

// parseOperations reads operations, of which the last may lack its semicolon.
func parseOperations(text string) ([]Operation, error) {
	var operations []Operation
	for {
		text = strings.TrimLeftFunc(text, endsWord)
		if text == "" {
			return operations, nil
		}
		var operation Operation
		operation.Code, text = cutWord(text)
		if isInteger(operation.Code) {
			continue // a label, as in "FEN; 1"; written back it would pass for a field of the FEN
		}
		for text = trimBlanks(text); text != "" && text[0] != ';'; text = trimBlanks(text) {
			operand, rest := cutWord(text)
			if text[0] == '"' {
				var closed bool
				if operand, rest, closed = strings.Cut(text[1:], `"`); !closed {
					return nil, fmt.Errorf("operation %.20q has no closing quote", operation.Code)
				}
			}
			operation.Operands, text = append(operation.Operands, operand), rest
		}
		operations = append(operations, operation)
	}
}

// String returns the line: the whole FEN, so that counters and lead are kept,
// then the operations. EPD has no escapes, so a quote in an operand becomes '.
func (e *EPD) String() string {
	var line strings.Builder
	line.WriteString(e.Position.FEN())
	for _, operation := range e.Operations {
		line.WriteString(" " + operation.Code)
		// The standard's comments, c0 to c9, and id are always strings.
		isText := operation.Code == "id" || strings.TrimRight(operation.Code, digits) == "c"
		for _, operand := range operation.Operands {
			operand = strings.ReplaceAll(blankControls(operand), `"`, "'")
			if isText || operand == "" || strings.ContainsFunc(operand, endsWord) {
				operand = `"` + operand + `"`
			}
			line.WriteString(" " + operand)
		}
		line.WriteByte(';')
	}
	return line.String()
}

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
		if err != nil {
			return EPD{}, &Error{File: r.lines.Name(), Line: r.lines.Number(), Err: err}
		}
		epd.Line = r.lines.Number()
		return epd, nil
	}
	return EPD{}, cmp.Or(r.lines.Err(), io.EOF)
}
