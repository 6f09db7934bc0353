package rules

import "github.com/sparchess/spar/internal/gamefile"

// Check in a custom game. Most have one royal piece a side, whose kind is Royal, and test a
// move on the occupied squares alone. One that can have several tries each move on a copy.

type royalTables struct {
	// several lists the royal kinds of a game that has no kind Royal.
	several      []royalKind
	mayLackRoyal [2]bool // in a FEN
	startsRoyal  [2]bool
	royalsApart  bool // they may not face each other
	noChecks     bool
	plainCheck   bool // a check is an attack on the one royal piece, and no more

	explodes bool
	spared   kindSet // by an explosion beside them
}

// A royalKind is royal while its side has at most so many of it.
type royalKind struct {
	kind Kind
	most int
}

func (c *compiler) addRoyals() {
	rules := c.rules
	c.royalsApart, c.noChecks = !rules.RoyalsFace, rules.Check == gamefile.Forbidden
	c.explodes, c.spared = rules.Captures.Explode, c.kindsOf(rules.Captures.Spares)
	if c.explodes {
		c.design.farReaching |= captureFlag
	}
	for _, piece := range rules.Pieces {
		if piece.Role == gamefile.Royal && piece != rules.Royal {
			most := piece.Last
			if most == 0 {
				most = MaxSquares
			}
			c.several = append(c.several, royalKind{c.kinds[piece.Name], most})
		}
	}
	c.plainCheck = c.several == nil && !c.explodes
	for side := First; side <= Second; side++ {
		c.startsRoyal[side] = rules.Royal != nil && startSquares(rules, rules.Royal, side).any()
		c.mayLackRoyal[side] = !c.startsRoyal[side] || c.explodes
	}
}

// royals returns the pieces of a side that may not be left in check.
func (p *Position) royals(side Side) SquareSet {
	royals := only(p.royal[side&1])
	for _, royal := range p.design.custom.several {
		if pieces := p.pieces(side, royal.kind); pieces.count() <= royal.most {
			royals = royals.or(pieces)
		}
	}
	return royals
}

// isBlownUp reports whether a side has lost its royal piece to an explosion.
func (p *Position) isBlownUp(side Side) bool {
	return p.royal[side&1] == noSquare && p.design.custom.startsRoyal[side&1]
}

func (p *Position) customChecked(side Side) (checked SquareSet) {
	if p.isBlownUp(side.Other()) {
		return checked
	}
	for s, occupied := p.royals(side), p.occupied(); s.any(); s = s.rest() {
		if p.isExposed(s.first(), side.Other(), occupied, SquareSet{}) {
			checked = checked.or(only(s.first()))
		}
	}
	return checked
}

// isExposed reports whether a royal piece on a square would be in check by a side, if just
// the given squares were occupied and some of that side's pieces were gone.
func (p *Position) isExposed(royal Square, by Side, occupied, gone SquareSet) bool {
	g := p.design.custom
	if g.royalsApart {
		if line, aligned := p.lineToRoyal(royal, by); aligned && !line.meets(occupied) {
			return true
		}
	}
	if !g.explodes {
		return p.isAttacked(royal, by, occupied, gone)
	}
	for s := p.suspects(royal, by).without(gone); s.any(); s = s.rest() {
		if p.survivesTaking(s.first(), royal, occupied) {
			return true
		}
	}
	return false
}

// isAttacked is isExposed for any piece, and by captures alone.
func (p *Position) isAttacked(victim Square, by Side, occupied, gone SquareSet) bool {
	g := p.design.custom
	for s := p.suspects(victim, by).without(gone); s.any(); s = s.rest() {
		if from := s.first(); g.attacks(p.board[from&127], from, victim, occupied) {
			return true
		}
	}
	return false
}

// lineToRoyal returns the squares between one and a side's royal piece, if they share a file or a rank.
func (p *Position) lineToRoyal(from Square, side Side) (line SquareSet, aligned bool) {
	if royal := p.royal[side&1]; linesThrough[from&127].orthogonals().has(royal) {
		return anyBetween(from, royal), true
	}
	return line, false
}

// survivesTaking reports whether a piece can take on a square without blowing up its own royal piece.
func (p *Position) survivesTaking(from, victim Square, occupied SquareSet) bool {
	g, piece := p.design.custom, p.board[from&127]
	royal := p.royal[piece.Side()]
	for _, way := range g.capturesOf(piece, from, victim) {
		if way.holds(occupied) && from != royal &&
			(g.spared.has(Royal) || !p.design.around.at(way.move.To()).has(royal)) {
			return true
		}
	}
	return false
}

// blast returns the pieces that a capture removes in a game of explosions: its victim, itself, and those around.
func (p *Position) blast(m Move) SquareSet {
	return p.caught(m.To()).or(only(m.Victim())).or(only(m.From()))
}

// caught returns the pieces around a square that an explosion there does not spare.
func (p *Position) caught(centre Square) SquareSet {
	pieces := p.design.around.at(centre).and(p.occupied())
	for kinds := bitboard(p.design.custom.spared); kinds != 0; kinds = kinds.rest() {
		pieces = pieces.without(p.kind(Kind(kinds.first())))
	}
	return pieces
}

// blastGain is Gain for a capture that explodes.
func (p *Position) blastGain(m Move) (gain Centipawns) {
	for s := p.blast(m); s.any(); s = s.rest() {
		piece := p.board[s.first()&127]
		if stake := p.design.prices.stakes[piece.Kind()]; piece.Side() == p.turn {
			gain -= stake
		} else {
			gain += stake
		}
	}
	return gain
}

// leavesCheck reports whether a move would leave a royal piece of the mover's in check, or blow it up.
func (p *Position) leavesCheck(m Move) bool {
	g, us, them := p.design.custom, p.Turn(), p.Turn().Other()
	royal, gone, occupied := p.royal[us], victimOf(m), p.occupiedAfter(m)
	switch {
	case g.several != nil:
		after := *p
		after.place(m)
		return after.customChecked(us).any()
	case royal == noSquare:
		return false
	case g.explodes && m.IsCapture():
		if gone = p.blast(m); gone.has(royal) || gone.has(p.royal[them]) {
			return gone.has(royal)
		}
		occupied = p.occupied().without(gone)
	case m&(castleFlag|swapFlag) != 0:
		from, to, _ := m.Partner()
		occupied = p.occupied().without(setOf(m.From(), from)).or(setOf(m.To(), to))
		if royal == from {
			return p.isExposed(to, them, occupied, gone)
		}
	}
	if royal == m.From() {
		royal = m.To()
	}
	return p.isExposed(royal, them, occupied, gone)
}

// givesCheck reports whether a move that is otherwise legal checks.
func (p *Position) givesCheck(m Move) bool {
	g, us := p.design.custom, p.Turn()
	if g.several != nil || g.explodes || g.royalsApart || m&(castleFlag|swapFlag|promotionFlag) != 0 {
		after := *p
		after.place(m)
		return after.customChecked(us.Other()).any()
	}
	royal, occupied := p.royal[us^1], p.occupiedAfter(m)
	return royal != noSquare &&
		(g.attacks(p.Mover(m), m.To(), royal, occupied) || p.isExposed(royal, us, occupied, only(m.From())))
}

// checksDirectly reports whether the piece that moves attacks a royal piece from where it lands.
func (p *Position) checksDirectly(m Move) bool {
	g, piece, to := p.design.custom, p.Mover(m)%PieceCount, m.To()
	for s := g.victims[piece].at(to).and(p.royals(p.turn.Other())); s.any(); s = s.rest() {
		if piece.Kind() != Royal && g.attacks(piece, to, s.first(), p.occupiedAfter(m)) {
			return true
		}
	}
	return false
}

// customKeepChecks is KeepChecks.
func (p *Position) customKeepChecks(moves []Move) []Move {
	g, kept, royals := p.design.custom, moves[:0], p.royals(p.turn.Other())
	for _, m := range moves {
		if g.victims[p.Mover(m)%PieceCount].at(m.To()).meets(royals) && p.checksDirectly(m) {
			kept = append(kept, m)
		}
	}
	return kept
}

// customCritical returns the critical squares; see keepSafe.
func (p *Position) customCritical() (critical SquareSet) {
	g, royal, occupied := p.design.custom, p.royal[p.Turn()], p.occupied()
	if g.several != nil {
		return p.design.board
	}
	for s := p.suspects(royal, p.turn.Other()); s.any(); s = s.rest() {
		from := s.first()
		ways := g.capturesOf(p.board[from&127], from, royal)
		for i := range ways {
			switch faults := ways[i].faults(occupied); {
			case !faults.any():
				critical = critical.or(ways[i].care).or(only(from))
			case !p.inCheck && faults.and(occupied).count() <= g.mostVacated && !faults.without(occupied).rest().any():
				critical = critical.or(faults)
			}
		}
	}
	if g.royalsApart {
		if line, _ := p.lineToRoyal(royal, p.turn.Other()); line.and(occupied).count() <= g.mostVacated {
			critical = critical.or(line.and(occupied))
		}
	}
	return critical
}

// customKeepSafe is keepSafe. A capture that explodes is always tried.
func (p *Position) customKeepSafe(moves []Move, kept int, critical SquareSet) []Move {
	explosive := p.design.farReaching & captureFlag
	if !p.inCheck && !critical.any() && explosive == 0 {
		return moves
	}
	for _, m := range moves[kept:] {
		safe := !p.inCheck
		if critical.meets(only(m.From()).or(only(m.To()))) ||
			m.IsCapture() && (explosive != 0 || critical.has(m.Victim())) {
			safe = !p.leavesCheck(m)
		}
		if safe {
			moves[kept] = m
			kept++
		}
	}
	return moves[:kept]
}

// keepTried is keepSafe for any moves. It tries each one.
func (p *Position) keepTried(moves []Move, kept int) []Move {
	g, royal, them, others := p.design.custom, p.royal[p.Turn()], p.turn.Other(), p.occupied()
	others = others.without(only(royal))
	for _, m := range moves[kept:] {
		// Most are plain steps of the royal piece.
		isStep := m&(captureFlag|castleFlag|swapFlag|127) == Move(royal) && g.plainCheck && !g.royalsApart
		if isStep && !p.isAttacked(m.To(), them, others, SquareSet{}) || !isStep && !p.leavesCheck(m) {
			moves[kept] = m
			kept++
		}
	}
	return moves[:kept]
}

// withoutChecks takes out the moves, from some place on, that give check.
func (p *Position) withoutChecks(moves []Move, kept int) []Move {
	for _, m := range moves[kept:] {
		if !p.givesCheck(m) {
			moves[kept] = m
			kept++
		}
	}
	return moves[:kept]
}
