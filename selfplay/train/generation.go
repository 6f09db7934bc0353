package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/tune"
)

// advance plays, tunes and tests the next generation. Each step either resumes
// or gives the same result again, so the state changes only at the end.
func (r *run) advance(ctx context.Context, games int64) (err error) {
	began, number := time.Now(), r.generations()+1
	defer func() { r.keepTime(ctx, err, began, &r.StoppedSeconds) }()
	generation := Generation{Number: number}
	if games < r.Recipe.selfplayOf(number).Games {
		generation.CutTo = games
	}
	var folders []string
	var played selfplay.Result
	for _, g := range append(slices.Clip(r.History), generation)[max(number-r.Recipe.Train.Window, 0):] {
		folders = append(folders, r.folder.data(g.Number))
		if g.Number < number && r.checked[g.Number] {
			continue
		}
		// For an earlier generation this only replays what has been lost or damaged.
		played, err = r.play(ctx, g)
		if err != nil {
			return err
		}
		r.checked[g.Number] = true
	}
	generation.Games, generation.DistinctGames = played.Games, played.DistinctGames
	generation.Positions = played.Positions
	if err := r.learn(ctx, &generation, folders); err != nil {
		return err
	}
	generation.Seconds, r.StoppedSeconds = r.StoppedSeconds+time.Since(began).Seconds(), 0
	r.History, r.Final, r.Rivals, r.FinalSeconds = append(r.History, generation), nil, nil, 0
	if err := r.save(); err != nil {
		r.History = r.History[:number-1]
		return err
	}
	_ = os.Remove(r.folder.checkpoint(number)) // one that stays behind does no harm
	if r.options.Finished != nil {
		r.options.Finished(generation)
	}
	return nil
}

// learn tunes a generation's candidate and tests it, and fills in the results.
func (r *run) learn(ctx context.Context, g *Generation, folders []string) error {
	candidate, err := r.tune(ctx, g, folders)
	if errors.Is(err, tune.ErrNothingToLearn) {
		// The next generation has more games to learn from.
		g.NoCandidate, g.Network = err.Error(), false
		r.warnIn(tuning, g.Number)("there is no candidate: " + g.NoCandidate)
		return nil
	}
	if err != nil {
		return err
	}
	g.Candidate = candidate.Hash()
	g.Gate, g.Accepted, err = r.gate(ctx, g.Number, candidate)
	return err
}

// playerOf returns the weights that play a generation's games.
func (r *run) playerOf(generation int64) (*eval.Weights, error) {
	return r.loadWeights(r.folder, r.bestAfter(generation-1))
}

func (r *run) play(ctx context.Context, g Generation) (selfplay.Result, error) {
	player, err := r.playerOf(g.Number)
	if err != nil {
		return selfplay.Result{}, err
	}
	options := r.optionsOf(playing, g.Number, r.folder.data(g.Number))
	options.Engine = engine.Spec{Weights: player, Options: engine.OptionsOf(r.Recipe.Search)}
	settings := r.Recipe.selfplayOf(g.Number)
	settings.Games = cmp.Or(g.CutTo, settings.Games)
	return selfplay.Generate(ctx, settings, options)
}

// tune makes and saves a generation's candidate, and fills in its losses.
func (r *run) tune(ctx context.Context, g *Generation, folders []string) (*eval.Weights, error) {
	source, err := datasets.Open(ctx, folders, datasets.ReadOptions{Variant: r.Weights.Variant})
	if err != nil {
		return nil, err
	}
	defer source.Close()
	// A game that is held out stays so, or it would test weights that had learnt from it.
	options := tune.Options{
		Seed: r.seedFor(tuning, 1), FirstInput: int(g.Number) - len(folders),
		Workers: r.Workers, Gated: true, NoValues: r.Recipe.Untested, Warn: r.warnIn(tuning, g.Number),
		Progress: r.showTuning(g.Number),
	}
	fit := r.fitLinear
	g.Network = r.Recipe.trainsNetwork(r.Weights, g.Number)
	if g.Network {
		fit = r.trainNetwork
	}
	candidate, err := fit(ctx, g, source, options)
	if err != nil {
		return nil, err
	}
	candidate.Note = fmt.Sprintf("Generation %d of spar train with seed %d. %s",
		g.Number, r.Recipe.Seed, candidate.Note)
	return candidate, r.saveCandidate(g.Number, candidate)
}

// saveCandidate also discards the unfinished match of another candidate, which
// other settings or another release made before the run was stopped.
func (r *run) saveCandidate(generation int64, candidate *eval.Weights) error {
	path := r.folder.weights(generation, candidate.Extension())
	earlier, err := eval.Load(path)
	if err == nil && earlier.Hash() != candidate.Hash() {
		if err := os.RemoveAll(r.folder.gate(generation)); err != nil {
			return err
		}
	}
	return candidate.Save(path)
}

func (r *run) fitLinear(
	ctx context.Context, g *Generation, source *datasets.Source, options tune.Options,
) (*eval.Weights, error) {
	start, err := r.playerOf(g.Number)
	if err != nil {
		return nil, err
	}
	fit, err := tune.Run(ctx, source, start, r.Recipe.Tune, options)
	if err != nil {
		return nil, err
	}
	g.TrainLoss, g.HoldoutLossBefore, g.HoldoutLoss = fit.TrainLoss, fit.HoldoutLossBefore, fit.HoldoutLoss
	g.Pieces = fit.Pieces
	return fit.Weights, safefile.SaveState(r.folder.fit(g.Number), format, fit)
}

// trainNetwork goes on from the last network, even a rejected one, which has still learnt the most.
func (r *run) trainNetwork(
	ctx context.Context, g *Generation, source *datasets.Source, options tune.Options,
) (*eval.Weights, error) {
	from := r.bestAfter(g.Number - 1)
	if r.extension(g.Number-1) == eval.NetworkExtension {
		from = g.Number - 1
	}
	start, err := r.loadWeights(r.folder, from)
	if err != nil {
		return nil, err
	}
	options.Checkpoint = r.folder.checkpoint(g.Number)
	fit, err := tune.TrainNetwork(ctx, source, start, r.Recipe.Network, options)
	if err != nil {
		return nil, err
	}
	g.TrainLoss, g.HoldoutLossBefore, g.HoldoutLoss = fit.TrainLoss, fit.HoldoutLossBefore, fit.HoldoutLoss
	return fit.Weights, safefile.SaveState(r.folder.fit(g.Number), format, fit)
}
