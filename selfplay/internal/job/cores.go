package job

import (
	"context"
	"errors"

	"github.com/sparchess/spar/internal/ordered"
	"github.com/sparchess/spar/selfplay/internal/game"
)

// lookAhead is how many games each worker may be ahead of delivery: enough to
// keep it busy, at the fastest settings, while a shard is synced to disk.
const lookAhead = 128

// Cores is the Runner that plays in this process. Its jobs are single games, so
// no core idles for longer than one game at the end of a run.
type Cores struct {
	// Workers is the number of cores to play on; zero means all.
	Workers int
	Borrow  Lender
}

// Run implements Runner.
func (c Cores) Run(ctx context.Context, plan *Plan, games Range, deliver func(*game.Record) error) error {
	if err := plan.Validate(); err != nil || games.Len() <= 0 {
		return err
	}
	err := ordered.Pipeline[int64, *game.Record]{
		Workers: int(min(int64(plan.gamesAtOnce(c.Workers)), games.Len())), Ahead: lookAhead,
		Merge: deliver,
		Produce: func(_ context.Context, emit func(int64) error) (err error) {
			for index := games.First; index < games.End && err == nil; index++ {
				err = emit(index)
			}
			return err
		},
		NewWorker: func(ctx context.Context) (func(int64) (*game.Record, error), func()) {
			worker := NewWorker(plan, c.Borrow)
			return func(index int64) (*game.Record, error) { return worker.Play(ctx, index) }, worker.Close
		},
	}.Run(ctx)
	if errors.Is(err, Stop) {
		return nil
	}
	return err
}
