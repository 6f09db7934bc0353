package sparse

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
	return &Worker{layout: layout, kernels: fastestKernels(), bySlot: make(Table, 2*len(layout.features))}
}

// Sum returns the total loss over blocks. Unless gradient is nil, it receives
// the total's derivative by each weight.
func (w *Worker) Sum(blocks []Block, table Table, loss Loss, gradient []float64) float64 {
	clear(w.bySlot)
	total := 0.0
	for i := range blocks {
		b := &blocks[i]
		pairs := w.forward(b, table)
		if loss == CrossEntropy {
			total += crossEntropy(pairs, b.phases, b.Targets)
		} else {
			byLane := w.kernels.squaredError(pairs, b.phases, b.Targets)
			total += (byLane[0] + byLane[1]) + (byLane[2] + byLane[3])
		}
		if gradient != nil {
			w.kernels.backward(pairs, w.bySlot, b.quads, b.marks)
		}
	}
	if gradient != nil {
		w.layout.collect(gradient, w.bySlot)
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
	return pairs
}
