package eval

import "github.com/sparchess/spar/rules"

// Drifts reports whether the tally that is carried over a move differs from a recount.
func (e *Evaluator) Drifts(before, after *rules.Position, m rules.Move) bool {
	return e.after(e.tally(before), rules.NewChange().OfMove(before, after, m)) != e.tally(after)
}
