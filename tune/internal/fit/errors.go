package fit

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/sparchess/spar/internal/ordered"
)

// The curvature that sets the errors takes one position in errorStride, but at
// least errorSample of them.
const errorStride, errorSample = 4, 1 << 19

// singleSample is errorSample for the errors of single weights, which need less than a ratio's.
const singleSample = 1 << 17

// Errors is the error of the fitted weights as a sum of independent
// parts: each row is one standard deviation of one part, by weight, in logits.
// The variance of anything linear in the weights is a sum of squares over rows.
type Errors struct {
	parts   [][]float64
	freedom float64 // degrees of freedom of the estimate
}

// Errors returns the errors of weights that Fit gave, for a model of at most
// MaxDense parameters. The fitter can fit no more after it.
func (f *Fitter) Errors(ctx context.Context, ridge float64, weights []float64) (Errors, error) {
	e := Errors{freedom: float64(len(f.train) - 1)}
	err := f.errorParts(ctx, ridge, weights, errorSample, func(_ int, moves []float64) { e.parts = append(e.parts, f.model.weights(0, moves)) })
	return e, err
}

// StandardErrors is Errors for each weight alone, and for a model of any size.
// Beyond MaxDense parameters it takes those of other blocks as known.
func (f *Fitter) StandardErrors(ctx context.Context, ridge float64, weights []float64) ([]float64, error) {
	variances := make([]float64, f.model.Parameters())
	err := f.errorParts(ctx, ridge, weights, singleSample, func(first int, moves []float64) { addSquares(variances[first:], moves) })
	return f.model.weights(0, roots(variances)), err
}

// errorParts visits how far each part moves the parameters from first on. There are
// two kinds. With A the penalised curvature, the luck of the games gives the
// sandwich inv(A)*N'*N*inv(A), for the gradient's noise N.
// The ridge adds the bias that it would cause if the true weights lay as far
// from the start as it expects; without that, a square that was never seen
// would seem exactly known.
func (f *Fitter) errorParts(ctx context.Context, ridge float64, weights []float64, least int64, visit func(first int, moves []float64)) error {
	f.curvature.measure(f.train.sample(max(least, f.train.positions()/errorStride)), weights)
	if err := f.curvature.factor(ridge); err != nil {
		return err
	}
	return ordered.Run(ctx, len(f.calculator.workers),
		func(emit func(shocks) error) error {
			if err := f.emitLuck(weights, emit); err != nil {
				return err
			}
			return f.emitBias(ridge, emit)
		},
		func(s shocks) (shocks, error) {
			s.blocks.forward(s.rows...)
			s.blocks.backward(s.rows...)
			return s, nil
		},
		func(s shocks) error {
			for _, moves := range s.rows {
				visit(s.blocks[0].first, moves)
			}
			return nil
		})
}

// shocks are one standard deviation of the gradient in some blocks, for each of a few parts.
type shocks struct {
	blocks blocks
	rows   [][]float64
}

// shocksAtOnce share the cost of reading the factor.
const shocksAtOnce = 8

func (f *Fitter) emitLuck(weights []float64, emit func(shocks) error) error {
	clusters, s := float64(len(f.train)), shocks{blocks: f.curvature.blocks}
	for row := range f.calculator.noise(f.train, f.model, weights) {
		if len(s.rows) == shocksAtOnce {
			if err := emit(s); err != nil {
				return err
			}
			s.rows = nil
		}
		s.rows = append(s.rows, floats.ScaleTo(row, math.Sqrt(clusters/(clusters-1)), row))
	}
	return emit(s)
}

func (f *Fitter) emitBias(ridge float64, emit func(shocks) error) error {
	for _, b := range f.curvature.blocks {
		for _, family := range b.families {
			var factors mat.Cholesky
			if !factors.Factorize(family.penalty) {
				return errUndetermined
			}
			root, spread := factors.RawU(), math.Sqrt(family.dispersion*family.strength(ridge))
			for first := 0; first < family.size; first += shocksAtOnce {
				s := shocks{blocks: blocks{b}}
				for i := first; i < min(first+shocksAtOnce, family.size); i++ {
					row := make([]float64, b.size)
					floats.Scale(spread, mat.Row(row[family.first-b.first:][:family.size], i, root))
					s.rows = append(s.rows, row)
				}
				if err := emit(s); err != nil {
					return err
				}
			}
		}
	}
	return nil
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
