package selfplay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/internal/shards"
)

// Generate has options.Engine play whatever games the dataset in options.Dir lacks.
// However it is stopped, the finished shards stay, and the same call goes on from them.
func Generate(ctx context.Context, settings Settings, options Options) (Result, error) {
	began := time.Now()
	if err := settings.Validate(); err != nil {
		return Result{}, err
	}
	j, err := job.Open(jobfolder.Dataset, options, nil)
	if err != nil {
		return Result{}, err
	}
	defer j.Close()
	dataset, err := shards.Open(j)
	if err != nil {
		return Result{}, err
	}
	plan, err := j.Plan(ctx, settings.conditions(), settings.Games, dataset.Deal(), j.Engine)
	if err != nil {
		return Result{}, err
	}
	player := plan.Engines[0]
	if !player.Outside() && !player.Repeatable() {
		return Result{}, errors.New(
			"self-play in process is limited by nodes or depth, on one thread a game, so that it can be repeated")
	}
	plan.Judge = player.Weights

	result := Result{Seed: plan.Seed, Variant: plan.Variant.String()}
	// Which side a program scores for is found out before its first scores are stored.
	untried := player.Outside() && j.Runner == nil
	err = dataset.Play(ctx, plan, settings.Games, settings.ShardGames, func(record *game.Record) error {
		result.Played++
		result.Nodes += record.Nodes()
		if untried && slices.ContainsFunc(record.Plies, func(ply engine.Ply) bool { return ply.Scored }) {
			untried = false
			return player.TryScores(ctx, plan.Variant)
		}
		return nil
	})
	if err != nil {
		return Result{}, err
	}
	if err := result.count(ctx, dataset); err != nil {
		return Result{}, err
	}
	result.warn(j.Warnings)
	result.Seconds = time.Since(began).Seconds()
	return result, nil
}

// count sums up the whole dataset.
func (r *Result) count(ctx context.Context, dataset shards.Dataset) (err error) {
	totals := dataset.Totals()
	r.Games, r.Positions, r.Forfeits = totals.Games, totals.Positions, totals.Forfeits
	r.DistinctGames, err = dataset.DistinctGames(ctx)
	if err != nil {
		return err
	}
	r.MissingScores, err = dataset.MissingScores()
	return err
}

// warn says what the dataset lacks.
func (r *Result) warn(warnings *jobfolder.Warnings) {
	// Among many random openings a few meet by chance, and do no harm.
	const chanceRepeats = 0.01
	repeats := r.Games - r.DistinctGames
	if float64(repeats) <= chanceRepeats*float64(r.Games) {
		repeats = 0
	}
	warnings.Set("repeats", share(repeats, r.Games,
		"games repeat another; use a larger book, or raise --random-plies, which is random_plies in a config"))
	warnings.Set("forfeits", share(r.Forfeits, r.Games+r.Forfeits, "games were forfeited, and are left out"))
	warnings.Set("scores", share(r.MissingScores, r.Positions,
		"positions have no score, since the engine gave none that is exact and can be read; --log shows what it says"))
}

// share returns the warning that part of a whole is as the text says, or "" if none of it is.
func share(part, whole int64, text string) string {
	if part == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %d %s", part, whole, text)
}
