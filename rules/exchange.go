package rules

import (
	"cmp"
	"slices"
)

// prices holds the baseline values of a game's pieces, for exchanges.
type prices struct {
	values [32]Centipawns
	// stakes holds what changes hands when a kind is captured: its value, and any to its captor.
	stakes [32]Centipawns
	// dearer chains the kinds from NoKind by way of the cheapest to the royal piece.
	dearer [32]Kind
}

func newPrices(v *Variant) (table prices) {
	pieces := slices.DeleteFunc(v.Pieces(), func(p PieceInfo) bool { return p.Kind == Royal })
	for _, piece := range pieces {
		table.values[piece.Kind], table.stakes[piece.Kind] = piece.Value, piece.Value
		if v.design.recycles {
			table.stakes[piece.Kind] += v.Piece(v.design.custom.unturned[piece.Kind]).Value
		}
	}
	byStake := func(a, b PieceInfo) int { return cmp.Compare(table.stakes[a.Kind], table.stakes[b.Kind]) }
	last := NoKind
	for _, piece := range slices.SortedStableFunc(slices.Values(pieces), byStake) {
		table.dearer[last], last = piece.Kind, piece.Kind
	}
	table.dearer[last] = Royal
	return table
}

// Gain returns the baseline value of what m captures and promotes to, less any of the mover's own that it blows up.
func (p *Position) Gain(m Move) (gain Centipawns) {
	prices := &p.design.prices
	if m&p.design.farReaching&captureFlag != 0 {
		return p.blastGain(m)
	}
	if m.IsCapture() {
		gain = prices.stakes[p.board[m.Victim()].Kind()]
	}
	if m.IsPromotion() {
		promoter, _ := p.Promoter(m)
		gain += prices.values[p.Promotion(m)%32] - prices.values[promoter.Kind()]
	}
	return gain
}

// GainsAtLeast estimates whether m nets at least the given material once both
// sides have captured on its landing square for as long as that pays, cheapest
// piece first. A jump capture leaves the square empty and so ends the exchange.
// Pins are ignored. A move whose worth is not in its material gains enough.
func (p *Position) GainsAtLeast(m Move, threshold Centipawns) bool {
	pieces, prices, square := p.design.pieces, &p.design.prices, m.To()
	exposed := p.Mover(m).Kind()
	if m.IsPromotion() && m.promotionSquare() == square {
		exposed = p.Promotion(m) % 32
	}
	if p.game == custom && p.design.custom.eventful {
		if gains, settled := p.settleExchange(m, threshold); settled {
			return gains
		}
	}

	// margin is what the side that captured last can lose and still have its way.
	margin := p.Gain(m) - threshold
	if margin < 0 || margin >= prices.stakes[exposed] {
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
			kind = prices.dearer[kind%32]
		}
		capturer := only(attackers.and(p.kind(kind)).first())
		occupied, standing = occupied.without(capturer), standing.without(capturer)
		if kind == Royal && !pieces[kind].jumps && p.attackers(square, last, occupied).meets(standing) {
			return last == p.turn
		}
		margin, exposed = prices.stakes[exposed]-margin-1, kind
		if pieces[kind].jumps || margin >= prices.stakes[exposed] {
			return last != p.turn
		}
	}
}

// settleExchange judges the moves of a custom game that no exchange of material describes.
func (p *Position) settleExchange(m Move, threshold Centipawns) (gains, settled bool) {
	g := p.design.custom
	switch {
	case g.rules.Captures.Compulsory || g.variant.info.Misere:
		return true, true // to give a piece away may be the point
	case (m.IsCapture() || g.goalWins) && p.customThreatensToWin(m):
		return true, true
	case g.countsChecks && p.checksDirectly(m):
		return true, true
	case g.explodes:
		// Nothing is left to recapture, and a piece that is attacked may cost its taker more.
		return p.Gain(m) >= threshold, true
	default:
		return false, false
	}
}
