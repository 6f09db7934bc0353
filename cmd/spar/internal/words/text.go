// Package words puts games into text for people: boards, moves, threats, endings
// and rules. The terminal, the browser's board and the reports all take their
// wording from it. It needs only the rules and eval.
package words

import (
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Capitalize returns text with its first letter in upper case.
func Capitalize(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// And joins words as a sentence lists them: a, b and c.
func And(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

// A returns a piece's name after its indefinite article.
func A(name string) string {
	lower := strings.ToLower(name)
	if strings.IndexAny(lower, "aeiou") == 0 && !strings.HasPrefix(lower, "uni") {
		return "an " + name
	}
	return "a " + name
}

// Printable replaces the control characters in a user's text, which a terminal
// would obey rather than show.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Wrap writes text in lines that fit a terminal, indented past any label.
func Wrap(w io.Writer, label, text string) {
	const width = 79
	if label != "" {
		label = fmt.Sprintf("%-11s", label)
	}
	line := label
	for word := range strings.FieldsSeq(text) {
		if len(line)+1+len(word) > width {
			fmt.Fprintln(w, line)
			line = strings.Repeat(" ", len(label))
		}
		line += " " + word
	}
	fmt.Fprintln(w, line)
}
