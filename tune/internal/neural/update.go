package neural

import (
	"math"

	"github.com/sparchess/spar/internal/nnue"
)

const (
	// The rate climbs for a share of the training, and then falls along a cosine to a share of itself.
	warmUpShare, finalRateShare = 0.02, 0.01
	// Rounding the few output weights costs more than rounding all the rows. So they
	// are rounded and fixed for the last share of the training, and the rows make up for it.
	roundedShare = 0.15

	// A bucket's own rows learn at a share of the rate. At the whole of it they learn
	// a few million positions by heart, and predict other games worse than no buckets do.
	ownRateShare = 0.1

	meanMemory, squareMemory = 0.9, 0.999
	// weightLimit keeps a quantised output weight times a clipped sum within 16 bits.
	weightLimit = 1.98
)

// update takes a step that ends a share of the training, and clears the gradients.
func (t *Trainer) update(done float64) {
	t.Steps++
	t.Rounded = done > 1-roundedShare
	step := t.stepAt(done)
	t.eachSpan(func(s span) {
		t.updateRows(s, &step)
		t.publishRows(s)
	})
	t.updateOutputs(&step)
	t.publishOutputs()
}

func (t *Trainer) stepAt(done float64) adamStep {
	const epsilon, floor = 1e-9, 1e-16
	rate := t.recipe.Rate * min(done/warmUpShare, finalRateShare+(1-finalRateShare)*(1+math.Cos(math.Pi*done))/2)
	steps := float64(t.Steps)
	unbiased := math.Sqrt(1-math.Pow(squareMemory, steps)) / (1 - math.Pow(meanMemory, steps))
	size, kept := float32(rate*unbiased), float32(1-rate*t.recipe.Decay)
	return adamStep{1 - meanMemory, 1 - squareMemory, size, epsilon, kept, weightLimit, floor}
}

// A span is the same stretch of each of a block's tables: a plane, or all that follows the planes.
type span struct{ block, plane, first, end int }

func (t *Trainer) eachSpan(do func(span)) {
	m := &t.model
	t.each(m.blocks()*(m.Planes+1), func(task int) {
		block, plane := task/(m.Planes+1), task%(m.Planes+1)
		s := span{block, plane, plane * m.Plane * Width, (plane + 1) * m.Plane * Width}
		if plane == m.Planes {
			s.end = m.tableSize()
		}
		do(s)
	})
}

// adam steps the parameters that start at a place in the state.
func (t *Trainer) adam(at int, gradient []float32, step *adamStep) {
	if len(gradient) > 0 {
		kernels.adam(t.Parameters[at:][:len(gradient)], gradient, t.Mean[at:], t.Square[at:], step)
	}
}

func moveInto(to, from []float32) {
	kernels.add(to, to, from)
	clear(from)
}

func (t *Trainer) updateRows(s span, step *adamStep) {
	m, ownStep := &t.model, *step
	ownStep.rate *= ownRateShare
	total := m.table(t.gradients[0].tables, s.block, 0)[s.first:s.end]
	for bucket := range m.Buckets {
		gradient := m.table(t.gradients[0].tables, s.block, bucket)[s.first:s.end]
		for _, other := range t.gradients[1:] {
			moveInto(gradient, m.table(other.tables, s.block, bucket)[s.first:s.end])
		}
		if m.Buckets > 1 { // The biases have no buckets.
			t.adam(m.ownTable(s.block, bucket)+s.first, gradient[:min(s.end, m.Rows*Width)-s.first], &ownStep)
		}
		if bucket > 0 {
			moveInto(total, gradient)
		}
	}
	t.adam(m.commonTable(s.block)+s.first, total, step)
	if s.plane < m.Planes {
		for row := Width; row < len(total); row += Width {
			kernels.add(total[:Width], total, total[row:])
		}
		t.adam(m.planeRow(s.block, s.plane), total[:Width], step)
	}
	clear(total)
}

// publishRows brings a span of the model up to date with the state.
func (t *Trainer) publishRows(s span) {
	m := &t.model
	shared := m.table(m.tables, s.block, 0)[s.first:s.end]
	copy(shared, t.Parameters[m.commonTable(s.block)+s.first:])
	for row := 0; row < len(shared) && s.plane < m.Planes; row += Width {
		kernels.add(shared[row:][:Width], shared[row:], t.Parameters[m.planeRow(s.block, s.plane):])
	}
	// The first bucket comes last, since its table holds what they share until then.
	for bucket := owned(m.Buckets) - 1; bucket >= 0; bucket-- {
		own := t.Parameters[m.ownTable(s.block, bucket)+s.first:]
		kernels.add(m.table(m.tables, s.block, bucket)[s.first:s.end], shared, own)
	}
}

func (t *Trainer) updateOutputs(step *adamStep) {
	m, gradients, fixed := &t.model, t.gradients[0].outputs[0], 0
	if t.Rounded {
		fixed = 2 * m.Hidden
	}
	for run, g := range t.gradients {
		for bucket, part := range g.outputs {
			if run > 0 || bucket > 0 {
				moveInto(gradients, part)
			}
		}
	}
	total := m.output(gradients, 0)
	for i := range owned(m.Outputs) {
		t.adam(m.ownOutput(i)+fixed, m.output(gradients, i)[fixed:], step)
		if i > 0 {
			kernels.add(total, total, m.output(gradients, i))
		}
	}
	t.adam(m.commonOutput()+fixed, total[fixed:], step)
	clear(gradients)
}

// publishOutputs brings the model's outputs up to date with the state. An output's own
// part gives way where the sum would pass the limit.
func (t *Trainer) publishOutputs() {
	m := &t.model
	common := t.Parameters[m.commonOutput():][:m.outputSize()]
	for i := range m.Outputs {
		output := m.output(m.outputs, i)
		for j, number := range common {
			if m.Outputs > 1 {
				own := &t.Parameters[m.ownOutput(i)+j]
				*own = min(max(*own, -weightLimit-number), weightLimit-number)
				number += *own
			}
			if t.Rounded && j < 2*m.Hidden {
				number = float32(math.Round(float64(number*nnue.OutputScale))) / nnue.OutputScale
			}
			output[j] = number
		}
	}
}
