package eval

import (
	"fmt"
	"slices"
	"sync"

	"github.com/sparchess/spar/rules"
)

// Group is a family of terms.
type Group string

// The groups. Those after Checks cost time, so an Evaluator skips any whose weights
// are all zero.
const (
	Pieces  Group = "pieces"  // a value for each kind but the royal piece
	Squares Group = "squares" // a value for each kind on each square
	Tempo   Group = "tempo"   // having the move
	Lead    Group = "lead"    // each point of lead, in a game that scores points
	Hands   Group = "hands"   // what a piece in hand is worth beyond its value, and the first of its kind beyond that
	Checks  Group = "checks"  // needing just so many more checks, in a game that counts them

	Mobility Group = "mobility" // how freely and how well the officers stand
	Threats  Group = "threats"  // enemy pieces under attack
	Royal    Group = "royal"    // danger to the royal pieces
	Pawns    Group = "pawns"    // passed Pawns and Pawn structure
)

// traitGroups maps the families of [rules.Trait] to their groups.
var traitGroups = map[rules.TraitSet]Group{
	rules.MobilityTraits: Mobility, rules.ThreatTraits: Threats, rules.RoyalTraits: Royal, rules.PawnTraits: Pawns,
}

// Term is one thing that the evaluation counts.
type Term struct {
	Group Group
	// Name is unique in the group, except that a square table's terms all bear
	// their piece's name.
	Name string
	// Kind is the piece that the term is about, if any.
	Kind rules.Kind
	// Square places a term of the Squares group, as the first player sees the board.
	Square rules.Square
	// Count is the checks of a term of that group. Of the Hands, it is 1 for a term that counts the first piece alone.
	Count int
}

// termIndex is a term's place in Terms and in Weights.Values.
type termIndex = uint16

// layout numbers the terms of one game. Options do not change it.
type layout struct {
	terms       []Term
	pieces      [rules.KindCount]termIndex // by kind
	squares     [rules.KindCount]termIndex // by kind: the term for a1
	tempo, lead termIndex
	hasLead     bool
	firstTrait  termIndex // the traits come last
}

// layouts holds each game's layout once it has been asked for.
var layouts sync.Map

func layoutOf(v *rules.Variant) *layout {
	l, known := layouts.Load(v.Base())
	if !known {
		l, _ = layouts.LoadOrStore(v.Base(), newLayout(v.Base()))
	}
	return l.(*layout)
}

func newLayout(v *rules.Variant) *layout {
	winningLead := v.Info().WinningLead
	l := &layout{hasLead: winningLead > 0}
	for _, piece := range v.Pieces() {
		if piece.Kind != rules.Royal {
			l.pieces[piece.Kind] = l.add(Term{Group: Pieces, Name: piece.Name, Kind: piece.Kind})
		}
	}
	for _, piece := range v.Pieces() {
		l.squares[piece.Kind] = termIndex(len(l.terms))
		for s := range v.TableLength() {
			l.add(Term{Group: Squares, Name: piece.Name, Kind: piece.Kind, Square: s})
		}
	}
	l.tempo = l.add(Term{Group: Tempo, Name: "move"})
	if l.hasLead {
		l.lead = l.add(Term{Group: Lead, Name: "point"})
	}
	for _, piece := range v.Pieces() {
		if piece.MostHeld > 0 {
			l.add(Term{Group: Hands, Name: piece.Name, Kind: piece.Kind})
		}
		if piece.MostHeld > 1 {
			l.add(Term{Group: Hands, Name: "first_" + piece.Name, Kind: piece.Kind, Count: 1})
		}
	}
	for checks := 1; checks < v.Info().Checks; checks++ {
		l.add(Term{Group: Checks, Name: fmt.Sprint("needs_", checks), Count: checks})
	}
	l.firstTrait = termIndex(len(l.terms))
	for _, trait := range v.Traits() {
		l.add(Term{Group: traitGroups[trait.Family], Name: trait.Name, Kind: trait.Kind})
	}
	return l
}

func (l *layout) add(t Term) termIndex {
	l.terms = append(l.terms, t)
	return termIndex(len(l.terms) - 1)
}

// Facts lists the first player's facts that count toward a term, each once.
func (t Term) Facts(v *rules.Variant) (facts []rules.Fact) {
	piece := rules.PieceOf(rules.First, t.Kind)
	switch {
	case t.Group == Squares:
		return []rules.Fact{rules.OnSquare(piece, t.Square)}
	case t.Group == Checks:
		return []rules.Fact{rules.NeedsChecks(rules.First, t.Count)}
	case t.Group == Hands && t.Count == 1:
		return []rules.Fact{rules.InHand(piece, 0)}
	case t.Group == Pieces:
		for s := range v.TableLength() {
			facts = append(facts, rules.OnSquare(piece, s))
		}
	case t.Group != Hands:
		return nil
	}
	for before := range rules.Places - rules.MaxSquares {
		facts = append(facts, rules.InHand(piece, before))
	}
	return facts
}

// Terms lists a game's terms in the order of [Weights.Values], group by group,
// with the [rules.Variant.Traits] last.
// All variants of one game have the same list. A square table has
// [rules.Variant.TableLength] terms; [rules.Variant.CanStand] tells which of its terms can ever count.
func Terms(v *rules.Variant) []Term { return slices.Clone(layoutOf(v).terms) }

// Key returns the term's full name, such as "pieces.knight" or "squares.knight.e4".
func (t Term) Key() string {
	if t.Group == Squares {
		return fmt.Sprintf("%s.%s.%s", t.Group, t.Name, t.Square)
	}
	return fmt.Sprintf("%s.%s", t.Group, t.Name)
}
