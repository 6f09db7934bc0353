package search

import (
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

// slot numbers a piece on a landing square. Slot 0 stands for no move.
type slot uint16

// slots numbers a game's pieces and squares.
type slots struct {
	first  [rules.PieceCount]slot
	square [128]slot
	count  int
}

func newSlots(v *rules.Variant) (s slots) {
	// The table of replies is the square of the count, and is cleared for each game. In a
	// game of many kinds, some share their slots.
	const mostSlots = 1900
	squares := 0
	for square := range v.Squares().All() {
		s.square[square] = slot(squares)
		squares++
	}
	kinds := min(len(v.Pieces()), mostSlots/(2*squares))
	for side := rules.First; side <= rules.Second; side++ {
		for i, piece := range v.Pieces() {
			s.first[rules.PieceOf(side, piece.Kind)] = slot(1 + (int(side)*kinds+i%kinds)*squares)
		}
	}
	s.count = 1 + 2*kinds*squares
	return s
}

func (s *slots) of(p *rules.Position, m rules.Move) slot {
	return s.first[p.Mover(m)%rules.PieceCount] + s.square[m.To()]
}

// originOf numbers the square that a move leaves, or after those the kind that it drops.
func originOf(p *rules.Position, m rules.Move) int {
	if m.IsDrop() {
		return rules.MaxSquares + int(p.Mover(m).Kind())
	}
	return int(m.From())
}

// historyScore is how often a move has lately caused a cutoff, within ±maxHistory.
type historyScore int16

const maxHistory = 16384

// add moves the score by bonus, less the nearer it already is to that end.
func (h *historyScore) add(bonus int32) {
	*h += historyScore(bonus - int32(*h)*max(bonus, -bonus)/maxHistory)
}

type (
	continuationHistory []historyScore                                                     // by slot
	butterflyHistory    [rules.MaxSquares + rules.KindCount][rules.MaxSquares]historyScore // by origin and landing
)

// history is what earlier nodes have taught the search.
type history struct {
	quiet [2]butterflyHistory // by side
	// correctionHistory is by how much searches have lately beaten the static score, by side
	// and Pawn structure, in units of 1/correctionScale centipawns.
	correctionHistory [2][1 << correctionBits]int16
}

const (
	correctionBits  = 12
	correctionScale = 128
	maxCorrection   = 100 * correctionScale
)

func (h *history) correctionAt(p *rules.Position) *int16 {
	return &h.correctionHistory[p.Turn()][p.PawnHash()>>(64-correctionBits)]
}

// learnCorrection blends in a search's surprise, more heavily the deeper it went.
func (h *history) learnCorrection(p *rules.Position, surprise eval.Score, depth int) {
	correction := h.correctionAt(p)
	change := int32(surprise) * correctionScale * int32(min(depth+1, 16)) / 256
	change = min(max(change, -maxCorrection/8), maxCorrection/8)
	*correction = int16(min(max(int32(*correction)+change, -maxCorrection), maxCorrection))
}

// histories are the rows of the history that bear on one node's quiet moves.
type histories struct {
	byPath             *butterflyHistory
	replies, followUps continuationHistory
	slots              *slots
}

func (s *Searcher) historiesAt(n *node) histories {
	return histories{&s.history.quiet[n.position.Turn()], n.replies, n.followUps, &s.slots}
}

func (hs *histories) of(p *rules.Position, m rules.Move) int32 {
	at := hs.slots.of(p, m)
	return int32(hs.byPath[originOf(p, m)][m.To()]) + int32(hs.replies[at]) + int32(hs.followUps[at])
}

func (hs *histories) add(p *rules.Position, m rules.Move, bonus int32) {
	at := hs.slots.of(p, m)
	hs.byPath[originOf(p, m)][m.To()].add(bonus)
	hs.replies[at].add(bonus)
	hs.followUps[at].add(bonus)
}

// rewardQuiet credits a quiet move with a cutoff, at the cost of those tried before it.
func (s *Searcher) rewardQuiet(n *node, m rules.Move, failed []rules.Move, depth int) {
	if n.killers[0] != m {
		n.killers = [2]rules.Move{m, n.killers[0]}
	}
	histories, bonus := s.historiesAt(n), int32(min(250*depth-100, 2000))
	histories.add(&n.position, m, bonus)
	for _, other := range failed {
		histories.add(&n.position, other, -bonus)
	}
}
