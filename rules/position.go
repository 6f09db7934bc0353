package rules

// Hash identifies a position for repetition and transposition. It covers all
// that decides which moves are legal, and neither counter.
type Hash uint64

// Position is a position in some variant. Copy it by assignment. The zero value
// is not a position.
type Position struct {
	placement
	halfmoveClock int32
	moveNumber    int32
	lead          int16
	royal         [2]Square
	turn          Side
	castling      castlingRights
	castleRooks   [4]Square // by right, in chess+960 alone; zero where the right is gone
	enPassant     Square    // set only when such a capture is legal
	passerShift   stride    // from where that capture's victim would stand in chess to where it does
	inCheck       bool
	forced        bool
	game          gameID
	options       options
	design        *design
}

// placement is where the pieces stand. Only put and take change it, so that the
// board, the bitboards and the hash cannot drift apart.
type placement struct {
	words [2]pieceWord // ranks 1 to 8, and rank 9
	hash  Hash
	board [MaxSquares]Piece
}

type pieceWord struct {
	sides [2]bitboard
	kinds [8]bitboard
}

func (w *pieceWord) side(s Side) bitboard { return w.sides[s&1] }
func (w *pieceWord) occupied() bitboard   { return w.sides[First] | w.sides[Second] }

func (p *placement) put(piece Piece, s Square) {
	p.board[s] = piece
	p.toggle(piece, s)
}

func (p *placement) take(s Square) Piece {
	piece := p.board[s]
	p.board[s] = NoPiece
	p.toggle(piece, s)
	return piece
}

func (p *placement) toggle(piece Piece, s Square) {
	w, b := &p.words[s>>6&1], bitboard(1)<<(s&63)
	w.sides[piece>>3&1] ^= b
	w.kinds[piece&7] ^= b
	p.hash ^= pieceKeys[piece&15][s]
}

func (p *placement) side(s Side) SquareSet {
	return SquareSet{p.words[0].sides[s&1], p.words[1].sides[s&1]}
}

func (p *placement) kind(k Kind) SquareSet {
	return SquareSet{p.words[0].kinds[k&7], p.words[1].kinds[k&7]}
}

func (p *placement) occupied() SquareSet {
	return SquareSet{p.words[0].occupied(), p.words[1].occupied()}
}

// Variant returns the variant that the position belongs to.
func (p *Position) Variant() *Variant {
	if p.game == custom {
		return p.design.custom.variant
	}
	return variantTable[p.game][p.options]
}

// Turn returns the side to move.
func (p *Position) Turn() Side { return p.turn & 1 }

// At returns the piece on a square of the board.
func (p *Position) At(s Square) Piece { return p.board[s] }

// Occupied returns the squares that hold a piece.
func (p *Position) Occupied() SquareSet { return p.occupied() }

// Differences counts the squares that hold something else in other.
func (p *Position) Differences(other *Position) int {
	changed := SquareSet{}
	for kind := Pawn; kind <= lastKind; kind++ {
		changed = changed.or(p.kind(kind).xor(other.kind(kind)))
	}
	return changed.or(p.side(First).xor(other.side(First))).count()
}

// Hash returns the position's hash.
func (p *Position) Hash() Hash { return p.hash }

// InCheck reports whether the side to move is in check.
func (p *Position) InCheck() bool { return p.inCheck }

// Forced reports whether the side to move has no time for a free move: it is in
// check, faces a piece on its goal, or a player has a winning lead.
func (p *Position) Forced() bool { return p.forced }

// Lead returns the first player's points minus the second's in a game that
// scores points, and otherwise 0.
func (p *Position) Lead() int { return int(p.lead) }

// HalfmoveClock returns the plies since the last move that cannot be undone.
// No position before that one can repeat.
func (p *Position) HalfmoveClock() int { return int(p.halfmoveClock) }

// MoveNumber returns the FEN's move number, which starts at 1.
func (p *Position) MoveNumber() int { return int(p.moveNumber) }

// Officers counts side's pieces other than its Pawns and its royal piece.
func (p *Position) Officers(side Side) int {
	if p.design.pawnless {
		return p.side(side).count() - 1
	}
	return p.side(side).without(p.kind(Pawn)).count() - 1
}

// LegalMoves returns the legal moves in a new slice.
func (p *Position) LegalMoves() []Move { return p.AppendMoves(make([]Move, 0, 64), All) }

// Play makes a move that the position has generated or parsed. It does not
// check it; [Game.Play] does.
func (p *Position) Play(m Move) {
	from, to, us := m.From(), m.To(), p.Turn()
	p.halfmoveClock++
	victim := NoPiece
	if m.IsCapture() {
		victim = p.take(m.Victim())
		p.halfmoveClock = 0
	}
	mover := p.take(from)
	if m&(castleFlag|swapFlag|7<<promotionShift) == 0 {
		p.put(mover, to)
	} else {
		p.landSpecial(m, mover)
	}
	if mover.Kind() == Royal {
		p.royal[us] = to
	}
	p.moveNumber += int32(us)
	p.turn ^= 1
	p.hash ^= turnKey
	p.finishMove(m, mover.Kind(), victim.Kind())
}

// landSpecial puts down the mover of a promotion, a castling or a swap.
func (p *Position) landSpecial(m Move, mover Piece) {
	if from, to, ok := m.Partner(); ok {
		p.put(p.take(from), to)
	}
	p.put(mover, m.To())
	if kind := m.Promotion(); kind != NoKind {
		square := m.promotionSquare()
		p.take(square)
		p.put(PieceOf(mover.Side(), kind), square)
	}
}

// Promoter returns the piece that a promotion changes, and the square where that
// happens. In most swaps these are the partner's, not the mover's.
func (p *Position) Promoter(m Move) (Piece, Square) {
	square := m.promotionSquare()
	if from, to, ok := m.Partner(); ok && to == square {
		return p.board[from], square
	}
	return p.board[m.From()], square
}

// Pass gives the move to the opponent, as a search's null move does. It counts
// toward the limit on moves like any other. The position must not be Forced.
func (p *Position) Pass() {
	p.clearPass()
	p.halfmoveClock++
	p.turn ^= 1
	p.hash ^= turnKey
}
