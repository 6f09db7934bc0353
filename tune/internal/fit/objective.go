package fit

import (
	"context"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"github.com/sparchess/spar/tune/internal/sparse"
)

// A calculator sums the loss and its derivatives over buckets. Each run of
// buckets is summed whole by one worker and the runs are added in order, so no
// result depends on the number of workers.
type calculator struct {
	layout    *sparse.Layout
	loss      sparse.Loss
	workers   []*sparse.Worker
	gradients [][]float64 // by weight, of each run in the last sum
	// cancelled cuts sums short, which leaves them meaningless.
	cancelled func() error
}

func newCalculator(ctx context.Context, layout *sparse.Layout, loss sparse.Loss, workers int) *calculator {
	c := &calculator{layout: layout, loss: loss, cancelled: ctx.Err}
	for range min(workers, BucketCount) {
		c.workers = append(c.workers, sparse.NewWorker(layout))
	}
	return c
}

// each calls do for every index below n, on the workers.
func (c *calculator) each(n int, do func(w *sparse.Worker, index int)) {
	var next atomic.Int64
	var group sync.WaitGroup
	for _, w := range c.workers[:min(len(c.workers), n)] {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < n && c.cancelled() == nil; i = int(next.Add(1)) - 1 {
				do(w, i)
			}
		})
	}
	group.Wait()
}

// runs cuts data into runs that have far more positions than a sum has overhead.
func (c *calculator) runs(data buckets) []buckets {
	const least, farMore = 4, 4
	runs := max(int(data.positions()/int64(farMore*c.layout.TableSize())), least)
	return slices.Collect(slices.Chunk(data, (len(data)+runs-1)/runs))
}

// sum returns the total loss of data, at weights in logits.
func (c *calculator) sum(data buckets, weights []float64) float64 {
	table, runs := c.layout.Table(weights), c.runs(data)
	losses := make([]float64, len(runs))
	c.each(len(runs), func(w *sparse.Worker, i int) { losses[i] = w.Sum(runs[i].blocks, table, c.loss, nil) })
	return floats.Sum(losses)
}

func (c *calculator) mean(data buckets, weights []float64) float64 {
	return c.sum(data, weights) / float64(data.positions())
}

// sumWithGradient is one pass: the total loss and its gradient by weight.
func (c *calculator) sumWithGradient(runs []buckets, weights []float64) (float64, []float64) {
	table, losses := c.layout.Table(weights), make([]float64, len(runs))
	for len(c.gradients) < len(runs) {
		c.gradients = append(c.gradients, make([]float64, len(weights)))
	}
	c.each(len(runs), func(w *sparse.Worker, i int) {
		losses[i] = w.Sum(runs[i].blocks, table, c.loss, c.gradients[i])
	})
	gradient := make([]float64, len(weights))
	for i := range runs {
		floats.Add(gradient, c.gradients[i])
	}
	return floats.Sum(losses), gradient
}

// byBucket yields each bucket and its gradient, which lasts only until the next.
func (c *calculator) byBucket(data buckets, weights []float64) iter.Seq2[*bucket, []float64] {
	const atOnce = 32
	return func(yield func(*bucket, []float64) bool) {
		for some := range slices.Chunk(data, atOnce) {
			c.sumWithGradient(slices.Collect(slices.Chunk(some, 1)), weights)
			for i, b := range some {
				if !yield(b, c.gradients[i]) {
					return
				}
			}
		}
	}
}

// noise yields rows N, of buckets by parameters, for which N'N estimates the
// covariance of the gradient. Positions of one game share a label, but buckets
// share no game, so each bucket is one independent observation.
func (c *calculator) noise(data buckets, m *Model, weights []float64) iter.Seq[[]float64] {
	return func(yield func([]float64) bool) {
		_, total := c.sumWithGradient(c.runs(data), weights)
		positions := float64(data.positions())
		for b, gradient := range c.byBucket(data, weights) {
			floats.AddScaled(gradient, -float64(b.positions)/positions, total)
			if !yield(m.gather(gradient)) {
				return
			}
		}
	}
}

// agreement returns how far the side that weights favour tends to win, in
// standard errors clustered by bucket.
func (c *calculator) agreement(data buckets, weights []float64) float64 {
	// Where every prediction is even, the loss falls along weights that agree.
	var falls []float64
	for _, gradient := range c.byBucket(data, make([]float64, len(weights))) {
		falls = append(falls, -floats.Dot(gradient, weights))
	}
	if spread := floats.Norm(falls, 2); spread > 0 {
		return floats.Sum(falls) / spread
	}
	return 0
}

// usage counts how much of data bears on each term.
func (c *calculator) usage(data buckets) []sparse.Usage {
	runs := c.runs(data)
	parts := make([][]sparse.Usage, len(runs))
	c.each(len(runs), func(_ *sparse.Worker, i int) {
		parts[i] = make([]sparse.Usage, c.layout.Terms())
		for block := range runs[i].blocks {
			c.layout.AddUsage(parts[i], block)
		}
	})
	total := make([]sparse.Usage, c.layout.Terms())
	for _, part := range parts {
		for term, u := range part {
			total[term].Positions += u.Positions
			total[term].Middlegame += u.Middlegame
			total[term].Endgame += u.Endgame
		}
	}
	return total
}

// scores returns the score of every position in a sample.
func (c *calculator) scores(s sample, weights []float64) []float64 {
	table, scores := c.layout.Table(weights), make([]float64, 0, s.positions)
	for _, b := range s.blocks {
		scores = c.workers[0].AppendScores(scores, b, table)
	}
	return scores
}
