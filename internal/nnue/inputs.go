package nnue

import "github.com/sparchess/spar/rules"

// Input numbers one fact that a network can be told, as one player sees it.
type Input uint16

// maxLeadInput is the number of inputs for a lead, either way. The last is for one that wins.
const maxLeadInput = 6

// Inputs numbers the inputs of a game's networks. First come the planes, one for
// each kind of the viewer's pieces and then one for each of the enemy's, with an
// input for each square. A game that can score points then has one for each lead.
type Inputs struct {
	variant       *rules.Variant
	Planes, Plane int // how many planes there are, and the inputs in each
	Count         int
	// LeadStep is the points from one input for a lead to the next.
	LeadStep int

	planes [8]int // by kind
}

// InputsOf returns the inputs of a game, which its options do not change.
func InputsOf(v *rules.Variant) Inputs {
	in := Inputs{variant: v.Base(), Planes: 2 * len(v.Pieces()), Plane: rules.Files * v.Ranks()}
	for i, piece := range v.Pieces() {
		in.planes[piece.Kind] = i
	}
	winningLead := v.Info().WinningLead
	in.LeadStep = max(1, winningLead/maxLeadInput)
	in.Count = in.Planes * in.Plane
	if winningLead > 0 {
		in.Count += 2*maxLeadInput + 1
	}
	return in
}

// Piece returns the input for a piece on a square.
func (in Inputs) Piece(viewer rules.Side, piece rules.Piece, s rules.Square) Input {
	plane := int(piece.Side()^viewer)*in.Planes/2 + in.planes[piece.Kind()]
	return Input(plane*in.Plane + int(in.variant.Relative(viewer, s)))
}

// Lead returns the input for the first player's lead, if it has one. A level score has none.
func (in Inputs) Lead(viewer rules.Side, lead int) (Input, bool) {
	points := min(max(lead/in.LeadStep*(1-2*int(viewer)), -maxLeadInput), maxLeadInput)
	input := in.Planes*in.Plane + maxLeadInput + points
	return Input(input), points != 0 && input < in.Count
}

// Parameters returns how many numbers a network has, given the size of its hidden layer.
func (in Inputs) Parameters(hidden int) int { return (in.Count+3)*hidden + 1 }
