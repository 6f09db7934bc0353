package search

import (
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

// slot numbers a piece on a landing square. Slot 0 stands for no move.
type slot uint16

const slotCount = (2*slot(rules.Royal) + 1) * rules.MaxSquares

var firstSlots = func() (slots [16]slot) {
	next := slot(rules.MaxSquares)
	for side := rules.First; side <= rules.Second; side++ {
		for kind := rules.Pawn; kind <= rules.Royal; kind++ {
			slots[rules.PieceOf(side, kind)] = next
			next += rules.MaxSquares
		}
	}
	return slots
}()

func slotOf(p *rules.Position, m rules.Move) slot {
	return firstSlots[p.At(m.From())&15] + slot(m.To())
}

// merit is how often a move has lately caused a cutoff, within ±maxMerit.
type merit int16

const maxMerit = 16384

// add moves the merit by bonus, less the nearer it already is to that end.
func (m *merit) add(bonus int32) {
	*m += merit(bonus - int32(*m)*max(bonus, -bonus)/maxMerit)
}

type (
	meritRow   [slotCount]merit
	pathMerits [rules.MaxSquares][rules.MaxSquares]merit // by origin and landing
)

// history is what earlier nodes have taught the search.
type history struct {
	quiet   [2]pathMerits       // by side
	replies [slotCount]meritRow // by an earlier move, then this one
	// drift is by how much searches have lately beaten the static score, by side
	// and Pawn structure, in units of 1/driftScale centipawns.
	drift [2][1 << driftBits]int16
}

const (
	driftBits  = 12
	driftScale = 128
	maxDrift   = 100 * driftScale
)

func (h *history) driftAt(p *rules.Position) *int16 {
	return &h.drift[p.Turn()][p.PawnHash()>>(64-driftBits)]
}

// learnDrift blends in a search's surprise, more heavily the deeper it went.
func (h *history) learnDrift(p *rules.Position, surprise eval.Score, depth int) {
	drift := h.driftAt(p)
	change := int32(surprise) * driftScale * int32(min(depth+1, 16)) / 256
	change = min(max(change, -maxDrift/8), maxDrift/8)
	*drift = int16(min(max(int32(*drift)+change, -maxDrift), maxDrift))
}

// merits are the rows of the history that bear on one node's quiet moves.
type merits struct {
	byPath             *pathMerits
	replies, followUps *meritRow
}

func (s *Searcher) meritsAt(n *node) merits {
	return merits{&s.history.quiet[n.position.Turn()], n.replies, n.followUps}
}

func (ms merits) of(p *rules.Position, m rules.Move) int32 {
	at := slotOf(p, m)
	return int32(ms.byPath[m.From()][m.To()]) + int32(ms.replies[at]) + int32(ms.followUps[at])
}

func (ms merits) add(p *rules.Position, m rules.Move, bonus int32) {
	at := slotOf(p, m)
	ms.byPath[m.From()][m.To()].add(bonus)
	ms.replies[at].add(bonus)
	ms.followUps[at].add(bonus)
}

// rewardQuiet credits a quiet move with a cutoff, at the cost of those tried before it.
func (s *Searcher) rewardQuiet(n *node, m rules.Move, failed []rules.Move, depth int) {
	if n.killers[0] != m {
		n.killers = [2]rules.Move{m, n.killers[0]}
	}
	merits, bonus := s.meritsAt(n), int32(min(250*depth-100, 2000))
	merits.add(&n.position, m, bonus)
	for _, other := range failed {
		merits.add(&n.position, other, -bonus)
	}
}
