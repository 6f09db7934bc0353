package job

import (
	"context"
	"slices"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

// A Lender gives out running engines, as [engine.Pool.Borrow] does.
type Lender func(ctx context.Context, variant *rules.Variant, spec engine.Spec) (engine.Engine, error)

// Worker plays a plan's games one at a time. It is all the job code there is:
// the local cores and a cluster's machines differ only in how they feed it.
type Worker struct {
	plan     *Plan
	borrow   Lender
	openings *opening.Source
	seated   map[int]engine.Engine // those of the last game, by their place in the plan
}

// NewWorker returns a worker for a valid plan.
func NewWorker(plan *Plan, borrow Lender) *Worker {
	openings := opening.NewSource(plan.Openings, plan.Variant, plan.Seed, plan.Judge, plan.Engines[0].Limit.First())
	return &Worker{plan: plan, borrow: borrow, openings: openings, seated: map[int]engine.Engine{}}
}

// Play plays the game with the given index.
func (w *Worker) Play(ctx context.Context, index int64) (*game.Record, error) {
	number, places := w.plan.Schedule(index)
	line, err := w.openings.Line(ctx, number)
	if err != nil {
		return nil, err
	}
	seats, err := w.seat(ctx, places)
	if err != nil {
		return nil, err
	}
	record, err := game.Play(ctx, line, seats, w.plan.Adjudication)
	if err != nil {
		return nil, err
	}
	record.Index = index
	return &record, nil
}

// seat gives back the engines that sit this game out, and borrows those that play it.
func (w *Worker) seat(ctx context.Context, places [2]int) (seats [2]game.Seat, _ error) {
	for place, seated := range w.seated {
		if !slices.Contains(places[:], place) {
			seated.Close()
			delete(w.seated, place)
		}
	}
	for side, place := range places {
		spec := w.plan.Engines[place]
		if w.seated[place] == nil {
			borrowed, err := w.borrow(ctx, w.plan.Variant, spec)
			if err != nil {
				return seats, err
			}
			w.seated[place] = borrowed
		}
		seats[side] = game.Seat{Engine: w.seated[place], Limit: spec.Limit, Margin: spec.Margin}
	}
	return seats, nil
}

// Close gives back the worker's engines.
func (w *Worker) Close() {
	for _, seated := range w.seated {
		seated.Close()
	}
	clear(w.seated)
}
