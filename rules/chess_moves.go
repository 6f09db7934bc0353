package rules

// Orthodox chess: move generation, legal by construction from pins and checks.

var chessPromotions = promotionsOf(chessDesign.pieces)

func thirdRank(side Side) bitboard {
	if side == First {
		return rank3
	}
	return rank6
}

func (p *Position) chessMoves(moves []Move, class MoveClass) []Move {
	us := p.Turn()
	king, them, occupied := p.royal[us], us.Other(), p.lowOccupied()
	if class&NonRoyal == 0 {
		moves = p.chessKingMoves(moves, class)
	}

	allowed := everywhere
	if p.inCheck {
		checkers := p.chessAttackers(king, them, occupied)
		if checkers.rest() != 0 {
			return moves
		}
		allowed = checkers | between(king, checkers.first())
	}

	free := p.lowSide(us)
	snipers := p.lowSide(them) & ((p.low(bishop)|p.low(queen))&diagonalRays.low(king) |
		(p.low(rook)|p.low(queen))&orthogonalRays.low(king))
	for ; snipers != 0; snipers = snipers.rest() {
		line := between(king, snipers.first())
		if pinned := line & occupied; pinned&free != 0 && pinned.rest() == 0 {
			free &^= pinned
			moves = p.chessArmyMoves(moves, class, pinned, allowed&(line|bit(snipers.first())))
		}
	}
	moves = p.chessArmyMoves(moves, class, free, allowed)
	if p.enPassant != noSquare && class&Noisy != 0 {
		moves = p.appendEnPassant(moves, p.enPassant)
	}
	return moves
}

// chessPieceMoves lists the moves that ignore check, less castling and en passant.
func (p *Position) chessPieceMoves() []Move {
	king := p.royal[p.Turn()]
	own := p.lowSide(p.turn)
	return appendQuiets(p.chessArmyMoves(nil, All, own, everywhere), king, adjacent.low(king)&^own)
}

// chessArmyMoves appends the moves of movers, other than the King, that land on allowed squares.
func (p *Position) chessArmyMoves(moves []Move, class MoveClass, movers, allowed bitboard) []Move {
	occupied := p.lowOccupied()
	captures, quiets := class.targets(p.lowSide(p.turn.Other())&allowed, allowed&^occupied)
	moves = p.chessPawnMoves(moves, class, movers&p.low(Pawn), allowed)
	for b := movers & p.low(Knight); b != 0; b = b.rest() {
		from := b.first()
		reach := knightLeaps.low(from)
		moves = appendQuiets(appendCaptures(moves, from, reach&captures), from, reach&quiets)
	}
	for b := movers & (p.low(bishop) | p.low(queen)); b != 0; b = b.rest() {
		from := b.first()
		reach := diagonalSlides(from, occupied)
		moves = appendQuiets(appendCaptures(moves, from, reach&captures), from, reach&quiets)
	}
	for b := movers & (p.low(rook) | p.low(queen)); b != 0; b = b.rest() {
		from := b.first()
		reach := orthogonalSlides(from, occupied)
		moves = appendQuiets(appendCaptures(moves, from, reach&captures), from, reach&quiets)
	}
	return moves
}

func (p *Position) chessPawnMoves(moves []Move, class MoveClass, pawns, allowed bitboard) []Move {
	const lastRanks = rank1 | rank8
	us := p.Turn()
	empty, victims := ^p.lowOccupied(), p.lowSide(us.Other())&allowed
	front, ahead := pawns.forward(us), pawnStride(us)
	promoting := front & lastRanks
	front &^= lastRanks

	if class&Noisy != 0 {
		moves = appendPawnCaptures(moves, front.east()&victims, ahead+1)
		moves = appendPawnCaptures(moves, front.west()&victims, ahead-1)
		for ; promoting != 0; promoting = promoting.rest() {
			square := bit(promoting.first())
			for to := square&empty&allowed | (square.east()|square.west())&victims; to != 0; to = to.rest() {
				moves = p.appendPromotions(moves, promoting.first()-ahead, to.first(), &chessPromotions)
			}
		}
	}
	if class&Quiet != 0 {
		moves = appendPawnQuiets(moves, front&empty&allowed, ahead)
		moves = appendPawnQuiets(moves, (front&empty&thirdRank(us)).forward(us)&empty&allowed, 2*ahead)
	}
	return moves
}

// appendEnPassant tries each capture, since it empties two squares at once.
func (p *Position) appendEnPassant(moves []Move, passed Square) []Move {
	us := p.Turn()
	for b := pawnDiagonals[us^1].low(passed) & p.lowSide(us) & p.low(Pawn); b != 0; b = b.rest() {
		if m := captureMove(b.first(), passed, passed-pawnStride(us)); p.isSafeAfter(m, p.royal[us]) {
			moves = append(moves, m)
		}
	}
	return moves
}

func (p *Position) chessKingMoves(moves []Move, class MoveClass) []Move {
	us := p.Turn()
	king, them := p.royal[us], us.Other()
	others := p.lowOccupied() &^ bit(king)
	captures, quiets := class.targets(p.lowSide(them), ^others)
	var safe bitboard
	for b := adjacent.low(king) & (captures | quiets); b != 0; b = b.rest() {
		if p.chessAttackers(b.first(), them, others) == 0 {
			safe |= b & -b
		}
	}
	moves = appendQuiets(appendCaptures(moves, king, safe&captures), king, safe&quiets)

	if p.castling == 0 || p.inCheck {
		return moves
	}
	if p.options&shuffled != 0 {
		if class&Quiet != 0 {
			moves = p.appendCastlings960(moves)
		}
		return moves
	}
	for i := 2 * us; i < 2*us+2; i++ {
		c := &castlings[i]
		if p.castling>>i&1 != 0 && (safe & quiets).has((c.king+c.landing)/2) && between(c.king, c.rook)&others == 0 &&
			p.chessAttackers(c.landing, them, others) == 0 {
			moves = append(moves, quietMove(c.king, c.landing)|Move(c.rook)<<victimShift|castleFlag)
		}
	}
	return moves
}
