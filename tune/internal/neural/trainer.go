package neural

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/internal/splitmix"
)

// Recipe is all that decides the result of training, besides its data and its start.
type Recipe struct {
	nnue.Dimensions
	Slope         float64 // the logit of a target, for an output of 1
	Epochs, Batch int
	Rate, Decay   float64
	Seed          uint64
}

// A batch has at least leastChunks chunks, and so can keep as many cores busy.
const leastChunks, largestChunk = 8, 1024

func (r Recipe) chunks() int { return max(leastChunks, ceilDivide(r.Batch, largestChunk)) }

// runs returns into how many runs the chunks are cut, so that a run and a table make at least as many
// tasks as there are chunks. Each run needs a gradient of its own. With buckets, one is usually enough.
func (r Recipe) runs() int {
	return max(r.chunks()/(shape(r.Dimensions).blocks()*r.Buckets), 1)
}

func ceilDivide(n, by int) int { return (n + by - 1) / by }

// Bytes returns about how much memory a trainer needs, besides its data.
func (r Recipe) Bytes() int64 {
	const bytesEach, copies = 4, 12 // the state, the model, and a checkpoint being written
	return bytesEach * (int64(shape(r.Dimensions).stateSize())*int64(r.runs()+copies) + int64(r.Batch*2*r.Hidden))
}

// A Trainer improves a State, one epoch at a time.
type Trainer struct {
	State
	recipe    Recipe
	model     model // the State with its parts added up
	chunks    []*chunk
	gradients []gradient // one for each run of the chunks; zero between steps
	workers   int
}

// NewTrainer returns a trainer that goes on from a state of the recipe's dimensions.
func NewTrainer(recipe Recipe, state State, workers int) *Trainer {
	s := shape(recipe.Dimensions)
	t := &Trainer{State: state, recipe: recipe, workers: workers}
	t.model = model{s, s.newTables(), s.newOutputs(), recipe.Slope}
	t.chunks = newChunks(s, recipe.chunks(), ceilDivide(recipe.Batch, recipe.chunks()))
	for range recipe.runs() {
		t.gradients = append(t.gradients, s.newGradient())
	}
	t.eachSpan(t.publishRows)
	t.publishOutputs()
	return t
}

// Quantised returns the network as whole numbers.
func (t *Trainer) Quantised() []int16 { return t.model.quantised() }

// Epoch trains on every example once, and returns their mean loss. After each batch
// it tells progress how many are done, and their mean loss. An error spoils the State.
func (t *Trainer) Epoch(ctx context.Context, data Data, progress func(done int, loss float64)) (float64, error) {
	seed := splitmix.Mix(splitmix.Mix(t.recipe.Seed) + uint64(t.Epochs))
	each, done, loss := float64(data.Len()), 0, 0.0
	for window, err := range data.Windows(seed) {
		if err != nil {
			return 0, err
		}
		n := window.Len()
		batches, order := ceilDivide(n, t.recipe.Batch), newOrder(n, seed+uint64(done), t.Epochs)
		for batch := range batches {
			if err := ctx.Err(); err != nil {
				return 0, err
			}
			first, end := batch*n/batches, (batch+1)*n/batches
			loss += t.forward(window, order, first, end, 1/float64(end-first))
			t.eachTable(t.model.backward)
			done += end - first
			t.update((float64(t.Epochs)*each + float64(done)) / (float64(t.recipe.Epochs)*each + float64(end-first)))
			progress(done, loss/float64(done))
		}
	}
	t.Epochs++
	return loss / each, nil
}

// Loss returns the mean loss of some examples.
func (t *Trainer) Loss(ctx context.Context, data Data) (float64, error) {
	loss := 0.0
	for window, err := range data.Windows(0) {
		if err != nil {
			return 0, err
		}
		for first, n := 0, window.Len(); first < n; first += t.recipe.Batch {
			if err := ctx.Err(); err != nil {
				return 0, err
			}
			loss += t.forward(window, order{n: uint64(n), stride: 1}, first, min(first+t.recipe.Batch, n), 0)
		}
	}
	return loss / float64(data.Len()), nil
}

// QuantisedLoss is Loss for the network as it is saved. The trainer cannot go on afterwards.
func (t *Trainer) QuantisedLoss(ctx context.Context, data Data) (float64, error) {
	saved := modelOf(t.model.shape, t.Quantised())
	t.model.tables, t.model.outputs = saved.tables, saved.outputs
	return t.Loss(ctx, data)
}

// forward sums the squared error of the examples at some places of an order, and finds a share of its slopes.
func (t *Trainer) forward(window Window, o order, first, end int, share float64) (loss float64) {
	m := &t.model
	t.each(len(t.chunks), func(i int) {
		c, start := t.chunks[i], first+(end-first)*i/len(t.chunks)
		c.indices = o.appendIndices(c.indices[:0], start, first+(end-first)*(i+1)/len(t.chunks))
		c.read(m.shape, window, splitmix.Mix(o.start<<32+uint64(start)))
	})
	t.eachTable(func(_ gradient, block, bucket int, chunks []*chunk) { m.forward(block, bucket, chunks) })
	t.each(len(t.chunks), func(i int) { m.judge(t.chunks[i], share) })
	for _, c := range t.chunks {
		loss += c.loss
	}
	return loss
}

// eachTable does a task for each table and each run of the chunks.
func (t *Trainer) eachTable(do func(g gradient, block, bucket int, chunks []*chunk)) {
	m, runs := &t.model, len(t.gradients)
	t.each(runs*m.Buckets*m.blocks(), func(task int) {
		run, bucket, block := task/m.blocks()/m.Buckets, task/m.blocks()%m.Buckets, task%m.blocks()
		do(t.gradients[run], block, bucket, t.chunks[run*len(t.chunks)/runs:(run+1)*len(t.chunks)/runs])
	})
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
