package fit

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// Stop is why a descent ended.
type Stop string

// The reasons for stopping.
const (
	Converged Stop = "converged"
	Stalled   Stop = "stalled"
	PassLimit Stop = "max-passes"
)

// A descent is one run of a gonum method.
//
// The method works in coordinates in which the expected curvature is the
// identity. There a rare square is as easy to fit as a piece value, so a few
// passes do the work of hundreds, and half the gradient's squared length is
// the loss that is still to be gained.
type descent struct {
	objective func(parameters []float64) (float64, []float64)
	expected  blocks // of the expected curvature, factored
	method    optimize.Method
	tolerance float64 // the share of the loss that may be left ungained
	maxPasses int

	origin []float64
	unit   float64 // of length, set so that the method's first trial step is Newton's
	last   point
	best   point
	passes int
}

// A point is one evaluation of the objective.
type point struct {
	x, gradient []float64 // in the method's coordinates
	parameters  []float64
	loss        float64
}

// run minimises from origin, and returns the best parameters that it saw.
func (d *descent) run(ctx context.Context, origin []float64) ([]float64, Stop, error) {
	d.origin, d.unit = origin, 1
	start := make([]float64, len(origin))
	first := d.at(start)
	if stop, done := d.finished(); done {
		return origin, stop, ctx.Err()
	}
	d.unit = floats.Norm(first.gradient, 2)
	floats.Scale(1/d.unit, first.gradient)

	problem := optimize.Problem{
		Func: func(x []float64) float64 { return d.at(x).loss / (d.unit * d.unit) },
		Grad: func(gradient, x []float64) { copy(gradient, d.at(x).gradient) },
		Status: func() (optimize.Status, error) {
			if _, done := d.finished(); done {
				return optimize.Success, nil
			}
			return optimize.NotTerminated, ctx.Err()
		},
	}
	settings := &optimize.Settings{Converger: &optimize.FunctionConverge{Relative: d.tolerance / 10, Iterations: 5}}
	_, err := optimize.Minimize(problem, start, settings, d.method)
	stop, done := d.finished()
	switch {
	case ctx.Err() != nil:
		return nil, "", ctx.Err()
	case done:
	case err == nil:
		stop = Converged
	case errors.Is(err, optimize.ErrLinesearcherFailure), errors.Is(err, optimize.ErrNoProgress),
		errors.Is(err, optimize.ErrNonDescentDirection):
		stop = Stalled
	default:
		return nil, "", err
	}
	return d.best.parameters, stop, nil
}

// at evaluates the objective. Gonum asks for the value and the gradient in
// separate calls, which share one pass.
func (d *descent) at(x []float64) point {
	if slices.Equal(x, d.last.x) {
		return d.last
	}
	parameters := slices.Clone(x)
	d.expected.backward(parameters)
	floats.AddScaledTo(parameters, d.origin, d.unit, parameters)
	loss, gradient := d.objective(parameters)
	d.expected.forward(gradient)
	floats.Scale(1/d.unit, gradient)

	d.last = point{slices.Clone(x), gradient, parameters, loss}
	d.passes++
	if d.passes == 1 || loss < d.best.loss {
		d.best = d.last
	}
	return d.last
}

func (d *descent) finished() (Stop, bool) {
	ungained := math.Pow(d.unit*floats.Norm(d.best.gradient, 2), 2) / 2
	if ungained <= d.tolerance*d.best.loss {
		return Converged, true
	}
	return PassLimit, d.passes >= d.maxPasses
}
