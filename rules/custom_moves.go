package rules

// A custom game: attacks and move generation.

// suspects returns those of a side's pieces that could, on some board, take on a square.
func (p *Position) suspects(victim Square, by Side) (found SquareSet) {
	d := p.design
	origins, k := &d.custom.origins[by&1][victim&127], &p.kinds
	if d.size == small && d.kindCount <= fewKinds {
		o := &origins[0]
		found.low = k[1][0]&o[1] | k[2][0]&o[2] | k[3][0]&o[3] | k[4][0]&o[4] |
			k[5][0]&o[5] | k[6][0]&o[6] | k[7][0]&o[7]
		return found.and(p.side(by))
	}
	for kind := Pawn; kind < min(d.kindCount, KindCount); kind++ {
		found.low |= k[kind][0] & origins[0][kind]
		found.high |= k[kind][1] & origins[1][kind]
	}
	return found.and(p.side(by))
}

func (p *Position) customAttackers(victim Square, by Side, occupied SquareSet) (found SquareSet) {
	g := p.design.custom
	for s := p.suspects(victim, by); s.any(); s = s.rest() {
		if from := s.first(); g.attacks(p.board[from&127], from, victim, occupied) {
			found = found.or(only(from))
		}
	}
	return found
}

func (p *Position) customMoves(moves []Move, class MoveClass) []Move {
	if p.forced && (p.verdict.result != InPlay || p.trailsBeyondHope()) {
		return moves
	}
	return p.customAnswers(moves, class)
}

// customAnswers appends the moves that would be legal whatever the lead.
func (p *Position) customAnswers(moves []Move, class MoveClass) []Move {
	var threats SquareSet
	if p.forced {
		threats = p.goalThreats()
	}
	if !threats.any() && !p.mustCapture {
		moves = p.customBoardMoves(moves, class)
		if p.design.counts {
			moves = p.customDrops(moves, class)
		}
		return moves
	}
	kept := len(moves)
	moves = p.customBoardMoves(moves, class&^Quiet)
	for _, m := range moves[kept:] {
		if m.IsCapture() && !threats.without(p.takenBy(m)).any() {
			moves[kept] = m
			kept++
		}
	}
	return moves[:kept]
}

// takenBy returns the pieces that a capture removes.
func (p *Position) takenBy(m Move) SquareSet {
	if g := p.design.custom; g != nil && g.explodes {
		return p.blast(m)
	}
	return only(m.Victim())
}

// Taken returns the pieces that a move takes off the board: a capture's victim, or all that it blows up.
func (p *Position) Taken(m Move) SquareSet {
	if !m.IsCapture() {
		return SquareSet{}
	}
	return p.takenBy(m)
}

// customBoardMoves appends the moves, other than drops, that the rules of check allow.
func (p *Position) customBoardMoves(moves []Move, class MoveClass) []Move {
	g, first, royal := p.design.custom, len(moves), only(p.royal[p.Turn()])
	moves = p.customPlainMoves(moves, class, p.side(p.turn).without(royal))
	if len(moves) > first {
		moves = p.customKeepSafe(moves, first, p.customCritical())
	}
	start := len(moves)
	if class&NonRoyal == 0 {
		moves = p.customPlainMoves(moves, class, royal)
	}
	if p.enPassant != noSquare && class&Noisy != 0 {
		moves = p.customEnPassants(moves, p.passed(), p.passer)
	}
	if g.swapKinds != nil && !p.inCheck {
		moves = p.customSwaps(moves, class)
	}
	if p.castling != 0 && class&NonRoyal == 0 && (class&Quiet != 0 || g.noisyCastling) {
		moves = p.customCastlings(moves, class)
	}
	moves = p.keepTried(moves, start)
	if g.noChecks {
		moves = p.withoutChecks(moves, first)
	}
	return moves
}

// customPlainMoves appends the moves of some pieces, safe or not, but for swaps, castling and en passant.
func (p *Position) customPlainMoves(moves []Move, class MoveClass, movers SquareSet) []Move {
	g, size, occupied, enemies := p.design.custom, p.design.size, p.occupied(), p.side(p.turn.Other())
	for ; movers.any(); movers = movers.rest() {
		from := movers.first()
		piece := p.board[from&127] % PieceCount
		if victims := g.victims[piece].at(from).and(enemies); class&Noisy != 0 && victims.any() {
			moves = p.appendCustomCaptures(moves, from, victims, occupied)
		}
		nearSpecial := g.nearSpecial[piece].has(from)
		if class&Quiet == 0 && (class&Noisy == 0 || !nearSpecial) {
			continue
		}
		landings := g.movers[piece][from].landings.all(from, occupied, size).without(occupied)
		if nearSpecial {
			special := landings
			if !g.promotesFrom[piece].has(from) {
				special = special.and(g.special[piece])
			}
			for landings = landings.without(special); special.any(); special = special.rest() {
				moves = p.appendArrivals(moves, quietMove(from, special.first()), class, from, special.first())
			}
		}
		if class&Quiet != 0 {
			moves = appendQuiets(moves, from, landings.low)
			for b := landings.high; b != 0; b = b.rest() {
				moves = append(moves, quietMove(from, 64+b.first()))
			}
		}
	}
	return moves
}

func (p *Position) appendCustomCaptures(moves []Move, from Square, victims, occupied SquareSet) []Move {
	g, piece := p.design.custom, p.board[from&127]%PieceCount
	m := &g.movers[piece][from]
	if plain := victims.without(m.listed); plain.any() {
		for s := plain.and(m.attacks.direct(from, occupied, p.design.size)); s.any(); s = s.rest() {
			moves = append(moves, captureMove(from, s.first(), s.first()))
		}
	}
	for s := victims.and(m.listed); s.any(); s = s.rest() {
		ways, last := g.capturesOf(piece, from, s.first()), NoMove
		for i := range ways {
			if way := &ways[i]; way.holds(occupied) && way.move != last {
				moves, last = p.appendArrivals(moves, way.move, Noisy, from, way.move.To()), way.move
			}
		}
	}
	return moves
}

// customSwaps appends the swaps, safe or not.
func (p *Position) customSwaps(moves []Move, class MoveClass) []Move {
	g, own, occupied := p.design.custom, p.side(p.turn), p.occupied()
	for _, kind := range g.swapKinds {
		piece, last := PieceOf(p.turn, kind), NoMove
		if g.swaps[piece] == nil || kind == Royal && class&NonRoyal != 0 {
			continue
		}
		for s := own.and(p.kind(kind)); s.any(); s = s.rest() {
			for _, way := range g.swaps[piece][s.first()] {
				if own.has(way.move.To()) && way.holds(occupied) && way.move != last {
					moves, last = p.appendPair(moves, way.move, class), way.move
				}
			}
		}
	}
	return moves
}

// appendPair is appendArrivals for a swap or a castling, in which at most one of the two pieces promotes.
func (p *Position) appendPair(moves []Move, m Move, class MoveClass) []Move {
	g, from, to := p.design.custom, m.From(), m.To()
	otherFrom, otherTo, _ := m.Partner()
	if !m.isSwap() || !g.mayPromote(p.board[from], from, to) {
		from, to, otherFrom, otherTo = otherFrom, otherTo, from, to
	}
	if g.mustLeave[p.board[otherFrom&127]%PieceCount].has(otherTo) {
		return moves
	}
	return p.appendArrivals(moves, m, class, from, to)
}

// customPieceMoves lists the moves that ignore check and goals, less castling.
func (p *Position) customPieceMoves() []Move {
	moves := p.customSwaps(p.customPlainMoves(nil, All, p.side(p.turn)), All)
	if p.enPassant != noSquare {
		moves = p.customEnPassants(moves, p.passed(), p.passer)
	}
	return p.appendDrops(moves, All, p.design.board.without(p.occupied()))
}

func (p *Position) customAttacksOf(from Square, occupied SquareSet) SquareSet {
	return p.design.custom.movers[p.board[from&127]%PieceCount][from].attacks.all(from, occupied, p.design.size)
}

func (p *Position) customChecksFromAny(kind Kind, squares SquareSet, royal Square, occupied SquareSet) bool {
	g, piece := p.design.custom, PieceOf(p.board[royal&127].Side().Other(), kind)
	for s := squares.and(g.originsOf(piece, royal)); s.any(); s = s.rest() {
		if g.attacks(piece, s.first(), royal, occupied) {
			return true
		}
	}
	return false
}
