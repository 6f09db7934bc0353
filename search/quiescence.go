package search

import (
	"context"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

// quiesce searches noisy moves until the position is quiet enough to evaluate.
// In a forced position the mover cannot stand pat, and every answer counts.
func (s *Searcher) quiesce(n *node, w window) eval.Score {
	n.line = n.line[:0]
	s.selDepth = max(s.selDepth, n.height)
	if s.stopped || n.height > 0 && s.isDrawn(n) {
		return 0
	}
	if n.height == maxHeight {
		return s.staticScore(n)
	}
	if n.position.Forced() {
		return s.answerThreat(n, w)
	}

	static := s.staticScore(n)
	if static >= w.beta {
		return static
	}
	best, pv := static, w.isOpen()
	w.alpha = max(w.alpha, best)
	for s.listNoisy(n); len(n.ranks) > 0; {
		m := n.takeBest()
		// Delta pruning: even with its gain the move stays well short of alpha.
		if hope := static + eval.Score(s.prices.Gain(&n.position, m)) + s.margin(deltaMargin); hope <= w.alpha && !n.position.ThreatensToWin(m) {
			best = max(best, hope)
			continue
		}
		if !s.isPromising(n, m) {
			continue
		}
		if best = max(best, -s.quiesce(s.play(n, m), w.flipped())); best > w.alpha {
			if w.alpha = best; pv {
				n.extendLine(m)
			}
		}
		if best >= w.beta || s.stopped {
			break
		}
	}
	return best
}

// answerThreat is quiesce in a forced position. Once one answer avoids a forced
// loss, it tries no further quiet ones.
func (s *Searcher) answerThreat(n *node, w window) eval.Score {
	best, pv := -infinity, w.isOpen()
	var pk picker
	for m := s.nextMove(n, &pk); m != rules.NoMove; m = s.nextMove(n, &pk) {
		if best = max(best, -s.quiesce(s.play(n, m), w.flipped())); best > w.alpha {
			if w.alpha = best; pv {
				n.extendLine(m)
			}
		}
		if best >= w.beta || s.stopped {
			break
		}
		if best > 0 || !best.IsDecisive() {
			s.narrow(n, &pk, noQuiets)
		}
	}
	if best == -infinity {
		return n.endingScore()
	}
	return best
}

// Resolver plays out the captures and threats that hang over positions, so that
// a static evaluation can be fitted to them. Each result depends on its position
// alone. A Resolver is for one goroutine.
type Resolver struct{ searcher *Searcher }

// NewResolver returns a resolver that judges by the given weights.
func NewResolver(weights *eval.Weights) *Resolver {
	return &Resolver{New(weights, Options{TableBytes: bucketBytes})}
}

// Resolve returns the position at the end of the quiescence search's best line,
// and that line's score for the side to move in p. If the search runs too long,
// as it can with odd armies, ok is false.
func (r *Resolver) Resolve(p *rules.Position) (leaf rules.Position, score eval.Score, ok bool) {
	const maxNodes = 100_000
	s := r.searcher
	s.begin(context.Background(), p, nil, Limits{HardNodes: maxNodes})
	root := &s.stack[0]
	score = s.quiesce(root, window{-infinity, infinity})
	leaf = *p
	for _, m := range root.line {
		leaf.Play(m)
	}
	return leaf, score, !s.stopped
}
