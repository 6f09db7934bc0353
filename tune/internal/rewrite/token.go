package rewrite

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type kind uint8

const (
	punctuation kind = iota
	word
	quoted
	number
)

// A token is a piece of source that is neither a blank nor a comment.
type token struct {
	kind       kind
	text       string  // without its quotes
	value      float64 // of a number
	file       *file
	start, end int // in the file's bytes
	line       int
	beginsLine bool // and a backslash does not join it to the line before
	closer     int  // of an opening bracket: the index of its partner
}

func (t *token) is(marks ...string) bool {
	return t.kind == punctuation && slices.Contains(marks, t.text)
}
func (t *token) isWord(words string) bool {
	return t.kind == word && slices.Contains(strings.Fields(words), t.text)
}
func (t *token) opens() bool     { return t.is("(", "[", "{") }
func (t *token) closes() bool    { return t.is(")", "]", "}") }
func (t *token) isOperand() bool { return t.kind != punctuation || t.closes() }
func (t *token) place() string   { return t.file.path + ":" + strconv.Itoa(t.line) }

// A file's tokens begin and end with a semicolon that is not in its text, so that every real one has neighbours.
type file struct {
	path   string
	text   string
	tokens []token
}

const (
	digits   = `\d(?:['_]?\d)*`
	hex      = `0[xX][[:xdigit:]](?:['_]?[[:xdigit:]])*`
	decimal  = `(?:` + digits + `(?:\.(?:` + digits + `)?)?|\.` + digits + `)(?:[eE][-+]?\d+)?`
	typeName = `_?[iuf](?:8|16|32|64|128|size)|[uUlLfFdDn]{1,3}|_[a-zA-Z]+`
)

var (
	// numberPattern has the sign, the digits and the suffix. What follows them makes it no number.
	numberPattern = regexp.MustCompile(`^([-+]?)[ \t]*(` + hex + `|` + decimal + `)(` + typeName + `)?(\w*)`)
	wordPattern   = regexp.MustCompile(`^[\pL_][\pL\pN_]*`)
	markPattern   = regexp.MustCompile(`^(?:[-+*/|&^<>=!:]=|=>|::|->|(?s:.))`)
	blankPattern  = regexp.MustCompile(`^(?:[ \t\r\n\f\x{FEFF}]+|\\\r?\n)`)
)

func newFile(path, text string) *file {
	f := &file{path: path, text: text}
	f.tokens = []token{{text: ";", file: f}}
	lang, line, beginsLine := languageOf(path), 1, true
	for at := 0; at < len(text); {
		piece := skipped(lang, text[at:])
		if piece == "" {
			t := f.tokenAt(lang, at)
			t.file, t.line, t.beginsLine = f, line, beginsLine
			f.tokens = append(f.tokens, t)
			piece, beginsLine = text[t.start:t.end], false
		} else if piece[0] != '\\' && strings.Contains(piece, "\n") {
			beginsLine = true
		}
		line += strings.Count(piece, "\n")
		at += len(piece)
	}
	f.tokens = append(f.tokens, token{text: ";", file: f, start: len(text), end: len(text), beginsLine: true})
	f.dropTypeArguments()
	f.pairBrackets()
	return f
}

// skipped returns the blank or the comment that text begins with, if any.
func skipped(lang language, text string) string {
	if blank := blankPattern.FindString(text); blank != "" || strings.HasPrefix(text, "#define") {
		return blank
	}
	return lang.comment.FindString(text)
}

func (f *file) tokenAt(lang language, at int) token {
	rest := f.text[at:]
	if parts := numberPattern.FindStringSubmatch(rest); parts != nil && !f.isOperatorAt(at) {
		value, ok := numberValue(parts[1], parts[2])
		if !ok || parts[4] != "" {
			return token{kind: word, text: parts[0], start: at, end: at + len(parts[0])}
		}
		return token{kind: number, text: parts[0], value: value, start: at, end: at + len(parts[0])}
	}
	if text := wordPattern.FindString(rest); text != "" {
		return token{kind: word, text: text, start: at, end: at + len(text)}
	}
	if text := lang.quoted.FindString(rest); text != "" {
		return token{kind: quoted, text: text[1 : len(text)-1], start: at, end: at + len(text)}
	}
	text := markPattern.FindString(rest)
	return token{kind: punctuation, text: text, start: at, end: at + len(text)}
}

// isOperatorAt reports whether a sign or a point before digits belongs to what precedes it,
// as in a-1, a - 1 and pair.0, but not in "#define A -1".
func (f *file) isOperatorAt(at int) bool {
	previous := &f.tokens[len(f.tokens)-1]
	if !strings.ContainsRune("+-.", rune(f.text[at])) || !previous.isOperand() {
		return false
	}
	return previous.end == at || f.text[at+1] == ' ' || f.text[at+1] == '\t'
}

var separators = strings.NewReplacer("_", "", "'", "")

func isHex(digits string) bool { return strings.ContainsAny(digits, "xX") }

func numberValue(sign, digits string) (value float64, ok bool) {
	if isHex(digits) {
		digits += "p0" // ParseFloat wants an exponent.
	}
	value, err := strconv.ParseFloat(sign+separators.Replace(digits), 64)
	return value, err == nil
}

// dropTypeArguments removes the likes of <int, 64>, whose commas and numbers are no part of a value.
func (f *file) dropTypeArguments() {
	var kept []token
	for i := 0; i < len(f.tokens); i++ {
		if end, ok := f.typeArgumentsAt(i); ok {
			i = end
		} else {
			kept = append(kept, f.tokens[i])
		}
	}
	f.tokens = kept
}

func (f *file) typeArgumentsAt(i int) (end int, ok bool) {
	if !f.tokens[i].is("<") || f.tokens[i-1].kind != word && !f.tokens[i-1].is("::") {
		return 0, false
	}
	for depth := 0; ; i++ {
		switch t := &f.tokens[i]; {
		case t.is("<"):
			depth++
		case t.is(">") && depth == 1:
			return i, true
		case t.is(">"):
			depth--
		case t.beginsLine, t.kind == punctuation && !t.is(",", "::", ".", "*", "+", "[", "]"):
			return 0, false
		}
	}
}

// pairBrackets closes at the end of the file whatever is left open.
func (f *file) pairBrackets() {
	var open []*token
	for i := range f.tokens {
		switch t := &f.tokens[i]; {
		case t.opens():
			t.closer = len(f.tokens) - 1
			open = append(open, t)
		case t.closes() && len(open) > 0:
			open[len(open)-1].closer = i
			open = open[:len(open)-1]
		}
	}
}

// next returns the index after a token and all that it encloses. It stops at the last.
func (f *file) next(i int) int {
	if f.tokens[i].opens() {
		i = f.tokens[i].closer
	}
	return min(i+1, len(f.tokens)-1)
}

// abuts reports whether a token touches the one before it.
func (f *file) abuts(i int) bool { return f.tokens[i].start == f.tokens[i-1].end }
