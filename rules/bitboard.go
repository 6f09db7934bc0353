package rules

import (
	"iter"
	"math/bits"
)

// bitboard is a set of squares on up to eight ranks.
type bitboard uint64

const (
	fileA bitboard = 0x0101010101010101
	fileH          = fileA << 7
	rank1 bitboard = 0xff
	rank3          = rank1 << 16
	rank6          = rank1 << 40
	rank8          = rank1 << 56

	everywhere = ^bitboard(0)
)

func bit(s Square) bitboard { return 1 << (s & 63) }

func (b bitboard) has(s Square) bool { return b>>(s&63)&1 != 0 }
func (b bitboard) first() Square     { return Square(bits.TrailingZeros64(uint64(b))) }
func (b bitboard) rest() bitboard    { return b & (b - 1) }
func (b bitboard) count() int        { return bits.OnesCount64(uint64(b)) }
func (b bitboard) east() bitboard    { return b &^ fileH << 1 }
func (b bitboard) west() bitboard    { return b &^ fileA >> 1 }

// forward moves every square one rank towards side's opponent.
func (b bitboard) forward(side Side) bitboard {
	// A branch on the side would often be mispredicted.
	turn := int(side & 1)
	return bitboard(bits.RotateLeft64(uint64(b), 8-16*turn)) &^ (rank1 << (56 * turn & 63))
}

// SquareSet is a set of squares on any board.
type SquareSet struct {
	low  bitboard // a1 to h8
	high bitboard // the rest; rank 9 of a narrow board is its first byte
}

// All yields the squares in ascending order.
func (s SquareSet) All() iter.Seq[Square] {
	return func(yield func(Square) bool) {
		for s.any() && yield(s.first()) {
			s = s.rest()
		}
	}
}

// Has reports whether the set holds a square.
func (s SquareSet) Has(square Square) bool { return s.has(square) }

var singletons = func() (sets [128]SquareSet) {
	for s := range Square(64) {
		sets[s].low = bit(s)
	}
	for s := Square(64); s < MaxSquares; s++ {
		sets[s].high = bit(s)
	}
	return sets
}()

// only returns the set of one square, or the empty set for noSquare.
func only(s Square) SquareSet { return singletons[s&127] }

func (s SquareSet) and(t SquareSet) SquareSet { return SquareSet{s.low & t.low, s.high & t.high} }
func (s SquareSet) or(t SquareSet) SquareSet  { return SquareSet{s.low | t.low, s.high | t.high} }
func (s SquareSet) xor(t SquareSet) SquareSet { return SquareSet{s.low ^ t.low, s.high ^ t.high} }
func (s SquareSet) without(t SquareSet) SquareSet {
	return SquareSet{s.low &^ t.low, s.high &^ t.high}
}
func (s SquareSet) any() bool              { return s.low|s.high != 0 }
func (s SquareSet) meets(t SquareSet) bool { return s.low&t.low|s.high&t.high != 0 }
func (s SquareSet) has(sq Square) bool     { return s.meets(only(sq)) }
func (s SquareSet) count() int             { return s.low.count() + s.high.count() }

func (s SquareSet) first() Square {
	if s.low != 0 {
		return s.low.first()
	}
	return 64 + s.high.first()
}

func (s SquareSet) rest() SquareSet {
	if s.low != 0 {
		return SquareSet{s.low.rest(), s.high}
	}
	return SquareSet{0, s.high.rest()}
}

// The shifts are for a narrow board of nine ranks.
func (s SquareSet) east() SquareSet { return SquareSet{s.low.east(), s.high.east()} }
func (s SquareSet) west() SquareSet { return SquareSet{s.low.west(), s.high.west()} }

// forward moves every square one rank towards side's opponent.
func (s SquareSet) forward(side Side) SquareSet {
	down := -bitboard(side & 1)
	return SquareSet{s.low<<8&^down | (s.low>>8|s.high<<56)&down, s.low >> 56 &^ down}
}

// rankSpan returns the ranks of a narrow board from lowest to highest, counted from 0.
func rankSpan(lowest, highest int) (set SquareSet) {
	for s := SquareAt(0, lowest); s <= SquareAt(NarrowFiles-1, highest); s++ {
		set = set.or(only(s))
	}
	return set
}
