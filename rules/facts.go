package rules

import "github.com/sparchess/spar/internal/gamefile"

// A Fact is one thing that an evaluation sums over a position: a piece on a square, one
// more of a piece in hand, or the checks that a side has yet to give.
type Fact struct {
	Piece Piece // of NoKind for a side's checks
	// Place is a square, or else MaxSquares and the number of like pieces that are in hand before
	// this one, or for checks their number. It is less than Places.
	Place uint8
}

// Places is the length of a table by [Fact.Place].
const Places = MaxSquares + gamefile.MaxHeld

// OnSquare returns the fact that a piece stands on a square.
func OnSquare(piece Piece, s Square) Fact { return Fact{piece, uint8(s)} }

// InHand returns the fact that a hand holds a piece beyond so many like it.
func InHand(piece Piece, before int) Fact { return Fact{piece, MaxSquares + uint8(before)} }

// NeedsChecks returns the fact that a side wins by just so many more checks.
func NeedsChecks(side Side, checks int) Fact { return Fact{PieceOf(side, NoKind), uint8(checks)} }

// Facts lists those that a position of the game can have, in play from its start.
func (v *Variant) Facts() (facts []Fact) {
	for side := First; side <= Second; side++ {
		for _, info := range v.Pieces() {
			for s := range v.Squares().All() {
				facts = append(facts, OnSquare(PieceOf(side, info.Kind), s))
			}
			for before := range info.MostHeld {
				facts = append(facts, InHand(PieceOf(side, info.Kind), before))
			}
		}
		for checks := range v.info.Checks {
			facts = append(facts, NeedsChecks(side, checks+1))
		}
	}
	return facts
}

// A Change is the facts that one position has and another lacks, and the reverse. Its methods
// return another that uses its storage.
type Change struct{ Removed, Added []Fact }

// NewChange returns a Change with room for any move's.
func NewChange() Change {
	const room = 16 // a piece, its victim and the eight around them explode, and go to the hands
	return Change{make([]Fact, 0, room), make([]Fact, 0, room)}
}

// AppendFacts appends all the position's facts.
func (p *Position) AppendFacts(facts []Fact) []Fact {
	for s := p.occupied(); s.any(); s = s.rest() {
		facts = append(facts, OnSquare(p.At(s.first()), s.first()))
	}
	if !p.design.counts {
		return facts
	}
	return Change{Added: facts}.withCounts(&noPosition, p).Added
}

// noPosition has no facts.
var noPosition Position

// Between returns the change from any position of a game, or the zero one, to another.
func (c Change) Between(before, after *Position) Change {
	c.Removed, c.Added = c.Removed[:0], c.Added[:0]
	for changed := before.differences(after); changed.any(); changed = changed.rest() {
		s := changed.first()
		if piece := before.At(s); piece != NoPiece {
			c.Removed = append(c.Removed, OnSquare(piece, s))
		}
		if piece := after.At(s); piece != NoPiece {
			c.Added = append(c.Added, OnSquare(piece, s))
		}
	}
	if after.design.counts {
		return c.withCounts(before, after)
	}
	return c
}

func (c Change) withCounts(before, after *Position) Change {
	for side := First; side <= Second; side++ {
		for kinds := bitboard(before.held[side] | after.held[side]); kinds != 0; kinds = kinds.rest() {
			piece := PieceOf(side, Kind(kinds.first()))
			for n := after.Held(piece); n < before.Held(piece); n++ {
				c.Removed = append(c.Removed, InHand(piece, n))
			}
			for n := before.Held(piece); n < after.Held(piece); n++ {
				c.Added = append(c.Added, InHand(piece, n))
			}
		}
		if was, is := before.ChecksLeft(side), after.ChecksLeft(side); was != is {
			if was > 0 {
				c.Removed = append(c.Removed, NeedsChecks(side, was))
			}
			if is > 0 {
				c.Added = append(c.Added, NeedsChecks(side, is))
			}
		}
	}
	return c
}

// IsPlain reports whether a move changes no facts but those of its mover and its victim on the
// board. Most do, and a search gains a twentieth by following them without a Change.
func (p *Position) IsPlain(m Move) bool { return m&p.design.farReaching == 0 && !p.design.counts }

// OfMove is Between for a position and the one that a move leads to. It is quicker for most moves.
func (c Change) OfMove(before, after *Position, m Move) Change {
	from, to := m.From(), m.To()
	if m&after.design.farReaching != 0 || before.checksLeft != after.checksLeft {
		return c.Between(before, after)
	}
	c.Removed, c.Added = c.Removed[:1], c.Added[:1]
	c.Removed[0], c.Added[0] = OnSquare(before.At(from), from), OnSquare(after.At(to), to)
	if m.IsCapture() {
		victim := m.Victim()
		c.Removed = append(c.Removed, OnSquare(before.At(victim), victim))
		if after.design.recycles {
			prize := before.prize(victim)
			c.Added = append(c.Added, InHand(prize, before.Held(prize)))
		}
	} else if m.IsDrop() {
		c.Removed[0] = InHand(after.At(to), after.Held(after.At(to)))
	}
	return c
}

// FactFor returns what is to a side what a fact is to the first player.
func (v *Variant) FactFor(side Side, fact Fact) Fact {
	piece := PieceOf(fact.Piece.Side()^side, fact.Piece.Kind())
	if piece.Kind() != NoKind && fact.Place < MaxSquares {
		return OnSquare(piece, v.Relative(side, Square(fact.Place)))
	}
	return Fact{piece, fact.Place}
}
