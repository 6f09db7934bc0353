package rating

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A laplacian is the matrix of a connected graph with weighted edges, such as the
// Fisher information of players joined by games.
type laplacian []edge

type edge struct {
	a, b   int
	weight float64
}

// solve returns the x that sums to zero and has L·x = b, for a b that sums to zero.
// It takes conjugate gradients, scaled by the diagonal, until the residual has
// fallen to the given share of b.
func (l laplacian) solve(ctx context.Context, b []float64, tolerance float64) []float64 {
	diagonal := make([]float64, len(b))
	for _, e := range l {
		diagonal[e.a] += e.weight
		diagonal[e.b] += e.weight
	}
	x, image, residual := make([]float64, len(b)), make([]float64, len(b)), slices.Clone(b)
	center(residual)
	scaled := floats.DivTo(make([]float64, len(b)), residual, diagonal)
	direction, energy := slices.Clone(scaled), floats.Dot(residual, scaled)
	goal := energy * tolerance * tolerance
	// Without rounding, one step a player would do.
	for step := 0; step < 4*len(b) && energy > goal && ctx.Err() == nil; step++ {
		l.multiply(image, direction)
		curvature := floats.Dot(direction, image)
		if curvature <= 0 {
			break
		}
		floats.AddScaled(x, energy/curvature, direction)
		floats.AddScaled(residual, -energy/curvature, image)
		floats.DivTo(scaled, residual, diagonal)
		before := energy
		energy = floats.Dot(residual, scaled)
		floats.AddScaledTo(direction, scaled, energy/before, direction)
	}
	center(x)
	return x
}

func (l laplacian) multiply(image, x []float64) {
	clear(image)
	for _, e := range l {
		flow := e.weight * (x[e.a] - x[e.b])
		image[e.a] += flow
		image[e.b] -= flow
	}
}

func center(x []float64) { floats.AddConst(-floats.Sum(x)/float64(len(x)), x) }
