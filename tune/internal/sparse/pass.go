package sparse

import "iter"

// Loss is a measure of how far a prediction misses its target.
type Loss int

// The losses.
const (
	SquaredError Loss = iota
	CrossEntropy
)

// Worker holds the memory for one goroutine's sums.
type Worker struct {
	layout  *Layout
	kernels kernels
	bySlot  Table
	pairs   [blockPositions]pair
}

// NewWorker returns a worker that uses the fastest kernels of this CPU.
func NewWorker(layout *Layout) *Worker {
	return &Worker{layout: layout, kernels: fastestKernels(), bySlot: make(Table, layout.TableSize())}
}

// Sum returns the total loss over blocks. Unless gradient is nil, it receives
// the total's derivative by each weight.
func (w *Worker) Sum(blocks iter.Seq[*Block], table Table, loss Loss, gradient []float64) float64 {
	if gradient != nil {
		clear(w.bySlot)
		defer w.layout.collect(gradient, w.bySlot)
	}
	total := 0.0
	for b := range blocks {
		pairs := w.forward(b, table)
		if loss == CrossEntropy {
			total += crossEntropy(pairs, b.phases, b.Targets)
		} else {
			byLane := w.kernels.squaredError(pairs, b.phases, b.Targets)
			total += (byLane[0] + byLane[1]) + (byLane[2] + byLane[3])
		}
		if gradient != nil {
			w.backward(b, pairs)
		}
	}
	return total
}

// AppendScores appends the score of each position in b.
func (w *Worker) AppendScores(scores []float64, b *Block, table Table) []float64 {
	for i, p := range w.forward(b, table) {
		scores = append(scores, p.taper(middlegameShare(b.phases[i])))
	}
	return scores
}

func (w *Worker) forward(b *Block, table Table) []pair {
	pairs := w.pairs[:len(b.Targets)]
	w.kernels.forward(pairs, table, b.quads, b.marks)
	weights := w.layout.plain(table)
	for _, e := range b.extras {
		pairs[e.position][0] += float64(float64(e.count) * weights[2*int(e.term)])
		pairs[e.position][1] += float64(float64(e.count) * weights[2*int(e.term)+1])
	}
	b.scaleEndgames(pairs)
	return pairs
}

func (w *Worker) backward(b *Block, slopes []pair) {
	b.scaleEndgames(slopes)
	w.kernels.backward(slopes, w.bySlot, b.quads, b.marks)
	gradient := w.layout.plain(w.bySlot)
	for _, e := range b.extras {
		gradient[2*int(e.term)] += float64(float64(e.count) * slopes[e.position][0])
		gradient[2*int(e.term)+1] += float64(float64(e.count) * slopes[e.position][1])
	}
}
