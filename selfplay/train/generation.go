package train

import (
	"context"
	"fmt"
	"time"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/tune"
)

// advance plays, tunes and tests the next generation. Each step either resumes
// or gives the same result again, so the state changes only at the end.
func (r *run) advance(ctx context.Context) error {
	began, number := time.Now(), r.generations()+1
	var folders []string
	var played selfplay.Result
	for g := max(1, number-r.Recipe.Train.Window+1); g <= number; g++ {
		folders = append(folders, r.folder.data(g))
		if g < number && r.checked[g] {
			continue
		}
		// For an earlier generation this only replays what has been lost or damaged.
		var err error
		if played, err = r.play(ctx, g); err != nil {
			return err
		}
		r.checked[g] = true
	}
	fit, err := r.tune(ctx, number, folders)
	if err != nil {
		return err
	}
	gate, err := r.playMatch(ctx, match{Gating, number, number, r.bestAfter(number - 1), r.Recipe.Train.GateGames, r.folder.gate(number)}, fit.Weights)
	if err != nil {
		return err
	}

	generation := Generation{
		Number: number, Games: played.Games, Positions: played.Positions,
		TrainLoss: fit.TrainLoss, HoldoutLossBefore: fit.HoldoutLossBefore, HoldoutLoss: fit.HoldoutLoss, Pieces: fit.Pieces,
		Gate: gate, Accepted: gate.Wins > gate.Losses, Candidate: fit.Weights.Hash(), Seconds: time.Since(began).Seconds(),
	}
	r.History, r.Final, r.FinalSeconds = append(r.History, generation), nil, 0
	if err := r.save(); err != nil {
		r.History = r.History[:number-1]
		return err
	}
	if r.options.Finished != nil {
		r.options.Finished(generation)
	}
	return nil
}

// playerOf returns the weights that play a generation's games.
func (r *run) playerOf(generation int64) (*eval.Weights, error) {
	return r.loadWeights(r.folder, r.bestAfter(generation-1))
}

func (r *run) play(ctx context.Context, generation int64) (selfplay.Result, error) {
	player, err := r.playerOf(generation)
	if err != nil {
		return selfplay.Result{}, err
	}
	return selfplay.Generate(ctx, r.Recipe.Selfplay, selfplay.Options{
		Dir: r.folder.data(generation), Weights: player, Search: r.Recipe.Search, Seed: r.seedFor(Playing, generation),
		Workers: r.options.Workers, Runner: r.options.Runner, Warn: r.options.Warn,
		Progress: func(done, total int64) {
			r.report(Progress{Generation: generation, Step: Playing, Done: done, Total: total})
		},
	})
}

// tune fits and saves a generation's candidate.
func (r *run) tune(ctx context.Context, generation int64, folders []string) (tune.Result, error) {
	start, err := r.playerOf(generation)
	if err != nil {
		return tune.Result{}, err
	}
	source, err := datasets.Open(ctx, folders, datasets.ReadOptions{Variant: start.Variant})
	if err != nil {
		return tune.Result{}, err
	}
	defer source.Close()
	// A game that is held out stays so, or it would test weights that had learnt from it.
	fit, err := tune.Run(ctx, source, start, r.Recipe.Tune, tune.Options{
		Seed: *r.seedFor(Tuning, 1), FirstInput: int(generation) - len(folders),
		Workers: r.options.Workers, Warn: r.options.Warn,
		Progress: func(p tune.Progress) { r.report(Progress{Generation: generation, Step: Tuning, Tune: p}) },
	})
	if err != nil {
		return tune.Result{}, err
	}
	fit.Weights.Note = fmt.Sprintf("Generation %d of spar train with seed %d. %s", generation, r.Recipe.Seed, fit.Weights.Note)
	if err := fit.Weights.Save(r.folder.weights(generation)); err != nil {
		return tune.Result{}, err
	}
	return fit, safefile.SaveState(r.folder.fit(generation), format, fit)
}
