package nnue

import "github.com/sparchess/spar/rules"

// Input numbers one fact that a network can be told, as one player sees it.
type Input uint16

// maxLeadInput is the number of inputs for a lead, either way. The last is for one that wins.
const maxLeadInput = 6

// Inputs numbers the inputs of a game's networks. First come the planes, one for each kind
// of the viewer's pieces and then one for each of the enemy's, with an input for each square.
// A game that can score points then has one for each lead. Last come the counts, the viewer's
// and then the enemy's: each piece that a hand can hold, and each number of checks to give.
type Inputs struct {
	variant       *rules.Variant
	Planes, Plane int // how many planes there are, and the inputs in each
	Leads         int // the inputs for a lead
	Count         int
	// LeadStep is the points from one input for a lead to the next.
	LeadStep int

	width      int                    // of a plane
	planes     *[rules.KindCount]int  // by kind
	counts     *[rules.KindCount]span // by kind, within one side's; NoKind has the checks
	sideCounts int
}

type span struct{ first, length int }

// InputsOf returns the inputs of a game, which its options do not change.
func InputsOf(v *rules.Variant) Inputs {
	in := Inputs{variant: v.Base(), Planes: 2 * len(v.Pieces()), width: max(v.Files(), rules.NarrowFiles)}
	in.planes, in.counts = new([rules.KindCount]int), new([rules.KindCount]span)
	in.Plane = in.width * v.Ranks()
	for i, piece := range v.Pieces() {
		in.planes[piece.Kind], in.counts[piece.Kind] = i, span{in.sideCounts, piece.MostHeld}
		in.sideCounts += piece.MostHeld
	}
	in.counts[rules.NoKind] = span{in.sideCounts, v.Info().Checks}
	in.sideCounts += v.Info().Checks
	winningLead := v.Info().WinningLead
	in.LeadStep = max(1, winningLead/maxLeadInput)
	if winningLead > 0 {
		in.Leads = 2*maxLeadInput + 1
	}
	in.Count = in.Planes*in.Plane + in.Leads + 2*in.sideCounts
	return in
}

// Piece returns the input for a piece on a square.
func (in Inputs) Piece(viewer rules.Side, piece rules.Piece, s rules.Square) Input {
	plane, seen := int(piece.Side()^viewer)*in.Planes/2+in.planes[piece.Kind()], in.variant.Relative(viewer, s)
	return Input(plane*in.Plane + seen.Rank()*in.width + seen.File())
}

// Of returns the input for a fact. A count beyond any that play from the start can reach has none.
func (in Inputs) Of(viewer rules.Side, fact rules.Fact) (Input, bool) {
	kind, nth := fact.Piece.Kind(), int(fact.Place)-rules.MaxSquares
	if kind == rules.NoKind {
		nth = int(fact.Place) - 1
	} else if nth < 0 {
		return in.Piece(viewer, fact.Piece, rules.Square(fact.Place)), true
	}
	first := in.Planes*in.Plane + in.Leads + int(fact.Piece.Side()^viewer)*in.sideCounts + in.counts[kind].first
	return Input(first + nth), nth < in.counts[kind].length
}

// Lead returns the input for the first player's lead, if it has one. A level score has none.
func (in Inputs) Lead(viewer rules.Side, lead int) (Input, bool) {
	points := min(max(lead/in.LeadStep*(1-2*int(viewer)), -maxLeadInput), maxLeadInput)
	return Input(in.Planes*in.Plane + maxLeadInput + points), points != 0 && in.Leads > 0
}

// Mirror returns a fact with left and right exchanged.
func (in Inputs) Mirror(fact rules.Fact) rules.Fact {
	if !onBoard(fact) {
		return fact
	}
	s := rules.Square(fact.Place)
	return rules.OnSquare(fact.Piece, rules.SquareAt(in.variant.Files()-1-s.File(), s.Rank()))
}

// Seen is Of for a view that may be mirrored.
func (in Inputs) Seen(viewer rules.Side, mirrored bool, fact rules.Fact) (Input, bool) {
	if mirrored {
		fact = in.Mirror(fact)
	}
	return in.Of(viewer, fact)
}

func onBoard(fact rules.Fact) bool {
	return fact.Place < rules.MaxSquares && fact.Piece.Kind() != rules.NoKind
}
