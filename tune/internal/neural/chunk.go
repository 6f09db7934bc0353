package neural

import (
	"slices"

	"github.com/sparchess/spar/internal/memory"
)

// A view is one half of an example, as the kernels read it.
type view struct {
	// first and end count halves of features. A view has every other one, and at least one.
	first, end uint32
	output     uint32 // the place of its output weights
	example    uint32
}

// A chunk is a part of a batch.
type chunk struct {
	Examples
	indices  []int
	byLength []uint32 // the examples, in order of their numbers of features
	views    []view   // in order of bucket
	starts   []int    // of each bucket's views, and their end

	sums, terms []float32 // of each view, block after block
	outputs     []float32 // of each example
	slopes      []float32 // of the loss in those
	loss        float64
}

// newChunks returns chunks with room for so many examples each.
func newChunks(s shape, count, examples int) (chunks []*chunk) {
	bias, each := uint16(s.Rows), 2*examples*s.Hidden
	for sums := range slices.Chunk(memory.NewTable[float32](count*each), each) {
		chunks = append(chunks, &chunk{
			Examples: Examples{bias: Feature{bias, bias}, bounds: []uint32{0}},
			byLength: make([]uint32, examples), views: make([]view, 2*examples), starts: make([]int, s.Buckets+1),
			sums: sums, terms: make([]float32, each/Width),
			outputs: make([]float32, examples), slopes: make([]float32, examples),
		})
	}
	return chunks
}

// read takes in the examples at the chunk's indices.
func (c *chunk) read(s shape, window Window, salt uint64) {
	c.features, c.examples, c.bounds = c.features[:0], c.examples[:0], c.bounds[:1]
	window.Read(&c.Examples, c.indices, salt)
	c.sortByLength()
	var places [256]uint32
	for _, example := range c.examples {
		places[example.Buckets[0]]++
		places[example.Buckets[1]]++
	}
	countsToPlaces(&places)
	for bucket := range c.starts {
		c.starts[bucket] = int(places[bucket])
	}
	c.views = c.views[:2*len(c.examples)]
	for _, i := range c.byLength {
		for half, bucket := range c.examples[i].Buckets {
			output := uint32(int(c.examples[i].Output)*s.outputSize() + half*s.Hidden)
			c.views[places[bucket]] = view{2*c.bounds[i] + uint32(half), 2*c.bounds[i+1] + uint32(half), output, i}
			places[bucket]++
		}
	}
}

// sortByLength lets the processor predict where the kernels' loops end.
func (c *chunk) sortByLength() {
	var places [256]uint32
	length := func(i int) uint8 { return uint8(c.bounds[i+1] - c.bounds[i]) }
	for i := range c.examples {
		places[length(i)]++
	}
	countsToPlaces(&places)
	c.byLength = c.byLength[:len(c.examples)]
	for i := range c.examples {
		c.byLength[places[length(i)]] = uint32(i)
		places[length(i)]++
	}
}

// countsToPlaces replaces each count by the sum of those before it.
func countsToPlaces(counts *[256]uint32) {
	before := uint32(0)
	for i := range counts {
		counts[i], before = before, before+counts[i]
	}
}

// pass returns the chunk's part of a pass through a table.
func (c *chunk) pass(block, bucket int) pass {
	first := block*len(c.views) + c.starts[bucket]
	return pass{
		views: c.views[c.starts[bucket]:c.starts[bucket+1]], features: c.features,
		sums: c.sums[first*Width:], terms: c.terms[first:], slopes: c.slopes,
	}
}
