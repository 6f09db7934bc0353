// Package game is the one game loop: it seats two players, keeps their clocks,
// referees every move, adjudicates, and records what happened. Self-play,
// tournaments and studies all play through it.
package game

import (
	"context"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// Player chooses moves: a searcher in this process, or an outside engine.
//
// A method that returns a *Fault forfeits the game for its side. Any other
// error ends the run, and no loss is charged.
type Player interface {
	// NewGame makes the player forget earlier games, and restarts it if it died.
	NewGame(ctx context.Context) error
	// Move answers within turn.Patience, and promptly once ctx is cancelled.
	Move(ctx context.Context, turn *Turn) (Ply, error)
	// Close releases the player.
	Close()
}

// Turn is what a player is told when it must move.
type Turn struct {
	// Game is the game so far. A player must leave it as it found it.
	Game  *rules.Game
	Limit Limit
	// Clocks is indexed by side, and is zero for a side without a clock.
	Clocks [2]search.Clock
	// Patience is how long an answer is worth waiting for; zero means for ever.
	Patience time.Duration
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

// Cause is why a game was forfeited.
type Cause string

// The causes of a forfeit.
const (
	TimeLoss    Cause = "time"
	IllegalMove Cause = "illegal-move"
	Crash       Cause = "crash"
	Stall       Cause = "stall"
	Flood       Cause = "flood"
	OverNodes   Cause = "over-nodes"
	OverDepth   Cause = "over-depth"
)

// Fault is a player's failure that loses it the game.
type Fault struct { //nolint:errname // It is also the record of a forfeit.
	Cause  Cause
	Detail string
}

func (f *Fault) Error() string { return string(f.Cause) + ": " + f.Detail }
