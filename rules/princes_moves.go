package rules

// The Prince's Game: move generation.

var (
	princesPromotions = promotionsOf(princesDesign.pieces)
	princesLastRank   = [2]SquareSet{rankSpan(narrowRanks-1, narrowRanks-1), rankSpan(0, 0)}
	princesThirdRank  = [2]bitboard{rankSpan(2, 2).low, rankSpan(6, 6).low}
)

func (p *Position) princesMoves(moves []Move, class MoveClass) []Move {
	if lead := p.ownLead(); lead >= winningLead || lead <= -winningLead && !p.canCutLead() {
		return moves
	}
	return p.princesSafeMoves(moves, class)
}

// princesSafeMoves appends the moves that would be legal whatever the lead.
func (p *Position) princesSafeMoves(moves []Move, class MoveClass) []Move {
	start := len(moves)
	moves = p.princesArmyMoves(moves, class)
	if len(moves) > start {
		moves = p.keepSafe(moves, start, p.princesCritical())
	}
	if class&NonRoyal != 0 {
		return moves
	}
	kept := len(moves)
	moves = p.princeMoves(moves, class)
	for _, m := range moves[kept:] {
		if !p.princesAttackers(m.To(), p.turn.Other(), p.occupiedAfter(m)).without(victimOf(m)).any() {
			moves[kept] = m
			kept++
		}
	}
	return moves[:kept]
}

func (p *Position) princesTargets(class MoveClass) (captures, quiets SquareSet) {
	enemies, occupied := p.side(p.turn.Other()), p.occupied()
	captures.low, quiets.low = class.targets(enemies.low, ^occupied.low)
	captures.high, quiets.high = class.targets(enemies.high, rank1&^occupied.high)
	return captures, quiets
}

func (p *Position) princesArmyMoves(moves []Move, class MoveClass) []Move {
	own, occupied := p.side(p.turn), p.occupied()
	captures, quiets := p.princesTargets(class)
	moves = p.princesPawnMoves(moves, class)
	// Most searches want only captures, and most pieces have no enemy on their paths.
	idle := func(paths *captureTable, from Square) bool {
		return class&Quiet == 0 && !paths.victims.at(from).meets(captures)
	}
	for s := own.and(p.kind(Knight)); s.any(); s = s.rest() {
		from := s.first()
		reach := knightLeaps.at(from)
		moves = appendWide(moves, from, reach.and(captures), reach.and(quiets))
	}
	for s := own.and(p.kind(cannon)); s.any(); s = s.rest() {
		from := s.first()
		if idle(cannonSkips, from) {
			continue
		}
		reach := cannonReach(from, occupied)
		moves = appendWide(moves, from, reach.and(captures), reach.and(quiets))
	}
	for s := own.and(p.kind(boat)); s.any(); s = s.rest() {
		from := s.first()
		if idle(p.boats(), from) {
			continue
		}
		reach := p.boatReach(from, occupied)
		moves = appendWide(moves, from, reach.and(captures), reach.and(quiets))
	}
	for s := own.and(p.kind(chariot)); s.any(); s = s.rest() {
		from := s.first()
		if idle(riverJumps, from) {
			continue
		}
		reach := chariotReach(from, occupied)
		moves = p.appendJumps(moves, from, reach.and(captures), narrowRanks)
		moves = appendWide(moves, from, SquareSet{}, reach.and(quiets))
	}
	return moves
}

// appendJumps adds the jump captures of victims, which from must have a clear
// line to, landing at most farthest squares beyond them.
func (p *Position) appendJumps(moves []Move, from Square, victims SquareSet, farthest int) []Move {
	open := riverLimit.at(from).without(p.occupied())
	for ; victims.any(); victims = victims.rest() {
		victim := victims.first()
		landing := beyond[from][victim]
		for distance := 1; distance <= farthest && open.has(landing); distance++ {
			moves = append(moves, captureMove(from, landing, victim))
			landing = beyond[from][landing]
		}
	}
	return moves
}

func (p *Position) princeMoves(moves []Move, class MoveClass) []Move {
	us := p.Turn()
	from := p.royal[us]
	captures, quiets := p.princesTargets(class)
	captures = captures.and(riverJumps.victims.at(from))
	if captures.any() {
		moves = p.appendJumps(moves, from, chariotReach(from, p.occupied()).and(captures), 1)
	}
	moves = appendWide(moves, from, SquareSet{}, knightLeaps.at(from).and(quiets))
	if p.inCheck {
		return moves
	}

	partners := knightLeaps.at(from).and(p.side(us))
	var promoted SquareSet
	if princesLastRank[us].has(from) {
		promoted = partners.and(p.kind(Pawn))
	}
	for s := promoted; class&Noisy != 0 && s.any(); s = s.rest() {
		moves = princesPromotions.appendAll(moves, quietMove(from, s.first())|swapFlag)
	}
	for s := partners.without(promoted); class&Quiet != 0 && s.any(); s = s.rest() {
		moves = append(moves, quietMove(from, s.first())|swapFlag)
	}
	return moves
}

func (p *Position) princesPawnMoves(moves []Move, class MoveClass) []Move {
	us := p.Turn()
	own, lastRank, ahead := p.side(us), princesLastRank[us], pawnStride(us)
	pawns := own.and(p.kind(Pawn))
	front, straight := pawns.forward(us), pawns.and(pastRiver[us]).forward(us)

	// Short of promoting, a Pawn lands on rank 9 only by a swap, so low words do.
	captures, quiets := p.princesTargets(class)
	victims, steps := captures.low&^lastRank.low, quiets.low&^lastRank.low
	moves = appendPawnCaptures(moves, straight.low&victims, ahead)
	moves = appendPawnCaptures(moves, front.low.east()&victims, ahead+1)
	moves = appendPawnCaptures(moves, front.low.west()&victims, ahead-1)
	moves = appendPawnQuiets(moves, straight.low&steps, ahead)
	moves = appendPawnQuiets(moves, front.low.east()&steps, ahead+1)
	moves = appendPawnQuiets(moves, front.low.west()&steps, ahead-1)
	if p.options&doubleStep != 0 {
		passed := (pawns.low & princesThirdRank[us]).forward(us) & steps
		moves = appendPawnQuiets(moves, passed.forward(us)&steps, 2*ahead)
	}

	for s := front.and(lastRank); class&Noisy != 0 && s.any(); s = s.rest() {
		from := s.first() - ahead
		for to := adjacent.at(from).and(lastRank).without(own); to.any(); to = to.rest() {
			moves = p.appendPromotions(moves, from, to.first(), &princesPromotions)
		}
	}
	return moves
}
