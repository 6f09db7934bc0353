// Package ordered does work on several goroutines and delivers it in order, so
// that no result depends on timing.
package ordered

import (
	"cmp"
	"context"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers returns the number asked for or, if that is not above 0, one a core.
func Workers(asked int) int { return cmp.Or(max(asked, 0), runtime.GOMAXPROCS(0)) }

// A Pipeline turns jobs of type J into results of type R. The context that its
// functions get ends when the run does.
type Pipeline[J, R any] struct {
	// Workers is the number of jobs worked on at once; 0 is one a core.
	Workers int
	// Ahead is how many jobs for each worker may be under way, at least 1.
	Ahead int

	// Produce emits the jobs. It is to return when emit fails.
	Produce func(ctx context.Context, emit func(J) error) error
	// NewWorker is called on each worker's goroutine, and so is stop, unless nil.
	NewWorker func(ctx context.Context) (work func(J) (R, error), stop func())
	// Merge gets the results in the order of the jobs, on the goroutine of Run.
	Merge func(R) error
}

type task[J, R any] struct {
	job    J
	result R
	done   chan error
}

// Run returns once all its goroutines have ended. The error is the first in the
// order of the jobs, and all that comes before it is merged.
func (p Pipeline[J, R]) Run(ctx context.Context) error {
	p.Workers = Workers(p.Workers)
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	// One task is next to be merged, and the others wait in unmerged. They enter
	// that first, so there is always room in unstarted.
	window := p.Ahead * p.Workers
	unmerged, unstarted := make(chan *task[J, R], window-1), make(chan *task[J, R], window)
	var produceErr error
	running.Go(func() {
		defer close(unmerged)
		defer close(unstarted)
		produceErr = p.Produce(ctx, func(job J) error {
			t := &task[J, R]{job: job, done: make(chan error, 1)}
			select {
			case unmerged <- t:
				unstarted <- t
			case <-ctx.Done():
			}
			return ctx.Err()
		})
	})
	var failed atomic.Bool
	for range p.Workers {
		running.Go(func() { p.work(ctx, unstarted, &failed) })
	}

	for t := range unmerged {
		var err error
		select {
		case err = <-t.done:
		case <-ctx.Done():
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if err := p.Merge(t.result); err != nil {
			return err
		}
	}
	return produceErr
}

func (p Pipeline[J, R]) work(ctx context.Context, tasks <-chan *task[J, R], failed *atomic.Bool) {
	work, stop := p.NewWorker(ctx)
	if stop != nil {
		defer stop()
	}
	for t := range tasks {
		var err error
		t.result, err = work(t.job)
		if err != nil {
			failed.Store(true)
		}
		if t.done <- err; failed.Load() || ctx.Err() != nil {
			return
		}
	}
}

// Run runs a pipeline whose workers have no state, and that holds few jobs at a time.
func Run[J, R any](ctx context.Context, workers int,
	produce func(emit func(J) error) error, work func(J) (R, error), merge func(R) error,
) error {
	return Pipeline[J, R]{
		Workers: workers, Ahead: 2, Merge: merge,
		Produce:   func(_ context.Context, emit func(J) error) error { return produce(emit) },
		NewWorker: func(context.Context) (func(J) (R, error), func()) { return work, nil },
	}.Run(ctx)
}

// EmitAll emits each job until that fails.
func EmitAll[J any](jobs iter.Seq[J], emit func(J) error) error {
	for job := range jobs {
		if err := emit(job); err != nil {
			return err
		}
	}
	return nil
}
