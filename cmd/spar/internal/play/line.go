package play

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/sparchess/spar/rules"
)

// Line plays moves as people type or paste them: in SAN or coordinates, between
// spaces or commas, and with or without their numbers.
func Line(game *rules.Game, line string) error {
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return unicode.IsSpace(r) || r == ',' }) {
		if after := strings.TrimLeft(word, "0123456789"); strings.HasPrefix(after, ".") {
			word = strings.TrimLeft(after, ".")
			if word == "" {
				continue
			}
		}
		move, err := game.Position().ParseSAN(word)
		if err == nil {
			err = game.Play(move)
		}
		if err != nil {
			return fmt.Errorf("ply %d: %w", len(game.Moves())+1, err)
		}
	}
	return nil
}
