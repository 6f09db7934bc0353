package spsa

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/distinct"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/internal/opening"
	"github.com/sparchess/spar/selfplay/tournament"
)

func cheapRun(t *testing.T, games int64, params ...string) (Settings, Options) {
	t.Helper()
	variant, err := rules.ParseVariant("quangtrung")
	if err != nil {
		t.Fatal(err)
	}
	settings := DefaultSettings()
	settings.Params, settings.Games, settings.MatchGames = params, games, 4
	settings.Pairs, settings.Nodes, settings.Openings.MaxImbalance = 2, 60, 0
	return settings, Options{
		Variant: variant, Engine: tournament.Engine{Weights: eval.Material(variant)},
		Seed: new(uint64(1)), Dir: t.TempDir(),
	}
}

func mustRun(t *testing.T, settings Settings, options Options) Result {
	t.Helper()
	result, err := Run(t.Context(), settings, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTrialsClimbANoisyHill(t *testing.T) {
	params := []Param{{Min: 0, Max: 1000, Step: 20}, {Min: 0, Max: 9, Step: 0.6}, {Min: 0, Max: 50, Step: 5}}
	values, peak := []float64{600, 7, 35}, []float64{500, 4, 60} // The last peak is out of range.
	elo := func(point []float64) (elo float64) {
		for i, p := range params {
			steps := (point[i] - peak[i]) / p.Step
			elo -= 2 * steps * steps
		}
		return elo
	}
	settings := Settings{Games: 40_000, Pairs: 8}
	random := rand.New(rand.NewPCG(1, 2))
	for k := range settings.iterations() {
		trial := newTrial(params, values, settings.learningRate(), k, settings.iterations(), random)
		netWins := 0
		for range settings.gamesPerIteration() {
			if netWins--; random.Float64() < 1/(1+math.Pow(10, (elo(trial.minus)-elo(trial.plus))/400)) {
				netWins += 2
			}
		}
		trial.learn(params, values, netWins)
	}
	for i, p := range params {
		if best := p.clamp(peak[i]); math.Abs(values[i]-best) > p.Step || values[i] > p.Max {
			t.Errorf("parameter %d ended at %.1f, want within %g of %g", i, values[i], p.Step, best)
		}
	}
}

func TestAnInterruptedRunEndsAsAnUnbrokenOne(t *testing.T) {
	testenv.Slow(t)
	settings, options := cheapRun(t, 24)
	options.Workers = 1
	want := mustRun(t, settings, options)
	if len(want.Params) != len(slices.DeleteFunc(search.Params(), search.Param.NeedsClock)) {
		t.Errorf("tuned %d parameters, want all but the clock's", len(want.Params))
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options.Dir, options.Workers = t.TempDir(), 3
	options.Progress = func(p selfplay.Progress) {
		done := p.Done
		if done == 12 {
			cancel()
		}
	}
	if _, err := Run(ctx, settings, options); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want an interruption", err)
	}
	first := int64(-1)
	options.Seed, options.Progress = nil, func(p selfplay.Progress) {
		done := p.Done
		if first < 0 {
			first = done
		}
	}
	got := mustRun(t, settings, options)
	if first != 12 || !reflect.DeepEqual(got.Match, want.Match) ||
		readFile(t, got.History) != readFile(t, want.History) || readFile(t, got.File) != readFile(t, want.File) {
		t.Errorf("resumed at game %d to %+v, want %+v", first, got, want)
	}
	if rows := strings.Count(readFile(t, got.History), "\n"); rows != 8 {
		t.Errorf("the history has %d lines, want a header, the start and 6 iterations", rows)
	}

	settings.Games = 28
	if got := mustRun(t, settings, options); got.Games != 28 {
		t.Errorf("extended to %d games", got.Games)
	}
	for want, change := range map[string]func(*Settings){
		"pairs = 2, not 3":     func(s *Settings) { s.Pairs = 3 },
		"extended but not cut": func(s *Settings) { s.Games = 4 },
	} {
		other := settings
		change(&other)
		if _, err := Run(t.Context(), other, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestBadParametersAreRefused(t *testing.T) {
	for params, want := range map[string]string{
		"futility":                      "no search parameter",
		"=5":                            "no name",
		"razor_margin=1.5":              "whole number",
		"razor_margin,step=0":           "above 0",
		"razor_margin,step=NaN":         "above 0",
		"razor_margin,stride=2":         "unknown key",
		"razor_margin,min=-5":           "takes only",
		"razor_margin=5,min=5,max=5":    "nothing to tune",
		"razor_margin=5,min=10,max=900": "outside 10 to 900",
		"razor_margin RAZOR_MARGIN":     "twice",
	} {
		settings, options := cheapRun(t, 4, strings.Fields(params)...)
		if _, err := Run(t.Context(), settings, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", params, err, want)
		}
	}
}

func TestALongHistoryIsThinnedEvenly(t *testing.T) {
	s := state{History: []snapshot{{}}}
	for range 5000 {
		s.advance(0, 0)
	}
	if last := len(s.History) - 1; last != 625 || s.History[1].Iterations != 8 || s.History[last].Iterations != 5000 {
		t.Errorf("kept %d snapshots, from %v to %v", last+1, s.History[1], s.History[last])
	}
}

func TestAFirstStepSuitsTheValue(t *testing.T) {
	for _, c := range []struct {
		p    Param
		want float64 // zero for a refusal
	}{
		{Param{Start: 76, Min: -100_000, Max: 100_000}, 15.2},
		{Param{Start: -76, Min: -100_000, Max: 100_000, rangeIsUsers: true}, 15.2},
		{Param{Start: 3, Min: 0, Max: 1000}, 1},
		{Param{Start: 100, Min: 0, Max: 200}, 10},
		{Param{Start: 0, Min: -100, Max: 100}, 10},
		{Param{Start: 0, Min: -100_000, Max: 100_000}, 0},
		{Param{Start: 0, Min: -400, Max: 400, rangeIsUsers: true}, 40},
		{Param{Start: 0, Min: -100_000, Max: 100_000, Step: 7}, 7},
	} {
		err := c.p.settleStep()
		if c.p.Step != c.want || (err != nil) != (c.want == 0) || err != nil && !strings.Contains(err.Error(), "step=") {
			t.Errorf("%+v: want a step of %g (%v)", c.p, c.want, err)
		}
	}
}

func TestAResumedRunKeepsTheStepThatItWasGiven(t *testing.T) {
	s := state{Setup: setup{Deal: &opening.Spec{}, Tuning: []Param{{Min: -100_000, Max: 100_000, stepIsOurs: true}, {Step: 3}}}}
	err := s.settleSteps(setup{Tuning: []Param{{Step: 10_000}, {Step: 4}}})
	if got := s.Setup.Tuning; err != nil || got[0].Step != 10_000 || got[1].Step != 3 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAnIntsStepIsAtLeastAHalf(t *testing.T) {
	requests, err := readParamFile("testdata/zero-step.txt")
	if err != nil || requests[0].fields["step"] != 20 || requests[1].fields["step"] != 0.5 {
		t.Errorf("got %+v, %v", requests, err)
	}
	for _, line := range []string{"x, float, 3, 2, 5, 0, 0.002", "x, int, 3, 2, 5, -1, 0.002"} {
		if _, err := parseParamLine(line); err == nil {
			t.Errorf("%q was accepted", line)
		}
	}
}

func TestARepeatedPairMovesTheValuesOnce(t *testing.T) {
	s := state{seen: distinct.Set{}}
	first := s.netWins([]pair{{1, 2}, {2, -1}, {1, 2}})
	if second := s.netWins([]pair{{2, 1}, {1, 2}}); first != 1 || second != 0 || s.Repeats != 6 || s.Stale != 1 {
		t.Errorf("%d and %d net wins, with %d repeats", first, second, s.Repeats)
	}
}

func TestTuningEndsWhenTheOpeningsGiveNoNewGame(t *testing.T) {
	testenv.Slow(t)
	start := func() (Settings, Options) {
		settings, options := cheapRun(t, 100_000, "razor_margin")
		settings.Openings.RandomPlies, settings.Adjudication.MaxPlies = new(0), 6
		return settings, options
	}
	settings, options := start()
	want := mustRun(t, settings, options)
	if !want.Exhausted || want.Games > 400 || want.Repeats < want.Games-20 || want.Match.Games() != 2 ||
		want.Match.Elo != nil || !strings.Contains(want.Match.Note, "no test of them") {
		t.Errorf("got %+v", want)
	}
	if kept, err := jobfolder.ReadWarnings(options.Dir); err != nil || !strings.Contains(strings.Join(kept, " "), "tuning ended after") {
		t.Errorf("the folder keeps %q (%v)", kept, err)
	}

	settings, options = start()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options.Progress = func(p selfplay.Progress) {
		done := p.Done
		if done == 12 {
			cancel()
		}
	}
	if _, err := Run(ctx, settings, options); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want an interruption", err)
	}
	if got := mustRun(t, settings, options); got.Games != want.Games || got.Repeats != want.Repeats {
		t.Errorf("resumed to %+v, want %+v", got, want)
	}
}

func TestAFolderKeepsTheParametersThatItBeganWith(t *testing.T) {
	got, err := resolve(t.Context(), nil, []Param{{Name: "razor_margin", Start: 123}}, nil, engine.Spec{}, nil)
	if err != nil || len(got) != 1 || got[0].Start != 123 {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := resolve(t.Context(), []request{{name: "effort_time"}}, nil, nil, engine.Spec{}, nil); err == nil {
		t.Error("the clock's use was tuned without a clock")
	}
}
