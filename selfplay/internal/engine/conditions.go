package engine

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/internal/opening"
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

var timeControlPattern = regexp.MustCompile(`^(?:([1-9]\d{0,2})/)?(?:(\d{1,5}):)?(\d{0,7}\.?\d+)s?(?:\+(\d{0,7}\.?\d+)s?)?$`)

// parseTimeControl reads [moves/][minutes:]seconds[+increment]. Empty text is no clock.
func parseTimeControl(text string) (game.TimeControl, error) {
	if text == "" {
		return game.TimeControl{}, nil
	}
	match := timeControlPattern.FindStringSubmatch(text)
	if match == nil {
		return game.TimeControl{}, errors.New("must be seconds+increment, such as 10+0.1 or 40/60")
	}
	// The pattern admits only numbers, and a part that is absent reads as zero.
	span := func(text string, unit time.Duration) time.Duration {
		count, _ := strconv.ParseFloat(text, 64)
		return time.Duration(math.Round(min(count*float64(unit), float64(longest))))
	}
	moves, _ := strconv.Atoi(match[1])
	clock := game.TimeControl{
		Base:      span(match[2], time.Minute) + span(match[3], time.Second),
		Increment: span(match[4], time.Second),
		Moves:     moves,
	}
	if max(clock.Base, clock.Increment) < time.Millisecond {
		return game.TimeControl{}, errors.New("must give at least a millisecond")
	}
	return clock, nil
}

// defaultNodes limits the moves of a match that names no limit.
const defaultNodes = 5000

// Conditions are what every game of a match is played under.
type Conditions struct {
	// Limit holds for each player that has none of its own. Zero means 5,000 nodes.
	Limit
	// Margin is how far a move may overrun its time before it loses.
	Margin Duration `toml:"margin" json:"margin"`
	// Timeout bounds an outside engine's silence where no clock does.
	Timeout      Duration          `toml:"timeout" json:"timeout"`
	Openings     opening.Settings  `toml:"openings" json:"openings"`
	Adjudication game.Adjudication `toml:"adjudication" json:"adjudication"`
}

// DefaultConditions returns balanced random openings and cautious adjudication.
func DefaultConditions() Conditions {
	return Conditions{
		Margin:       Duration(200 * time.Millisecond),
		Timeout:      Duration(time.Minute),
		Openings:     opening.DefaultSettings(),
		Adjudication: game.DefaultAdjudication(),
	}
}

// Validate reports the first impossible value.
func (c Conditions) Validate() error {
	switch {
	case c.Margin < 0:
		return setting.Invalid("margin", "must not be negative")
	case c.Timeout <= 0:
		return setting.Invalid("timeout", "must be above 0")
	}
	return cmp.Or(
		c.Limit.Validate(),
		setting.Under("openings", c.Openings.Validate()),
		setting.Under("adjudication", c.Adjudication.Validate()),
	)
}

// newEntrant returns the player as a job describes it.
func newEntrant(spec Spec, limit Limit, conditions Conditions) (job.Entrant, error) {
	if err := limit.Validate(); err != nil {
		return job.Entrant{}, fmt.Errorf("engine %s: %w", spec.Label(), err)
	}
	clock, _ := parseTimeControl(limit.TC) // Validate has read it.
	return job.Entrant{
		Name: spec.Label(), Weights: spec.Weights, Command: spec.Command, Dir: spec.Dir, Options: spec.Options,
		FirstPlayerScores: spec.Scores == FirstPlayer,
		Limit: game.Limit{
			Nodes: limit.Nodes, Depth: limit.Depth, MoveTime: time.Duration(limit.MoveTime), Clock: clock,
			Margin: time.Duration(conditions.Margin), Timeout: time.Duration(conditions.Timeout),
		},
	}, nil
}
