package search

import (
	"cmp"
	"slices"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

// aspirationDepth is the first depth at which the last score is worth betting on.
const aspirationDepth = 4

// rootState is the progress of iterative deepening.
type rootState struct {
	candidates []rules.Move // the root moves under consideration
	restricted bool         // they are not all the legal ones
	rootDepth  int
	lines      []Line     // finished in this iteration
	best       []Line     // of the last iteration
	current    Line       // the best so far in the search for the next line
	recent     eval.Score // a mean of the scores of the iterations before
	effort     int64      // the nodes that current's move took
}

func newRootState() rootState {
	line := func() Line { return Line{Moves: make([]rules.Move, 0, maxHeight)} }
	return rootState{
		candidates: make([]rules.Move, 0, usualMoves),
		lines:      []Line{line()}, best: []Line{line()}, current: line(),
	}
}

// deepen searches one ply deeper at a time, until a limit says to stop.
func (s *Searcher) deepen(report func(Result)) Result {
	root := &s.stack[0]
	s.listCandidates()
	if len(s.candidates) == 0 {
		return Result{Score: root.endingScore(), Elapsed: time.Since(s.started)}
	}
	s.best = appendLine(s.best[:0], Line{s.staticScore(root), s.candidates[:1]})
	lineCount := min(max(s.limits.MultiPV, 1), len(s.candidates))

	finished, stable := 0, 0
	for s.rootDepth = 1; s.rootDepth <= MaxDepth; s.rootDepth++ {
		previous, nodesBefore := s.best[0].Moves[0], s.nodes
		if !s.iterate(lineCount) {
			break
		}
		finished, stable = s.rootDepth, stable+1
		if s.rootDepth == 1 {
			s.recent = s.best[0].Score
		}
		if s.best[0].Moves[0] != previous {
			stable = 0
		}
		proven := s.proveShortWin()
		if report != nil {
			report(s.result(finished))
		}
		if proven || s.stopped || s.hasDoneEnough(float64(s.effort)/float64(s.nodes-nodesBefore), stable) {
			break
		}
		s.recent = (2*s.recent + s.best[0].Score) / 3
	}
	return s.result(finished)
}

func (s *Searcher) listCandidates() {
	s.candidates = s.stack[0].position.AppendMoves(s.candidates[:0], rules.All)
	legal := len(s.candidates)
	unwanted := func(m rules.Move) bool { return !slices.Contains(s.limits.Moves, m) }
	if slices.ContainsFunc(s.limits.Moves, func(m rules.Move) bool { return slices.Contains(s.candidates, m) }) {
		s.candidates = slices.DeleteFunc(s.candidates, unwanted)
	}
	s.restricted = len(s.candidates) < legal
}

// iterate finds the best lines at the root depth, and reports whether it finished.
func (s *Searcher) iterate(lineCount int) bool {
	s.lines = s.lines[:0]
	for len(s.lines) < lineCount {
		s.current.Moves = s.current.Moves[:0]
		s.aspirationSearch(s.best[min(len(s.lines), len(s.best)-1)].Score)
		if s.stopped {
			// A move that was searched to the end at this depth outranks the last depth's.
			if lineCount == 1 && len(s.current.Moves) > 0 {
				s.best = appendLine(s.best[:0], s.current)
			}
			return false
		}
		s.lines = appendLine(s.lines, s.current)
	}
	slices.SortStableFunc(s.lines, func(a, b Line) int { return cmp.Compare(b.Score, a.Score) })
	s.best, s.lines = s.lines, s.best[:0]
	return true
}

// aspirationSearch searches the root in a window around the expected score, widening it
// until the score falls inside.
func (s *Searcher) aspirationSearch(expected eval.Score) {
	w, width := window{-infinity, infinity}, s.margin(aspirationWindow)
	if s.rootDepth >= aspirationDepth && !expected.IsDecisive() {
		w = window{expected - width, expected + width}
	}
	for {
		score := s.search(&s.stack[0], w, s.rootDepth, false)
		width += width / 2
		if score.IsDecisive() {
			width = 2 * infinity
		}
		switch {
		case s.stopped:
			return
		case score <= w.alpha:
			w.alpha = max(score-width, -infinity)
			s.current.Moves = s.current.Moves[:0]
		case score >= w.beta:
			w.beta = min(score+width, infinity)
		default:
			return
		}
	}
}

// isRootCandidate reports whether m may head the line now being sought.
func (s *Searcher) isRootCandidate(m rules.Move) bool {
	for _, line := range s.lines {
		if line.Moves[0] == m {
			return false
		}
	}
	return !s.restricted || slices.Contains(s.candidates, m)
}

// noteBest records a PV node's new best move, and at the root the nodes that it took.
func (s *Searcher) noteBest(n *node, m rules.Move, score eval.Score, effort int64) {
	n.extendLine(m)
	if n.height == 0 {
		s.current, s.effort = Line{score, append(s.current.Moves[:0], n.line...)}, effort
	}
}

// hasDoneEnough reports whether to stop after the iteration just finished.
func (s *Searcher) hasDoneEnough(effortShare float64, stableIterations int) bool {
	const confirmingPlies = 6 // reductions can hide a shorter win for a few iterations
	l, score := &s.limits, s.best[0].Score
	switch {
	case l.Depth > 0 && s.rootDepth >= l.Depth, l.SoftNodes > 0 && s.allNodes() >= l.SoftNodes:
		return true
	case l.Depth == 0 && !l.unlimited() && score.IsDecisive() && s.rootDepth >= score.Plies()+confirmingPlies:
		return true
	case s.budget.target > 0:
		return len(s.candidates) == 1 && s.rootDepth >= aspirationDepth ||
			s.timeIsUp(effortShare, stableIterations, s.recent-score)
	default:
		return false
	}
}

func (s *Searcher) result(depth int) Result {
	return Result{
		Move: s.best[0].Moves[0], Score: s.best[0].Score, Lines: s.best,
		Depth: depth, SelDepth: max(s.selDepth, depth), Nodes: s.allNodes(), Elapsed: time.Since(s.started),
	}
}

// appendLine appends a copy of line, reusing the storage of one that was there.
func appendLine(lines []Line, line Line) []Line {
	lines = slices.Grow(lines, 1)[:len(lines)+1]
	last := &lines[len(lines)-1]
	*last = Line{line.Score, append(last.Moves[:0], line.Moves...)}
	return lines
}
