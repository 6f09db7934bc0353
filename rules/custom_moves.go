package rules

// A custom game: attacks and move generation.

// suspects returns those of a side's pieces that could, on some board, take on a square.
func (p *Position) suspects(victim Square, by Side) (found SquareSet) {
	g := p.design.custom
	found.low = p.words[0].among(&g.origins[0][by&1][victim], by)
	if g.tall {
		found.high = p.words[1].among(&g.origins[1][by&1][victim], by)
	}
	return found
}

// among returns a side's pieces that stand on the squares given for their kind.
func (w *pieceWord) among(squares *[8]bitboard, side Side) bitboard {
	k := &w.kinds
	return w.sides[side&1] & (k[1]&squares[1] | k[2]&squares[2] | k[3]&squares[3] | k[4]&squares[4] |
		k[5]&squares[5] | k[6]&squares[6] | k[7]&squares[7])
}

func (p *Position) customAttackers(victim Square, by Side, occupied SquareSet) (found SquareSet) {
	g := p.design.custom
	for s := p.suspects(victim, by); s.any(); s = s.rest() {
		if from := s.first(); g.attacks(p.board[from], from, victim, occupied) {
			found = found.or(only(from))
		}
	}
	return found
}

// customCritical returns the critical squares; see keepSafe.
func (p *Position) customCritical() (critical SquareSet) {
	g, royal, occupied := p.design.custom, p.royal[p.Turn()], p.occupied()
	for s := p.suspects(royal, p.turn.Other()); s.any(); s = s.rest() {
		from := s.first()
		ways := g.capturesOf(p.board[from], from, royal)
		for i := range ways {
			switch faults := ways[i].faults(occupied); {
			case !faults.any():
				critical = critical.or(ways[i].squares()).or(only(from))
			case !p.inCheck && faults.and(occupied).count() <= g.mostVacated && !faults.without(occupied).rest().any():
				critical = critical.or(faults)
			}
		}
	}
	return critical
}

func (p *Position) customMoves(moves []Move, class MoveClass) []Move {
	if !p.forced {
		return p.customSafeMoves(moves, class)
	}
	if p.isDecided() || p.trailsBeyondHope() {
		return moves
	}
	return p.customAnswers(moves, class)
}

// customAnswers appends the moves that would be legal whatever the lead.
func (p *Position) customAnswers(moves []Move, class MoveClass) []Move {
	threats := p.onGoal(p.turn.Other())
	if !threats.any() {
		return p.customSafeMoves(moves, class)
	}
	kept := len(moves)
	moves = p.customSafeMoves(moves, class&^Quiet)
	for _, m := range moves[kept:] {
		if victimOf(m) == threats {
			moves[kept] = m
			kept++
		}
	}
	return moves[:kept]
}

// customSafeMoves appends the moves that leave the royal piece out of check.
func (p *Position) customSafeMoves(moves []Move, class MoveClass) []Move {
	start, royal := len(moves), only(p.royal[p.Turn()])
	moves = p.customPlainMoves(moves, class, p.side(p.turn).without(royal))
	if len(moves) > start {
		moves = p.keepSafe(moves, start, p.customCritical())
	}
	start = len(moves)
	if class&NonRoyal == 0 {
		moves = p.customPlainMoves(moves, class, royal)
	}
	if p.enPassant != noSquare && class&Noisy != 0 {
		moves = p.customEnPassants(moves, p.passed(), p.passer())
	}
	if p.design.custom.swapKinds != nil && !p.inCheck {
		moves = p.customSwaps(moves, class)
	}
	moves = p.keepTried(moves, start)
	if p.castling != 0 && !p.inCheck && class&NonRoyal == 0 {
		moves = p.customCastlings(moves, class)
	}
	return moves
}

// keepTried is keepSafe for any moves but castling. It tries each one.
func (p *Position) keepTried(moves []Move, kept int) []Move {
	for _, m := range moves[kept:] {
		royal := p.royal[p.Turn()]
		if royal == m.From() {
			royal = m.To()
		} else if royal == m.To() {
			royal = m.From() // by a swap
		}
		if !p.customAttackers(royal, p.turn.Other(), p.occupiedAfter(m)).without(victimOf(m)).any() {
			moves[kept] = m
			kept++
		}
	}
	return moves[:kept]
}

// customPlainMoves appends the moves of some pieces, safe or not, but for swaps, castling and en passant.
func (p *Position) customPlainMoves(moves []Move, class MoveClass, movers SquareSet) []Move {
	g, occupied, enemies := p.design.custom, p.occupied(), p.side(p.turn.Other())
	for ; movers.any(); movers = movers.rest() {
		from := movers.first()
		piece := p.board[from] & 15
		if victims := g.victims[piece].at(from).and(enemies); class&Noisy != 0 && victims.any() {
			moves = g.appendCaptures(moves, piece, from, victims, occupied)
		}
		if class&Quiet == 0 && (class&Noisy == 0 || !g.nearNoisy[piece].has(from)) {
			continue
		}
		landings := g.movers[piece][from].landings.all(from, occupied, g.tall).without(occupied)
		for noisy := landings.and(g.noisy[piece]); noisy.any() && class&Noisy != 0; noisy = noisy.rest() {
			moves = g.appendArrivals(moves, quietMove(from, noisy.first()), piece, noisy.first())
		}
		if class&Quiet != 0 {
			landings = landings.without(g.noisy[piece])
			moves = appendQuiets(moves, from, landings.low)
			for b := landings.high; b != 0; b = b.rest() {
				moves = append(moves, quietMove(from, 64+b.first()))
			}
		}
	}
	return moves
}

func (g *customGame) appendCaptures(moves []Move, piece Piece, from Square, victims, occupied SquareSet) []Move {
	m := &g.movers[piece&15][from]
	if plain := victims.without(m.listed); plain.any() {
		for s := plain.and(m.attacks.direct(from, occupied, g.tall)); s.any(); s = s.rest() {
			moves = append(moves, captureMove(from, s.first(), s.first()))
		}
	}
	for s := victims.and(m.listed); s.any(); s = s.rest() {
		ways, last := g.capturesOf(piece, from, s.first()), NoMove
		for i := range ways {
			if way := &ways[i]; way.holds(occupied) && way.move != last {
				moves, last = g.appendArrivals(moves, way.move, piece, way.move.To()), way.move
			}
		}
	}
	return moves
}

// appendArrivals adds a move that puts a piece on a square, once for each promotion there.
func (g *customGame) appendArrivals(moves []Move, m Move, piece Piece, s Square) []Move {
	if !g.promotesOn[piece&15].has(s) {
		return append(moves, m)
	}
	for _, choice := range g.promotions[piece.Kind()] {
		moves = append(moves, m|choice)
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
			from := s.first()
			for _, way := range g.swaps[piece][from] {
				to := way.move.To()
				if !own.has(to) || !way.holds(occupied) || way.move == last {
					continue
				}
				last = way.move
				switch {
				case class&p.classOfPair(way.move) == 0:
				case g.promotesOn[piece].has(to):
					moves = g.appendArrivals(moves, way.move|moverPromotesFlag, piece, to)
				default:
					moves = g.appendArrivals(moves, way.move, p.board[to], from)
				}
			}
		}
	}
	return moves
}

// classOfPair returns the class of a swap or a castling.
func (p *Position) classOfPair(m Move) MoveClass {
	from, to, _ := m.Partner()
	if noisy := &p.design.custom.noisy; noisy[p.board[m.From()]&15].has(m.To()) || noisy[p.board[from]&15].has(to) {
		return Noisy
	}
	return Quiet
}

// customCastlings appends the legal castlings of a side that is not in check.
func (p *Position) customCastlings(moves []Move, class MoveClass) []Move {
	g, them, occupied := p.design.custom, p.turn.Other(), p.occupied()
	for right := 2 * p.Turn(); right < 2*p.Turn()+2; right++ {
		c := &g.castlings[right]
		if p.castling>>right&1 == 0 || c.path.meets(occupied) || class&p.classOfPair(c.move) == 0 {
			continue
		}
		partner, passed, _ := c.move.Partner()
		halfway := occupied.without(only(c.move.From())).or(only(passed))
		if !p.customAttackers(passed, them, halfway).any() &&
			!p.customAttackers(c.move.To(), them, halfway.without(only(partner)).or(only(c.move.To()))).any() {
			moves = g.appendArrivals(moves, c.move, p.board[partner], passed)
		}
	}
	return moves
}

// customPieceMoves lists the moves that ignore check and goals, less castling.
func (p *Position) customPieceMoves() []Move {
	moves := p.customSwaps(p.customPlainMoves(nil, All, p.side(p.turn)), All)
	if p.enPassant != noSquare {
		moves = p.customEnPassants(moves, p.passed(), p.passer())
	}
	return moves
}

// customKeepChecks is KeepChecks.
func (p *Position) customKeepChecks(moves []Move) []Move {
	g, kept, royal := p.design.custom, moves[:0], p.royal[p.Turn()^1]
	for _, m := range moves {
		piece := p.board[m.From()] & 15
		inReach := g.victims[piece].at(m.To()).has(royal)
		if inReach && piece.Kind() != Royal && g.attacks(piece, m.To(), royal, p.occupiedAfter(m)) {
			kept = append(kept, m)
		}
	}
	return kept
}

func (p *Position) customAttacksOf(from Square, occupied SquareSet) SquareSet {
	g := p.design.custom
	return g.movers[p.board[from]&15][from].attacks.all(from, occupied, g.tall)
}

func (p *Position) customChecksFromAny(kind Kind, squares SquareSet, royal Square, occupied SquareSet) bool {
	g, piece := p.design.custom, PieceOf(p.board[royal].Side().Other(), kind)
	for s := squares.and(g.originsOf(piece, royal)); s.any(); s = s.rest() {
		if g.attacks(piece, s.first(), royal, occupied) {
			return true
		}
	}
	return false
}
