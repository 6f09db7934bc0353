// Package nnue is the neural evaluation, in whole numbers that are the same on every
// processor. It keeps the hidden layer's sums up to date from move to move.
package nnue

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/sparchess/spar/rules"
)

// A network's real numbers are stored as whole ones, scaled as bullet scales them.
const (
	HiddenScale = 255 // of the weights into the hidden layer, and of its biases
	OutputScale = 64  // of the weights out of it; the last bias has both scales
	ScoreScale  = 400 // the centipawns in an output of 1
)

// The hidden layer's size is a multiple of Lanes, up to MaxHidden. With output
// weights within maxOutputWeight, no sum in the kernels can overflow.
const (
	MaxHidden       = 2048
	Lanes           = 16
	maxOutputWeight = 128
)

// MaxScore bounds a score, of either sign.
const MaxScore = 30000

// Network is a quantised neural evaluation. Each player's view of the position
// feeds the same hidden layer, and both results, the mover's first, feed one
// output through a squared clipped ReLU. A Network never changes.
type Network struct {
	hidden     int
	parameters []int16

	rows    []int16    // a row for each input, then the biases, then zeros
	outputs [2][]int16 // by side to move, laid out as an accumulator is
	bias    int64

	facts        [rules.PieceCount][rules.Places]Fact
	leads        [2*maxLeadInput + 1]Fact
	biases, none Fact
	leadStep     int
}

// A Fact is a [rules.Fact] or a lead. It holds where its row starts, as each side sees it.
type Fact [2]uint32

// An Accumulator holds the hidden layer's sums for both sides, in alternating blocks of Lanes.
type Accumulator []int16

// A change adds one fact to an accumulator and takes two away.
type change struct{ add, remove, removeToo Fact }

// New returns a network for a game. Its parameters are, in
// order: hidden weights for each of the game's [Inputs], hidden biases, 2×hidden
// output weights, and one bias. It refuses a network that could overflow.
func New(v *rules.Variant, hidden int, parameters []int16) (*Network, error) {
	in := InputsOf(v)
	if hidden < Lanes || hidden > MaxHidden || hidden%Lanes != 0 {
		return nil, fmt.Errorf("the network has %d hidden neurons, want a multiple of %d up to %d",
			hidden, Lanes, MaxHidden)
	}
	if want := in.Parameters(hidden); len(parameters) != want {
		return nil, fmt.Errorf("the network has %d parameters, want %d for %s with %d hidden neurons",
			len(parameters), want, v, hidden)
	}
	n := &Network{hidden: hidden, leadStep: in.LeadStep, parameters: slices.Clone(parameters)}
	n.bias = int64(parameters[len(parameters)-1])
	firstOutput := (in.Count + 1) * hidden
	n.rows = slices.Concat(parameters[:firstOutput], make([]int16, hidden))
	n.index(in)
	outputs := parameters[firstOutput:][:2*hidden]
	if err := n.checkRange(in, outputs); err != nil {
		return nil, err
	}
	for turn := range n.outputs {
		for block := 0; block < hidden; block += Lanes {
			for viewer := range 2 {
				n.outputs[turn] = append(n.outputs[turn], outputs[(viewer^turn)*hidden+block:][:Lanes]...)
			}
		}
	}
	return n, nil
}

// Hidden returns the size of the hidden layer.
func (n *Network) Hidden() int { return n.hidden }

// Parameters returns a copy of what [New] was given.
func (n *Network) Parameters() []int16 { return slices.Clone(n.parameters) }

// index finds the rows of every fact, and of every lead.
func (n *Network) index(in Inputs) {
	for viewer := rules.First; viewer <= rules.Second; viewer++ {
		row := func(input Input, ok bool) uint32 {
			if !ok {
				input = Input(in.Count + 1)
			}
			return uint32(int(input) * n.hidden)
		}
		n.biases[viewer], n.none[viewer] = row(Input(in.Count), true), row(0, false)
		for piece := range n.facts {
			for place := range n.facts[piece] {
				n.facts[piece][place][viewer] = n.none[viewer]
			}
		}
		for _, fact := range in.variant.Facts() {
			n.facts[fact.Piece][fact.Place][viewer] = row(in.Of(viewer, fact))
		}
		for i := range n.leads {
			n.leads[i][viewer] = row(in.Lead(viewer, (i-maxLeadInput)*in.LeadStep))
		}
	}
}

// checkRange holds each neuron to 16 bits, even with the worst piece on every square.
func (n *Network) checkRange(in Inputs, outputs []int16) error {
	if worst := max(int(slices.Max(outputs)), -int(slices.Min(outputs))); worst > maxOutputWeight {
		return fmt.Errorf("the network could overflow: an output weight has size %d, over the limit of %d",
			worst, maxOutputWeight)
	}
	for neuron := range n.hidden {
		lowest := int(n.rows[in.Count*n.hidden+neuron])
		highest := lowest
		oneOf := func(first, end, stride int) {
			var low, high int16
			for input := first; input < end; input += stride {
				weight := n.rows[input*n.hidden+neuron]
				low, high = min(low, weight), max(high, weight)
			}
			lowest, highest = lowest+int(low), highest+int(high)
		}
		for square := range in.Plane {
			oneOf(square, in.Planes*in.Plane, in.Plane)
		}
		counts := in.Planes*in.Plane + in.Leads
		oneOf(in.Planes*in.Plane, counts, 1)
		for input := counts; input < in.Count; input++ {
			oneOf(input, input+1, 1)
		}
		if lowest < math.MinInt16 || highest > math.MaxInt16 {
			return fmt.Errorf("the network could overflow: hidden neuron %d ranges from %d to %d, beyond 16 bits",
				neuron, lowest, highest)
		}
	}
	return nil
}

// apply writes previous, changed, to next, and returns next's score for the side to move.
func (n *Network) apply(next, previous Accumulator, c *change, turn rules.Side) rules.Centipawns {
	sum := advance(next, previous, n.rows, n.outputs[turn&1], c)
	score := (sum/HiddenScale + n.bias) * ScoreScale / (HiddenScale * OutputScale)
	return rules.Centipawns(min(max(score, -MaxScore), MaxScore))
}

// Of returns the rows of a fact.
func (n *Network) Of(fact rules.Fact) Fact { return n.facts[fact.Piece%rules.PieceCount][fact.Place] }

// Lead returns the fact that the first player leads by some points.
func (n *Network) Lead(points int) Fact {
	return n.leads[min(max(points/n.leadStep, -maxLeadInput), maxLeadInput)+maxLeadInput]
}

// None returns a fact that changes no sum.
func (n *Network) None() Fact { return n.none }

// Replace writes previous to next, with one fact added and another removed. It
// returns next's score for the side to move.
func (n *Network) Replace(next, previous Accumulator, add, remove Fact, turn rules.Side) rules.Centipawns {
	return n.apply(next, previous, &change{add, remove, n.none}, turn)
}

// NewAccumulators returns accumulators that lie together in memory. The first holds an empty board.
func (n *Network) NewAccumulators(count int) []Accumulator {
	storage := make(Accumulator, count*2*n.hidden)
	all := slices.Collect(slices.Chunk(storage, 2*n.hidden))
	n.Replace(all[0], all[0], n.biases, n.none, rules.First)
	return all
}

// Evaluate scores a position from scratch, for the side to move.
func (n *Network) Evaluate(p *rules.Position) rules.Centipawns {
	var storage [2 * MaxHidden]int16
	sums := Accumulator(storage[:2*n.hidden])
	n.Replace(sums, sums, n.biases, n.none, p.Turn())
	return n.TurnInto(sums, new(rules.Position), p)
}

// TurnInto makes the sums of one position those of any other, and scores it.
func (n *Network) TurnInto(sums Accumulator, old, p *rules.Position) rules.Centipawns {
	var removed, added [rules.MaxSquares]rules.Fact
	return n.Play(sums, sums, old, p, rules.Change{Removed: removed[:0], Added: added[:0]}.Between(old, p))
}

// Play works out the sums and the score of a position from those of another, and the change between them.
func (n *Network) Play(next, previous Accumulator, before, after *rules.Position, c rules.Change) rules.Centipawns {
	turn, added, removed := after.Turn(), c.Added, c.Removed
	if after.Lead() != before.Lead() {
		n.Replace(next, previous, n.Lead(after.Lead()), n.Lead(before.Lead()), turn)
		previous = next
	}
	for {
		step := change{n.none, n.none, n.none}
		if len(added) > 0 {
			step.add, added = n.Of(added[0]), added[1:]
		}
		if len(removed) > 0 {
			step.remove, removed = n.Of(removed[0]), removed[1:]
		}
		if len(removed) > 0 {
			step.removeToo, removed = n.Of(removed[0]), removed[1:]
		}
		score := n.apply(next, previous, &step, turn)
		if len(added)+len(removed) == 0 {
			return score
		}
		previous = next
	}
}

// DecodeParameters reads parameters as they are stored: little-endian, two bytes each.
func DecodeParameters(data []byte) []int16 {
	parameters := make([]int16, len(data)/2)
	_, _ = binary.Decode(data, binary.LittleEndian, parameters) // the data is long enough
	return parameters
}
