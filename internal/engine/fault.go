package engine

import (
	"errors"

	"github.com/sparchess/spar/internal/protocol"
)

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

// MaxFailuresInARow ends a run. An engine that fails in one game of ten comes to
// it once in ten billion games.
const MaxFailuresInARow = 10

// fault turns an engine's failure into a forfeit, and leaves other errors be.
func fault(err error, silence Cause) error {
	switch {
	case errors.Is(err, protocol.ErrExited):
		return &Fault{Cause: Crash, Detail: err.Error()}
	case errors.Is(err, protocol.ErrFlooded):
		return &Fault{Cause: Flood, Detail: err.Error()}
	case errors.Is(err, protocol.ErrOverNodes):
		return &Fault{Cause: OverNodes, Detail: err.Error()}
	case errors.Is(err, protocol.ErrOverDepth):
		return &Fault{Cause: OverDepth, Detail: err.Error()}
	case errors.Is(err, protocol.ErrSilent):
		return &Fault{Cause: silence, Detail: err.Error()}
	}
	return err
}
