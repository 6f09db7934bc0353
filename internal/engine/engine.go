// Package engine is the one way in which Spar asks for a move.
//
// A [Spec] describes a player: Spar's own search, or an outside UCI program. Its
// [Identity] is what a job stores. A [Pool] lends a running [Engine] for it, which
// searches under a [Limit]. Games, rescoring, analysis and the board all go through these.
package engine

import (
	"context"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// An Engine searches positions, for one goroutine at a time.
//
// A method fails with a *[Fault] if the engine is to blame.
type Engine interface {
	// NewGame makes the engine forget earlier searches, and restarts it if it died.
	NewGame(ctx context.Context) error
	// Search returns promptly once ctx ends, with its error. Spar's own search then
	// also answers with the best that it has found.
	Search(ctx context.Context, query *Query) (Answer, error)
	// Close releases the engine.
	Close()
}

// A Query asks about the position that a game has reached.
type Query struct {
	// Game is in play. An engine leaves it as it found it.
	Game  *rules.Game
	Limit Limit
	// Clocks is indexed by side, and is zero for a side without a clock.
	Clocks [2]search.Clock
	// Lines is how many lines to find, if more than one.
	Lines int
	// Only, unless it is NoMove, is the one move to score.
	Only rules.Move
	// Report, unless nil, is told what each depth has found.
	Report func(search.Result)
}

func (q *Query) moversClock() search.Clock { return q.Clocks[q.Game.Position().Turn()] }

// An Answer is a legal move and the lines behind it.
type Answer struct {
	Ply
	// Lines begin with the move's own, and are empty if it has no score. They last until the next search.
	Lines []search.Line
	// Faults are those of a program that did not cost it the move. Commands are as a fault's.
	Faults   []Fault
	Commands []string
}

// Ply is one move and what its player said of it.
type Ply struct {
	Move rules.Move
	// Score is from the mover's point of view, and means something only if Scored.
	Score  eval.Score
	Scored bool
	Depth  int
	Nodes  int64
	// Elapsed is what the clock is charged. The player measures it, as close to
	// the thinking as it can, so that the runner's own delays cost nobody time.
	Elapsed time.Duration
}

// EndScore is the score of a finished game for the side to move. Engines need not answer there.
func EndScore(game *rules.Game) eval.Score {
	turn := game.Position().Turn()
	switch game.Outcome().Result {
	case rules.WinFor(turn):
		return eval.WinIn(0)
	case rules.WinFor(turn.Other()):
		return eval.LossIn(0)
	default:
		return 0
	}
}
