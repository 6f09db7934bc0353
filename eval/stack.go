package eval

import (
	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/rules"
)

// A Stack scores the positions along a line of play, each from the one before,
// by linear weights or by a network. It is all that a search knows of either. A
// position's height is its distance from the root. A Stack is for one goroutine.
type Stack struct {
	evaluator *Evaluator
	network   *nnue.Stack // nil for linear weights
	cache     *scoreCache // nil unless the weights cost more to sum than to look up
	tallies   []tally     // by height
	change    rules.Change
	counts    rules.TraitCounts
}

// NewStack returns a stack for heights up to maxHeight.
func NewStack(w *Weights, maxHeight int) *Stack {
	s := &Stack{evaluator: NewEvaluator(w), tallies: make([]tally, maxHeight+1), change: rules.NewChange()}
	if w.Network != nil {
		s.network = w.Network.NewStack(maxHeight)
	} else if s.evaluator.families != 0 {
		s.cache = new(scoreCache)
	}
	return s
}

// Begin makes p the root.
func (s *Stack) Begin(p *rules.Position) {
	if s.network != nil {
		s.network.Begin(p)
	} else {
		s.tallies[0] = s.evaluator.tally(p)
	}
}

// Push follows a move from the position at a height to the next. NoMove is a pass.
func (s *Stack) Push(height int, before, after *rules.Position, m rules.Move) {
	switch {
	case s.network != nil:
		s.network.Push(height, before, after, m)
	case m == rules.NoMove:
		s.tallies[height+1] = s.tallies[height]
	default:
		if s.cache != nil {
			s.cache.prefetch(after)
		}
		if before.IsPlain(m) {
			s.tallies[height+1] = s.evaluator.afterPlain(s.tallies[height], before, after, m)
		} else {
			s.tallies[height+1] = s.evaluator.after(s.tallies[height], s.change.OfMove(before, after, m))
		}
	}
}

// Score returns the static score, for the side to move, of p, the position at a height.
func (s *Stack) Score(height int, p *rules.Position) Score {
	switch {
	case s.network != nil:
		return Score(s.network.Score(height, p))
	case s.cache != nil:
		return s.cache.score(s.evaluator, p, s.tallies[height], &s.counts)
	default:
		return s.evaluator.score(p, s.tallies[height], &s.counts)
	}
}
