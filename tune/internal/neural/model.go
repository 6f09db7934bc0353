// Package neural trains a network of one hidden layer, which two views of an
// example share, by minibatch AdamW. It knows no game.
//
// Each batch is cut into fixed chunks whose gradients are added in order, so on
// one kind of processor the result does not depend on the number of workers.
package neural

import "math"

// Width divides the size of every hidden layer.
const Width = 32

// Shape is the size of a network. Its first inputs come in planes whose inputs
// are much alike, such as one piece on each square.
type Shape struct{ Inputs, Hidden, Planes, Plane int }

// A network's parameters are a row for each input, a row of biases, the output
// weights of both views, and a last bias, padded so that the kernels need no tail.
func (s Shape) firstOutput() int { return (s.Inputs + 1) * s.Hidden }
func (s Shape) lastBias() int    { return s.firstOutput() + 2*s.Hidden }
func (s Shape) size() int        { return s.lastBias() + Width }

// Feature is one input as each of the two views numbers it.
type Feature [2]uint16

// Examples holds the features and the targets of some examples.
type Examples struct {
	features []Feature
	ends     []int
	targets  []float32
	bias     Feature
}

// Room returns space for the next example's features, of which there are at most n.
func (e *Examples) Room(n int) []Feature {
	if used := len(e.features); cap(e.features) <= used+n {
		e.features = append(make([]Feature, 0, 2*(used+n+1)), e.features...)
	}
	return e.features[len(e.features):][:n]
}

// Add ends an example, whose features are the first n of the last Room. Its target is from 0 to 1.
func (e *Examples) Add(n int, target float32) {
	e.features = append(e.features[:len(e.features)+n], e.bias)
	e.ends, e.targets = append(e.ends, len(e.features)), append(e.targets, target)
}

// Data is a set of examples. It is read from several goroutines at once.
type Data interface {
	Len() int
	// Read adds the examples at the indices. It may vary them as salt decides.
	Read(to *Examples, indices []int, salt uint64)
}

// A chunk is the scratch space in which one worker takes a part of a batch.
type chunk struct {
	Examples
	indices  []int
	sums     []float32 // of the hidden layer, in both views
	gradient []float32
	loss     float64
}

func newChunk(shape Shape) *chunk {
	bias := uint16(shape.Inputs)
	return &chunk{
		Examples: Examples{bias: Feature{bias, bias}},
		sums:     make([]float32, 2*shape.Hidden),
		gradient: make([]float32, shape.size()),
	}
}

func (c *chunk) read(data Data, salt uint64) {
	c.features, c.ends, c.targets = c.features[:0], c.ends[:0], c.targets[:0]
	data.Read(&c.Examples, c.indices, salt)
}

// A model is a network whose output, times slope, is the logit of a target.
type model struct {
	Shape
	parameters []float32
	slope      float64
}

// output leaves the hidden layer's sums in sums.
func (m *model) output(sums []float32, features []Feature) float64 {
	kernels.sumRows(sums, m.parameters, features)
	return float64(kernels.weigh(sums, m.parameters[m.firstOutput():]) + m.parameters[m.lastBias()])
}

// pass sums the squared error of a chunk's examples. Unless share is 0, it also
// adds that share of the error's gradient to the chunk's.
func (m *model) pass(c *chunk, share float64) {
	outputs, outputGradient := m.parameters[m.firstOutput():], c.gradient[m.firstOutput():]
	start, loss := 0, 0.0
	for i, end := range c.ends {
		features := c.features[start:end]
		start = end
		predicted := 1 / (1 + math.Exp(-m.slope*m.output(c.sums, features)))
		miss := predicted - float64(c.targets[i])
		loss += miss * miss
		if share == 0 {
			continue
		}
		slope := float32(2 * miss * predicted * (1 - predicted) * m.slope * share)
		c.gradient[m.lastBias()] += slope
		kernels.unweigh(c.sums, outputs, outputGradient, slope)
		kernels.addToRows(c.sums, c.gradient, features)
	}
	c.loss = loss
}
