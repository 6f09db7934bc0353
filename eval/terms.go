package eval

import (
	"fmt"
	"slices"
	"sync"

	"github.com/sparchess/spar/rules"
)

// Group is a family of terms.
type Group string

// The groups. Those after Lead cost time, so an Evaluator skips any whose weights
// are all zero.
const (
	Pieces  Group = "pieces"  // a value for each kind but the royal piece
	Squares Group = "squares" // a value for each kind on each square
	Tempo   Group = "tempo"   // having the move
	Lead    Group = "lead"    // each point of lead, in a game that scores points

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
}

// termIndex is a term's place in Terms and in Weights.Values.
type termIndex = uint16

// layout numbers the terms of one game. Options do not change it.
type layout struct {
	terms       []Term
	pieces      [8]termIndex // by kind
	squares     [8]termIndex // by kind: the term for a1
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
		for s := range squareCount(v) {
			l.add(Term{Group: Squares, Name: piece.Name, Kind: piece.Kind, Square: s})
		}
	}
	l.tempo = l.add(Term{Group: Tempo, Name: "move"})
	if l.hasLead {
		l.lead = l.add(Term{Group: Lead, Name: "point"})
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

func squareCount(v *rules.Variant) rules.Square { return rules.SquareAt(0, v.Ranks()) }

// Terms lists a game's terms in the order of [Weights.Values], group by group,
// with the [rules.Variant.Traits] last.
// All variants of one game have the same list. A square table covers eight files
// of every rank; [rules.Variant.CanStand] tells which of its terms can ever count.
func Terms(v *rules.Variant) []Term { return slices.Clone(layoutOf(v).terms) }

// Key returns the term's full name, such as "pieces.knight" or "squares.knight.e4".
func (t Term) Key() string {
	if t.Group == Squares {
		return fmt.Sprintf("%s.%s.%s", t.Group, t.Name, t.Square)
	}
	return fmt.Sprintf("%s.%s", t.Group, t.Name)
}
