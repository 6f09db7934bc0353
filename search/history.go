package search

import (
	"slices"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

// slot numbers a piece on a landing square. Slot 0 stands for no move.
type slot uint16

// slots numbers a game's pieces and squares.
type slots struct {
	at    [rules.PieceCount][128]slot
	count int
}

func newSlots(v *rules.Variant) (s slots) {
	// The table of replies is the square of the count, and is cleared for each game. In a
	// game of many kinds, some share their slots.
	const mostSlots = 1900
	squares := slices.Collect(v.Squares().All())
	kinds := min(len(v.Pieces()), mostSlots/(2*len(squares)))
	for side := rules.First; side <= rules.Second; side++ {
		for i, piece := range v.Pieces() {
			for place, square := range squares {
				s.at[rules.PieceOf(side, piece.Kind)][square] = slot(1 + (int(side)*kinds+i%kinds)*len(squares) + place)
			}
		}
	}
	s.count = 1 + 2*kinds*len(squares)
	return s
}

func (s *slots) of(piece rules.Piece, m rules.Move) slot { return s.at[piece%rules.PieceCount][m.To()] }

// moverOf returns the piece that moves, and numbers the square that it leaves, or after those the kind that is dropped.
func moverOf(p *rules.Position, m rules.Move) (mover rules.Piece, origin int) {
	if mover = p.Mover(m); m.IsDrop() {
		return mover, rules.MaxSquares + int(mover.Kind())
	}
	return mover, int(m.From())
}

// historyScore is how often a move has lately caused a cutoff, within ±maxHistory.
type historyScore int16

const maxHistory = 16384

// add moves the score by bonus, less the nearer it already is to that end.
func (h *historyScore) add(bonus int32) {
	*h += historyScore(bonus - int32(*h)*max(bonus, -bonus)/maxHistory)
}

type (
	continuationHistory []historyScore                           // by slot
	butterflyHistory    [rules.MaxSquares + 32][128]historyScore // by origin and landing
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

// of takes what moverOf returns.
func (hs *histories) of(m rules.Move, mover rules.Piece, origin int) int32 {
	at := hs.slots.of(mover, m)
	return int32(hs.byPath[origin][m.To()]) + int32(hs.replies[at]) + int32(hs.followUps[at])
}

func (hs *histories) add(p *rules.Position, m rules.Move, bonus int32) {
	mover, origin := moverOf(p, m)
	at := hs.slots.of(mover, m)
	hs.byPath[origin][m.To()].add(bonus)
	hs.replies[at].add(bonus)
	hs.followUps[at].add(bonus)
}

// bonusOffset keeps the shallowest searches from teaching much.
const bonusOffset = 100

func (s *Searcher) bonus(depth int) int32 {
	return int32(min(s.params.values[bonusPerPly]*depth-bonusOffset, s.params.values[mostBonus]))
}

// rewardQuiet credits a quiet move with a cutoff, at the cost of those tried before it.
func (s *Searcher) rewardQuiet(n *node, m rules.Move, failed []rules.Move, depth int) {
	if n.killers[0] != m {
		n.killers = [2]rules.Move{m, n.killers[0]}
	}
	histories := s.historiesAt(n)
	histories.add(&n.position, m, s.bonus(depth))
	malus := int32(min(s.params.values[malusPerPly]*depth-bonusOffset, s.params.values[mostMalus]))
	for _, other := range failed {
		histories.add(&n.position, other, -malus)
	}
}

// credit gives a move half a cutoff's bonus, unless it captures or promotes.
func (s *Searcher) credit(n *node, m rules.Move, depth int) {
	if m != rules.NoMove && !m.IsCapture() && !m.IsPromotion() {
		histories := s.historiesAt(n)
		histories.add(&n.position, m, s.bonus(depth)/2)
	}
}
