package job

import (
	"context"
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/sparchess/spar/selfplay/internal/game"
)

// lookAhead is how many games each worker may be ahead of delivery: enough to
// keep it busy, at the fastest settings, while a shard is synced to disk.
const lookAhead = 128

// Pool is the Runner that plays in this process. Its jobs are single games, so
// no core idles for longer than one game at the end of a run.
type Pool struct {
	// Workers is the number of games played at once; zero means one a core.
	Workers int
	// Launch starts outside engines, and may be nil if there are none.
	Launch Launcher
}

// Run implements Runner.
func (p Pool) Run(ctx context.Context, plan *Plan, games Range, deliver func(*game.Record) error) error {
	if err := plan.Validate(); err != nil || games.Len() <= 0 {
		return err
	}
	workers := int64(p.Workers)
	if workers <= 0 {
		workers = int64(runtime.GOMAXPROCS(0))
	}
	workers = min(workers, games.Len())
	window := newWindow(games, min(workers*lookAhead, games.Len()))

	group, ctx := errgroup.WithContext(ctx)
	for range workers {
		group.Go(func() error {
			worker := NewWorker(plan, p.Launch)
			err := window.work(ctx, worker)
			// An engine that ends badly after its last game changes no result.
			_ = worker.Close()
			return err
		})
	}
	group.Go(func() error { return window.drain(ctx, deliver) })
	if err := group.Wait(); !errors.Is(err, Stop) {
		return err
	}
	return nil
}

// window holds the games that may be played but have not been delivered. An
// index is queued only when its slot is free, so no send ever blocks.
type window struct {
	games  Range
	queued chan int64
	slots  []chan *game.Record
}

func newWindow(games Range, size int64) *window {
	w := &window{games: games, queued: make(chan int64, size), slots: make([]chan *game.Record, size)}
	for i := range size {
		w.slots[i] = make(chan *game.Record, 1)
		w.queued <- games.First + i
	}
	return w
}

func (w *window) slot(index int64) chan *game.Record { return w.slots[index%int64(len(w.slots))] }

func (w *window) work(ctx context.Context, worker *Worker) error {
	for index := range w.queued {
		if err := ctx.Err(); err != nil {
			return err
		}
		record, err := worker.Play(ctx, index)
		if err != nil {
			return err
		}
		w.slot(index) <- record
	}
	return nil
}

func (w *window) drain(ctx context.Context, deliver func(*game.Record) error) error {
	defer close(w.queued)
	size := int64(len(w.slots))
	for index := w.games.First; index < w.games.End; index++ {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case record := <-w.slot(index):
			if err := deliver(record); err != nil {
				return err
			}
		}
		if index < w.games.End-size {
			w.queued <- index + size
		}
	}
	return nil
}
