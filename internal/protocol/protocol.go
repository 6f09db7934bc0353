// Package protocol is the text of the Universal Chess Interface, and the end of it
// that drives an engine. No engine can make that end hang, grow without bound or
// leave a process behind.
package protocol

import (
	"errors"
	"strconv"
	"strings"
	"unicode"
)

// The options that choose the game. An engine without them plays chess.
const (
	VariantOption  = "UCI_Variant"
	Chess960Option = "UCI_Chess960"
	// RulesOption takes the path of a game's definition, or its text as a quoted Go string.
	RulesOption = "VariantFile"
)

// MaxLineBytes is the longest line that either end takes: a game of some
// 200,000 plies.
const MaxLineBytes = 1 << 20

// CutWord splits text after its first word, and trims the space around both parts.
func CutWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}

// LeadingNumber reads the first word as a number, saturating if it is too long.
func LeadingNumber(words []string) (int64, bool) {
	if len(words) == 0 {
		return 0, false
	}
	value, err := strconv.ParseInt(words[0], 10, 64)
	return value, err == nil || errors.Is(err, strconv.ErrRange)
}
