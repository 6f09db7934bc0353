package rules

// With jump captures and Quang Trung's Pawns, a pin is not a line. So every game but
// chess tests a move by looking for checks on the board that the move would leave.
// To save time it first finds the critical squares: those where adding or removing
// a piece could start or end a check. Only moves that touch one need the test.

// keepSafe drops from moves[start:] those that leave the royal piece in check.
// None may be a move of the royal piece itself.
func (p *Position) keepSafe(moves []Move, start int, critical SquareSet) []Move {
	if !p.inCheck && !critical.any() {
		return moves
	}
	kept, royal := start, p.royal[p.Turn()]
	for _, m := range moves[start:] {
		safe := !p.inCheck
		if critical.meets(only(m.From()).or(only(m.To())).or(victimOf(m))) {
			safe = p.isSafeAfter(m, royal)
		}
		if safe {
			moves[kept] = m
			kept++
		}
	}
	return moves[:kept]
}

// isSafeAfter reports whether no enemy could capture on a square after m.
func (p *Position) isSafeAfter(m Move, s Square) bool {
	return !p.attackers(s, p.turn.Other(), p.occupiedAfter(m)).without(victimOf(m)).any()
}

func (p *Position) occupiedAfter(m Move) SquareSet {
	if m&swapFlag != 0 {
		return p.occupied()
	}
	return p.occupied().without(only(m.From()).or(victimOf(m))).or(only(m.To()))
}

func victimOf(m Move) SquareSet {
	if m.IsCapture() {
		return only(m.Victim())
	}
	return SquareSet{}
}

// KeepChecks filters quiet moves in place, keeping those after which the mover
// itself gives check. It misses some checks, so it is a hint for a search and
// not a ruling.
func (p *Position) KeepChecks(moves []Move) []Move {
	if p.game == custom {
		return p.customKeepChecks(moves)
	}
	var squares [fewKinds]SquareSet
	p.checkingSquares(&squares)
	kept, royal := moves[:0], p.royal[p.Turn()^1]
	for _, m := range moves {
		kind := p.board[m.From()].Kind()
		if !squares[kind].has(m.To()) {
			continue
		}
		if table := p.oneWayCaptures(kind); table == nil || !table.paths[royal][m.To()].meets(p.occupiedAfter(m)) {
			kept = append(kept, m)
		}
	}
	return kept
}
