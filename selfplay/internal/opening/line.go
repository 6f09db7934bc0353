// Package opening deals the positions that games start from: book lines, random
// moves screened for balance, or one after the other. Opening n is a pure
// function of the settings, the seed and n.
package opening

import (
	"fmt"

	"github.com/sparchess/spar/rules"
)

// Line is a start position and the moves that are made before the players take over.
type Line struct {
	Start rules.Position
	Moves []rules.Move
}

// Game returns a game in which the line has been played.
func (l Line) Game() (*rules.Game, error) {
	game := rules.NewGame(l.Start)
	for i, move := range l.Moves {
		if err := game.Play(move); err != nil {
			return nil, fmt.Errorf("opening ply %d: %w", i+1, err)
		}
	}
	return game, nil
}

// End returns the position that a legal line leads to.
func (l Line) End() rules.Position {
	position := l.Start
	for _, move := range l.Moves {
		position.Play(move)
	}
	return position
}
