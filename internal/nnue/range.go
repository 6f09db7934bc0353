package nnue

import (
	"fmt"
	"math"
	"slices"

	"github.com/sparchess/spar/rules"
)

// With output weights within maxOutputWeight, no sum in the kernels can overflow.
const maxOutputWeight = 128

// checkRange holds each neuron to 16 bits, even if all the pieces that the game starts with
// turn into the worst kinds and stand on the worst squares, or lie in the worst hands.
func (l *Layout) checkRange(parameters []int16) error {
	const otherInputs = 3 // a lead, and each side's checks
	outputs := parameters[l.OutputWeights(0):l.OutputBias(0)]
	if worst := max(int(slices.Max(outputs)), -int(slices.Min(outputs))); worst > maxOutputWeight {
		return fmt.Errorf("the network could overflow: an output weight has size %d, over the limit of %d",
			worst, maxOutputWeight)
	}
	for bucket := range l.Buckets {
		rows := parameters[l.Row(bucket, 0):l.Row(bucket+1, 0)]
		// An ordinary network passes by its largest weight alone.
		largest := max(int(slices.Max(rows)), -int(slices.Min(rows)))
		rough := largest * (l.army + otherInputs)
		for neuron, bias := range parameters[l.Biases():][:l.Hidden] {
			if max(int(bias), -int(bias))+rough <= math.MaxInt16 {
				continue
			}
			lowest, highest := int(bias)-l.reach(rows[neuron:], -1), int(bias)+l.reach(rows[neuron:], 1)
			if lowest < math.MinInt16 || highest > math.MaxInt16 {
				return fmt.Errorf("the network could overflow: hidden neuron %d ranges from %d to %d, beyond 16 bits",
					neuron, lowest, highest)
			}
		}
	}
	return nil
}

// reach returns how far the inputs can move the first neuron of some rows, in the direction of a sign.
func (l *Layout) reach(rows []int16, sign int) int {
	oneOf := func(first, count, stride int) (most int) {
		for i := range count {
			most = max(most, sign*int(rows[(first+i*stride)*l.Hidden]))
		}
		return most
	}
	in, squares := &l.Inputs, l.Planes*l.Plane
	total, checks := oneOf(squares, in.Leads, 1), in.counts[rules.NoKind]
	var places []int // what a piece can add in each
	for square := range l.Plane {
		places = append(places, oneOf(square, l.Planes, l.Plane))
	}
	for side := range 2 {
		counts := squares + in.Leads + side*in.sideCounts
		for held := range checks.first {
			places = append(places, oneOf(counts+held, 1, 1))
		}
		total += oneOf(counts+checks.first, checks.length, 1)
	}
	slices.Sort(places)
	for _, most := range places[max(len(places)-l.army, 0):] {
		total += most
	}
	return total
}
