package fit

import (
	"errors"
	"iter"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// leastRidge stands in for a ridge of 0. Some weights, such as a piece value
	// against its table's mean, the data alone cannot decide.
	leastRidge = 1e-6
	// leastDispersion does the same for labels without noise.
	leastDispersion = 1e-3
)

// A prior is the ridge: a penalty d'Rd/2 on the parameters d. It charges less
// for moving related weights together, such as the squares of one rank, than
// for moving each alone, which is what lets a few hundred games shape a table.
type prior []family

// A Family is a run of parameters that are related to each other and no others.
type Family struct {
	// Covariance is how far they are expected to move at a ridge of 1, in logits.
	Covariance *mat.SymDense
	// Scalar marks weights that are no table, such as piece values. They have their own part of the [Ridge].
	Scalar bool
}

type family struct {
	first, size int
	scalar      bool
	penalty     *mat.SymDense // its part of R at a ridge of 1
	// dispersion is the variance of the gradient over its curvature: large when
	// many positions repeat one game's evidence. The penalty grows in step.
	dispersion float64
}

func newPrior(families []Family) (prior, error) {
	var p prior
	first := 0
	for _, given := range families {
		var factors mat.Cholesky
		penalty := new(mat.SymDense)
		if !factors.Factorize(given.Covariance) || factors.InverseTo(penalty) != nil {
			return nil, errUndetermined
		}
		p = append(p, family{first: first, size: penalty.SymmetricDim(), scalar: given.Scalar, penalty: penalty})
		first += penalty.SymmetricDim()
	}
	return p, nil
}

// calibrate takes the diagonal of the loss's curvature, and its gradient's noise, at the start.
func (p prior) calibrate(curvatures []float64, noise iter.Seq[[]float64]) {
	variances := make([]float64, len(curvatures))
	for row := range noise {
		addSquares(variances, row)
	}
	overall := dispersion(curvatures, variances, 1)
	for i := range p {
		f := &p[i]
		f.dispersion = dispersion(curvatures[f.first:][:f.size], variances[f.first:][:f.size], overall)
		f.penalty.ScaleSym(f.dispersion, f.penalty)
	}
}

// dispersion is that of some parameters, or tends to usual where the data says
// next to nothing about them.
func dispersion(curvatures, variances []float64, usual float64) float64 {
	return max((usual+floats.Sum(variances))/(1+floats.Sum(curvatures)), leastDispersion)
}

func (f family) strength(ridge Ridge) float64 {
	if f.scalar {
		return max(ridge.Scalars, leastRidge)
	}
	return max(ridge.Tables, leastRidge)
}

// charge returns the penalty on parameters, and adds its derivative to gradient.
func (p prior) charge(ridge Ridge, parameters, gradient []float64) float64 {
	pull := make([]float64, len(parameters))
	for _, f := range p {
		own := func(all []float64) blas64.Vector { return blas64.Vector{N: f.size, Inc: 1, Data: all[f.first:]} }
		blas64.Symv(f.strength(ridge), f.penalty.RawSymmetric(), own(parameters), 0, own(pull))
	}
	floats.Add(gradient, pull)
	return floats.Dot(parameters, pull) / 2
}

var errUndetermined = errors.New("the data does not determine the weights; give more games or a stronger --ridge")
