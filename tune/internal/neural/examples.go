package neural

import (
	"iter"
	"slices"
)

// Feature is one input as each of the two views numbers it.
type Feature [2]uint16

// Example is all of an example but its features.
type Example struct {
	Target  float32  // from 0 to 1
	Buckets [2]uint8 // of each view
	Output  uint8
}

// Examples holds some examples and their features.
type Examples struct {
	features []Feature
	examples []Example
	bounds   []uint32 // of each example's features
	bias     Feature
}

// Room returns space for the next example's features, of which there are at most n.
func (e *Examples) Room(n int) []Feature {
	e.features = slices.Grow(e.features, n+1)
	return e.features[len(e.features):][:n]
}

// Add ends an example, whose features are the first n of the last Room.
func (e *Examples) Add(n int, example Example) {
	e.features = append(e.features[:len(e.features)+n], e.bias)
	e.bounds, e.examples = append(e.bounds, uint32(len(e.features))), append(e.examples, example)
}

// Data is a set of examples, of which only a window need be in memory at a time.
type Data interface {
	Len() int
	// Windows yields each example in one window. The seed decides in which, and
	// their order. A window is valid until the next, and none is empty.
	Windows(seed uint64) iter.Seq2[Window, error]
}

// A Window is some examples. It is read from several goroutines at once.
type Window interface {
	Len() int
	// Read adds the examples at the indices. It may vary them as salt decides.
	Read(to *Examples, indices []int, salt uint64)
}
