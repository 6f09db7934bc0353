package search

import "github.com/sparchess/spar/rules"

// stage is how far a picker has come. Moves are generated only when their stage
// is reached, since most nodes end on their first or second move.
type stage uint8

const (
	tableStage stage = iota
	generateNoisy
	goodNoisyStage
	quietStage
	badNoisyStage
)

// picker yields a node's moves, likeliest first: the table's move, noisy moves
// that lose nothing, killers, other quiet moves by merit, then the losing noisy ones.
type picker struct {
	tableMove  rules.Move
	stage      stage
	skipQuiets bool
	nextBad    int
}

// A rank orders a move in its high bits, and holds its index in the low ones.
type rank int32

const (
	indexBits   = 11
	killerMerit = 4 * maxMerit
)

func rankOf(priority int32, index int) rank { return rank(priority)<<indexBits | rank(index) }

// takeBest removes and returns the best ranked of the node's remaining moves.
func (n *node) takeBest() rules.Move {
	best, last := n.ranks[0], len(n.ranks)-1
	for _, r := range n.ranks[1:] {
		best = max(best, r)
	}
	const indexMask = 1<<indexBits - 1
	i := best & indexMask
	m := n.moves[i]
	n.moves[i], n.ranks[i] = n.moves[last], n.ranks[last]&^indexMask|i
	n.ranks = n.ranks[:last]
	return m
}

// listNoisy ranks the noisy moves by greatest gain, then by cheapest mover.
func (n *node) listNoisy() {
	p := &n.position
	n.moves = p.AppendMoves(n.moves[:0], rules.Noisy)
	ranks := n.ranks[:0]
	for i, m := range n.moves {
		ranks = append(ranks, rankOf(int32(p.Gain(m))*8-int32(p.At(m.From()).Kind()), i))
	}
	n.ranks = ranks
}

func (s *Searcher) listQuiet(n *node) {
	n.moves = n.position.AppendMoves(n.moves[:0], rules.Quiet)
	ranks := n.ranks[:0]
	for i, m := range n.moves {
		priority := s.meritOf(n, m)
		switch m {
		case n.killers[0]:
			priority = killerMerit + 1
		case n.killers[1]:
			priority = killerMerit
		}
		ranks = append(ranks, rankOf(priority, i))
	}
	n.ranks = ranks
}

// nextMove returns the next move, or NoMove when there are no more.
func (s *Searcher) nextMove(n *node, pk *picker) rules.Move {
	switch pk.stage {
	case tableStage:
		if pk.stage = generateNoisy; pk.tableMove != rules.NoMove {
			return pk.tableMove
		}
		fallthrough
	case generateNoisy:
		n.listNoisy()
		n.badNoisy = n.badNoisy[:0]
		pk.stage = goodNoisyStage
		fallthrough
	case goodNoisyStage:
		for len(n.ranks) > 0 {
			switch m := n.takeBest(); {
			case m == pk.tableMove:
			case n.isPromising(m):
				return m
			default:
				n.badNoisy = append(n.badNoisy, m)
			}
		}
		if pk.stage = quietStage; !pk.skipQuiets {
			s.listQuiet(n)
		}
		fallthrough
	case quietStage:
		for len(n.ranks) > 0 && !pk.skipQuiets {
			if m := n.takeBest(); m != pk.tableMove {
				return m
			}
		}
		pk.stage = badNoisyStage
	case badNoisyStage:
	}
	if pk.nextBad == len(n.badNoisy) {
		return rules.NoMove
	}
	pk.nextBad++
	return n.badNoisy[pk.nextBad-1]
}

// isPromising reports whether a noisy move loses no material and, if it promotes,
// chooses the strongest piece.
func (n *node) isPromising(m rules.Move) bool {
	if kind := m.Promotion(); kind != rules.NoKind && kind != rules.Royal-1 {
		return false
	}
	return n.position.GainsAtLeast(m, 0) || m.IsCapture() && n.position.ThreatensToWin(m)
}

// isQuiet reports whether m is of the class rules.Quiet.
func (n *node) isQuiet(m rules.Move) bool {
	return !m.IsCapture() && m.Promotion() == rules.NoKind && !n.position.ThreatensToWin(m)
}
