package search

import (
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

// window is the range of scores that a search must tell apart.
type window struct{ alpha, beta eval.Score }

// isOpen reports whether the window is that of a PV node.
func (w window) isOpen() bool { return w.beta-w.alpha > 1 }

// flipped returns the window as the opponent sees it.
func (w window) flipped() window { return window{-w.beta, -w.alpha} }

// above returns the null window that tests for a score over alpha.
func above(alpha eval.Score) window { return window{alpha, alpha + 1} }

func (w window) boundOf(score eval.Score) bound {
	switch {
	case score >= w.beta:
		return lowerBound
	case score > w.alpha:
		return exact
	default:
		return upperBound
	}
}

// visit is what one search of a node knows as it goes through the moves.
type visit struct {
	window
	depth     int
	known     record
	pv        bool
	expectCut bool // the parent expects a refutation here
	improving bool
	tried     int // moves considered so far, pruned ones too
}

// search is a fail-soft principal-variation search. Once s.stopped is set, its
// result means nothing.
func (s *Searcher) search(n *node, w window, depth int, expectCut bool) eval.Score {
	if depth <= 0 || n.height == maxHeight {
		return s.quiesce(n, w)
	}
	v := visit{window: w, depth: min(depth, MaxDepth), pv: w.isOpen(), expectCut: expectCut}
	n.line = n.line[:0]
	if n.height > 0 {
		if score, ends := s.claim(n); ends || s.stopped {
			return score
		}
		// No result here can beat a win that is nearer the root.
		v.alpha, v.beta = max(w.alpha, eval.LossIn(n.height)), min(w.beta, eval.WinIn(n.height))
		if v.alpha >= v.beta {
			return v.alpha
		}
	}

	if n.excluded == rules.NoMove {
		// Evaluating first gives the table's entry time to arrive.
		n.static = noScore
		if !n.position.Forced() {
			n.static = s.staticScore(n)
		}
		v.known = s.recall(n)
		if !v.pv && v.known.depth >= depth && v.known.settles(v.alpha, v.beta) {
			if v.known.score >= v.beta { // 4 ± 8 Elo
				s.credit(n, v.known.move, depth)
			}
			return v.known.score
		}
	}
	n.child.killers = [2]rules.Move{}
	v.improving = n.static != noScore && n.isImproving()

	if !v.pv && n.static != noScore && n.excluded == rules.NoMove && !v.beta.IsDecisive() {
		if score, ok := s.cutEarly(n, &v); ok || s.stopped {
			return score
		}
	}
	// With no move to try first, a shallower search finds one more cheaply.
	if v.depth >= 4 && v.known.move == rules.NoMove && n.height > 0 && (v.pv || expectCut) {
		v.depth--
	}
	return s.searchMoves(n, &v)
}

// firstMove returns the move that earlier searches found best here, if any.
func (s *Searcher) firstMove(n *node, v *visit) rules.Move {
	if n.height == 0 && s.restricted {
		return s.best[0].Moves[0] // the table is told nothing of such a root
	}
	return v.known.move
}

func (s *Searcher) searchMoves(n *node, v *visit) eval.Score {
	asked, best, bestMove := v.window, -infinity, rules.NoMove
	pk, mayPrune := picker{tableMove: s.firstMove(n, v)}, false
	n.failedQuiets = n.failedQuiets[:0]
	for m := s.nextMove(n, &pk); m != rules.NoMove; m = s.nextMove(n, &pk) {
		if m == n.excluded || n.height == 0 && !s.isRootCandidate(m) {
			continue
		}
		v.tried++
		s.table.prefetch(n.position.HashAfter(m))
		quiet := pk.stage == quietStage || pk.stage == generateNoisy && n.isQuiet(m)
		if mayPrune && s.losesTooMuch(n, v, m, pk.stage) {
			continue
		}
		extension := 0
		if m == v.known.move && s.mayBeSingular(n, v) {
			rivalBeta, rivals := s.searchRivals(n, v)
			if s.stopped || rivals >= rivalBeta && rivalBeta >= v.beta {
				return rivalBeta // two moves beat beta
			}
			extension = s.singularExtension(v, quiet, rivalBeta, rivals)
		}

		nodesBefore := s.nodes
		score := s.searchMove(n, v, m, quiet, extension, best)
		if s.stopped {
			return 0
		}
		best = max(best, score)
		if score > v.alpha {
			v.alpha, bestMove = score, m
			if v.pv {
				s.noteBest(n, m, score, s.nodes-nodesBefore)
			}
		}
		if score >= v.beta {
			if quiet {
				s.rewardQuiet(n, m, n.failedQuiets, v.depth)
			}
			break
		}
		if quiet {
			n.failedQuiets = append(n.failedQuiets, m)
		}
		// Prune only once some move is known to avoid a forced loss.
		mayPrune = !v.pv && v.depth <= movePruningDepth && !best.IsDecisive() && !v.alpha.IsDecisive()
		if mayPrune && pk.quiets == allQuiets && s.quietsAreHopeless(n, v) {
			s.narrow(n, &pk, checksOnly)
		}
	}

	// A move that was expected to be refuted, and is not, is a good one: 6 ± 8 Elo.
	if bestMove == rules.NoMove && v.tried > 0 && n.excluded == rules.NoMove && (v.expectCut || v.pv) {
		s.credit(n.parent, n.arrival, v.depth)
	}
	return s.conclude(n, v, record{bestMove, best, v.depth, asked.boundOf(best)})
}

// conclude returns a node's score once its moves are done. It remembers only a
// search that left no move out.
func (s *Searcher) conclude(n *node, v *visit, found record) eval.Score {
	switch {
	case v.tried == 0 && n.excluded != rules.NoMove:
		return v.alpha
	case v.tried == 0:
		return n.endingScore()
	case n.excluded == rules.NoMove && (n.height > 0 || len(s.lines) == 0 && !s.restricted):
		s.remember(n, found)
	}
	return found.score
}

// searchMove searches the first move in full. It tests each later one with a null
// window, late ones to a reduced depth, and searches again when one surprises.
func (s *Searcher) searchMove(n *node, v *visit, m rules.Move, quiet bool, extension int, best eval.Score) eval.Score {
	child := s.play(n, m)
	depth := v.depth - 1 + extension
	if child.position.Forced() && extension <= 0 && n.height < 2*s.rootDepth && (v.pv || depth == 0) {
		depth++
	}
	if v.tried == 1 {
		return -s.search(child, v.flipped(), depth, !v.pv && !v.expectCut)
	}

	test := above(v.alpha).flipped()
	reduction := min(s.reduction(n, v, m, quiet), depth-1)
	score := -s.search(child, test, depth-max(reduction, 0), reduction > 0 || !v.expectCut)
	if reduction > 0 && score > v.alpha {
		searched := depth - reduction
		if depth += s.surprise(n, depth, score, best); depth > searched {
			score = -s.search(child, test, depth, !v.expectCut)
		}
	}
	if v.pv && score > v.alpha {
		score = -s.search(child, v.flipped(), depth, false)
	}
	return score
}

// remember stores a node's result, and learns from its distance to the static score.
func (s *Searcher) remember(n *node, r record) {
	s.table.store(n.position.Hash(), n.height, r)
	if n.static != noScore && !r.score.IsDecisive() && !r.move.IsCapture() && r.settles(n.static, n.static) {
		s.history.learnCorrection(&n.position, r.score-n.static, r.depth)
	}
}
