package search

import (
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

const (
	// maxHeight is the farthest that a line goes from the root.
	maxHeight = 127
	// usualMoves is the room in a node's lists, which grow if an odd army needs more.
	usualMoves = 256

	infinity = eval.Mate + 1
	// noScore is the static score of a forced position, which has none.
	noScore = -infinity
)

// node is one ply of the searcher's stack.
type node struct {
	position rules.Position
	static   eval.Score
	height   int
	arrival  rules.Move // the move that led here; NoMove after a pass
	excluded rules.Move // left out while testing whether it is singular
	killers  [2]rules.Move

	replies, followUps continuationHistory // by the opponent's last move, and by our own

	parent, child *node

	moves, badNoisy, failedQuiets []rules.Move
	ranks                         []rank
	line                          []rules.Move // the best line from here, in a PV node
}

func newStack() []node {
	stack := make([]node, maxHeight+1)
	list := func() []rules.Move { return make([]rules.Move, 0, usualMoves) }
	for height := range stack {
		n := &stack[height]
		n.height, n.parent, n.child = height, &stack[max(height-1, 0)], &stack[min(height+1, maxHeight)]
		n.moves, n.badNoisy, n.failedQuiets, n.line = list(), list(), list(), list()
		n.ranks = make([]rank, 0, usualMoves)
	}
	return stack
}

// play makes a move from n, which counts as a node, and returns the child.
func (s *Searcher) play(n *node, m rules.Move) *node {
	child := n.child
	child.position.Set(&n.position)
	child.position.Play(m)
	s.scores.Push(n.height, &n.position, &child.position, m)
	s.arrive(child, m, s.slots.of(n.position.Mover(m), m))
	s.nodes++
	if s.nodes >= s.nextPoll {
		s.poll()
	}
	return child
}

// pass makes a null move from n, which is no node, and returns the child.
func (s *Searcher) pass(n *node) *node {
	child := n.child
	child.position.Set(&n.position)
	child.position.Pass()
	s.table.prefetch(child.position.Hash())
	s.scores.Push(n.height, &n.position, &child.position, rules.NoMove)
	s.arrive(child, rules.NoMove, 0)
	return child
}

func (s *Searcher) arrive(n *node, m rules.Move, at slot) {
	n.arrival, n.replies, n.followUps = m, s.repliesTo(at), n.parent.replies
	s.path[s.rootIndex+n.height], s.checks[s.rootIndex+n.height] = n.position.Hash(), n.position.InCheck()
}

func (s *Searcher) repliesTo(earlier slot) continuationHistory {
	return s.replies[int(earlier)*s.slots.count:][:s.slots.count]
}

// extendLine makes m, followed by the child's line, the best line from n.
func (n *node) extendLine(m rules.Move) { n.line = append(append(n.line[:0], m), n.child.line...) }

// staticScore evaluates a node, corrected by what searches have found in positions like it.
func (s *Searcher) staticScore(n *node) eval.Score {
	return s.scores.Score(n.height, &n.position) + eval.Score(*s.history.correctionAt(&n.position)/correctionScale)
}

// isImproving reports whether the mover stands better than on its last turn.
func (n *node) isImproving() bool { return n.height < 2 || n.static > n.parent.parent.static }

// endingScore scores a node that has no legal move.
func (n *node) endingScore() eval.Score {
	switch n.position.Outcome().Result {
	case rules.Draw:
		return 0
	case rules.WinFor(n.position.Turn()):
		return eval.WinIn(n.height)
	default:
		return eval.LossIn(n.height)
	}
}

// repeatedWin is the score of a win by repetition. That depends on the line, which the table
// does not keep, so it must not pass for a forced result.
const repeatedWin = eval.Score(10_000)

// claim scores a node below the root that a rule on repeating or counting moves ends, or as good as ends.
func (s *Searcher) claim(n *node) (_ eval.Score, ends bool) {
	p := &n.position
	if p.DrawClaim() != "" {
		return 0, !p.Forced() || len(p.AppendMoves(n.moves[:0], rules.All)) > 0
	}
	// What repeats once inside the search can be repeated again. A position from
	// the game counts only if it has really stood as often as the rule asks.
	here, times := s.rootIndex+n.height, 1
	for i := here - 4; i >= max(s.passIndex, here-p.RepetitionWindow()); i -= 2 {
		if s.path[i] != p.Hash() {
			continue
		}
		if times++; times == p.RepetitionLimit() || i > s.rootIndex {
			return s.repetitionScore(n, i, times), true
		}
	}
	return 0, false
}

// repetitionScore scores a node that has stood some times, the first of them at a place of the path.
func (s *Searcher) repetitionScore(n *node, first, times int) eval.Score {
	p, win := &n.position, repeatedWin
	if n.height == 1 && times == p.RepetitionLimit() {
		win = eval.WinIn(n.height)
	}
	switch p.Repeated(s.checks[first : s.rootIndex+n.height]).Result {
	case rules.Draw:
		return 0
	case rules.WinFor(p.Turn()):
		return win
	default:
		return -win
	}
}

// recall returns what the table knows of a node.
func (s *Searcher) recall(n *node) record {
	r := s.table.probe(n.position.Hash(), n.height)
	if r.move != rules.NoMove && !fits(&n.position, r.move) {
		return record{}
	}
	return r
}

// fits reports whether a move's squares hold the pieces that it expects. It guards
// against two positions with one hash, and is no test of legality.
func fits(p *rules.Position, m rules.Move) bool {
	us, mover := p.Turn(), p.At(m.From())
	if m.IsDrop() {
		return p.Held(p.Mover(m)) > 0 && p.At(m.To()) == rules.NoPiece
	}
	if mover == rules.NoPiece || mover.Side() != us {
		return false
	}
	if m.IsCapture() {
		victim := p.At(m.Victim())
		canLand := m.To() == m.Victim() || p.At(m.To()) == rules.NoPiece
		return canLand && victim != rules.NoPiece && victim.Side() != us && victim.Kind() != rules.Royal
	}
	if from, _, ok := m.Partner(); ok {
		return p.At(from) != rules.NoPiece && p.At(from).Side() == us
	}
	return p.At(m.To()) == rules.NoPiece
}
