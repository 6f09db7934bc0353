package filefen

import (
	"slices"
	"strings"
)

// BoardFields counts the fields that every FEN begins with: board, side to move, castling and en passant.
const BoardFields = 4

// IsChecks reports whether a field counts checks: 3+3 before the counters or, as lichess writes, +0+0 after them.
func IsChecks(field string) bool {
	field = strings.TrimPrefix(field, "+")
	isDigit := func(c byte) bool { return '0' <= c && c <= '9' }
	return len(field) == len("3+3") && field[1] == '+' && isDigit(field[0]) && isDigit(field[2])
}

// The counters, in their order.
const (
	HalfmoveClock = iota
	MoveNumber
)

// counterPlace returns the index that a counter has, or would have, among a FEN's fields.
func counterPlace(fields []string, counter int) int {
	if len(fields) > BoardFields && IsChecks(fields[BoardFields]) && fields[BoardFields][0] != '+' {
		return BoardFields + 1 + counter
	}
	return BoardFields + counter
}

// Counter returns a counter of a FEN as it is written, or "".
func Counter(fen string, counter int) string {
	fields := strings.Fields(fen)
	if place := counterPlace(fields, counter); place < len(fields) {
		return fields[place]
	}
	return ""
}

// WithCounter sets a counter of a FEN, unless that is too short to have any.
func WithCounter(fen string, counter int, value string) string {
	fields := strings.Fields(fen)
	if len(fields) < BoardFields {
		return fen
	}
	place := counterPlace(fields, counter)
	for at := counterPlace(fields, 0); at <= place; at++ {
		if at == len(fields) || IsChecks(fields[at]) {
			fields = slices.Insert(fields, at, "0")
		}
	}
	fields[place] = value
	return strings.Join(fields, " ")
}

// BeforeCounters returns the part of a FEN that standard EPD keeps.
func BeforeCounters(fen string) string {
	fields := strings.Fields(fen)
	return strings.Join(fields[:min(len(fields), counterPlace(fields, 0))], " ")
}
