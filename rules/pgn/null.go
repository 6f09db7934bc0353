package pgn

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sparchess/spar/rules"
)

// nullMove is how an annotator's pass is written.
const nullMove = "--"

// CanPass reports whether a variation may hold a null move in a position.
func CanPass(position *rules.Position) bool { return !position.Forced() }

// Play makes a legal move, or passes for rules.NoMove where [CanPass] allows it.
func Play(position *rules.Position, move rules.Move) {
	if move != rules.NoMove {
		position.Play(move)
		return
	}
	number := position.MoveNumber()
	position.Pass()
	if position.Turn() == rules.Second {
		return
	}
	// A search's pass does not count the move, and only a FEN can set its number.
	const numberField = 5
	fields := strings.Fields(position.FEN())
	fields[numberField] = strconv.Itoa(number + 1)
	counted, err := position.Variant().ParseFEN(strings.Join(fields, " "))
	if err == nil {
		*position = counted
	}
}

// SAN returns a legal move in standard algebraic notation, and "--" for rules.NoMove.
func SAN(position *rules.Position, move rules.Move) string {
	if move == rules.NoMove {
		return nullMove
	}
	return position.SAN(move)
}

// parseMove reads a move, which in a variation may be a null move.
func parseMove(position *rules.Position, text string, inVariation bool) (rules.Move, error) {
	switch text {
	case nullMove, "Z0", "0000", "@@@@", "null":
	default:
		return position.ParseSAN(text)
	}
	switch {
	case !inVariation:
		return rules.NoMove, fmt.Errorf("it is the null move %s, which the rules cannot follow; end the game before it", text)
	case !CanPass(position):
		return rules.NoMove, fmt.Errorf("the null move %s leaves a check or a like threat unanswered; end the variation before it", text)
	}
	return rules.NoMove, nil
}
