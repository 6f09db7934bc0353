package rules

import "fmt"

// Orthodox chess: its declaration, attacks, rights and endings.

const (
	bishop Kind = 3
	rook   Kind = 4
	queen  Kind = 5
)

const (
	fiftyMovePlies          = 100
	lightSquares   bitboard = 0x55aa55aa55aa55aa

	knightMovesText = "Leaps two squares one way and one the other."
)

var chessDesign = design{
	name:      "chess",
	title:     "Chess",
	sideNames: [2]string{"White", "Black"},
	shape:     newShape(NarrowFiles, 8),
	officers:  builtInOfficers,
	start:     "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
	pieces: &pieceTable{
		Pawn: {Kind: Pawn, Name: "pawn", Letter: "P", Value: 100, BestPromotion: queen,
			Moves: "Moves one step straight forward, or two from its start, " +
				"and captures one step diagonally forward, en passant too. It promotes on the last rank."},
		Knight: {Kind: Knight, Name: "knight", Letter: "N", Value: 300, usualReach: 4, Moves: knightMovesText},
		bishop: {Kind: bishop, Name: "bishop", Letter: "B", Value: 300, usualReach: 5, Moves: "Slides diagonally."},
		rook:   {Kind: rook, Name: "rook", Letter: "R", Value: 500, usualReach: 6, Moves: "Slides orthogonally."},
		queen:  {Kind: queen, Name: "queen", Letter: "Q", Value: 900, usualReach: 9, Moves: "Slides along any line."},
		Royal: {Kind: Royal, Name: "king", Letter: "K",
			Moves: "Steps to any adjacent square, or castles with a Rook if neither has moved, " +
				"the squares between are empty and it meets no attack on the way."},
	},
	summary: "Checkmate wins.\n" +
		"Stalemate, a position that stands for the third time, fifty moves without a capture or a Pawn move, " +
		"and insufficient material all draw.",
	options:      []option{chess960Option},
	hasCastling:  true,
	hasEnPassant: true,
	pawnSquares:  rankSpan(1, 6),
}

// castlingRights has a bit for each entry of castlings.
type castlingRights uint8

const castlingLetters = "KQkq"

var castlings = [len(castlingLetters)]struct{ king, landing, rook Square }{
	{4, 6, 7}, {4, 2, 0}, {60, 62, 63}, {60, 58, 56},
}

// rightsLost holds the rights that end when a piece leaves or lands on a square.
var rightsLost = func() (table [128]castlingRights) {
	for i, c := range castlings {
		table[c.king] |= 1 << i
		table[c.rook] |= 1 << i
	}
	return table
}()

// between returns the squares strictly between two on a line.
func between(a, b Square) bitboard { return narrowLines.paths[a&63][b&63].low }

func (p *Position) chessAttackers(victim Square, by Side, occupied bitboard) bitboard {
	army := p.lowSide(by)
	found := pawnDiagonals[by&1^1].low(victim)&p.low(Pawn) | knightLeaps.low(victim)&p.low(Knight) |
		adjacent.low(victim)&p.low(Royal)
	if sliders := army & (p.low(bishop) | p.low(queen)) & diagonalRays.low(victim); sliders != 0 {
		found |= sliders & diagonalSlides(victim, occupied)
	}
	if sliders := army & (p.low(rook) | p.low(queen)) & orthogonalRays.low(victim); sliders != 0 {
		found |= sliders & orthogonalSlides(victim, occupied)
	}
	return found & army
}

func chessAttacksOf(kind Kind, from Square, occupied bitboard) bitboard {
	switch kind {
	case Knight:
		return knightLeaps.low(from)
	case bishop:
		return diagonalSlides(from, occupied)
	case rook:
		return orthogonalSlides(from, occupied)
	case queen:
		return diagonalSlides(from, occupied) | orthogonalSlides(from, occupied)
	default:
		return adjacent.low(from)
	}
}

func (p *Position) finishChessMove(m Move, mover Kind) {
	if p.options&shuffled != 0 {
		if lost := p.castling & p.rightsLost960(m, mover); lost != 0 {
			p.revokeCastling(lost)
		}
	} else if lost := p.castling & (rightsLost[m.From()] | rightsLost[m.To()]); lost != 0 {
		p.setCastling(p.castling &^ lost)
	}
	p.setEnPassant(noSquare)
	if mover == Pawn {
		p.halfmoveClock = 0
		if m.From()^m.To() == 2*NarrowFiles {
			p.offerEnPassant((m.From() + m.To()) / 2)
		}
	}
	p.findChessCheck()
}

func (p *Position) findChessCheck() {
	p.inCheck = p.chessAttackers(p.royal[p.Turn()], p.turn.Other(), p.lowOccupied()) != 0
	p.forced = p.inCheck
}

// offerEnPassant records the square that a Pawn has passed only if a capture
// there is legal, since otherwise the position counts as the same for repetition.
func (p *Position) offerEnPassant(passed Square) {
	var buffer [2]Move
	if len(p.appendEnPassant(buffer[:0], passed)) > 0 {
		p.setEnPassant(passed)
	}
}

func (p *Position) admitChess() error {
	for i, c := range castlings {
		side := Side(i / 2)
		atHome := p.royal[side] == c.king && p.board[c.rook] == PieceOf(side, rook)
		if p.options&shuffled == 0 && p.castling>>i&1 != 0 && !atHome {
			return fmt.Errorf("castling: %c needs the king on %s and a rook on %s, unless the game is chess+960",
				castlingLetters[i], c.king, c.rook)
		}
	}
	if passed := p.enPassant; passed != noSquare {
		ahead := pawnStride(p.turn)
		if !thirdRank(p.turn.Other()).has(passed) || p.board[passed-ahead] != PieceOf(p.turn.Other(), Pawn) ||
			p.board[passed] != NoPiece || p.board[passed+ahead] != NoPiece {
			return fmt.Errorf("en passant: no pawn has just passed %s", passed)
		}
		p.setEnPassant(noSquare)
		p.offerEnPassant(passed)
	}
	p.findChessCheck()
	return nil
}

func (p *Position) chessEnding() Outcome {
	if p.inCheck {
		return p.lossBy(Checkmate)
	}
	return Outcome{Draw, Stalemate}
}

func (p *Position) chessDrawClaim() Termination {
	if p.low(Pawn)|p.low(rook)|p.low(queen) == 0 {
		oneColour := p.low(bishop)&lightSquares == 0 || p.low(bishop)&^lightSquares == 0
		if (p.low(Knight)|p.low(bishop)).rest() == 0 || p.low(Knight) == 0 && oneColour {
			return InsufficientMaterial
		}
	}
	if p.halfmoveClock >= fiftyMovePlies {
		return FiftyMoves
	}
	return ""
}
