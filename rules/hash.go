package rules

import (
	"math/bits"
	"math/rand/v2"
)

// The Zobrist keys come from a fixed generator, since searches, and so datasets,
// depend on them.
var (
	pieceKeys = func() (keys [PieceCount][128]Hash) {
		for piece := range Piece(PieceCount) {
			stream := uint64(piece.Side())*fewKinds + uint64(piece.Kind())
			if piece.Kind() >= fewKinds {
				stream = PieceCount + uint64(piece)
			}
			fillKeys(keys[piece][:], stream)
		}
		return keys
	}()
	castlingKeys = func() (keys [16]Hash) {
		fillKeys(keys[1:], 16)
		return keys
	}()
	enPassantKeys = func() (keys [128]Hash) {
		fillKeys(keys[:MaxSquares], 17)
		return keys
	}()
)

const (
	turnKey      Hash = 0xd6e8feb86659fd93
	leadKeyScale Hash = 0x9e3779b97f4a7c15
)

// What is no piece on a square takes keys that none has.
var (
	passerKeys   = &pieceKeys[PieceOf(First, NoKind)]
	promotedKeys = &pieceKeys[PieceOf(Second, NoKind)]
)

// countKey is the key of having so many of a piece in hand, or for NoKind so many checks to give.
func countKey(piece Piece, count uint8) Hash {
	return pieceKeys[piece%PieceCount][handSquare] * Hash(count)
}

func fillKeys(keys []Hash, stream uint64) {
	source := rand.NewPCG(0x5ba2, stream)
	for i := range keys {
		keys[i] = Hash(source.Uint64())
	}
}

// HashAfter returns the hash that follows m, so that a table can be fetched early.
// It is wrong after the few moves that change more than the mover and the victim.
func (p *Position) HashAfter(m Move) Hash {
	mover := &pieceKeys[p.board[m.From()]%PieceCount]
	hash := p.hash ^ turnKey ^ mover[m.From()] ^ mover[m.To()]
	if m.IsCapture() {
		hash ^= pieceKeys[p.board[m.Victim()]%PieceCount][m.Victim()]
	}
	return hash
}

// PawnHash returns a hash of where the Pawns stand, best mixed in its high bits.
func (p *Position) PawnHash() Hash {
	first, second := p.low(Pawn)&p.lowSide(First), p.low(Pawn)&p.lowSide(Second)
	if p.design.size == large { // otherwise a Pawn stands on rank 9 too seldom to matter
		first += p.pieces(First, Pawn).high * bitboard(leadKeyScale)
		second += p.pieces(Second, Pawn).high * bitboard(turnKey)
	}
	return Hash(first)*turnKey + Hash(bits.ReverseBytes64(uint64(second)))*leadKeyScale
}

func (p *Position) setCastling(rights castlingRights) {
	p.hash ^= castlingKeys[p.castling&15] ^ castlingKeys[rights&15]
	p.castling = rights
}

func (p *Position) setEnPassant(s Square) {
	p.hash ^= enPassantKeys[p.enPassant&127] ^ enPassantKeys[s&127]
	p.enPassant = s
}

func (p *Position) setChecksLeft(side Side, count uint8) {
	p.hash ^= countKey(PieceOf(side, NoKind), p.checksLeft[side&1]) ^ countKey(PieceOf(side, NoKind), count)
	p.checksLeft[side&1] = count
}

func (p *Position) setLead(lead int16) {
	p.hash ^= Hash(p.lead)*leadKeyScale ^ Hash(lead)*leadKeyScale
	p.lead = lead
}
