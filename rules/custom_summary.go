package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/gamefile"
)

// summary returns the rules other than the pieces' moves, one to a line, with
// those that the file implies and does not state.
func (c *compiler) summary() string {
	lines := slices.Concat(c.castlingWords(), c.enPassantWords(), c.rules.Summary(), c.deadDrawWords())
	return strings.Join(lines, "\n")
}

func (c *compiler) castlingWords() []string {
	var ways []string
	for right, castling := range c.castlings {
		if m := castling.move; m != NoMove && c.rules.Grants(castlingLetters[right]) {
			from, to, _ := m.Partner()
			ways = append(ways, fmt.Sprintf("%s-%s with %s-%s", m.From(), m.To(), from, to))
		}
	}
	if ways == nil {
		return nil
	}
	rule, how := c.rules.Castling, "goes two squares toward a %s, which lands on the square between"
	if rule.Files != "" {
		how = "and a %s pass each other"
	}
	text := fmt.Sprintf("In castling the %s "+how+": %s. "+
		"Neither may have moved, the squares between them must be empty",
		rule.By, gamefile.Choices(rule.With), gamefile.Choices(ways))
	if c.rules.Piece(rule.By).Role == gamefile.Royal {
		text += fmt.Sprintf(", and the %s may not leave, cross or enter check", rule.By)
	}
	return []string{text + "."}
}

func (c *compiler) enPassantWords() (lines []string) {
	for _, taker := range c.rules.Pieces {
		var prey []string
		for _, p := range slices.Concat(c.moves[taker.Name].answers[First], c.moves[taker.Name].answers[Second]) {
			if !slices.Contains(prey, p.passer) {
				prey = append(prey, p.passer)
			}
		}
		switch {
		case prey != nil:
			lines = append(lines, fmt.Sprintf("A %s takes en passant a %s that has just %s.",
				taker.Name, gamefile.Choices(prey), c.rules.Revision.PassWords()))
		case taker.TakesEnPassant():
			lines = append(lines, fmt.Sprintf("A %s can never take en passant, for no move allows it.", taker.Name))
		}
	}
	return lines
}

func (c *compiler) deadDrawWords() []string {
	if !c.deadDraws {
		return []string{"No lack of material draws."}
	}
	armies := []string{"nothing"}
	if c.knight != NoKind {
		armies = append(armies, "one "+c.source(c.knight).Name)
	}
	if c.bishop != NoKind {
		armies = append(armies, c.source(c.bishop).Name+"s on one colour")
	}
	royal := c.source(Royal).Name
	return []string{fmt.Sprintf("Insufficient material draws: the two %ss with %s.", royal, gamefile.Choices(armies))}
}
