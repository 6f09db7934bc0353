package tune

import (
	"math"

	"github.com/sparchess/spar/rules"
)

// A sideCheck tests whether the player who is ahead tends to win, apart for each player
// to move. If a tracer's lead is the mover's, that holds for the first player alone.
type sideCheck [2]sideTally

type sideTally struct {
	positions, leads, outcomes, products float64
	// squares sums the squared products of games, and open is the product of the last one.
	squares, open float64
	game          uint64
}

// add takes a position whose lead and result should both be the first player's.
func (c *sideCheck) add(game uint64, turn rules.Side, lead float64, result float32) {
	if lead == 0 {
		return
	}
	t, sign, outcome := &c[turn], math.Copysign(1, lead), float64(result)-0.5
	if game != t.game {
		t.squares += square(t.open)
		t.game, t.open = game, 0
	}
	t.positions++
	t.leads += sign
	t.outcomes += outcome
	t.products += sign * outcome
	t.open += sign * outcome
}

func (c *sideCheck) merge(other *sideCheck) {
	for side, o := range other {
		t := &c[side]
		t.positions += o.positions
		t.leads += o.leads
		t.outcomes += o.outcomes
		t.products += o.products
		t.squares += o.squares + square(o.open)
	}
}

// agreement is the covariance of leads and results, in standard errors.
func (t *sideTally) agreement() float64 {
	if t.squares == 0 {
		return 0
	}
	return (t.products - t.leads*t.outcomes/t.positions) / math.Sqrt(t.squares)
}

// splits reports whether the two players plainly disagree.
func (c *sideCheck) splits() bool {
	const plain = 3
	return c[rules.First].agreement() > plain && c[rules.Second].agreement() < -plain
}
