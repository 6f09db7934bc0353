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
	err := ordered.Pipeline[int64, *game.Record]{
		Workers: int(min(int64(ordered.Workers(p.Workers)), games.Len())), Ahead: lookAhead,
		Merge: plan.CheckScores(deliver),
		Produce: func(_ context.Context, emit func(int64) error) (err error) {
			for index := games.First; index < games.End && err == nil; index++ {
				err = emit(index)
			}
			return err
		},
		NewWorker: func(ctx context.Context) (func(int64) (*game.Record, error), func()) {
			worker := NewWorker(plan, p.Launch)
			return func(index int64) (*game.Record, error) { return worker.Play(ctx, index) }, worker.Close
		},
	}.Run(ctx)
	if errors.Is(err, Stop) {
		return nil
	}
	return err
}
