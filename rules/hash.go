package rules

import (
	"math/bits"
	"math/rand/v2"
)

// The Zobrist keys come from a fixed generator, since searches, and so datasets,
// depend on them.
var (
	pieceKeys = func() (keys [16][MaxSquares]Hash) {
		for piece := range keys {
			fillKeys(keys[piece][:], uint64(piece))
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
	turnKey        Hash = 0xd6e8feb86659fd93
	leadKeyScale   Hash = 0x9e3779b97f4a7c15
	passerKeyScale Hash = 0xc2b2ae3d27d4eb4f
)

func fillKeys(keys []Hash, stream uint64) {
	source := rand.NewPCG(0x5ba2, stream)
	for i := range keys {
		keys[i] = Hash(source.Uint64())
	}
}

// HashAfter returns the hash that follows m, so that a table can be fetched early.
// It is wrong after the few moves that change more than the mover and the victim.
func (p *Position) HashAfter(m Move) Hash {
	mover := &pieceKeys[p.board[m.From()]&15]
	hash := p.hash ^ turnKey ^ mover[m.From()] ^ mover[m.To()]
	if m.IsCapture() {
		hash ^= pieceKeys[p.board[m.Victim()]&15][m.Victim()]
	}
	return hash
}

// PawnHash returns a hash of where the Pawns stand, best mixed in its high bits.
func (p *Position) PawnHash() Hash {
	w := &p.words[0] // a Pawn stands on rank 9 too seldom to matter
	first, second := w.kinds[Pawn]&w.sides[First], w.kinds[Pawn]&w.sides[Second]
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

func (p *Position) setPasserShift(shift stride) {
	p.hash ^= Hash(p.passerShift)*passerKeyScale ^ Hash(shift)*passerKeyScale
	p.passerShift = shift
}

func (p *Position) setLead(lead int16) {
	p.hash ^= Hash(p.lead)*leadKeyScale ^ Hash(lead)*leadKeyScale
	p.lead = lead
}
