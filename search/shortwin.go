package search

import (
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

// Many wins in these games end in a quiet move that gives no check itself: it
// stalemates, or clears a jumper's landing square. Pruning can hide those for
// many iterations, so a search that can afford to looks for them exhaustively.
const (
	shortWinPlies = 3
	shortWinDepth = 4      // the iteration after which to look
	shortWinNodes = 32_000 // the least budget of which the look is a small part
)

// proveShortWin reports whether either side wins within shortWinPlies, and if so
// makes that the best line.
func (s *Searcher) proveShortWin() bool {
	if s.rootDepth != shortWinDepth || s.limits.MultiPV > 1 || s.limits.nodesAllowed() < shortWinNodes {
		return false
	}
	root := &s.stack[0]
	score := s.solve(root, window{-infinity, infinity})
	if s.stopped || !score.IsDecisive() {
		return false
	}
	s.best = appendLine(s.best[:0], Line{score, root.line})
	return true
}

// solve is alpha-beta over every move, in which whatever has not ended is even.
func (s *Searcher) solve(n *node, w window) eval.Score {
	p := &n.position
	n.line = n.line[:0]
	// Two officers that are free to move all but rule out stalemate.
	if n.height == shortWinPlies && !p.Forced() && p.Officers(p.Turn()) >= 2 {
		return 0
	}
	if score, ends := s.claim(n); ends && n.height > 0 {
		return score
	}
	n.moves = p.AppendMoves(n.moves[:0], rules.All)
	if len(n.moves) == 0 {
		return n.endingScore()
	}
	if n.height == shortWinPlies {
		return 0
	}
	for _, m := range n.moves {
		if s.stopped || w.alpha >= w.beta {
			break
		}
		if n.height > 0 || s.isRootCandidate(m) {
			if score := -s.solve(s.play(n, m), w.flipped()); score > w.alpha {
				w.alpha = score
				n.extendLine(m)
			}
		}
	}
	return w.alpha
}
