package engine

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"time"

	"github.com/sparchess/spar/search"
)

// TimeControl is a clock's rule. The zero value is no clock.
type TimeControl struct {
	Base      time.Duration
	Increment time.Duration
	// Moves is how many moves earn Base again; zero is sudden death.
	Moves int
}

var timeControlPattern = regexp.MustCompile(
	`^(?:([1-9]\d{0,2})/)?(?:(\d{1,5}):)?(\d{0,7}\.?\d+)s?(?:\+(\d{0,7}\.?\d+)s?)?$`,
)

// parseTimeControl reads [moves/][minutes:]seconds[+increment]. Empty text is no clock.
func parseTimeControl(text string) (TimeControl, error) {
	if text == "" {
		return TimeControl{}, nil
	}
	match := timeControlPattern.FindStringSubmatch(text)
	if match == nil {
		return TimeControl{}, errors.New("must be seconds+increment, such as 10+0.1 or 40/60")
	}
	// The pattern admits only numbers, and a part that is absent reads as zero.
	span := func(text string, unit time.Duration) time.Duration {
		count, _ := strconv.ParseFloat(text, 64)
		return time.Duration(math.Round(min(count*float64(unit), float64(longest))))
	}
	moves, _ := strconv.Atoi(match[1])
	clock := TimeControl{
		Base:      span(match[2], time.Minute) + span(match[3], time.Second),
		Increment: span(match[4], time.Second),
		Moves:     moves,
	}
	if max(clock.Base, clock.Increment) < time.Millisecond {
		return TimeControl{}, errors.New("must give at least a millisecond")
	}
	return clock, nil
}

// Start returns the clock at the start of a game.
func (c TimeControl) Start() search.Clock {
	return search.Clock{Remaining: max(c.Base, c.Increment), Increment: c.Increment, MovesToGo: c.Moves}
}

// leastRemaining is left to a player whose overrun was forgiven, because
// engines read a clock of zero as no clock at all.
const leastRemaining = time.Millisecond

// Charge takes a move's time from a clock.
func (c TimeControl) Charge(clock *search.Clock, elapsed time.Duration) {
	if c == (TimeControl{}) {
		return
	}
	clock.Remaining = max(clock.Remaining-elapsed, leastRemaining) + c.Increment
	if c.Moves == 0 {
		return
	}
	clock.MovesToGo--
	if clock.MovesToGo == 0 {
		clock.MovesToGo = c.Moves
		clock.Remaining += c.Base
	}
}
