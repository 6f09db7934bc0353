package cluster

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/sparchess/spar/selfplay/internal/job"
)

// board is a worker's view of the runs on the server.
type board struct {
	*Client
	engines map[string]Engine

	mu      sync.Mutex
	runs    map[string]*openRun
	changed chan struct{} // closed, and replaced, when a run becomes ready
}

// openRun is a run that a worker has heard of. It has a plan once the worker is
// ready to play it, or else a refusal.
type openRun struct {
	notice runNotice
	ctx    context.Context //nolint:containedctx // Ends with the run, and with it every job of the run.
	cancel context.CancelFunc
	heard  time.Time

	plan     *job.Plan
	programs map[string]string // what this worker runs, by the engine's name
	store    *runStore
	refusal  string
}

// refusal is a worker's lasting reason to take no part in a run.
type refusal struct{ error }

func (b *board) hear(ctx context.Context, notice runNotice) {
	b.mu.Lock()
	defer b.mu.Unlock()
	run, known := b.runs[notice.ID]
	switch {
	case notice.Ended && known:
		b.drop(run)
	case notice.Ended:
	case known:
		run.heard = time.Now()
	default:
		run = &openRun{notice: notice, heard: time.Now()}
		run.ctx, run.cancel = context.WithCancel(ctx)
		b.runs[notice.ID] = run
		go b.join(run)
	}
}

func (b *board) drop(run *openRun) {
	run.cancel()
	delete(b.runs, run.notice.ID)
}

// join gets ready to play a run, or records why the worker will not.
func (b *board) join(run *openRun) {
	plan, store, err := b.prepare(run.ctx, run.notice)
	var programs map[string]string
	if err == nil {
		programs = enterPrograms(run.ctx, plan)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case run.ctx.Err() != nil:
	case errors.As(err, new(refusal)):
		run.refusal = err.Error()
		b.notify(fmt.Sprintf("turned away from %q: %v", run.notice.Title, err))
	case err != nil:
		// The run's next announcement brings another try.
		b.notify(fmt.Sprintf("cannot join %q yet: %v", run.notice.Title, err))
		b.drop(run)
	default:
		run.plan, run.programs, run.store = plan, programs, store
		close(b.changed)
		b.changed = make(chan struct{})
	}
}

func (b *board) prepare(ctx context.Context, notice runNotice) (*job.Plan, *runStore, error) {
	if !b.build.Matches(notice.Engine) {
		return nil, nil, refusal{fmt.Errorf("the worker's engine build is %v and the run's is %v; "+
			"install the same spar on both", b.build, notice.Engine)}
	}
	store, err := b.openStore(ctx, notice.ID)
	if err != nil {
		return nil, nil, err
	}
	var fetchErr error
	plan, err := planReader{engines: b.engines, fetch: func(hash string) (data []byte, _ error) {
		data, fetchErr = store.get(ctx, inputPrefix+hash)
		return data, fetchErr
	}}.plan(notice.Plan)
	if err != nil && fetchErr == nil {
		err = refusal{err}
	}
	return plan, store, err
}

// ready returns the runs that can be played, in a random order so that they
// share the cores, and a channel that closes when there is another.
func (b *board) ready() ([]*openRun, <-chan struct{}) {
	b.mu.Lock()
	defer b.mu.Unlock()
	var runs []*openRun
	for _, run := range b.runs {
		if run.plan != nil {
			runs = append(runs, run)
		}
	}
	rand.Shuffle(len(runs), func(i, j int) { runs[i], runs[j] = runs[j], runs[i] })
	return runs, b.changed
}

// review drops the runs whose submitters have gone silent, and returns the
// refusals of the rest.
func (b *board) review() map[string]string {
	b.mu.Lock()
	defer b.mu.Unlock()
	refusals := map[string]string{}
	for id, run := range b.runs {
		if time.Since(run.heard) > max(silenceLimit, run.notice.Lease) {
			b.drop(run)
		} else if run.refusal != "" {
			refusals[id] = run.refusal
		}
	}
	return refusals
}
