// Package spsa tunes an engine's search parameters by simultaneous perturbation
// stochastic approximation.
//
// Each iteration nudges every parameter up or down at random, plays the nudged
// engine against its mirror image, and moves the parameters toward the winner.
// A closing match, on new openings, says whether the end beats the start. In
// process and without clocks, a seed gives the same values on any number of
// workers and through any interruption.
package spsa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"

	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/splitmix"
	"github.com/sparchess/spar/selfplay/internal/engine"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/internal/opening"
	"github.com/sparchess/spar/selfplay/rating"
	"github.com/sparchess/spar/selfplay/tournament"
)

// Run tunes the parameters, or goes on with the run in options.Dir.
func Run(ctx context.Context, settings Settings, options Options) (Result, error) {
	t := &tuner{options: options, bench: engine.NewBench(options.Log)}
	t.warnings = jobfolder.NewWarnings(options.Warn, options.Caveats...)
	defer t.bench.Close()
	if err := t.prepare(ctx, settings); err != nil {
		return Result{}, err
	}
	var saved state
	folder, err := jobfolder.SPSA.Open(options.Dir, &saved)
	if err != nil {
		return Result{}, err
	}
	defer folder.Close()
	if err := t.state.resume(ctx, folder, saved, options.Seed); err != nil {
		return Result{}, err
	}
	if err := t.tune(ctx, folder); err != nil {
		return Result{}, err
	}
	t.bench.Close()
	result := t.state.result(options.Dir)
	t.sumUp(result)
	if settings.MatchGames == 0 {
		return result, nil
	}
	match, err := t.closingMatch(ctx)
	result.Match = &match
	return result, err
}

// The topics of the warnings that sum up a run.
const (
	aboutOpenings = "openings"
	aboutRepeats  = "repeats"
)

// tuner is one call of Run.
type tuner struct {
	options  Options
	bench    *engine.Bench
	warnings *jobfolder.Warnings
	entrant  job.Entrant
	state    *state
}

func (t *tuner) prepare(ctx context.Context, settings Settings) (err error) {
	if err := settings.Validate(); err != nil {
		return err
	}
	if t.options.Variant == nil {
		return errors.New("no variant to play")
	}
	openings, err := opening.Load(ctx, settings.Openings, t.options.Variant, t.warnings.Add)
	if err != nil {
		return err
	}
	requests, err := settings.requests()
	if err != nil {
		return err
	}
	// Building it here keeps the closing match to the same commit.
	if t.options.Engine, err = t.options.Engine.Ready(ctx, t.warnings.Add); err != nil {
		return err
	}
	var identity engine.Identity
	if identity, t.entrant, err = engine.Enter(ctx, t.options.Engine, settings.Conditions, false, t.warnings.Add); err != nil {
		return err
	}
	params, err := resolve(ctx, requests, t.options.Variant, t.entrant, t.bench)
	if err != nil {
		return err
	}
	if settings.LearningRate != 0 {
		for i := range params {
			params[i].Rate = 0
		}
	}
	t.state = newState(settings, t.options.Variant, identity, params, openings)
	plan := t.plan(t.entrant, t.entrant)
	return cmp.Or(plan.Validate(), plan.CheckMemory(t.options.Workers))
}

func (t *tuner) plan(plus, minus job.Entrant) *job.Plan {
	return &job.Plan{
		Variant: t.options.Variant, Seed: t.state.Setup.Seed, Entrants: []job.Entrant{plus, minus},
		Round: [][2]int{{0, 1}, {1, 0}}, Openings: t.state.Setup.Deal, Adjudication: t.state.Setup.Adjudication,
	}
}

// tune plays the remaining iterations, and saves what they learn as it goes.
func (t *tuner) tune(ctx context.Context, folder *jobfolder.Folder) (err error) {
	s := t.state
	planned := s.Setup.iterations() * s.Setup.gamesPerIteration()
	if !s.finished() {
		t.warnings.Set(aboutOpenings, s.Setup.Deal.RepeatWarning(planned/2))
		if err := folder.Record(job.BuildOf(), t.warnings.Add); err != nil {
			return err
		}
	}
	if err := t.warnings.KeepIn(folder.Dir); err != nil {
		return err
	}
	var saveAgain time.Time
	for err == nil && !s.finished() {
		if now := time.Now(); now.After(saveAgain) {
			if err := s.save(folder); err != nil {
				return err
			}
			// The state grows with the games, and saving may take only a small share of the time.
			const restForWork = 20
			saveAgain = now.Add(max(time.Second, restForWork*time.Since(now)))
		}
		if t.options.Progress != nil {
			t.options.Progress(s.games(), planned)
		}
		err = t.iterate(ctx)
	}
	return errors.Join(err, s.save(folder))
}

// sumUp warns of what the whole run holds, in place of what earlier runs said.
func (t *tuner) sumUp(result Result) {
	var exhausted, repeats string
	if result.Exhausted {
		exhausted = fmt.Sprintf("tuning ended after %d games, since the openings give no new game; "+
			"use a larger --book or more --random-plies", result.Games)
	}
	if result.Repeats > 0 {
		repeats = fmt.Sprintf("%d of %d tuning games repeat earlier ones move for move, and are not counted again",
			result.Repeats, result.Games)
	}
	t.warnings.Set(aboutOpenings, exhausted)
	t.warnings.Set(aboutRepeats, repeats)
}

// iterate plays one trial. The state changes only once all its games are in.
func (t *tuner) iterate(ctx context.Context) error {
	s, began := t.state, time.Now()
	random := rand.New(rand.NewPCG(splitmix.Mix(s.Setup.Seed), splitmix.Mix(uint64(s.Iterations))))
	trial := newTrial(s.Setup.Tuning, s.Values, s.Setup.learningRate(), s.Iterations, s.Setup.iterations(), random)
	plus, minus := t.entrant, t.entrant
	plus.Options, minus.Options = s.optionsWith(trial.plus), s.optionsWith(trial.minus)

	pairs := make([]pair, s.Setup.Pairs)
	forfeits := 0
	pool := job.Pool{Workers: t.options.Workers, Launch: t.bench.Launch}
	games := job.Range{First: s.games(), End: s.games() + s.Setup.gamesPerIteration()}
	err := pool.Run(ctx, t.plan(plus, minus), games, func(record *game.Record) error {
		score := record.Outcome.Result.Score()
		if record.Index%2 == 1 {
			score = 1 - score
		}
		p := &pairs[(record.Index-games.First)/2]
		p.fingerprint += splitmix.Mix(record.Fingerprint() + uint64(record.Outcome.Result))
		p.netWins += cmp.Compare(score, 0.5)
		if forfeit := record.Forfeit; forfeit != nil {
			forfeits++
			t.warnings.Add(fmt.Sprintf("game %d was forfeited (%s): %s", record.Index+1, forfeit.Cause, forfeit.Detail))
		}
		return nil
	})
	if err != nil {
		return err
	}
	trial.learn(s.Setup.Tuning, s.Values, s.netWins(pairs))
	s.advance(forfeits, time.Since(began))
	return nil
}

// optionsWith returns the engine's options with the tuned parameters set to values.
func (s *state) optionsWith(values []float64) map[string]string {
	options := map[string]string{}
	maps.Copy(options, s.Setup.Engine.Options)
	for i, p := range s.Setup.Tuning {
		maps.DeleteFunc(options, func(name, _ string) bool { return strings.EqualFold(name, p.Name) })
		options[p.Name] = formatValue(values[i])
	}
	return options
}

// closingMatch plays the tuned values against the start, under another seed so
// that random openings are not those tuned on.
func (t *tuner) closingMatch(ctx context.Context) (rating.Pairing, error) {
	s := t.state
	tuned, start := t.options.Engine, t.options.Engine
	tuned.Name, tuned.Options = "end", s.optionsWith(s.rounded())
	start.Name, start.Options = "start", s.optionsWith(s.History[0].Values)

	settings := tournament.DefaultSettings()
	settings.Games, settings.Conditions = s.Setup.MatchGames, s.Setup.Conditions
	options := tournament.Options{
		Variant: t.options.Variant, Engines: []tournament.Engine{tuned, start},
		Seed:    new(splitmix.Mix(s.Setup.Seed+uint64(s.Iterations)) % jobfolder.MaxSeed),
		Workers: t.options.Workers, Log: t.options.Log, Progress: t.options.MatchProgress,
		Warn: func(text string) { t.warnings.Add("closing match: " + text) },
	}
	if t.options.Dir != "" {
		// A run that is extended ends elsewhere, and so has a match of its own.
		options.Dir = filepath.Join(t.options.Dir, fmt.Sprintf("match-%d", s.games()))
	}
	result, err := tournament.Run(ctx, settings, options)
	if err != nil {
		return rating.Pairing{}, err
	}
	match := result.Pairings[0]
	// Where tuning met the same games often, so does this match, and it has the luck that chose the values.
	const tolerableRepeats = 0.1
	if float64(s.Repeats) > tolerableRepeats*float64(s.games()) {
		match.Estimate = rating.Estimate{Note: "the values were tuned on these same few games, so the match is no test of them; " +
			"play a tournament on other openings"}
	}
	return match, nil
}
