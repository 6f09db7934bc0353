package engine

import (
	"errors"

	"github.com/sparchess/spar/internal/protocol"
)

// Cause is a kind of fault.
type Cause string

// These faults forfeit a game.
const (
	TimeLoss    Cause = "time"
	IllegalMove Cause = "illegal-move"
	Crash       Cause = "crash"
	Stall       Cause = "stall"
	Flood       Cause = "flood"
)

// These forfeit it only when they have become a habit.
const (
	OverNodes Cause = "over-nodes"
	OverDepth Cause = "over-depth"
)

// These are only counted.
const (
	IllegalPV Cause = "illegal-pv"
	PVDiffers Cause = "pv-differs"
	NoScore   Cause = "no-score"
	NoNodes   Cause = "no-nodes"
	FalseMate Cause = "false-mate"
)

// Fault is something that an engine did wrong. As an error, it loses the game.
type Fault struct { //nolint:errname // It is also a record.
	Cause  Cause  `json:"kind"`
	Detail string `json:"detail"`
	// Commands would have a new process of the engine make the search in question, after
	// the earlier ones of that game. Each search is a "position" and a "go".
	Commands []string `json:"commands,omitempty"`
}

func (f *Fault) Error() string { return string(f.Cause) + ": " + f.Detail }

// MaxFailuresInARow ends a run. An engine that fails in one game of ten comes to
// it once in ten billion games.
const MaxFailuresInARow = 10

var causes = map[error]Cause{
	protocol.ErrExited:    Crash,
	protocol.ErrFlooded:   Flood,
	protocol.ErrOverNodes: OverNodes,
	protocol.ErrOverDepth: OverDepth,
	protocol.ErrIllegalPV: IllegalPV,
	protocol.ErrPVDiffers: PVDiffers,
	protocol.ErrNoScore:   NoScore,
	protocol.ErrNoNodes:   NoNodes,
}

// causeOf returns the kind of fault that an error is, or "" if the engine is not to blame.
func causeOf(err error, silence Cause) Cause {
	if errors.Is(err, protocol.ErrSilent) {
		return silence
	}
	for known, cause := range causes {
		if errors.Is(err, known) {
			return cause
		}
	}
	return ""
}

// fault turns an engine's failure into a [Fault], and leaves other errors be.
func fault(err error, silence Cause, commands ...string) error {
	if cause := causeOf(err, silence); cause != "" {
		return &Fault{cause, err.Error(), commands}
	}
	return err
}
