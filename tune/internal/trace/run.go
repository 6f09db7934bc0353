package trace

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// A Job is some positions to trace.
type Job interface {
	// FENs returns them, each ended by a newline.
	FENs() []byte
	// Take is given each one's answer in turn, which is valid only until it returns.
	Take(*Answer)
	// Merge is called once all are answered, on one goroutine and in the order of the jobs.
	Merge() error
}

// A Run is several processes of one program at work on a stream of jobs.
type Run struct {
	Command []string
	Dir     string
	Workers int
	// Patience is how long a process may neither read nor print while it owes answers.
	Patience time.Duration

	// Produce emits the jobs, on the goroutine of Do.
	Produce func(ctx context.Context, emit func(Job) error) error
	// Ready is given the terms before any job takes an answer.
	Ready func([]Term) error
}

// maxUnanswered is far more jobs than are ever under way. A program may keep an
// answer in its buffer until it has read any number of further FENs, so nothing
// but its pipe may hold the jobs back.
const maxUnanswered = 1 << 15

type task struct {
	Job
	answered chan struct{}
}

// Do returns once every process has ended.
func (r Run) Do(ctx context.Context) error {
	inner, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	group, inner := errgroup.WithContext(inner)
	unsent, unmerged := make(chan *task), make(chan *task, maxUnanswered)
	agreed := agreement{ready: r.Ready}
	for range r.Workers {
		group.Go(func() error { return r.serve(inner, unsent, agreed.on) })
	}
	group.Go(func() error {
		for t := range unmerged {
			select {
			case <-inner.Done():
				return context.Cause(inner)
			case <-t.answered:
			}
			if err := t.Merge(); err != nil {
				return err
			}
		}
		return nil
	})
	err := r.Produce(inner, func(job Job) error {
		t := &task{job, make(chan struct{})}
		if err := send(inner, unmerged, t); err != nil {
			return err
		}
		return send(inner, unsent, t)
	})
	if err != nil {
		fail(err)
		err = context.Cause(inner)
	}
	close(unsent)
	close(unmerged)
	workErr := group.Wait()
	return cmp.Or(ctx.Err(), err, workErr)
}

func send(ctx context.Context, tasks chan<- *task, t *task) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case tasks <- t:
		return nil
	}
}

// An agreement holds every process to the terms of the first.
type agreement struct {
	ready func([]Term) error
	once  sync.Once
	terms []Term
	err   error
}

func (a *agreement) on(terms []Term) error {
	a.once.Do(func() { a.terms, a.err = terms, a.ready(terms) })
	if a.err == nil && !slices.Equal(terms, a.terms) {
		return errors.New("the tracer printed other terms, or another order of them, when it was started again")
	}
	return a.err
}
