package tune

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"
)

const (
	// The share of the loss that a fit may leave ungained.
	finalTolerance = 1e-7
	trialTolerance = 1e-6

	// guideSample is enough positions for a curvature that only guides the descent.
	guideSample = 1 << 17
	// leastGuideRidge keeps the steps short where that sample saw nothing.
	leastGuideRidge = 1.0 / 27

	// Ridges are tried at powers of ridgeStep, up to ridgeSteps either way from 1.
	ridgeStep  = 3
	ridgeSteps = 6
	topRidge   = 729
	// cautiousRidge holds even the piece values near their start.
	cautiousRidge = 100 * topRidge
	// The training games are cut into folds, and as many take their turn at
	// being left out as it takes to judge a ridge by about judgedPositions.
	folds           = 5
	judgedPositions = 200_000
)

// A fitter minimises the penalised loss of any part of the training games.
type fitter struct {
	*tuning
	prior     prior
	curvature *mat.SymDense // at the start
	roots     map[float64]blas64.Triangular
}

func (t *tuning) newFitter(ctx context.Context) (*fitter, error) {
	start := t.model.weights(t.slope, make([]float64, t.model.parameters()))
	curvature, err := t.calculator.curvature(ctx, t.train, t.model, start, guideSample)
	if err != nil {
		return nil, err
	}
	prior, err := newPrior(t.model, t.usage, curvature, t.calculator.noise(t.train, t.model, start))
	return &fitter{t, prior, curvature, map[float64]blas64.Triangular{}}, err
}

// descent prepares a fit to data. After each pass it calls seen with the
// weights and their total loss, without the penalty.
func (f *fitter) descent(data buckets, ridge, tolerance float64, seen func(weights []float64, loss float64)) (*descent, error) {
	guide := max(ridge, leastGuideRidge)
	if _, ok := f.roots[guide]; !ok {
		factors, err := f.prior.factorWith(guide, f.curvature)
		if err != nil {
			return nil, err
		}
		f.roots[guide] = choleskyRoot(factors)
	}
	objective := func(parameters []float64) (float64, []float64) {
		began := time.Now()
		weights := f.model.weights(f.slope, parameters)
		loss, byWeight := f.calculator.sumWithGradient(data, weights)
		f.passTime += time.Since(began)
		f.passPositions += data.positions()
		seen(weights, loss)
		gradient := f.model.gather(byWeight)
		return loss + f.prior.charge(ridge, parameters, gradient), gradient
	}
	return &descent{objective: objective, root: f.roots[guide], method: f.settings.Method, tolerance: tolerance, maxPasses: f.settings.MaxPasses}, nil
}

// fit fits all the training games, and records how it went.
func (f *fitter) fit(ctx context.Context, result *Result) (parameters []float64, err error) {
	d, err := f.descent(f.train, result.Ridge, finalTolerance, func(weights []float64, loss float64) {
		result.History = append(result.History, Pass{loss / float64(f.train.positions()), f.calculator.mean(f.holdout, weights)})
		f.progress(Progress{Stage: Fitting, Done: int64(len(result.History))})
	})
	if err != nil {
		return nil, err
	}
	parameters, result.Stop, err = d.run(ctx, make([]float64, f.model.parameters()))
	result.Passes = d.passes
	return parameters, err
}

// chooseRidge walks from a ridge of 1 for as long as the loss of left-out
// training games falls. The held-out games take no part, so that their loss
// stays an honest verdict.
func (f *fitter) chooseRidge(ctx context.Context) (float64, []RidgeTrial, error) {
	v := newValidator(f)
	best, err := v.try(ctx, 1)
	if err != nil {
		return 0, nil, err
	}
	for _, step := range []float64{ridgeStep, 1.0 / ridgeStep} {
		for range ridgeSteps {
			next, err := v.try(ctx, best.Ridge*step)
			if err != nil {
				return 0, nil, err
			}
			if next.Loss >= best.Loss {
				break
			}
			best = next
		}
		if best.Ridge != 1 {
			break
		}
	}
	slices.SortFunc(v.trials, func(a, b RidgeTrial) int { return cmp.Compare(a.Ridge, b.Ridge) })
	return best.Ridge, v.trials, nil
}

// A validator judges ridges by cross-validation.
type validator struct {
	*fitter
	folds  int
	fitted [][]float64 // the last parameters of each fold in use, to start the next from
	trials []RidgeTrial
	passes int64
}

func newValidator(f *fitter) *validator {
	v := &validator{fitter: f, folds: min(folds, len(f.train))}
	foldSize := max(f.train.positions()/int64(v.folds), 1)
	for range min(max((judgedPositions+foldSize/2)/foldSize, 1), int64(v.folds)) {
		v.fitted = append(v.fitted, make([]float64, f.model.parameters()))
	}
	return v
}

func (v *validator) try(ctx context.Context, ridge float64) (RidgeTrial, error) {
	var loss float64
	var positions int64
	for fold := range v.fitted {
		leftOut, rest := v.train.fold(fold, v.folds)
		d, err := v.descent(rest, ridge, trialTolerance, func([]float64, float64) {
			v.passes++
			v.progress(Progress{Stage: ChoosingRidge, Done: v.passes})
		})
		if err != nil {
			return RidgeTrial{}, err
		}
		if v.fitted[fold], _, err = d.run(ctx, v.fitted[fold]); err != nil {
			return RidgeTrial{}, err
		}
		loss += v.calculator.sum(leftOut, v.model.weights(v.slope, v.fitted[fold]))
		positions += leftOut.positions()
	}
	trial := RidgeTrial{ridge, loss / float64(positions)}
	v.trials = append(v.trials, trial)
	return trial, nil
}
