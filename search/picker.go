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
// that lose nothing, killers, other quiet moves by history, then the losing noisy ones.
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
func (s *Searcher) narrow(n *node, pk *picker, quiets quietChoice) {
	pk.quiets = quiets
	if pk.stage == quietStage {
		n.moves = n.moves[:len(n.ranks)]
		if quiets == checksOnly {
			n.moves = n.position.KeepChecks(n.moves)
		} else {
			n.moves = n.moves[:0]
		}
		if s.params.neutral {
			n.moves = withoutPawnMoves(n.moves, &n.position)
		}
		for i := range n.sizeRanks() {
			n.ranks[i] = rankOf(0, i)
		}
	}
}

// A rank orders a move in its high bits, and holds its index in the low ones.
type rank int32

const (
	indexBits      = 13
	indexMask      = 1<<indexBits - 1
	rankBias       = 1 << 29 // makes every rank positive, and as a float normal
	rankPadding    = 32
	killerPriority = 4 * maxHistory
	maxGain        = 3 * maxHistory / 8 // that a priority has room for
)

func rankOf(priority int32, index int) rank {
	return rankBias + rank(priority)<<indexBits + rank(index)
}

// sizeRanks makes room for the ranks of the node's moves.
func (n *node) sizeRanks() []rank {
	count := len(n.moves)
	n.ranks = slices.Grow(n.ranks[:0], count+rankPadding)[:count]
	*(*[rankPadding]rank)(n.ranks[count : count+rankPadding]) = [rankPadding]rank{}
	return n.ranks
}

// takeBest removes and returns the best ranked of the node's remaining moves.
func (n *node) takeBest() rules.Move {
	ranks, last := n.ranks, len(n.ranks)-1
	best := max(ranks[0], ranks[last/2], ranks[last])
	if last > 2 {
		best = maxRank(ranks)
	}
	i := best & indexMask
	m := n.moves[i]
	n.moves[i], ranks[i] = n.moves[last], ranks[last]&^indexMask|i
	ranks[last], n.ranks = 0, ranks[:last]
	return m
}

// listNoisy ranks the noisy moves by greatest gain, then by cheapest mover.
func (s *Searcher) listNoisy(n *node) {
	p := &n.position
	n.moves = p.AppendMoves(n.moves[:0], rules.Noisy)
	dearest := rules.Royal + 1
	if s.params.neutral {
		shuffle(n.moves, p)
		dearest = rules.Knight // officers are numbered in more than one way, so they rank alike
	}
	ranks := n.sizeRanks()
	for i, m := range n.moves {
		ranks[i] = rankOf(min(max(int32(p.Gain(m)), -maxGain), maxGain)*8-int32(min(p.Mover(m).Kind(), dearest)), i)
	}
}

// listQuiet ranks the quiet moves: killers first, then by history.
func (s *Searcher) listQuiet(n *node, quiets quietChoice) {
	p := &n.position
	moves := n.moves[:0]
	if quiets == checksOnly {
		moves = p.KeepChecks(p.AppendMoves(moves, rules.Quiet|rules.NonRoyal))
	} else {
		moves = p.AppendMoves(moves, rules.Quiet)
	}
	if s.params.neutral {
		if quiets == checksOnly {
			moves = withoutPawnMoves(moves, p)
		}
		shuffle(moves, p)
	}
	n.moves = moves
	ranks := n.sizeRanks()[:len(moves)]
	histories, killers := s.historiesAt(n), n.killers
	for i, m := range moves {
		mover, origin := moverOf(p, m)
		priority := histories.of(m, mover, origin)
		if m == killers[1] {
			priority = killerPriority
		}
		if m == killers[0] {
			priority = killerPriority + 1
		}
		ranks[i] = rankOf(priority, i)
	}
}

// nextMove returns the next move, or NoMove when there are no more.
func (s *Searcher) nextMove(n *node, pk *picker) rules.Move {
	switch pk.stage {
	case tableStage:
		pk.stage = generateNoisy
		if pk.tableMove != rules.NoMove {
			return pk.tableMove
		}
		fallthrough
	case generateNoisy:
		s.listNoisy(n)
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
		pk.stage = quietStage
		if pk.quiets != noQuiets {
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
	if m.IsPromotion() && underpromotes(&n.position, m) {
		return false
	}
	return n.position.GainsAtLeast(m, 0) || m.IsCapture() && n.position.ThreatensToWin(m)
}

func underpromotes(p *rules.Position, promotion rules.Move) bool {
	promoter, _ := p.Promoter(promotion)
	return p.Promotion(promotion) != p.Variant().Piece(promoter.Kind()).BestPromotion
}

// isQuiet reports whether m is of the class rules.Quiet.
func (n *node) isQuiet(m rules.Move) bool {
	return !m.IsCapture() && !m.IsPromotion() && !n.position.ThreatensToWin(m)
}
