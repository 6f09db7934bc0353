package pgn

import (
	"fmt"
	"strconv"

	"github.com/sparchess/spar/internal/data/filefen"
	"github.com/sparchess/spar/rules"
)

// nullMove is how an annotator's pass is written.
const nullMove = "--"

// Play makes a legal move, or passes for rules.NoMove. A variation may hold such a
// null move wherever the position is not forced.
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
	fen := filefen.WithCounter(position.FEN(), filefen.MoveNumber, strconv.Itoa(number+1))
	counted, err := position.Variant().ParseFEN(fen)
	if err == nil {
		*position = counted
	}
}

// notation returns a legal move in SAN, or the null move.
func notation(position *rules.Position, move rules.Move) string {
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
		const fault = "it is the null move %s, which the rules cannot follow; end the game before it"
		return rules.NoMove, fmt.Errorf(fault, text)
	case position.Forced():
		const fault = "the null move %s leaves a check or a like threat unanswered; end the variation before it"
		return rules.NoMove, fmt.Errorf(fault, text)
	}
	return rules.NoMove, nil
}
