package job

import (
	"context"
	"fmt"
	"slices"

	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

// Launcher starts an outside engine.
type Launcher func(ctx context.Context, variant *rules.Variant, entrant Entrant) (game.Player, error)

// Worker plays a plan's games one at a time. It is all the job code there is:
// the local pool and a cluster's machines differ only in how they feed it.
type Worker struct {
	plan     *Plan
	launch   Launcher
	openings *opening.Source
	players  map[int]game.Player // those of the last game, by entrant
}

// NewWorker returns a worker for a valid plan. Launch may be nil if the plan
// has no outside engine.
func NewWorker(plan *Plan, launch Launcher) *Worker {
	return &Worker{
		plan:     plan,
		launch:   launch,
		openings: opening.NewSource(plan.Openings, plan.Variant, plan.Seed, plan.Judge, plan.Entrants[0].Limit.Search()),
		players:  map[int]game.Player{},
	}
}

// Play plays the game with the given index.
func (w *Worker) Play(ctx context.Context, index int64) (*game.Record, error) {
	number, entrants := w.plan.Schedule(index)
	line, err := w.openings.Line(ctx, number)
	if err != nil {
		return nil, err
	}
	for entrant, player := range w.players {
		if !slices.Contains(entrants[:], entrant) {
			player.Close()
			delete(w.players, entrant)
		}
	}
	var seats [2]game.Seat
	for side, entrant := range entrants {
		if w.players[entrant] == nil {
			player, err := w.plan.Entrants[entrant].NewPlayer(ctx, w.plan.Variant, w.launch)
			if err != nil {
				return nil, err
			}
			w.players[entrant] = player
		}
		seats[side] = game.Seat{Player: w.players[entrant], Limit: w.plan.Entrants[entrant].Limit}
	}
	record, err := game.Play(ctx, line, seats, w.plan.Adjudication)
	if err != nil {
		return nil, err
	}
	record.Index = index
	return &record, nil
}

// NewPlayer seats the entrant. Launch may be nil unless it is an outside program.
func (e Entrant) NewPlayer(ctx context.Context, variant *rules.Variant, launch Launcher) (game.Player, error) {
	if !e.Outside() {
		options, err := e.SearchOptions()
		if err != nil {
			return nil, err
		}
		return game.NewSearcher(e.Weights, options), nil
	}
	if launch == nil {
		return nil, fmt.Errorf("engine %s: this runner starts no outside programs", e.Name)
	}
	return launch(ctx, variant, e)
}

// Close releases the worker's players.
func (w *Worker) Close() {
	for _, player := range w.players {
		player.Close()
	}
	clear(w.players)
}
