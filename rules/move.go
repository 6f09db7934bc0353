package rules

// Move is a move in some position. Moves come from a [Position], and two that
// are legal in one position are equal exactly when their text is.
type Move uint32

// NoMove is the absence of a move.
const NoMove Move = 0

// A Move's first three bytes each hold a square and a flag. The last holds the letter that
// its text has, if any, which is also how the game tells the kind that a promotion makes.
const (
	landingShift = 8
	victimShift  = 16
	letterShift  = 24

	captureFlag Move = 1 << 7
	castleFlag  Move = 1 << 15
	swapFlag    Move = 1 << 23
	// castle960Flags mark a castling that is written as the King's move onto its Rook.
	castle960Flags = castleFlag | swapFlag
	// moverPromotesFlag stands where a swap has no victim, if its mover promotes.
	moverPromotesFlag Move = 1 << victimShift
	promotionFlag     Move = 1 << 30
	// A drop comes from handSquare, and has its kind where a capture has its victim.
	dropFlag   Move   = 1 << 31
	handSquare Square = MaxSquares

	// turnLetter follows the 26 others. It stands for the + of a promotion as in shogi.
	turnLetter = 26
)

func quietMove(from, landing Square) Move { return Move(from) | Move(landing)<<landingShift }

func captureMove(from, landing, victim Square) Move {
	return quietMove(from, landing) | Move(victim)<<victimShift | captureFlag
}

// promotionTo returns the bits that make a move promote to piece.
func promotionTo(piece PieceInfo) Move {
	if piece.Letter[0] == '+' {
		return promotionFlag | turnLetter<<letterShift
	}
	return promotionFlag | Move(piece.Letter[0]-'A')<<letterShift
}

// dropOf returns the drop of a piece, less its landing.
func dropOf(piece PieceInfo) Move {
	return Move(handSquare) | Move(piece.Kind)<<victimShift | Move(piece.Letter[0]-'A')<<letterShift | dropFlag
}

func (m Move) letter() byte { return byte(m >> letterShift & 31) }

// From returns the square that the mover leaves. For a drop, that is off the board and always empty.
func (m Move) From() Square { return Square(m & 127) }

// To returns the square where the mover lands.
func (m Move) To() Square { return Square(m >> landingShift & 127) }

// IsCapture reports whether the move takes a piece.
func (m Move) IsCapture() bool { return m&captureFlag != 0 }

// Victim returns the square of the piece that a capture takes. It differs from
// To in a jump capture and en passant.
func (m Move) Victim() Square { return Square(m >> victimShift & 127) }

// IsDrop reports whether the move puts a piece from the hand on the board.
func (m Move) IsDrop() bool { return m&dropFlag != 0 }

// IsPromotion reports whether the move turns a piece into another; see [Position.Promotion].
func (m Move) IsPromotion() bool { return m&promotionFlag != 0 }

// PromotionLetter returns what ends a promotion's coordinates: a letter in lower case, or +.
func (m Move) PromotionLetter() byte { return "abcdefghijklmnopqrstuvwxyz+"[m.letter()] }

func (m Move) isSwap() bool { return m&castle960Flags == swapFlag }

// promotionSquare returns where a move's promotion happens: where the mover lands,
// or in most swaps where its partner does.
func (m Move) promotionSquare() Square {
	if _, to, ok := m.Partner(); ok && m&(castle960Flags|moverPromotesFlag) != swapFlag|moverPromotesFlag {
		return to
	}
	return m.To()
}

// Partner returns the path of the friendly piece that moves too: the Rook in
// castling, or the piece that a Prince swaps with.
func (m Move) Partner() (from, to Square, ok bool) {
	if m&castleFlag != 0 {
		return m.Victim(), m.castledPartner(), true
	}
	return m.To(), m.From(), m&swapFlag != 0
}

// castledPartner returns where the Rook lands: beside the King, on the side that it came from.
func (m Move) castledPartner() Square {
	if m.Victim() > m.From() {
		return m.To().aside(-1)
	}
	return m.To().aside(1)
}

// String returns the move in coordinates, such as "c3d4", "b8a9c", "c6c7+" or "P@e4", and
// "0000" for NoMove. In chess+960, castling is the King's move onto its Rook.
func (m Move) String() string {
	text := make([]byte, 0, len("a10b10q"))
	switch {
	case m == NoMove:
		return "0000"
	case m.IsDrop():
		return string(m.To().appendName(append(text, 'A'+m.letter(), '@')))
	}
	text = m.namedSquare().appendName(m.From().appendName(text))
	if m.IsPromotion() {
		text = append(text, m.PromotionLetter())
	}
	return string(text)
}

// namedSquare returns the second square of the move's coordinates.
func (m Move) namedSquare() Square {
	if m&castle960Flags == castle960Flags {
		return m.Victim()
	}
	return m.To()
}

// MoveClass selects moves to generate.
type MoveClass uint8

const (
	// Noisy moves capture, promote or reach a goal.
	Noisy MoveClass = 1 << iota
	// Quiet moves are all the others.
	Quiet
	// All is both classes.
	All = Noisy | Quiet

	// NonRoyal can be added to a class. It leaves out the royal piece's moves, which cost the most to test.
	NonRoyal = All + 1
)

// targets returns the landing squares open to moves of the class.
func (c MoveClass) targets(enemies, empty bitboard) (captures, quiets bitboard) {
	if c&Noisy != 0 {
		captures = enemies
	}
	if c&Quiet != 0 {
		quiets = empty
	}
	return captures, quiets
}

func appendQuiets(moves []Move, from Square, landings bitboard) []Move {
	for ; landings != 0; landings = landings.rest() {
		moves = append(moves, Move(from)|Move(landings.first())<<landingShift)
	}
	return moves
}

func appendCaptures(moves []Move, from Square, victims bitboard) []Move {
	for ; victims != 0; victims = victims.rest() {
		moves = append(moves, Move(from)|captureFlag|Move(victims.first())*landsOnVictim)
	}
	return moves
}

// landsOnVictim, times a square, puts it in both the landing and victim fields.
const landsOnVictim Move = 1<<landingShift | 1<<victimShift

// appendWide adds the captures and quiet moves of one piece on any board.
func appendWide(moves []Move, from Square, victims, landings SquareSet) []Move {
	moves = appendQuiets(appendCaptures(moves, from, victims.low), from, landings.low)
	for b := victims.high; b != 0; b = b.rest() {
		moves = append(moves, captureMove(from, 64+b.first(), 64+b.first()))
	}
	for b := landings.high; b != 0; b = b.rest() {
		moves = append(moves, quietMove(from, 64+b.first()))
	}
	return moves
}

// A stride is a Pawn's landing square minus its origin, modulo 256.
type stride = Square

// pawnStride returns the stride of a step straight ahead.
func pawnStride(side Side) stride { return 8 - 16*stride(side) }

func appendPawnQuiets(moves []Move, landings bitboard, by stride) []Move {
	for ; landings != 0; landings = landings.rest() {
		to := landings.first()
		moves = append(moves, Move(to-by)|Move(to)<<landingShift)
	}
	return moves
}

func appendPawnCaptures(moves []Move, victims bitboard, by stride) []Move {
	for ; victims != 0; victims = victims.rest() {
		to := victims.first()
		moves = append(moves, Move(to-by)|captureFlag|Move(to)*landsOnVictim)
	}
	return moves
}

// promotions holds the bits of a game's four promotions, strongest first.
type promotions [4]Move

func promotionsOf(pieces *pieceTable) promotions {
	to := func(kind Kind) Move { return promotionTo(pieces[kind]) }
	return promotions{to(5), to(4), to(3), to(Knight)}
}

func (p *promotions) appendAll(moves []Move, m Move) []Move {
	return append(moves, m|p[0], m|p[1], m|p[2], m|p[3])
}

// appendPromotions adds the promotions of the Pawn that moves from one square to another.
func (p *Position) appendPromotions(moves []Move, from, to Square, choices *promotions) []Move {
	if p.board[to] != NoPiece {
		return choices.appendAll(moves, captureMove(from, to, to))
	}
	return choices.appendAll(moves, quietMove(from, to))
}
