// Package tune fits evaluation weights to the results of games, by Texel's
// method, and says how far the fit can be trusted.
//
// [Run] holds out some whole games, fits the sigmoid that turns a score into an
// expected result, chooses a ridge toward the starting weights by
// cross-validation, and minimises the loss with gonum. Its standard errors and
// intervals treat a game, not a position, as one observation.
//
// The same data, settings and seed give the same weights with any number of workers.
package tune

import (
	"context"
	"runtime"
	"slices"
	"time"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/tune/internal/sparse"
)

// Stage is a part of a tuning.
type Stage string

// The stages, in order. The first two count positions and the next two passes.
const (
	Sampling      Stage = "sampling" // only when Settings.MaxPositions leaves some out
	Loading       Stage = "loading"
	ChoosingRidge Stage = "choosing the ridge"
	Fitting       Stage = "fitting"
	Measuring     Stage = "estimating errors"
)

// Progress is how far a stage has come. Total is 0 when it is not known.
type Progress struct {
	Stage       Stage
	Done, Total int64
}

// Options are the circumstances of a tuning. The zero value will do.
type Options struct {
	Seed    uint64 // picks the games that are sampled and held out
	Workers int    // 0 is all cores
	// FirstInput is the place of the source's first input in a longer series. Tunings
	// on overlapping stretches of it, with one seed, hold out the same games.
	FirstInput int
	// MemoryBytes is the most that the positions may take; 0 is what the machine has free.
	MemoryBytes int64

	Progress func(Progress) // may be nil
	Warn     func(string)   // may be nil; the warnings are also in the Result
}

// A tuning is the state of one call to Run.
type tuning struct {
	settings Settings
	options  Options
	model    *model
	layout   *sparse.Layout
	warnings []string

	train, holdout buckets
	calculator     *calculator
	usage          []sparse.Usage // by term, in the training games
	slope          float64        // of the starting weights, in logits a centipawn
	uninformed     bool           // the results gave no sign of that slope

	// shown is a sample of the held-out games, with their results unblended.
	shown        []*sparse.Block
	shownResults []float32

	passTime      time.Duration
	passPositions int64
}

// Run tunes weights on the positions of source, beginning at start, which must
// be for the same game. It writes no file.
func Run(ctx context.Context, source *datasets.Source, start *eval.Weights, settings Settings, options Options) (Result, error) {
	began := time.Now()
	start, err := start.For(source.Variant())
	if err != nil {
		return Result{}, err
	}
	t, err := newTuning(start, settings, options)
	if err != nil {
		return Result{}, err
	}
	data, err := t.load(ctx, source)
	if err != nil {
		return Result{}, err
	}
	loadTime := time.Since(began)
	result, err := t.run(ctx, data)
	if err != nil {
		return Result{}, err
	}
	result.LoadSeconds, result.Seconds = loadTime.Seconds(), time.Since(began).Seconds()
	return result, nil
}

func newTuning(start *eval.Weights, settings Settings, options Options) (*tuning, error) {
	if err := settings.Validate(); err != nil {
		return nil, err
	}
	if options.Workers < 1 {
		options.Workers = runtime.GOMAXPROCS(0)
	}
	t := &tuning{settings: settings, options: options, warnings: []string{}}
	var err error
	if t.model, err = newModel(start, settings, t.warn); err != nil {
		return nil, err
	}
	if t.layout, err = t.model.newLayout(); err != nil {
		return nil, err
	}
	loss := sparse.SquaredError
	if settings.Loss == CrossEntropy {
		loss = sparse.CrossEntropy
	}
	t.calculator = newCalculator(t.layout, loss, options.Workers)
	return t, nil
}

func (t *tuning) run(ctx context.Context, data buckets) (Result, error) {
	if err := t.prepare(data); err != nil {
		return Result{}, err
	}
	result := Result{
		Variant: t.model.variant.String(), Seed: t.options.Seed, RidgeTrials: []RidgeTrial{},
		Games: data.games(), Positions: data.positions(), HoldoutPositions: t.holdout.positions(),
	}
	fitter, err := t.newFitter(ctx)
	if err != nil {
		return Result{}, err
	}
	switch {
	case t.settings.Ridge != nil:
		result.Ridge = *t.settings.Ridge
	case t.uninformed:
		result.Ridge = cautiousRidge
	default:
		if result.Ridge, result.RidgeTrials, err = fitter.chooseRidge(ctx); err != nil {
			return Result{}, err
		}
	}
	parameters, err := fitter.fit(ctx, &result)
	if err != nil {
		return Result{}, err
	}
	t.progress(Progress{Stage: Measuring})
	if err := fitter.conclude(ctx, t.model.weights(t.slope, parameters), &result); err != nil {
		return Result{}, err
	}
	result.PassSeconds = t.passTime.Seconds() * float64(result.Positions) / float64(t.passPositions)
	result.Warnings = slices.Clone(t.warnings)
	return result, nil
}

// prepare splits the games, fits the sigmoid and sets the targets.
func (t *tuning) prepare(data buckets) (err error) {
	const shownPositions = 1 << 19
	if t.train, t.holdout, err = data.split(t.settings.Holdout); err != nil {
		return err
	}
	if t.slope, err = t.fitStartSlope(); err != nil {
		return err
	}
	t.usage = t.calculator.usage(t.train)
	t.shown, _ = t.holdout.sample(shownPositions)
	t.shownResults = targetsOf(t.shown)
	if t.settings.Lambda > 0 {
		return t.blendScores()
	}
	return nil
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
