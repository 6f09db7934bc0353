package gamefile

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sparchess/spar/internal/setting"
)

// The longest texts, in characters.
const (
	maxName  = 40
	maxProse = 100
	maxText  = 400
)

// reader keeps the first fault of a file, so that reading need not stop to check.
type reader struct {
	layers
	revision Revision
	err      error
}

// value is what a file has at a dotted key, which may be nothing.
type value struct {
	*reader
	key  string
	item any
}

// fail records a fault, in words that read on from the key.
func (v value) fail(format string, args ...any) {
	if v.err == nil {
		v.err = v.Fault(v.key, format, args...)
	}
}

// label returns a dotted key for a message, without the numbers of list items.
func label(key string) string {
	parts := strings.Split(key, ".")
	for i := len(parts) - 1; i > 0; i-- {
		if _, err := strconv.Atoi(parts[i]); err == nil {
			parts = slices.Delete(parts, i, i+1)
		}
	}
	return strings.Trim(fmt.Sprintf("%.100q", strings.Join(parts, ".")), `"`)
}

func (v value) isSet() bool { return v.item != nil }

func (v value) required() value {
	if !v.isSet() {
		v.fail("is missing")
	}
	return v
}

func (v value) table() table {
	t, ok := v.item.(table)
	if !ok && v.isSet() {
		v.fail("must be a table, as in { key = value }")
	}
	return t
}

func (v value) at(key string) value {
	return value{v.reader, strings.TrimPrefix(v.key+"."+key, "."), v.table()[key]}
}

func (v value) names() []string { return slices.Sorted(maps.Keys(v.table())) }

// only refuses the keys of a table other than known, and reports whether it has any.
func (v value) only(known ...string) bool {
	for _, key := range v.names() {
		if !slices.Contains(known, key) {
			v.at(key).fail("is an unknown key; the nearest valid key is %q", setting.Nearest(key, known))
		}
	}
	return len(v.table()) > 0
}

// list returns the items of a list. Anything else is a list of one.
func (v value) list() (items []value) {
	elements, ok := v.item.([]any)
	if !ok && v.isSet() {
		return []value{v}
	}
	for i, element := range elements {
		items = append(items, value{v.reader, v.key + "." + strconv.Itoa(i), element})
	}
	return items
}

// text returns a string with its spaces tidied. It may not be empty.
func (v value) text() string {
	text := v.textOrNone()
	if text == "" && v.isSet() && !v.revision.isLenient() {
		v.fail("is empty; give it a value, or leave it out")
	}
	return text
}

// textOrNone is text for a key that is emptied to undo what it inherits.
func (v value) textOrNone() string {
	text, ok := v.item.(string)
	if !ok && v.isSet() {
		v.fail("must be text in quotes")
	}
	if len(text) > maxText {
		v.fail("is longer than the limit of %d characters", maxText)
		return ""
	}
	return strings.TrimSpace(text)
}

// textOrNumber is text for a key, such as a rank, whose quotes are easily left out.
func (v value) textOrNumber() string {
	if number, ok := v.item.(int64); ok {
		return strconv.FormatInt(number, 10)
	}
	return v.textOrNone()
}

// prose returns one line of any text.
func (v value) prose() string {
	text := v.text()
	unprintable := func(r rune) bool { return !unicode.IsGraphic(r) }
	if utf8.RuneCountInString(text) > maxProse || strings.ContainsFunc(text, unprintable) {
		v.fail("must be one line of at most %d printable characters", maxProse)
	}
	return text
}

// checkName holds the name of a piece or an ending to what any table or file can carry.
func (v value) checkName(name string) string {
	first, _ := utf8.DecodeRuneInString(name)
	odd := func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.Nd) && !strings.ContainsRune(" '-_", r)
	}
	if !unicode.IsLetter(first) || utf8.RuneCountInString(name) > maxName || strings.ContainsFunc(name, odd) {
		v.fail("must be a name: a letter, and then letters, digits, spaces, ', - or _, at most %d in all", maxName)
	}
	return name
}

// choice returns one of the words, or the first if the key is not set.
func (v value) choice(words ...string) string {
	word := strings.ToLower(v.textOrNone())
	if !v.isSet() {
		return words[0]
	} else if !slices.Contains(words, word) {
		v.fail("must be one of %s, not %.60q", joined(words, quoted), word)
	}
	return word
}

// number returns a whole number, or 0 if the key is not set.
func (v value) number(least, most int) int {
	number, ok := v.item.(int64)
	if v.isSet() && (!ok || number < int64(least) || number > int64(most)) {
		v.fail("must be a whole number from %d to %d", least, most)
		return 0
	}
	return int(number)
}

// usualFlag is flag for a key that is true unless it is set.
func (v value) usualFlag() bool { return !v.isSet() || v.flag() }

// bySide returns the two values of a table { first, second }. Anything else holds for both sides.
func (v value) bySide() [2]value {
	if _, isTable := v.item.(table); !isTable {
		return [2]value{v, v}
	}
	v.only("first", "second")
	return [2]value{v.at("first"), v.at("second")}
}

func (v value) flag() bool {
	flag, ok := v.item.(bool)
	if !ok && v.isSet() {
		v.fail("must be true or false")
	}
	return flag
}
