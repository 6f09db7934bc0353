package search

import (
	"slices"

	"github.com/sparchess/spar/rules"
)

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
	tableMove rules.Move
	stage     stage
	quiets    quietChoice
	nextBad   int
}

// quietChoice is which quiet moves are still wanted.
type quietChoice uint8

const (
	allQuiets quietChoice = iota
	checksOnly
	noQuiets
)

// narrow gives up on some of the quiet moves that have not been yielded yet.
func (pk *picker) narrow(n *node, quiets quietChoice) {
	pk.quiets = quiets
	if pk.stage == quietStage {
		remaining := n.moves[:len(n.ranks)]
		n.ranks = n.ranks[:0]
		if quiets == checksOnly {
			for i := range n.position.KeepChecks(remaining) {
				n.ranks = append(n.ranks, rankOf(0, i))
			}
		}
	}
}

// A rank orders a move in its high bits, and holds its index in the low ones.
type rank int32

const (
	indexBits   = 11
	indexMask   = 1<<indexBits - 1
	killerMerit = 4 * maxMerit
)

func rankOf(priority int32, index int) rank { return rank(priority)<<indexBits | rank(index) }

// takeBest removes and returns the best ranked of the node's remaining moves.
func (n *node) takeBest() rules.Move {
	// Two running maxima halve the chain of dependent comparisons.
	last := len(n.ranks) - 1
	best, other := n.ranks[last], n.ranks[last]
	for rest := n.ranks; len(rest) >= 2; rest = rest[2:] {
		best, other = max(best, rest[0]), max(other, rest[1])
	}
	i := max(best, other) & indexMask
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

// listQuiet ranks the quiet moves: killers first, then by merit.
func (s *Searcher) listQuiet(n *node, quiets quietChoice) {
	p := &n.position
	moves := p.AppendMoves(n.moves[:0], rules.Quiet)
	if quiets == checksOnly {
		moves = p.KeepChecks(moves)
	}
	ranks := slices.Grow(n.ranks[:0], len(moves))[:len(moves)]
	merits, killers := s.meritsAt(n), n.killers
	for i, m := range moves {
		priority := merits.of(p, m)
		if m == killers[1] {
			priority = killerMerit
		}
		if m == killers[0] {
			priority = killerMerit + 1
		}
		ranks[i] = rankOf(priority, i)
	}
	n.moves, n.ranks = moves, ranks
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
		if pk.stage = quietStage; pk.quiets != noQuiets {
			s.listQuiet(n, pk.quiets)
		}
		fallthrough
	case quietStage:
		for len(n.ranks) > 0 {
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
