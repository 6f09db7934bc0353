// Package nnue is the neural evaluation, in whole numbers that are the same on every
// processor. It keeps the hidden layer's sums up to date from move to move.
package nnue

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/sparchess/spar/internal/memory"
	"github.com/sparchess/spar/rules"
)

// A network's real numbers are stored as whole ones, scaled as bullet scales them.
const (
	HiddenScale = 255 // of the weights into the hidden layer, and of its biases
	OutputScale = 64  // of the weights out of it; an output's bias has both scales
	ScoreScale  = 400 // the centipawns in an output of 1
)

// MaxScore bounds a score, of either sign.
const MaxScore = 30000

// Network is a quantised neural evaluation. Each player's view of the position
// feeds the same hidden layer, and both results, the mover's first, feed one
// output through a squared clipped ReLU. A Network never changes.
type Network struct {
	layout     Layout
	bucketed   bool
	onlyPieces bool // the game has no inputs but the pieces on the board
	// rows holds, for each royal bucket, a row of zeros and then a row for each input.
	rows []int16
	rest []int16 // the parameters that follow the rows, which begin with the biases

	facts    [4]*factTable // by which sides' views are mirrored
	leads    [2*maxLeadInput + 1]rowPair
	views    [2][rules.MaxSquares + 1]view // by side and royal square
	outputs  [rules.MaxSquares + 1]*output // by the pieces on the board
	leadStep int
}

// A rowPair holds where two rows start: the first player's in its low half, and the second's
// in its high half. Within a royal bucket, the zero pair is that of the row of zeros.
type rowPair uint64

func pairOf(first, second int) rowPair { return rowPair(first) | rowPair(second)<<32 }

func (p rowPair) of(viewer rules.Side) uint32 { return uint32(p >> (viewer & 1 * 32)) }

// A factTable holds the rows of each fact, within a royal bucket.
type factTable [rules.PieceCount][rules.Places]rowPair

func (t *factTable) of(fact rules.Fact) rowPair { return t[fact.Piece%rules.PieceCount][fact.Place] }

type output struct {
	weights [2][]int16 // by side to move, laid out as an accumulator's sums are
	bias    int64
}

// New returns a network for a game. Its parameters are in the order of [Dimensions].
// It refuses a network that could overflow.
func New(v *rules.Variant, shape Shape, parameters []int16) (*Network, error) {
	l, err := NewLayout(v, shape)
	if err != nil {
		return nil, fmt.Errorf("the network's shape is impossible: %w", err)
	}
	if len(parameters) != l.Parameters() {
		return nil, fmt.Errorf("the network has %d parameters, want %d for %s with %s",
			len(parameters), l.Parameters(), v, shape)
	}
	if err := l.checkRange(parameters); err != nil {
		return nil, err
	}
	n := &Network{layout: l, bucketed: shape.HasBuckets(), leadStep: l.Inputs.LeadStep}
	n.onlyPieces = l.Rows == l.Planes*l.Plane && !v.Info().Hands
	n.rows, n.rest = memory.NewTable[int16](n.bucketStart(l.Buckets)), slices.Clone(parameters[l.Biases():])
	for bucket := range l.Buckets {
		copy(n.rows[n.bucketStart(bucket)+l.Hidden:], parameters[l.Row(bucket, 0):l.Row(bucket+1, 0)])
	}
	n.indexRows()
	n.indexViews()
	n.indexOutputs(parameters)
	return n, nil
}

// Layout returns the network's layout. The caller must not change its list of buckets.
func (n *Network) Layout() Layout { return n.layout }

// Shape returns a copy of the network's shape.
func (n *Network) Shape() Shape {
	shape := n.layout.Shape
	shape.RoyalBuckets = slices.Clone(shape.RoyalBuckets)
	return shape
}

// Hidden returns the size of the hidden layer.
func (n *Network) Hidden() int { return n.layout.Hidden }

// Parameters returns a copy of what [New] was given.
func (n *Network) Parameters() []int16 {
	parameters := make([]int16, 0, n.layout.Parameters())
	for bucket := range n.layout.Buckets {
		parameters = append(parameters, n.rows[n.bucketStart(bucket)+n.layout.Hidden:n.bucketStart(bucket+1)]...)
	}
	return append(parameters, n.rest...)
}

func (n *Network) bucketStart(bucket int) int { return bucket * (n.layout.Rows + 1) * n.layout.Hidden }

func (n *Network) biases() []int16 { return n.rest[:n.layout.Hidden] }

// indexRows finds the rows of every fact, and of every lead.
func (n *Network) indexRows() {
	in := n.layout.Inputs
	row := func(input Input, ok bool) int {
		if !ok {
			return 0
		}
		return (int(input) + 1) * n.layout.Hidden
	}
	for mirrors := range n.facts {
		if mirrors > 0 && len(n.layout.Shape.RoyalBuckets) == 0 {
			break
		}
		n.facts[mirrors] = new(factTable)
		for _, fact := range in.variant.Facts() {
			first := row(in.Seen(rules.First, mirrors&1 != 0, fact))
			second := row(in.Seen(rules.Second, mirrors&2 != 0, fact))
			n.facts[mirrors][fact.Piece][fact.Place] = pairOf(first, second)
		}
	}
	for i := range n.leads {
		lead := (i - maxLeadInput) * in.LeadStep
		n.leads[i] = pairOf(row(in.Lead(rules.First, lead)), row(in.Lead(rules.Second, lead)))
	}
}

func (n *Network) indexViews() {
	for viewer := rules.First; viewer <= rules.Second; viewer++ {
		n.views[viewer][NoRoyal] = packView(n.layout.View(viewer, NoRoyal))
		for s := range n.layout.Inputs.variant.Squares().All() {
			n.views[viewer][s] = packView(n.layout.View(viewer, s))
		}
	}
}

func (n *Network) indexOutputs(parameters []int16) {
	l := &n.layout
	outputs := make([]output, l.Outputs)
	for i := range outputs {
		out, weights := &outputs[i], parameters[l.OutputWeights(i):]
		out.bias = int64(parameters[l.OutputBias(i)])
		for turn := range out.weights {
			out.weights[turn] = interleave(weights[turn*l.Hidden:][:l.Hidden], weights[(1-turn)*l.Hidden:][:l.Hidden])
		}
	}
	for pieces := range n.outputs {
		n.outputs[pieces] = &outputs[l.Output(pieces)]
	}
}

// interleave lays out a row for each side as an accumulator's sums are.
func interleave(first, second []int16) []int16 {
	both := make([]int16, 0, 2*len(first))
	for block := 0; block < len(first); block += Lanes {
		both = append(append(both, first[block:][:Lanes]...), second[block:][:Lanes]...)
	}
	return both
}

// lead returns the rows for the first player's lead, within a royal bucket.
func (n *Network) lead(points int) rowPair {
	return n.leads[min(max(points/n.leadStep, -maxLeadInput), maxLeadInput)+maxLeadInput]
}

// Evaluate scores a position from scratch, for the side to move.
func (n *Network) Evaluate(p *rules.Position) rules.Centipawns {
	var sums [2 * MaxHidden]int16
	var facts [rules.MaxSquares]rules.Fact
	a := accumulator{sums: sums[:2*n.layout.Hidden]}
	return n.fill(&a, p.AppendFacts(facts[:0]), p.Lead(), p.Turn())
}

// DecodeParameters reads parameters as they are stored: little-endian, two bytes each.
func DecodeParameters(data []byte) []int16 {
	parameters := make([]int16, len(data)/2)
	_, _ = binary.Decode(data, binary.LittleEndian, parameters) // the data is long enough
	return parameters
}
