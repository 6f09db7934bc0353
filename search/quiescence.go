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
	if n.height > 0 || s.stopped {
		if score, ends := s.claim(n); ends || s.stopped {
			return score
		}
	}
	if n.height == maxHeight {
		return s.staticScore(n)
	}
	if n.position.Forced() {
		return s.answerThreat(n, w)
	}

	static, pv := s.staticScore(n), w.isOpen()
	best, bestMove := static, rules.NoMove
	if !s.resolving { // The table here is worth 19 ± 9 Elo.
		known := s.table.probe(n.position.Hash(), n.height)
		if !pv && known.settles(w.alpha, w.beta) {
			return known.score
		}
		if guess := known.refine(static); !guess.IsDecisive() {
			best = guess
		}
	}
	if best >= w.beta {
		return best
	}
	w.alpha = max(w.alpha, best)
	s.listNoisy(n)
	for len(n.ranks) > 0 {
		m := n.takeBest()
		// Delta pruning: even with its gain the move stays well short of alpha.
		hope := static + eval.Score(n.position.Gain(m)) + s.margin(deltaMargin)
		if hope <= w.alpha && !n.position.ThreatensToWin(m) {
			best = max(best, hope)
			continue
		}
		if !n.isPromising(m) {
			continue
		}
		if !s.resolving {
			s.table.prefetch(n.position.HashAfter(m))
		}
		best = max(best, -s.quiesce(s.play(n, m), w.flipped()))
		if best > w.alpha {
			w.alpha, bestMove = best, m
			if pv {
				n.extendLine(m)
			}
		}
		if best >= w.beta || s.stopped {
			break
		}
	}
	if !s.resolving && !s.stopped && n.excluded == rules.NoMove {
		found := record{bestMove, best, 0, upperBound}
		if best >= w.beta {
			found.bound = lowerBound
		}
		s.table.store(n.position.Hash(), n.height, found)
	}
	return best
}

// answerThreat is quiesce in a forced position. Once one answer avoids a forced
// loss, it tries no further quiet ones.
func (s *Searcher) answerThreat(n *node, w window) eval.Score {
	best, pv := -infinity, w.isOpen()
	var pk picker
	for m := s.nextMove(n, &pk); m != rules.NoMove; m = s.nextMove(n, &pk) {
		best = max(best, -s.quiesce(s.play(n, m), w.flipped()))
		if best > w.alpha {
			w.alpha = best
			if pv {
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

// Resolve plays out the captures and threats that hang over a position, so that a
// static evaluation can be fitted to it. It returns the position at the end of the
// quiescence search's best line, and that line's score for the side to move in p.
// If the search runs too long, as it can with odd armies, ok is false.
//
// Resolve learns nothing and uses no table. Until Search is called, each result
// depends on its position alone.
func (s *Searcher) Resolve(p *rules.Position) (leaf rules.Position, score eval.Score, ok bool) {
	const maxNodes = 100_000
	s.begin(context.Background(), p, nil, nil, Limits{HardNodes: maxNodes})
	root := &s.stack[0]
	s.resolving = true
	defer func() { s.resolving = false }()
	score = s.quiesce(root, window{-infinity, infinity})
	leaf = *p
	for _, m := range root.line {
		leaf.Play(m)
	}
	return leaf, score, !s.stopped
}
