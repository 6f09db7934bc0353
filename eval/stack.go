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
	network   *nnue.Network // nil for linear weights
	cache     *scoreCache   // nil unless the weights cost more to sum than to look up
	frames    []frame
	root      rules.Position // whose sums the first frame holds
	change    rules.Change
	counts    rules.TraitCounts
}

// A frame has a tally for linear weights, or else a network's sums and their score.
type frame struct {
	tally tally
	sums  nnue.Accumulator
	score Score
}

// NewStack returns a stack for heights up to maxHeight.
func NewStack(w *Weights, maxHeight int) *Stack {
	s := &Stack{evaluator: NewEvaluator(w), network: w.Network, frames: make([]frame, maxHeight+1)}
	s.change = rules.NewChange()
	if s.network != nil {
		for i, sums := range s.network.NewAccumulators(len(s.frames)) {
			s.frames[i].sums = sums
		}
	} else if s.evaluator.families != 0 {
		s.cache = new(scoreCache)
	}
	return s
}

// Begin makes p the root.
func (s *Stack) Begin(p *rules.Position) {
	root := &s.frames[0]
	if s.network == nil {
		root.tally = s.evaluator.tally(p)
		return
	}
	// In a game each root is a move or two from the last, so few squares change.
	root.score = Score(s.network.TurnInto(root.sums, &s.root, p))
	s.root = *p
}

// Push follows a move from the position at a height to the next. NoMove is a pass.
func (s *Stack) Push(height int, before, after *rules.Position, m rules.Move) {
	here, next := &s.frames[height], &s.frames[height+1]
	switch n := s.network; {
	case n != nil && m != rules.NoMove:
		next.score = Score(n.Play(next.sums, here.sums, before, after, s.change.OfMove(before, after, m)))
	case n != nil:
		next.score = Score(n.Replace(next.sums, here.sums, n.None(), n.None(), after.Turn()))
	case m == rules.NoMove:
		next.tally = here.tally
	default:
		if s.cache != nil {
			s.cache.prefetch(after)
		}
		next.tally = s.evaluator.after(here.tally, s.change.OfMove(before, after, m))
	}
}

// Score returns the static score, for the side to move, of p, the position at a height.
func (s *Stack) Score(height int, p *rules.Position) Score {
	switch here := &s.frames[height]; {
	case s.network != nil:
		return here.score
	case s.cache != nil:
		return s.cache.score(s.evaluator, p, here.tally, &s.counts)
	default:
		return s.evaluator.score(p, here.tally, &s.counts)
	}
}
