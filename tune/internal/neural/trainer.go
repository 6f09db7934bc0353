package neural

import (
	"context"
	"math"
	"sync"
	"sync/atomic"

	"github.com/sparchess/spar/internal/splitmix"
)

// Recipe is all that decides the result of training, besides its data and its start.
type Recipe struct {
	Shape
	Scales        Scales
	Slope         float64 // the logit of a target, for an output of 1
	Epochs, Batch int
	Rate, Decay   float64
	Seed          uint64
}

const (
	// A batch has at least leastChunks chunks, and so can keep as many cores busy.
	leastChunks, largestChunk = 8, 1024

	// The rate climbs for a share of the steps, and then falls along a cosine to a share of itself.
	warmUpShare, finalRateShare = 0.02, 0.01
	// Rounding the few output weights costs more than rounding all the rows. So they
	// are rounded and fixed for the last share of the steps, and the rows make up for it.
	roundedShare = 0.15

	meanMemory, squareMemory = 0.9, 0.999
	// weightLimit keeps a quantised output weight times a clipped sum within 16 bits.
	weightLimit = 1.98
)

// A Trainer improves a State, one epoch at a time.
type Trainer struct {
	State
	recipe  Recipe
	model   model // the State with its shared rows added in
	chunks  []*chunk
	workers int
}

// NewTrainer returns a trainer that goes on from a state of the recipe's shape.
func NewTrainer(recipe Recipe, state State, workers int) *Trainer {
	t := &Trainer{State: state, recipe: recipe, workers: workers}
	t.model = model{recipe.Shape, make([]float32, recipe.size()), recipe.Slope}
	for range max(leastChunks, (recipe.Batch+largestChunk-1)/largestChunk) {
		t.chunks = append(t.chunks, newChunk(recipe.Shape))
	}
	for part := range recipe.Planes + 1 {
		t.publish(part)
	}
	return t
}

// Bytes returns about how much memory a trainer needs, besides its data.
func (r Recipe) Bytes() int64 {
	const bytesEach, copies = 4, 12 // the state, the model, and a checkpoint being written
	return int64(r.stateSize()) * bytesEach * int64(max(leastChunks, r.Batch/largestChunk)+copies)
}

// Quantised returns the network as whole numbers.
func (t *Trainer) Quantised() []int16 {
	return t.recipe.Scales.quantise(t.recipe.Shape, t.model.parameters)
}

// Epoch trains on every example once, and returns their mean loss. After each batch
// it tells progress how many are done, and their mean loss. An error spoils the State.
func (t *Trainer) Epoch(ctx context.Context, data Data, progress func(done int, loss float64)) (float64, error) {
	n, loss := data.Len(), 0.0
	batches := (n + t.recipe.Batch - 1) / t.recipe.Batch
	order := newOrder(n, t.recipe.Seed, t.Epochs)
	for batch := range batches {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		first, end := batch*n/batches, (batch+1)*n/batches
		loss += t.pass(data, order, first, end, 1/float64(end-first))

		steps := t.Epochs*batches + batch + 1
		done := float64(steps) / float64(t.recipe.Epochs*batches+1)
		step := t.stepAt(steps, done)
		t.each(t.recipe.Planes+1, func(part int) {
			t.update(part, &step, done > 1-roundedShare)
			t.publish(part)
		})
		progress(end, loss/float64(end))
	}
	t.Epochs++
	return loss / float64(n), nil
}

// Loss returns the mean loss of some examples.
func (t *Trainer) Loss(ctx context.Context, data Data) (float64, error) {
	n, loss := data.Len(), 0.0
	for first := 0; first < n && ctx.Err() == nil; first += t.recipe.Batch {
		loss += t.pass(data, order{n: uint64(n), stride: 1}, first, min(first+t.recipe.Batch, n), 0)
	}
	return loss / float64(n), ctx.Err()
}

// pass is [model.pass] for the examples at some places of an order.
func (t *Trainer) pass(data Data, o order, first, end int, share float64) (loss float64) {
	t.each(len(t.chunks), func(i int) {
		c, start := t.chunks[i], first+(end-first)*i/len(t.chunks)
		c.indices = o.appendIndices(c.indices[:0], start, first+(end-first)*(i+1)/len(t.chunks))
		c.read(data, splitmix.Mix(o.start<<32+uint64(start)))
		// Clearing here brings the gradient into the cache of the core that will add to it.
		clear(c.gradient)
		t.model.pass(c, share)
	})
	for _, c := range t.chunks {
		loss += c.loss
	}
	return loss
}

// stepAt returns Adam's numbers for a step, counted from 1, that ends a share of the training.
func (t *Trainer) stepAt(steps int, done float64) adamStep {
	const epsilon, floor = 1e-9, 1e-16
	rate := t.recipe.Rate * min(done/warmUpShare, finalRateShare+(1-finalRateShare)*(1+math.Cos(math.Pi*done))/2)
	unbiased := math.Sqrt(1-math.Pow(squareMemory, float64(steps))) / (1 - math.Pow(meanMemory, float64(steps)))
	size, kept := float32(rate*unbiased), float32(1-rate*t.recipe.Decay)
	return adamStep{1 - meanMemory, 1 - squareMemory, size, epsilon, kept, weightLimit, floor}
}

// span returns the parameters of a part: a plane, or all that follows the planes.
func (t *Trainer) span(part int) (first, end int) {
	plane := t.recipe.Plane * t.recipe.Hidden
	if part == t.recipe.Planes {
		return part * plane, t.recipe.size()
	}
	return part * plane, (part + 1) * plane
}

// update adds up the chunks' gradients of a part, and takes a step.
func (t *Trainer) update(part int, step *adamStep, rounded bool) {
	first, end := t.span(part)
	shape, gradient := t.recipe.Shape, t.chunks[0].gradient
	for _, c := range t.chunks[1:] {
		kernels.add(gradient[first:end], c.gradient[first:end])
	}
	adam := func(first, end int, gradient []float32) {
		kernels.adam(t.Parameters[first:end], gradient, t.Mean[first:], t.Square[first:], step)
	}
	switch {
	case part < shape.Planes:
		adam(first, end, gradient[first:])
		for row := first + shape.Hidden; row < end; row += shape.Hidden {
			kernels.add(gradient[first:][:shape.Hidden], gradient[row:])
		}
		shared := shape.size() + part*shape.Hidden
		adam(shared, shared+shape.Hidden, gradient[first:])
	case rounded:
		adam(first, shape.firstOutput(), gradient[first:])
		adam(shape.lastBias(), end, gradient[shape.lastBias():])
		scale := t.recipe.Scales.Output
		for i := shape.firstOutput(); i < shape.lastBias(); i++ {
			t.Parameters[i] = float32(math.Round(float64(t.Parameters[i]*scale))) / scale
		}
	default:
		adam(first, end, gradient[first:])
	}
}

// publish brings a part of the model up to date with the state.
func (t *Trainer) publish(part int) {
	first, end := t.span(part)
	shape := t.recipe.Shape
	copy(t.model.parameters[first:end], t.Parameters[first:end])
	for row := first; row < end && part < shape.Planes; row += shape.Hidden {
		kernels.add(t.model.parameters[row:][:shape.Hidden], t.Parameters[shape.size()+part*shape.Hidden:])
	}
}

// each runs some tasks on the workers, of which the caller is one.
func (t *Trainer) each(tasks int, do func(task int)) {
	var next atomic.Int64
	work := func() {
		for task := int(next.Add(1)); task <= tasks; task = int(next.Add(1)) {
			do(task - 1)
		}
	}
	var others sync.WaitGroup
	for range min(t.workers, tasks) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}
