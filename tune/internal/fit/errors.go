package fit

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/sparchess/spar/internal/ordered"
)

// The curvature that sets the errors takes one position in errorStride, but at least
// weightSample of them for single weights, and ratioSample for their ratios.
const errorStride, weightSample, ratioSample = 4, 1 << 17, 1 << 19

// Errors is the error of the fitted weights as a sum of independent
// parts: each row is one standard deviation of one part, by weight, in logits.
// The variance of anything linear in the weights is a sum of squares over rows.
type Errors struct {
	parts   [][]float64
	freedom float64 // degrees of freedom of the estimate
}

// Errors returns the errors of the weights that Fit gave at a ridge, for a model of at
// most MaxDense parameters. The fitter can fit no more after it.
func (f *Fitter) Errors(ctx context.Context, ridge Ridge) (Errors, error) {
	return f.errors(ctx, ridge, weightSample)
}

func (f *Fitter) errors(ctx context.Context, ridge Ridge, least int64) (Errors, error) {
	e := Errors{freedom: float64(len(f.train) - 1)}
	err := f.errorParts(ctx, ridge, least, func(moves []float64) {
		e.parts = append(e.parts, f.model.weights(0, moves))
	})
	return e, err
}

// StandardErrors is Errors for each weight alone, in far less memory.
func (f *Fitter) StandardErrors(ctx context.Context, ridge Ridge) ([]float64, error) {
	variances := make([]float64, f.model.Parameters())
	err := f.errorParts(ctx, ridge, weightSample, func(moves []float64) { addSquares(variances, moves) })
	return f.model.weights(0, roots(variances)), err
}

// errorParts visits how far each part moves the parameters. There are three kinds.
//
// With A the penalised curvature, the sampling of the games gives the sandwich
// inv(A)*N'*N*inv(A), for the gradient's noise N.
//
// The ridge adds the bias that it would cause if the true weights lay as far
// from the start as it expects; without that, a square that was never seen
// would seem exactly known.
//
// A ridge above 1 expects too little for that: it says that the games are too few to
// improve on the start, and not that the start is true. So the first two kinds are
// those at a ridge of 1, and the third is the way from the fit at that ridge to these weights.
func (f *Fitter) errorParts(ctx context.Context, ridge Ridge, least int64, visit func(moves []float64)) error {
	weights := f.model.weights(f.Slope, f.fitted)
	mild := Ridge{min(ridge.Tables, 1), min(ridge.Scalars, 1)}
	f.curvature.measure(f.train.sample(max(least, f.train.positions()/errorStride)), weights)
	if err := f.curvature.factor(mild); err != nil {
		return err
	}
	gradients := func(emit func([]float64) error) error {
		if err := f.emitNoise(weights, emit); err != nil {
			return err
		}
		if err := f.emitBias(mild, emit); err != nil {
			return err
		}
		return emit(f.pull(mild))
	}
	solve := func(gradient []float64) ([]float64, error) {
		f.curvature.blocks.forward(gradient)
		f.curvature.blocks.backward(gradient)
		return gradient, nil
	}
	return ordered.Run(ctx, len(f.calculator.workers), gradients, solve, func(moves []float64) error {
		visit(moves)
		return nil
	})
}

// emitNoise gives one standard deviation of the gradient for each bucket of games.
func (f *Fitter) emitNoise(weights []float64, emit func([]float64) error) error {
	clusters := float64(len(f.train))
	for row := range f.calculator.noise(f.train, f.model, weights) {
		floats.Scale(math.Sqrt(clusters/(clusters-1)), row)
		if err := emit(row); err != nil {
			return err
		}
	}
	return nil
}

// emitBias gives one standard deviation of the penalty's gradient for each parameter.
func (f *Fitter) emitBias(ridge Ridge, emit func([]float64) error) error {
	for _, family := range f.prior {
		var factors mat.Cholesky
		if !factors.Factorize(family.penalty) {
			return errUndetermined
		}
		root, spread := factors.RawU(), math.Sqrt(family.dispersion*family.strength(ridge))
		for i := range family.size {
			row := make([]float64, f.model.Parameters())
			floats.Scale(spread, mat.Row(row[family.first:][:family.size], i, root))
			if err := emit(row); err != nil {
				return err
			}
		}
	}
	return nil
}

// pull returns the gradient at the fitted parameters under a ridge. It is 0 if they are that ridge's best.
func (f *Fitter) pull(ridge Ridge) []float64 {
	_, byWeight := f.calculator.sumWithGradient(f.calculator.runs(f.train), f.model.weights(f.Slope, f.fitted))
	gradient := f.model.gather(byWeight)
	f.prior.charge(ridge, f.fitted, gradient)
	return gradient
}

func addSquares(sums, values []float64) {
	for i, value := range values {
		sums[i] += value * value
	}
}

func roots(squares []float64) []float64 {
	for i, square := range squares {
		squares[i] = math.Sqrt(square)
	}
	return squares
}

// Of returns how each part moves a quantity that is linear in the weights.
func (e Errors) Of(quantity func(weights []float64) float64) []float64 {
	moves := make([]float64, len(e.parts))
	for i, part := range e.parts {
		moves[i] = quantity(part)
	}
	return moves
}

// Standard returns the standard errors of the weights after a linear map.
func (e Errors) Standard(mapped func(weights []float64) []float64) []float64 {
	variances := make([]float64, len(e.parts[0]))
	for _, part := range e.parts {
		addSquares(variances, mapped(part))
	}
	return roots(variances)
}

// Critical returns how many standard errors a 95% interval reaches to either side.
func (e Errors) Critical() float64 {
	return distuv.StudentsT{Sigma: 1, Nu: e.freedom}.Quantile((1 + 0.95) / 2)
}
