package rules

// Hash identifies a position for repetition and transposition. It covers all
// that decides which moves are legal, and neither counter.
type Hash uint64

// Position is a position in some variant. Copy it by assignment, or faster by
// [Position.Set]. The zero value is not a position.
type Position struct {
	state
	// Only put and take change the pieces, so that the board, the bitboards and the hash cannot drift apart.
	kinds [KindCount]words

	// The rest is for games with hands.
	hands    [2][KindCount]uint8
	held     [2]kindSet
	promoted SquareSet // the pieces that a hand would take back as pawns
}

// state is the part of a position that every game uses whole.
type state struct {
	sides         [2]words
	hash          Hash
	design        *design
	halfmoveClock int32
	moveNumber    int32
	lead          int16
	royal         [2]Square // noSquare for a side that does not have the one royal piece
	turn          Side
	castling      castlingRights
	castleRooks   [4]Square // by right, in chess+960 alone; zero where the right is gone
	enPassant     Square    // set only when such a capture is legal
	passer        Square    // that capture's victim, in a custom game
	oddPass       bool      // the passer does not stand where it would in chess
	checksLeft    [2]uint8  // that each side must give, if the game counts them
	inCheck       bool
	forced        bool
	mustCapture   bool
	verdict       verdict
	game          gameID
	options       options
	board         [128]Piece
}

// words is a SquareSet whose halves can be indexed.
type words [2]bitboard

// Set makes p a copy of another position. It skips what their game does not use.
func (p *Position) Set(from *Position) {
	if p.design != from.design || from.design.roomy {
		*p = *from
		return
	}
	p.state = from.state
	to, k := &p.kinds, &from.kinds // spelt out, since a copy of a part of an array is a call
	to[1], to[2], to[3], to[4] = k[1], k[2], k[3], k[4]
	to[5], to[6], to[7] = k[5], k[6], k[7]
}

func (p *Position) put(piece Piece, s Square) {
	p.board[s&127] = piece
	p.toggle(piece, s)
}

func (p *Position) take(s Square) Piece {
	piece := p.board[s&127]
	p.board[s&127] = NoPiece
	p.toggle(piece, s)
	return piece
}

func (p *Position) toggle(piece Piece, s Square) {
	word, b := s>>6&1, bitboard(1)<<(s&63)
	p.sides[piece>>kindBits&1][word] ^= b
	p.kinds[piece%(1<<kindBits)][word] ^= b
	p.hash ^= pieceKeys[piece%PieceCount][s&127]
}

func (p *Position) side(s Side) SquareSet { return SquareSet{p.sides[s&1][0], p.sides[s&1][1]} }
func (p *Position) kind(k Kind) SquareSet { return SquareSet{p.kinds[k][0], p.kinds[k][1]} }

func (p *Position) pieces(side Side, kind Kind) SquareSet { return p.side(side).and(p.kind(kind)) }

func (p *Position) occupied() SquareSet {
	return SquareSet{p.lowOccupied(), p.sides[First][1] | p.sides[Second][1]}
}

// A board of up to 8×8 is all in the low words.
func (p *Position) low(k Kind) bitboard     { return p.kinds[k][0] }
func (p *Position) lowSide(s Side) bitboard { return p.sides[s&1][0] }
func (p *Position) lowOccupied() bitboard   { return p.sides[First][0] | p.sides[Second][0] }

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
func (p *Position) At(s Square) Piece { return p.board[s&127] }

// Occupied returns the squares that hold a piece.
func (p *Position) Occupied() SquareSet { return p.occupied() }

// Held returns how many of a piece its side has in hand.
func (p *Position) Held(piece Piece) int { return int(p.hands[piece.Side()][piece.Kind()]) }

// Differences counts the squares that hold something else in other.
func (p *Position) Differences(other *Position) int { return p.differences(other).count() }

func (p *Position) differences(other *Position) SquareSet {
	changed := p.side(First).xor(other.side(First))
	for kind := range other.design.kindCount {
		changed = changed.or(p.kind(kind).xor(other.kind(kind)))
	}
	return changed
}

// Hash returns the position's hash.
func (p *Position) Hash() Hash { return p.hash }

// InCheck reports whether the side to move is in check.
func (p *Position) InCheck() bool { return p.inCheck }

// Forced reports whether the side to move has no time for a free move: it is in check,
// must capture or faces a piece on its goal, a player has a winning lead, or a rule other
// than mate and stalemate has ended the game.
func (p *Position) Forced() bool { return p.forced }

// Lead returns the first player's points minus the second's in a game that
// scores points, and otherwise 0.
func (p *Position) Lead() int { return int(p.lead) }

// ChecksLeft returns how many more checks a side must give to win, in a game that counts them.
func (p *Position) ChecksLeft(side Side) int { return int(p.checksLeft[side&1]) }

// HalfmoveClock returns the plies since the last capture, drop or move that cannot be undone.
func (p *Position) HalfmoveClock() int { return int(p.halfmoveClock) }

// MoveNumber returns the FEN's move number, which starts at 1.
func (p *Position) MoveNumber() int { return int(p.moveNumber) }

// Officers counts side's pieces other than its Pawns and its royal piece, and the kinds in its hand.
func (p *Position) Officers(side Side) int {
	officers := p.side(side).without(p.kind(Royal))
	if !p.design.pawnless {
		officers = officers.without(p.kind(Pawn))
	}
	return officers.count() + bitboard(p.held[side&1]).count()
}

// LegalMoves returns the legal moves in a new slice.
func (p *Position) LegalMoves() []Move { return p.AppendMoves(make([]Move, 0, 64), All) }

// Mover returns the piece that a move of this position moves or drops.
func (p *Position) Mover(m Move) Piece {
	if m.IsDrop() {
		return PieceOf(p.turn, Kind(m.Victim()))
	}
	return p.board[m.From()]
}

// Promotion returns what the [Position.Promoter] of a move becomes, or NoKind.
func (p *Position) Promotion(m Move) Kind {
	if !m.IsPromotion() {
		return NoKind
	}
	promoter, _ := p.Promoter(m)
	return p.design.promoted(promoter.Kind(), m)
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

// Play makes a move that the position has generated or parsed. It does not
// check it; [Game.Play] does.
func (p *Position) Play(m Move) {
	if p.game == custom {
		p.playCustom(m)
		return
	}
	mover, victim := p.shift(m)
	p.endTurn()
	p.finishMove(m, mover.Kind(), victim.Kind())
}

// shift moves the pieces of any move but a drop, and returns what they were.
func (p *Position) shift(m Move) (mover, victim Piece) {
	p.halfmoveClock++
	if m.IsCapture() {
		victim = p.take(m.Victim())
		p.halfmoveClock = 0
	}
	mover = p.take(m.From())
	if m&(castleFlag|swapFlag|promotionFlag) == 0 {
		p.put(mover, m.To())
	} else {
		p.landSpecial(m, mover)
	}
	if mover.Kind() == Royal {
		p.royal[p.Turn()] = m.To()
	}
	return mover, victim
}

func (p *Position) endTurn() {
	p.moveNumber += int32(p.turn)
	p.turn ^= 1
	p.hash ^= turnKey
}

// landSpecial puts down the mover of a promotion, a castling or a swap.
func (p *Position) landSpecial(m Move, mover Piece) {
	if from, to, ok := m.Partner(); ok {
		partner := p.take(from)
		p.put(partner, to)
		if partner.Kind() == Royal {
			p.royal[p.Turn()] = to
		}
	}
	p.put(mover, m.To())
	if m.IsPromotion() {
		square := m.promotionSquare()
		p.put(PieceOf(mover.Side(), p.design.promoted(p.take(square).Kind(), m)), square)
	}
}

// Pass gives the move to the opponent, as a search's null move does. It counts
// toward the limit on moves like any other. The position must not be Forced.
func (p *Position) Pass() {
	p.clearPass()
	p.halfmoveClock++
	p.turn ^= 1
	p.hash ^= turnKey
	if p.game == custom && p.design.custom.eventful {
		p.judge()
	}
}
