package rules

import (
	"cmp"
	"slices"
)

// prices holds the baseline values of a game's pieces, for exchanges.
type prices struct {
	values [8]Centipawns
	// dearer chains the kinds from NoKind by way of the cheapest to the royal piece.
	dearer [8]Kind
}

func newPrices(v *Variant) (table prices) {
	pieces := v.Pieces()
	pieces = pieces[:len(pieces)-1] // the royal piece has no value
	slices.SortStableFunc(pieces, func(a, b PieceInfo) int { return cmp.Compare(a.Value, b.Value) })
	last := NoKind
	for _, piece := range pieces {
		table.values[piece.Kind] = piece.Value
		table.dearer[last], last = piece.Kind, piece.Kind
	}
	table.dearer[last] = Royal
	return table
}

// Gain returns the baseline value of what m captures and promotes to.
func (p *Position) Gain(m Move) (gain Centipawns) {
	values := &p.design.prices.values
	if m.IsCapture() {
		gain = values[p.board[m.Victim()].Kind()]
	}
	if kind := m.Promotion(); kind != NoKind {
		promoter, _ := p.Promoter(m)
		gain += values[kind] - values[promoter.Kind()]
	}
	return gain
}

// GainsAtLeast estimates whether m nets at least the given material once both
// sides have captured on its landing square for as long as that pays, cheapest
// piece first. A jump capture leaves the square empty and so ends the exchange.
// Pins are ignored. A move that wins on reaching a goal gains enough.
func (p *Position) GainsAtLeast(m Move, threshold Centipawns) bool {
	pieces, prices, square := p.design.pieces, &p.design.prices, m.To()
	exposed := p.board[m.From()].Kind()
	if m.Promotion() != NoKind && m.promotionSquare() == square {
		exposed = m.Promotion()
	}

	if p.game == custom && p.design.custom.goalWins && p.reachesGoal(m) {
		return true
	}

	// margin is what the side that captured last can lose and still have its way.
	margin := p.Gain(m) - threshold
	if margin < 0 || margin >= prices.values[exposed] {
		return margin >= 0
	}
	occupied := p.occupiedAfter(m)
	standing := occupied.without(only(square))
	for last := p.Turn(); ; last = last.Other() {
		attackers := p.attackers(square, last.Other(), occupied).and(standing)
		if !attackers.any() {
			return last == p.turn
		}
		kind := prices.dearer[NoKind]
		for !attackers.meets(p.kind(kind)) {
			kind = prices.dearer[kind&7]
		}
		capturer := only(attackers.and(p.kind(kind)).first())
		occupied, standing = occupied.without(capturer), standing.without(capturer)
		if kind == Royal && !pieces[kind].jumps && p.attackers(square, last, occupied).meets(standing) {
			return last == p.turn
		}
		margin, exposed = prices.values[exposed]-margin-1, kind
		if pieces[kind].jumps || margin >= prices.values[exposed] {
			return last != p.turn
		}
	}
}
