package neural

import (
	"math"
	"math/rand/v2"

	"github.com/sparchess/spar/internal/memory"
	"github.com/sparchess/spar/internal/nnue"
)

// State is all that training carries from one epoch to the next.
//
// A row is trained as a sum: of one that its whole plane shares, one that is common to its input in
// every bucket, and, if there are several buckets, one of its own. So a square or a bucket that is
// seldom used still learns what the others do, and decay pulls it toward that and not toward zero.
// Several outputs are likewise the sums of a common one and their own.
type State struct {
	// Parameters holds, for each block, the planes' rows, the common table and the buckets' own. The
	// common output and the outputs' own follow.
	Parameters []float32
	// Mean and Square are Adam's averages of each parameter's gradient.
	Mean, Square  []float32
	Epochs, Steps int
	Rounded       bool // the output weights are rounded and fixed
}

// owned returns how many of some buckets have parameters of their own.
func owned(buckets int) int {
	if buckets == 1 {
		return 0
	}
	return buckets
}

// These return places in a State.
func (s shape) planeRow(block, plane int) int {
	return block*(s.Planes*Width+(1+owned(s.Buckets))*s.tableSize()) + plane*Width
}
func (s shape) commonTable(block int) int { return s.planeRow(block, s.Planes) }
func (s shape) ownTable(block, bucket int) int {
	return s.commonTable(block) + (1+bucket)*s.tableSize()
}
func (s shape) commonOutput() int   { return s.planeRow(s.blocks(), 0) }
func (s shape) ownOutput(i int) int { return s.commonOutput() + (1+i)*s.outputSize() }
func (s shape) stateSize() int      { return s.ownOutput(owned(s.Outputs)) }

func newState(s shape) State {
	table := func() []float32 { return memory.NewTable[float32](s.stateSize()) }
	return State{Parameters: table(), Mean: table(), Square: table()}
}

// Random returns the state before training.
func Random(d nnue.Dimensions, seed uint64) State {
	s, state := shape(d), newState(shape(d))
	state.Awaken(d, 0, seed)
	random, spread := rand.New(rand.NewPCG(seed, 1)), 1/math.Sqrt(float64(2*s.Hidden))
	for i := range 2 * s.Hidden {
		state.Parameters[s.commonOutput()+i] = float32(spread * (2*random.Float64() - 1))
	}
	return state
}

// Awaken gives random rows to the neurons from first on, which would never learn if they were all
// zero. While their output weights are zero, they change no result.
func (state *State) Awaken(d nnue.Dimensions, first int, seed uint64) {
	const spread = 0.1
	s, random := shape(d), rand.New(rand.NewPCG(seed, 0))
	for neuron := first; neuron < s.Hidden; neuron++ {
		weights := state.Parameters[s.commonTable(neuron/Width)+neuron%Width:]
		for row := range s.Rows + 1 {
			weights[row*Width] = float32(spread * (2*random.Float64() - 1))
		}
	}
}

// FromQuantised returns the state that goes on from a network.
func FromQuantised(d nnue.Dimensions, whole []int16) State {
	s, state := shape(d), newState(shape(d))
	m, parameters := modelOf(s, whole), state.Parameters
	for block := range s.blocks() {
		tables := m.tables[block*s.Buckets*s.tableSize():][:s.Buckets*s.tableSize()]
		common := parameters[s.commonTable(block):][:s.tableSize()]
		takeMean(common, tables)
		for bucket := range owned(s.Buckets) {
			copy(parameters[s.ownTable(block, bucket):], s.table(m.tables, block, bucket)[:s.Rows*Width])
		}
		for plane := range s.Planes {
			takeMean(parameters[s.planeRow(block, plane):][:Width], common[plane*s.Plane*Width:][:s.Plane*Width])
		}
	}
	takeMean(parameters[s.commonOutput():][:s.outputSize()], m.outputs)
	copy(parameters[s.ownOutput(0):], m.outputs)
	return state
}

// takeMean moves the mean of some runs of numbers out of them, and into a run of zeros.
func takeMean(mean, runs []float32) {
	count := float32(len(runs) / len(mean))
	for i, number := range runs {
		mean[i%len(mean)] += number / count
	}
	for i := range runs {
		runs[i] -= mean[i%len(mean)]
	}
}
