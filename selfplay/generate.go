package selfplay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/selfplay/internal/engine"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/internal/opening"
	"github.com/sparchess/spar/selfplay/internal/shards"
)

// Generate plays whatever games the dataset in options.Dir lacks. However it is
// stopped, the finished shards stay, and the same call goes on from them.
func Generate(ctx context.Context, settings Settings, options Options) (result Result, err error) {
	began := time.Now()
	warnings := jobfolder.NewWarnings(options.Warn, options.Caveats...)
	tell := options.Warn
	options.Warn = warnings.Add
	plan, outsider, err := newPlan(ctx, settings, options)
	if err != nil {
		return Result{}, err
	}
	bench := engine.NewBench(options.Log)
	defer bench.Close()
	g := &generation{options: options, plan: plan, runner: options.Runner, warnings: warnings}
	if g.runner == nil {
		if err := bench.Check(ctx, plan, options.Workers); err != nil {
			return Result{}, err
		}
		g.runner, g.untried = job.Pool{Workers: options.Workers, Launch: bench.Launch}, outsider != nil
	}
	// A lost shard is played again, so the warning of it is not kept.
	recipe := shards.Recipe(ctx, plan, outsider, settings.ShardGames)
	if g.writer, err = datasets.OpenWriter(ctx, options.Dir, recipe, settings.Games, tell); err != nil {
		return Result{}, err
	}
	defer func() { err = cmp.Or(err, g.writer.Close()) }()
	if err := warnings.KeepIn(options.Dir); err != nil {
		return Result{}, err
	}

	warnings.Set("openings", plan.Openings.RepeatWarning(settings.Games))
	if err := g.playMissing(ctx); err != nil {
		return Result{}, err
	}
	if err := g.count(ctx); err != nil {
		return Result{}, err
	}
	g.result.Seconds = time.Since(began).Seconds()
	return g.result, nil
}

// generation is one call of Generate.
type generation struct {
	options  Options
	plan     *job.Plan
	runner   Runner
	writer   *datasets.Writer
	warnings *jobfolder.Warnings
	untried  bool // a program on this machine plays, and its scores have not been tried
	result   Result
}

// newPlan also returns the identity of an outside engine, or nil.
func newPlan(ctx context.Context, settings Settings, options Options) (plan *job.Plan, outsider *engine.Identity, err error) {
	if err := settings.Validate(); err != nil {
		return nil, nil, err
	}
	limit := cmp.Or(game.Limit{Nodes: settings.Nodes, Depth: settings.Depth}, game.Limit{Nodes: defaultNodes})
	player, variant := job.Searcher(options.Weights, limit, options.Search), options.Variant
	switch {
	case options.Dir == "" || options.Engine == nil && options.Weights == nil || options.Engine != nil && variant == nil:
		return nil, nil, errors.New("self-play needs a folder and weights, or an engine and a variant")
	case options.Engine == nil:
		variant = options.Weights.Variant
	default:
		conditions := conditionsWith(engine.Limit{Nodes: settings.Nodes, Depth: settings.Depth}, options.Timeout)
		var identity engine.Identity
		if identity, player, err = engine.Enter(ctx, *options.Engine, conditions, options.Runner != nil, options.Warn); err != nil {
			return nil, nil, err
		}
		if player.Outside() {
			outsider = &identity
		} else if player.Limit.Timed() {
			return nil, nil, errors.New("self-play in process is limited by nodes or depth, so that it can be repeated")
		}
	}
	plan = &job.Plan{Variant: variant, Entrants: []job.Entrant{player}, Round: [][2]int{{0, 0}}, Judge: player.Weights, Adjudication: settings.Adjudication}
	if plan.Openings, err = opening.Load(ctx, settings.Openings, variant, options.Warn); err != nil {
		return nil, nil, err
	}
	if err := settle(ctx, plan, settings.Games, options); err != nil {
		return nil, nil, err
	}
	return plan, outsider, plan.Validate()
}

// settle chooses the seed and the openings' length, where the user has left them
// open: as the dataset has them, or afresh for a new one.
func settle(ctx context.Context, plan *job.Plan, games int64, options Options) error {
	var saved struct {
		Openings *opening.Spec `json:"openings"`
	}
	switch manifest, err := datasets.ReadManifest(options.Dir); {
	case errors.Is(err, os.ErrNotExist):
		plan.Seed = jobfolder.DrawSeed()
	case err != nil:
		return err
	default:
		plan.Seed = manifest.Seed
		_ = json.Unmarshal(manifest.Settings, &saved) // The writer refuses a dataset of another kind.
	}
	if options.Seed != nil {
		plan.Seed = *options.Seed
	}
	return plan.Openings.Fit(ctx, plan.Variant, games, saved.Openings)
}

// playMissing plays the games that the writer lacks, and counts them and their nodes.
func (g *generation) playMissing(ctx context.Context) error {
	manifest, err := datasets.ReadManifest(g.options.Dir)
	if err != nil {
		return err
	}
	missing, kept := shards.Missing(g.writer, manifest), manifest.Games
	for _, games := range missing {
		kept -= games.Len()
	}
	if len(missing) > 0 {
		folder := &jobfolder.Folder{Dir: g.options.Dir, Resumed: len(manifest.Shards) > 0} // The writer has locked it.
		if err := folder.Record(job.BuildOf(), g.warnings.Add); err != nil {
			return err
		}
		g.plan.Pin = folder.Pinner()
	}
	report := func() {
		if g.options.Progress != nil {
			g.options.Progress(kept+g.result.Played, manifest.Games)
		}
	}
	report()
	return shards.Play(ctx, g.runner, g.plan, g.writer, manifest, func(record *game.Record) error {
		if err := g.tryScores(ctx, record); err != nil {
			return err
		}
		g.result.Played++
		g.result.Nodes += record.Nodes()
		report()
		return nil
	}, g.warnings.Add)
}

// tryScores finds out which side the engine scores for, before its first scores are stored.
func (g *generation) tryScores(ctx context.Context, record *game.Record) error {
	if !g.untried || !slices.ContainsFunc(record.Plies, func(ply game.Ply) bool { return ply.Scored }) {
		return nil
	}
	g.untried = false
	return g.plan.Entrants[0].TryScores(ctx, g.plan.Variant, engine.Launch)
}

// count sums up the whole dataset, and warns of what it lacks.
func (g *generation) count(ctx context.Context) (err error) {
	r, totals := &g.result, g.writer.Totals()
	r.Seed, r.Variant = g.plan.Seed, g.plan.Variant.String()
	r.Games, r.Positions, r.Forfeits = totals.Games, totals.Positions, totals.Forfeits
	if r.DistinctGames, err = g.writer.DistinctGames(ctx); err != nil {
		return err
	}
	if r.MissingScores, err = g.writer.MissingScores(); err != nil {
		return err
	}
	// Among many random openings a few meet by chance, and do no harm.
	const chanceRepeats = 0.01
	repeats := r.Games - r.DistinctGames
	if float64(repeats) <= chanceRepeats*float64(r.Games) {
		repeats = 0
	}
	g.warnings.Set("repeats", share(repeats, r.Games, "games repeat another; raise --random-plies or use a larger book"))
	g.warnings.Set("forfeits", share(r.Forfeits, r.Games+r.Forfeits, "games were forfeited, and are left out"))
	g.warnings.Set("scores", share(r.MissingScores, r.Positions,
		"positions have no score, since the engine gave none that is exact and can be read; --log shows what it says"))
	return nil
}

// share returns the warning that part of a whole is as the text says, or "" if none of it is.
func share(part, whole int64, text string) string {
	if part == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %d %s", part, whole, text)
}
