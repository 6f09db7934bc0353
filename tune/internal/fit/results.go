package fit

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/optimize"
)

// An Estimate is weights in logits, and their errors.
type Estimate struct {
	Weights []float64
	Errors  Errors
	Stop    Stop
}

// OnResults fits another model of the same terms to the results of all games, the
// held-out ones included, at one strength of ridge. It owes nothing to the fitter's starting
// weights or to search scores, and so must come before Prepare blends those in.
func (f *Fitter) OnResults(ctx context.Context, p Problem, strength float64) (Estimate, error) {
	const maxPasses = 200
	settings := Settings{Method: func() optimize.Method { return new(optimize.LBFGS) }, MaxPasses: maxPasses}
	plain := &Fitter{
		Usage: f.Usage, settings: settings, model: p.Model, calculator: f.calculator,
		train: slices.Concat(f.holdout, f.train),
	}
	sample := plain.train.sample(roughSample)
	slope := fitSlope(f.calculator.scores(sample, p.Model.Start), sample.targets(), f.settings.Loss)
	plain.Slope = max(slope, MinK*SlopePerK)
	if err := plain.shape(p, sample); err != nil {
		return Estimate{}, err
	}
	ridge, origin := Ridge{strength, strength}, make([]float64, p.Model.Parameters())
	parameters, stop, err := plain.descend(ctx, plain.train, ridge, finalTolerance, origin, func([]float64, float64) {})
	if err != nil {
		return Estimate{}, err
	}
	plain.fitted = parameters
	estimate := Estimate{Weights: p.Model.weights(plain.Slope, parameters), Stop: stop}
	estimate.Errors, err = plain.errors(ctx, ridge, ratioSample)
	return estimate, err
}
