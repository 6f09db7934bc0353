package rules

// Gain returns the baseline value of what m captures and promotes to.
func (p *Position) Gain(m Move) (gain Centipawns) {
	pieces := designs[p.game].pieces
	if m.IsCapture() {
		gain = pieces[p.board[m.Victim()].Kind()].Value
	}
	if kind := m.Promotion(); kind != NoKind {
		gain += pieces[kind].Value - pieces[Pawn].Value
	}
	return gain
}

// GainsAtLeast estimates whether m nets at least the given material once both
// sides have captured on its landing square for as long as that pays, cheapest
// piece first. A jump capture leaves the square empty and so ends the exchange.
// Pins are ignored.
func (p *Position) GainsAtLeast(m Move, threshold Centipawns) bool {
	pieces, square := designs[p.game].pieces, m.To()
	exposed := p.board[m.From()].Kind()
	if exposed == Pawn && m.Promotion() != NoKind {
		exposed = m.Promotion()
	}

	// margin is what the side that captured last can lose and still have its way.
	margin := p.Gain(m) - threshold
	if margin < 0 || margin >= pieces[exposed].Value {
		return margin >= 0
	}
	occupied := p.occupiedAfter(m)
	standing := occupied.without(only(square))
	for last := p.Turn(); ; last = last.Other() {
		attackers := p.attackers(square, last.Other(), occupied).and(standing)
		if !attackers.any() {
			return last == p.turn
		}
		kind := Pawn
		for !attackers.meets(p.kind(kind)) {
			kind++
		}
		capturer := only(attackers.and(p.kind(kind)).first())
		occupied, standing = occupied.without(capturer), standing.without(capturer)
		if kind == Royal && !pieces[kind].jumps && p.attackers(square, last, occupied).meets(standing) {
			return last == p.turn
		}
		margin, exposed = pieces[exposed].Value-margin-1, kind
		if pieces[kind].jumps || margin >= pieces[exposed].Value {
			return last != p.turn
		}
	}
}
