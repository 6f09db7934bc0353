// Package neural trains a network of one hidden layer, which two views of an
// example share, by minibatch AdamW. It knows no game.
//
// A step is cut into fixed tasks, each of which adds up its own numbers in a fixed
// order. So on one kind of processor the result does not depend on the number of workers.
package neural

import (
	"math"

	"github.com/sparchess/spar/internal/memory"
	"github.com/sparchess/spar/internal/nnue"
)

// Width divides the size of every hidden layer. So many neurons make a block.
const Width = 32

// A shape is a network's dimensions, and the trainer's way to lay it out.
//
// The weights into one block of neurons, in one bucket, make a table: a row of Width for each
// input, and a last row of biases. The work is done table by table, since one fits the nearest caches.
type shape nnue.Dimensions

func (s shape) blocks() int    { return s.Hidden / Width }
func (s shape) tableSize() int { return (s.Rows + 1) * Width }

// table returns one of some tables, which are in order of block and then of bucket.
func (s shape) table(tables []float32, block, bucket int) []float32 {
	return tables[(block*s.Buckets+bucket)*s.tableSize():][:s.tableSize()]
}

func (s shape) newTables() []float32 {
	return memory.NewTable[float32](s.blocks() * s.Buckets * s.tableSize())
}

// An output is the weights of both views and a bias, padded so that the kernels need no tail.
func (s shape) outputSize() int { return 2*s.Hidden + Width }

func (s shape) output(outputs []float32, i int) []float32 {
	return outputs[i*s.outputSize():][:s.outputSize()]
}

func (s shape) newOutputs() []float32 { return make([]float32, s.Outputs*s.outputSize()) }

// A model is a network whose output, times slope, is the logit of a target.
type model struct {
	shape
	tables, outputs []float32
	slope           float64
}

// A gradient is that of a model's loss, over some chunks.
type gradient struct {
	tables  []float32
	outputs [][]float32 // as the views of each bucket add to it
}

func (s shape) newGradient() gradient {
	g := gradient{tables: s.newTables()}
	for range s.Buckets {
		g.outputs = append(g.outputs, s.newOutputs())
	}
	return g
}

// forward takes the views of some chunks through one table.
func (m *model) forward(block, bucket int, chunks []*chunk) {
	var p pass
	for _, c := range chunks {
		p = c.pass(block, bucket)
		p.table, p.outputs = m.table(m.tables, block, bucket), m.outputs[block*Width:]
		kernels.forward(&p)
	}
}

// judge sums the squared error of a chunk that has been through every table, and finds a share of its slopes.
func (m *model) judge(c *chunk, share float64) {
	for i, example := range c.examples {
		c.outputs[i] = m.output(m.outputs, int(example.Output))[2*m.Hidden]
	}
	for block := range m.blocks() {
		for i, term := range c.terms[block*len(c.views):][:len(c.views)] {
			c.outputs[c.views[i].example] += term
		}
	}
	loss := 0.0
	for i, example := range c.examples {
		predicted := 1 / (1 + math.Exp(-m.slope*float64(c.outputs[i])))
		miss := predicted - float64(example.Target)
		loss += miss * miss
		c.slopes[i] = float32(2 * miss * predicted * (1 - predicted) * m.slope * share)
	}
	c.loss = loss
}

// backward adds to the gradient of one table and its output weights, from chunks that have been judged.
// The first table's turn is also that of the outputs' biases.
func (m *model) backward(g gradient, block, bucket int, chunks []*chunk) {
	var p pass
	for _, c := range chunks {
		p = c.pass(block, bucket)
		p.table, p.outputs = m.table(g.tables, block, bucket), m.outputs[block*Width:]
		p.outputGradient = g.outputs[bucket][block*Width:]
		kernels.backward(&p)
		if block > 0 || bucket > 0 {
			continue
		}
		for i, example := range c.examples {
			m.output(g.outputs[0], int(example.Output))[2*m.Hidden] += c.slopes[i]
		}
	}
}

// quantised returns the model as whole numbers, in the order of [nnue.Dimensions].
func (m *model) quantised() []int16 {
	d := nnue.Dimensions(m.shape)
	whole := make([]int16, d.Parameters())
	m.pair(func(at int, numbers []float32, scale float32) {
		for i, number := range numbers {
			whole[at+i] = int16(math.Round(float64(number * scale)))
		}
	})
	return whole
}

// modelOf is the reverse of quantised.
func modelOf(s shape, whole []int16) model {
	m := model{shape: s, tables: s.newTables(), outputs: s.newOutputs()}
	m.pair(func(at int, numbers []float32, scale float32) {
		for i := range numbers {
			numbers[i] = float32(whole[at+i]) / scale
		}
	})
	return m
}

// pair visits each run of the model's numbers, with its place and its scale in a quantised network.
func (m *model) pair(visit func(at int, numbers []float32, scale float32)) {
	d := nnue.Dimensions(m.shape)
	for block := range m.blocks() {
		for bucket := range m.Buckets {
			table := m.table(m.tables, block, bucket)
			for input := range m.Rows {
				visit(d.Row(bucket, nnue.Input(input))+block*Width, table[input*Width:][:Width], nnue.HiddenScale)
			}
			visit(d.Biases()+block*Width, table[m.Rows*Width:], nnue.HiddenScale)
		}
	}
	for i := range m.Outputs {
		output := m.output(m.outputs, i)
		visit(d.OutputWeights(i), output[:2*m.Hidden], nnue.OutputScale)
		visit(d.OutputBias(i), output[2*m.Hidden:][:1], nnue.HiddenScale*nnue.OutputScale)
	}
}
