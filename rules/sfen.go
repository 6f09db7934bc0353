package rules

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// sfen matches shogi's own notation. No FEN does, since its fourth field would be a number for en passant.
var (
	sfen     = regexp.MustCompile(`^\s*(?:sfen\s+)?([^\s\[]+)\s+([bw])\s+(-|(?:\d{0,2}[A-Za-z])+)\s+(\d{1,9})\s*$`)
	sfenHeld = regexp.MustCompile(`(\d*)([A-Za-z])`)
)

// fromSFEN returns text as a FEN, if it is an SFEN. There b moves first, and plies are counted from 1.
func fromSFEN(text string) string {
	fields := sfen.FindStringSubmatch(text)
	if fields == nil {
		return text
	}
	var hands strings.Builder
	for _, held := range sfenHeld.FindAllStringSubmatch(fields[3], -1) {
		count, err := strconv.Atoi(held[1])
		if err != nil {
			count = 1
		}
		hands.WriteString(strings.Repeat(held[2], count))
	}
	ply, _ := strconv.Atoi(fields[4]) // nine digits always parse
	turn := map[string]string{"b": "w", "w": "b"}[fields[2]]
	return fmt.Sprintf("%s[%s] %s - - 0 %d", fields[1], &hands, turn, (ply+1)/2)
}
