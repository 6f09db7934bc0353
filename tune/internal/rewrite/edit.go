package rewrite

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// An edit gives a number its new value, which may be the old one.
type edit struct {
	at     *token
	value  float64
	padded bool // its definition's numbers stand in columns
}

// paddedLines tells for each line whether a number in it has more spaces before it than it needs.
func (f *file) paddedLines() []bool {
	lines := make([]bool, strings.Count(f.text, "\n")+3)
	for _, t := range f.tokens {
		if t.kind == number && !t.beginsLine {
			spaces, before := f.spacesBefore(&t)
			lines[t.line] = lines[t.line] || spaces > 1 || spaces == 1 && before == '('
		}
	}
	return lines
}

// spacesBefore counts those before a token, and returns the byte before them.
func (f *file) spacesBefore(t *token) (spaces int, before byte) {
	text := strings.TrimRight(f.text[:t.start], " ")
	if text == "" {
		return t.start, '\n'
	}
	return t.start - len(text), text[len(text)-1]
}

// leastSpaces is how few may be left after a byte.
func leastSpaces(before byte) int {
	if strings.IndexByte("([{,\t", before) >= 0 {
		return 0
	}
	return 1
}

// edited returns the file's new text. A padded number keeps its last column, by the spaces before it.
// If they are too few, the next numbers of the line give up theirs.
func (f *file) edited(edits []edit) []byte {
	slices.SortFunc(edits, func(a, b edit) int { return a.at.start - b.at.start })
	var text []byte
	copied, line, overhang := 0, 0, 0
	for _, e := range edits {
		if e.at.line != line {
			line, overhang = e.at.line, 0
		}
		spelling := respell(e.at, e.value)
		spaces, before := f.spacesBefore(e.at)
		text = append(text, f.text[copied:e.at.start-spaces]...)
		if e.padded {
			overhang += len(spelling) - len(e.at.text)
			given := min(overhang, max(spaces-leastSpaces(before), 0))
			spaces -= given
			overhang -= given
		}
		text = append(text, strings.Repeat(" ", spaces)+spelling...)
		copied = e.at.end
	}
	return append(text, f.text[copied:]...)
}

// respell writes a whole value as a number was written: with its base, its point, its suffix and its plus sign.
func respell(old *token, value float64) string {
	if value == old.value {
		return old.text
	}
	parts := numberPattern.FindStringSubmatch(old.text)
	sign, oldDigits, suffix := parts[1], parts[2], parts[3]
	if value < 0 {
		sign = "-"
	} else if sign == "-" {
		sign = ""
	}
	size := int64(math.Abs(value))
	digits := strconv.FormatInt(size, 10)
	switch {
	case isHex(oldDigits) && strings.ContainsAny(oldDigits, "abcdef"):
		digits = oldDigits[:2] + strconv.FormatInt(size, 16)
	case isHex(oldDigits):
		digits = oldDigits[:2] + strings.ToUpper(strconv.FormatInt(size, 16))
	case strings.ContainsAny(oldDigits, "eE"):
		digits += ".0"
	case strings.Contains(oldDigits, "."):
		_, decimals, _ := strings.Cut(oldDigits, ".")
		digits += "." + strings.Repeat("0", len(decimals))
	}
	return sign + digits + suffix
}
