// Package fit finds the weights of a linear evaluation that best predict the
// results of games. It knows terms, priors and sparse rows, and no game.
//
// An adapter describes its terms as a [Problem] and packs its positions into a
// [Corpus]. A [Fitter] then holds some games out, fits the sigmoid, chooses the
// ridge, minimises the loss and estimates the errors. No result depends on the
// number of workers.
package fit

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/sparchess/spar/tune/internal/sparse"
)

const (
	// The share of the loss that a fit may leave ungained.
	finalTolerance = 1e-7
	trialTolerance = 1e-6

	// guideSample is enough positions for a curvature that only guides the descent.
	guideSample = 1 << 17
	// roughSample is enough for that if the model is small and its ridge is known.
	roughSample = 1 << 15
	// leastGuideRidge keeps the steps short where that sample saw nothing.
	leastGuideRidge = 1.0 / 27
)

// ErrNothingToLearn is in the error for games that are too few, or whose results cannot be used.
var ErrNothingToLearn = errors.New("nothing to learn")

// A Problem is an evaluation to tune.
type Problem struct {
	Model  *Model
	Layout *sparse.Layout
	// Prior returns families that cover the model's parameters, in their order.
	Prior func(usage []sparse.Usage, slope float64) []Family
}

// Settings say how to fit.
type Settings struct {
	Loss      sparse.Loss
	Method    func() optimize.Method
	K         float64 // 0 to fit it
	Lambda    float64 // the share of the search score in the target
	Holdout   float64 // the share of games held out
	MaxPasses int
	Workers   int
	Warn      func(string)
}

// A Fitter minimises the penalised loss of any part of the training games.
type Fitter struct {
	Usage []sparse.Usage // by term, in the training games
	Slope float64        // of the starting weights, in logits a centipawn
	// OwnSlope is the one that suits the starting weights, even if K is given. It is 0 if none is known.
	OwnSlope float64
	// Uninformed says that K is to be fitted, and that the results gave no sign of it.
	Uninformed bool

	settings       Settings
	model          *Model
	calculator     *calculator
	train, holdout buckets

	// shown is a sample of the held-out games, with their results unblended.
	shown        sample
	shownResults []float32

	prior     prior
	curvature *curvature
	fitted    []float64 // the parameters that Fit found

	passTime      time.Duration
	passPositions int64
}

// New splits the games and fits the sigmoid. It uses up data.
// Once ctx has ended, nothing that the fitter returns means anything.
func New(ctx context.Context, p Problem, data *Corpus, s Settings) (*Fitter, error) {
	const shownPositions = 1 << 19
	train, holdout, ok := data.take().split(s.Holdout)
	if !ok {
		return nil, fmt.Errorf("%w: too few games to fit some and hold others out: %d; a useful tuning needs hundreds",
			ErrNothingToLearn, data.Games())
	}
	f := &Fitter{
		settings: s, model: p.Model, calculator: newCalculator(ctx, p.Layout, s.Loss, s.Workers),
		train: train, holdout: holdout,
	}
	if err := f.fitStartSlope(); err != nil {
		return nil, err
	}
	f.Usage = f.calculator.usage(train)
	f.shown = holdout.sample(shownPositions)
	f.shownResults = f.shown.targets()
	return f, ctx.Err()
}

// Prepare sets the targets and the prior of the problem that New was given. It comes before any fit.
func (f *Fitter) Prepare(p Problem) error {
	if f.settings.Lambda > 0 {
		if err := f.blendScores(); err != nil {
			return err
		}
	}
	return f.shape(p, f.train.sample(guideSample))
}

// shape sets the prior, and measures the curvature at the start.
func (f *Fitter) shape(p Problem, guide sample) (err error) {
	if f.prior, err = newPrior(p.Prior(f.Usage, f.Slope)); err != nil {
		return err
	}
	f.curvature = newCurvature(f.calculator, f.model, f.prior)
	start := f.Start()
	f.prior.calibrate(f.curvature.measure(guide, start), f.calculator.noise(f.train, f.model, start))
	return f.calculator.cancelled()
}

// Start returns the starting weights in logits.
func (f *Fitter) Start() []float64 {
	return f.model.weights(f.Slope, make([]float64, f.model.Parameters()))
}

// guide factors the curvature at the start for a ridge. A large factor costs as
// much as dozens of passes, so it serves the neighbouring ridges too.
func (f *Fitter) guide(ridge Ridge) error {
	const large, neighbouring = 1200, ridgeStep * 1.01
	ridge = Ridge{max(ridge.Tables, leastGuideRidge), max(ridge.Scalars, leastGuideRidge)}
	if last := f.curvature.ridge; last != nil {
		if *last == ridge || f.model.Parameters() > large && ridge.within(neighbouring, *last) {
			return nil
		}
	}
	return f.curvature.factor(ridge)
}

// descend fits data, from the parameters at origin. After each pass it calls seen with the
// weights and their total loss, without the penalty.
func (f *Fitter) descend(ctx context.Context, data buckets, ridge Ridge, tolerance float64, origin []float64,
	seen func(weights []float64, loss float64),
) ([]float64, Stop, error) {
	if err := f.guide(ridge); err != nil {
		return nil, "", err
	}
	runs := f.calculator.runs(data)
	objective := func(parameters []float64) (float64, []float64) {
		began := time.Now()
		weights := f.model.weights(f.Slope, parameters)
		loss, byWeight := f.calculator.sumWithGradient(runs, weights)
		f.passTime += time.Since(began)
		f.passPositions += data.positions()
		seen(weights, loss)
		gradient := f.model.gather(byWeight)
		return loss + f.prior.charge(ridge, parameters, gradient), gradient
	}
	d := descent{
		objective: objective, expected: f.curvature.blocks,
		method: f.settings.Method(), tolerance: tolerance, maxPasses: f.settings.MaxPasses,
	}
	return d.run(ctx, origin)
}

// Fit fits all the training games, and returns the weights in logits. It gives
// passed the mean losses at each pass, of which the first is at the start.
func (f *Fitter) Fit(ctx context.Context, ridge Ridge, passed func(train, holdout float64)) ([]float64, Stop, error) {
	seen := func(weights []float64, loss float64) {
		passed(loss/float64(f.train.positions()), f.calculator.mean(f.holdout, weights))
	}
	origin := make([]float64, f.model.Parameters())
	parameters, stop, err := f.descend(ctx, f.train, ridge, finalTolerance, origin, seen)
	if err != nil {
		return nil, "", err
	}
	f.fitted = parameters
	return f.model.weights(f.Slope, parameters), stop, nil
}

// Retreat takes the weights that Fit gave halfway back to their start, and returns them.
func (f *Fitter) Retreat() []float64 {
	floats.Scale(0.5, f.fitted)
	return f.model.weights(f.Slope, f.fitted)
}

// Losses returns the mean losses of weights in logits.
func (f *Fitter) Losses(weights []float64) (train, holdout float64) {
	return f.calculator.mean(f.train, weights), f.calculator.mean(f.holdout, weights)
}

// HeldOut returns the scores, in logits, and the results of a sample of the held-out games.
func (f *Fitter) HeldOut(weights []float64) (scores []float64, results []float32) {
	return f.calculator.scores(f.shown, weights), f.shownResults
}

// HoldoutPositions returns their number.
func (f *Fitter) HoldoutPositions() int64 { return f.holdout.positions() }

// PassSeconds returns how long a pass over so many positions has taken.
func (f *Fitter) PassSeconds(positions int64) float64 {
	return f.passTime.Seconds() * float64(positions) / float64(f.passPositions)
}
