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

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/splitmix"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/rating"
	"github.com/sparchess/spar/selfplay/tournament"
)

// Run tunes the parameters, or goes on with the run in options.Dir.
func Run(ctx context.Context, settings Settings, options Options) (Result, error) {
	if err := settings.Validate(); err != nil {
		return Result{}, err
	}
	if options.Runner != nil {
		return Result{}, errors.New("SPSA plays a few games at a time, so it runs only on this machine")
	}
	var saved state
	j, err := job.Open(jobfolder.SPSA, options, &saved)
	if err != nil {
		return Result{}, err
	}
	defer j.Close()
	t := &tuner{Job: j}
	if err := t.prepare(ctx, settings, saved); err != nil {
		return Result{}, err
	}
	if err := t.tune(ctx); err != nil {
		return Result{}, err
	}
	j.Pool.Close()
	result := t.state.result(j.Dir)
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
	*job.Job
	plan  *job.Plan // of the engine as it was given
	state *state
}

func (t *tuner) prepare(ctx context.Context, settings Settings, saved state) error {
	requests, err := settings.requests()
	if err != nil {
		return err
	}
	dealt := job.Deal{Seed: saved.Setup.Seed, Openings: saved.Setup.Deal}
	t.plan, err = t.Plan(ctx, settings.Conditions, settings.Games/2, dealt, t.Engine)
	if err != nil {
		return err
	}
	params, err := resolve(ctx, requests, saved.Setup.Tuning, t.Variant, t.plan.Engines[0], t.Pool)
	if err != nil {
		return err
	}
	if settings.LearningRate != 0 {
		for i := range params {
			params[i].Rate = 0
		}
	}
	t.state = newState(settings, t.plan, params)
	if err := t.state.resume(t.Folder, saved); err != nil {
		return err
	}
	return t.Begin()
}

// planOf returns the games between the engine with two sets of values.
func (t *tuner) planOf(plus, minus []float64) *job.Plan {
	plan := *t.plan
	plan.Engines, plan.Round = []engine.Spec{t.with(plus), t.with(minus)}, [][2]int{{0, 1}, {1, 0}}
	return &plan
}

func (t *tuner) with(values []float64) engine.Spec {
	spec := t.plan.Engines[0]
	spec.Options = t.state.optionsWith(values)
	return spec
}

// tune plays the remaining iterations, and saves what they learn as it goes.
func (t *tuner) tune(ctx context.Context) (err error) {
	s := t.state
	planned := s.Setup.iterations() * s.Setup.gamesPerIteration()
	if !s.finished() {
		t.Warnings.Set(aboutOpenings, s.Setup.Deal.RepeatWarning(planned/2))
	}
	var saveAgain time.Time
	for err == nil && !s.finished() {
		if now := time.Now(); now.After(saveAgain) {
			if err := s.save(t.Folder); err != nil {
				return err
			}
			// The state grows with the games, and saving may take only a small share of the time.
			const restForWork = 20
			saveAgain = now.Add(max(time.Second, restForWork*time.Since(now)))
		}
		t.Progress(job.Progress{Task: "Tuning", Unit: "games", Done: s.games(), Total: planned})
		err = t.iterate(ctx)
	}
	return errors.Join(err, s.save(t.Folder))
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
	t.Warnings.Set(aboutOpenings, exhausted)
	t.Warnings.Set(aboutRepeats, repeats)
}

// iterate plays one trial. The state changes only once all its games are in.
func (t *tuner) iterate(ctx context.Context) error {
	s, began := t.state, time.Now()
	random := rand.New(rand.NewPCG(splitmix.Mix(s.Setup.Seed), splitmix.Mix(uint64(s.Iterations))))
	trial := newTrial(s.Setup.Tuning, s.Values, s.Setup.learningRate(), s.Iterations, s.Setup.iterations(), random)
	pairs := make([]pair, s.Setup.Pairs)
	forfeits := 0
	games := job.Range{First: s.games(), End: s.games() + s.Setup.gamesPerIteration()}
	err := t.Run(ctx, t.planOf(trial.plus, trial.minus), games, func(record *game.Record) error {
		score := record.Outcome.Result.Score()
		if record.Index%2 == 1 {
			score = 1 - score
		}
		p := &pairs[(record.Index-games.First)/2]
		p.fingerprint += splitmix.Mix(record.Fingerprint() + uint64(record.Outcome.Result))
		p.netWins += cmp.Compare(score, 0.5)
		if forfeit := record.Forfeit; forfeit != nil {
			forfeits++
			t.Warnings.Add(fmt.Sprintf("game %d was forfeited (%s): %s",
				record.Index+1, forfeit.Cause, forfeit.Detail))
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
	tuned, start := t.with(s.rounded()), t.with(s.History[0].Values)
	tuned.Name, start.Name = "end", "start"
	settings := tournament.DefaultSettings()
	settings.Games, settings.Conditions = s.Setup.MatchGames, s.Setup.Conditions
	seed := splitmix.Mix(s.Setup.Seed+uint64(s.Iterations)) % jobfolder.MaxSeed
	options := t.Step("", seed, func(text string) { t.Warnings.Add("closing match: " + text) })
	options.Engines = []engine.Spec{tuned, start}
	options.Progress = func(p job.Progress) {
		p.Task = "Closing match"
		t.Progress(p)
	}
	if t.Dir != "" {
		options.Dir = s.matchDir(t.Dir)
	}
	result, err := tournament.Run(ctx, settings, options)
	if err != nil {
		return rating.Pairing{}, err
	}
	return s.judged(result.Pairings[0]), nil
}

// judged takes the estimate from a closing match that is no test.
func (s *state) judged(match rating.Pairing) rating.Pairing {
	// Where tuning met the same games often, so does this match, and it has the luck that chose the values.
	const tolerableRepeats = 0.1
	if float64(s.Repeats) > tolerableRepeats*float64(s.games()) {
		match.Estimate = rating.Estimate{Note: "the values were tuned on these same few games, " +
			"so the match is no test of them; play a tournament on other openings"}
	}
	return match
}

// matchDir names the closing match's folder. A run that is extended ends elsewhere, and so has a match of its own.
func (s *state) matchDir(dir string) string {
	return filepath.Join(dir, fmt.Sprintf("match-%d", s.games()))
}
