package engine

import (
	"fmt"
	"strings"
	"time"

	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/search"
)

// longest bounds every time setting, so that no sum of them overflows.
const longest = 10_000 * time.Hour

// Duration is a time that files and flags write with its unit: "100ms", "60s".
type Duration time.Duration

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed < 0 || parsed > longest {
		return fmt.Errorf("%q is not a time with its unit, such as 100ms or 60s", text)
	}
	*d = Duration(parsed)
	return nil
}

// Limit bounds the thinking on each move. A zero field sets no bound.
type Limit struct {
	Nodes    int64    `toml:"nodes" json:"nodes,omitempty"`
	Depth    int      `toml:"depth" json:"depth,omitempty"`
	MoveTime Duration `toml:"movetime" json:"movetime,omitempty"`
	// TC is a clock, in seconds: "10+0.1", "60", "40/60" or "1:30+1".
	TC string `toml:"tc" json:"tc,omitempty"`
}

// Validate reports the first impossible value.
func (l Limit) Validate() error {
	const deepest = 1000
	switch {
	case l.Nodes < 0:
		return setting.Invalid("nodes", "must be at least 1, not %d", l.Nodes)
	case l.Depth < 0 || l.Depth > deepest:
		return setting.Invalid("depth", "must be between 1 and %d, not %d", deepest, l.Depth)
	case l.MoveTime != 0 && time.Duration(l.MoveTime) < time.Millisecond:
		return setting.Invalid("movetime", "must be at least 1ms, not %v", time.Duration(l.MoveTime))
	}
	if _, err := parseTimeControl(l.TC); err != nil {
		return setting.Invalid("tc", "%v, not %q", err, l.TC)
	}
	return nil
}

// Describe returns the limit in words, such as "5000 nodes".
func (l Limit) Describe() string {
	var parts []string
	if l.TC != "" {
		parts = append(parts, l.TC)
	}
	if l.MoveTime > 0 {
		parts = append(parts, time.Duration(l.MoveTime).String()+" a move")
	}
	if l.Nodes > 0 {
		parts = append(parts, fmt.Sprintf("%d nodes", l.Nodes))
	}
	if l.Depth > 0 {
		parts = append(parts, fmt.Sprintf("depth %d", l.Depth))
	}
	return strings.Join(parts, ", ")
}

// Timed reports whether the limit depends on real time, so that games under it
// cannot be repeated.
func (l Limit) Timed() bool { return l.MoveTime > 0 || l.TC != "" }

// Control returns the clock of a valid limit.
func (l Limit) Control() TimeControl {
	control, _ := parseTimeControl(l.TC)
	return control
}

// First returns the limits of the first search of a game.
func (l Limit) First() search.Limits { return l.with(l.Control().Start()) }

func (l Limit) with(clock search.Clock) search.Limits {
	var limits search.Limits
	if l.Nodes > 0 {
		limits = search.NodeBudget(l.Nodes)
	}
	limits.Depth, limits.MoveTime, limits.Clock = l.Depth, time.Duration(l.MoveTime), clock
	return limits
}

// Allowance is the time that a move may take, or zero if any will do.
func (l Limit) Allowance(clock search.Clock) time.Duration {
	switch {
	case l.TC != "" && l.MoveTime > 0:
		return min(clock.Remaining, time.Duration(l.MoveTime))
	case l.TC != "":
		return clock.Remaining
	}
	return time.Duration(l.MoveTime)
}
