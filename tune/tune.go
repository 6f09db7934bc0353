// Package tune fits evaluation weights to the results of games, by Texel's
// method, and says how far the fit can be trusted.
//
// [Run] holds out some whole games, fits the sigmoid that turns a score into an
// expected result, chooses a ridge toward the starting weights by
// cross-validation, and minimises the loss with gonum. Its standard errors and
// intervals treat a game, not a position, as one observation. [RunTrace] does the
// same for the terms of any other program.
//
// The same data, settings and seed give the same weights with any number of workers.
//
// [TrainNetwork] trains a neural network on the same data instead.
package tune

import (
	"context"
	"slices"
	"time"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/ordered"
	"github.com/sparchess/spar/tune/internal/fit"
)

// Stage is a part of a tuning.
type Stage string

// The stages, in order. Sampling and Loading count positions, and ChoosingRidge and Fitting passes.
const (
	Sampling      Stage = "sampling" // only when Settings.MaxPositions leaves some out
	Loading       Stage = "loading"
	Preparing     Stage = "preparing the fit"
	ChoosingRidge Stage = "choosing the ridge"
	Fitting       Stage = "fitting"
	Measuring     Stage = "estimating errors"
	// Training follows Loading for a network, and counts positions over all epochs.
	Training Stage = "training"
)

// Progress is how far a stage has come. Total is 0 when it is not known.
type Progress struct {
	Stage       Stage
	Done, Total int64
	Loss        float64 // so far in this epoch, while Training
}

// Options are the circumstances of a tuning. The zero value will do.
type Options struct {
	Seed    uint64 // picks the games that are sampled and held out
	Workers int    // 0 is all cores
	// FirstInput is the place of the source's first input in a longer series. Tunings
	// on overlapping stretches of it, with one seed, hold out the same games.
	FirstInput int
	// MemoryBytes is the most that the positions may take; 0 is what the machine has free.
	// TrainNetwork keeps the rest in a scratch file, beside Checkpoint or else in the current folder.
	MemoryBytes int64
	// Gated says that the caller played the games itself, and that a match will judge the weights.
	// They are then offered even if the held-out loss rose, as that of a few games often does by chance.
	Gated bool
	// NoValues saves the time of finding the piece values and the weights' errors.
	NoValues bool

	// Checkpoint, if set, is a file that TrainNetwork writes after each epoch. The same
	// training goes on from it. Remove it once the network has been saved.
	Checkpoint string
	// Afresh starts a network from nothing, which is an even guess. The given weights are then only a baseline.
	Afresh bool

	Progress func(Progress) // may be nil
	Warn     func(string)   // may be nil; the warnings are also in the Result
}

// An evaluation adapts a set of terms to the fitter.
type evaluation interface {
	// load fills the corpus of a loader, and says what the terms in it are.
	load(ctx context.Context, in *loader) (fit.Problem, error)
	// beforeFit learns what it can while the targets are still the results.
	beforeFit(ctx context.Context, t *tuning, f *fit.Fitter, result *Result) error
	// adopt makes weights in logits the result's, and returns them just as they will be saved.
	adopt(t *tuning, f *fit.Fitter, weights []float64, result *Result) []float64
	// describe lists the terms of the adopted weights, with the errors of the fitted ones.
	describe(ctx context.Context, t *tuning, f *fit.Fitter, fitted []float64, result *Result) error
}

// A tuning is the state of one run.
type tuning struct {
	settings   Settings
	options    Options
	evaluation evaluation
	problem    fit.Problem
	warnings   []string
	// unknownGames says why the positions of one game cannot be told, if they cannot.
	unknownGames string
	// These ridges then make up for the positions of a game counting as independent.
	leastRidge, valuesRidge float64
}

// Run tunes weights on the positions of source, beginning at start, which must
// be for the same game. It writes no file.
func Run(
	ctx context.Context, source *datasets.Source, start *eval.Weights, settings Settings, options Options,
) (Result, error) {
	start, err := start.For(source.Variant())
	if err != nil {
		return Result{}, err
	}
	t, err := newTuning(settings, options)
	if err != nil {
		return Result{}, err
	}
	m, err := newModel(start, settings, t.warn)
	if err != nil {
		return Result{}, err
	}
	return t.run(ctx, source, m)
}

func newTuning(settings Settings, options Options) (*tuning, error) {
	options.Workers = ordered.Workers(options.Workers)
	return &tuning{settings: settings, options: options, valuesRidge: 1, warnings: []string{}}, settings.Validate()
}

func (t *tuning) run(ctx context.Context, source *datasets.Source, e evaluation) (Result, error) {
	began := time.Now()
	t.evaluation = e
	data, err := t.load(ctx, source)
	if err != nil {
		return Result{}, err
	}
	result := Result{Variant: source.Variant().String(), LoadSeconds: time.Since(began).Seconds()}
	err = t.fit(ctx, data, &result)
	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	if err != nil {
		return Result{}, t.advise(err)
	}
	result.Seconds = time.Since(began).Seconds()
	return result, nil
}

// begin holds games out and fits K.
func (t *tuning) begin(ctx context.Context, data *fit.Corpus, result *Result) (*fit.Fitter, error) {
	s := t.settings
	f, err := fit.New(ctx, t.problem, data, fit.Settings{
		Loss: s.loss(), Method: s.method, K: s.K, Lambda: s.Lambda, Holdout: s.Holdout,
		MaxPasses: s.MaxPasses, Workers: t.options.Workers, Warn: t.warn,
	})
	if err != nil {
		return nil, err
	}
	result.Games, result.RepeatedGames, result.Positions = data.Games(), data.RepeatedGames, data.Positions
	result.Seed, result.HoldoutPositions = t.options.Seed, f.HoldoutPositions()
	result.GamesUnknown = t.unknownGames != ""
	result.Pieces = map[string]PieceValue{}
	t.progress(Progress{Stage: Preparing})
	return f, t.evaluation.beforeFit(ctx, t, f, result)
}

func (t *tuning) fit(ctx context.Context, data *fit.Corpus, result *Result) error {
	f, err := t.begin(ctx, data, result)
	if err != nil {
		return err
	}
	if err := f.Prepare(t.problem); err != nil {
		return err
	}
	if err := t.chooseRidge(ctx, f, result); err != nil {
		return err
	}
	fitted, stop, err := f.Fit(ctx, result.ridge(), func(train, holdout float64) {
		result.History = append(result.History, Pass{train, holdout})
		t.progress(Progress{Stage: Fitting, Done: int64(len(result.History))})
	})
	if err != nil {
		return err
	}
	result.Stop, result.Passes = string(stop), len(result.History)
	result.HoldoutLossBefore = result.History[0].HoldoutLoss
	t.progress(Progress{Stage: Measuring})
	if err := t.conclude(ctx, f, fitted, result); err != nil {
		return err
	}
	t.warnOfDoubts(f, result)
	result.PassSeconds, result.Warnings = f.PassSeconds(data.Positions), slices.Clone(t.warnings)
	return nil
}

func (t *tuning) chooseRidge(ctx context.Context, f *fit.Fitter, result *Result) error {
	result.RidgeTrials = []RidgeTrial{}
	if given := t.settings.Ridge; given != nil {
		result.Ridge, result.ScalarRidge = *given, fit.RidgeOf(*given).Scalars
		return nil
	}
	var passes int64
	ridge, trials, err := f.ChooseRidge(ctx, t.leastRidge, func() {
		passes++
		t.progress(Progress{Stage: ChoosingRidge, Done: passes})
	})
	result.Ridge, result.ScalarRidge = ridge.Tables, ridge.Scalars
	for _, trial := range trials {
		result.RidgeTrials = append(result.RidgeTrials, RidgeTrial{trial.Tables, trial.Scalars, trial.Loss})
	}
	return err
}

func (t *tuning) warn(message string) {
	t.warnings = append(t.warnings, message)
	if t.options.Warn != nil {
		t.options.Warn(message)
	}
}

func (t *tuning) progress(p Progress) {
	if t.options.Progress != nil {
		t.options.Progress(p)
	}
}
