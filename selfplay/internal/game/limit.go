package game

import (
	"fmt"
	"time"

	"github.com/sparchess/spar/search"
)

// Limit bounds a player's thinking. A zero field sets no bound.
type Limit struct {
	Nodes    int64
	Depth    int
	MoveTime time.Duration
	Clock    TimeControl
	// Margin is the overrun that is forgiven under a clock or a move time.
	Margin time.Duration
	// Timeout bounds a player's silence where no clock does.
	Timeout time.Duration
}

// TimeControl is a clock's rule. The zero value is no clock.
type TimeControl struct {
	Base      time.Duration
	Increment time.Duration
	// Moves is how many moves earn Base again; zero is sudden death.
	Moves int
}

// Bounded reports whether a search under the limit ends by itself.
func (l Limit) Bounded() bool { return l.Nodes > 0 || l.Depth > 0 || l.Timed() }

// Timed reports whether the limit depends on real time, so that games under it
// cannot be repeated.
func (l Limit) Timed() bool { return l.MoveTime > 0 || l.clocked() }

func (l Limit) clocked() bool { return l.Clock.Base > 0 || l.Clock.Increment > 0 }

// Search returns the limits of the first search of a game.
func (l Limit) Search() search.Limits { return l.searchWith(l.startClock()) }

func (l Limit) searchWith(clock search.Clock) search.Limits {
	var limits search.Limits
	if l.Nodes > 0 {
		limits = search.NodeBudget(l.Nodes)
	}
	limits.Depth, limits.MoveTime, limits.Clock = l.Depth, l.MoveTime, clock
	return limits
}

func (l Limit) startClock() search.Clock {
	return search.Clock{
		Remaining: max(l.Clock.Base, l.Clock.Increment),
		Increment: l.Clock.Increment,
		MovesToGo: l.Clock.Moves,
	}
}

// allowance is the time that a move may take, margin apart, or zero if any will do.
func (l Limit) allowance(clock search.Clock) time.Duration {
	switch {
	case l.clocked() && l.MoveTime > 0:
		return min(clock.Remaining, l.MoveTime)
	case l.clocked():
		return clock.Remaining
	}
	return l.MoveTime
}

func (l Limit) patience(clock search.Clock) time.Duration {
	if l.Timed() {
		return l.allowance(clock) + l.Margin
	}
	return l.Timeout
}

// leastRemaining is left to a player whose overrun was forgiven, because
// engines read a clock of zero as no clock at all.
const leastRemaining = time.Millisecond

// charge takes a move's time from the clock, or returns the loss on time.
func (l Limit) charge(clock *search.Clock, elapsed time.Duration) error {
	if allowed := l.allowance(*clock); l.Timed() && elapsed > allowed+l.Margin {
		detail := fmt.Sprintf("took %v with %v allowed", elapsed.Round(time.Millisecond), allowed.Round(time.Millisecond))
		return &Fault{TimeLoss, detail}
	}
	if !l.clocked() {
		return nil
	}
	clock.Remaining = max(clock.Remaining-elapsed, leastRemaining) + l.Clock.Increment
	if l.Clock.Moves > 0 {
		if clock.MovesToGo--; clock.MovesToGo == 0 {
			clock.MovesToGo = l.Clock.Moves
			clock.Remaining += l.Clock.Base
		}
	}
	return nil
}
