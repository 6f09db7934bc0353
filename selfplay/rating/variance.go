package rating

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// A strength's variance is a sandwich estimate, made in two ways. One takes the
// meetings to be independent. The other takes only the openings to be, since
// engines that are alike play much the same games from one opening. The larger stands.

// variances returns that of each strength. A meeting that shows no spread is taken to
// have the widest that it could, that of games without draws. An exact answer takes a
// solution a player, so a large field's is sampled.
func (f field) variances(ctx context.Context, strengths []float64) []float64 {
	const exactWork = 5_000_000 // players × meetings
	information := f.information(strengths)
	spreads := make([]float64, len(f.meetings))
	for i, m := range f.meetings {
		spreads[i] = cmp.Or(m.variance, information[i].weight)
	}
	if f.players*len(f.meetings) <= exactWork {
		return f.exactVariances(ctx, information, spreads)
	}
	variances := f.sampledVariances(ctx, information, spreads)
	for player, byOpening := range f.sampledByOpening(ctx, information) {
		variances[player] = max(variances[player], byOpening)
	}
	return variances
}

func (f field) exactVariances(ctx context.Context, information laplacian, spreads []float64) []float64 {
	const tolerance = 1e-8
	variances := make([]float64, f.players)
	shifts := make([]float64, f.openings) // of one player's strength, by each opening's luck
	for player := 0; player < f.players && ctx.Err() == nil; player++ {
		unit := make([]float64, f.players)
		unit[player] = 1
		center(unit)
		response := information.solve(ctx, unit, tolerance)
		clear(shifts)
		for i, m := range f.meetings {
			gap := response[m.a] - response[m.b]
			variances[player] += spreads[i] * gap * gap
			for _, luck := range m.luck {
				shifts[luck.opening] += gap * float64(luck.points)
			}
		}
		variances[player] = max(variances[player], floats.Dot(shifts, shifts))
	}
	return variances
}

const (
	// varianceSamples is how many solutions the variances of a large field take.
	varianceSamples = 64
	sampleTolerance = 1e-3
)

// sampledVariances shakes every meeting's points by their spread, and sees how far
// the strengths move. A player moves mostly by its own luck, whose true variance is
// known, so scaling by that takes out most of the sampling error.
func (f field) sampledVariances(ctx context.Context, information laplacian, spreads []float64) []float64 {
	random := rand.New(rand.NewPCG(2, 2))
	moved, luckSeen, luckKnown := make([]float64, f.players), make([]float64, f.players), make([]float64, f.players)
	for sample := 0; sample < varianceSamples && ctx.Err() == nil; sample++ {
		luck := make([]float64, f.players)
		for i, m := range f.meetings {
			points := math.Sqrt(spreads[i]) * random.NormFloat64()
			luck[m.a] += points
			luck[m.b] -= points
		}
		for player, shift := range information.solve(ctx, luck, sampleTolerance) {
			moved[player] += shift * shift
			luckSeen[player] += luck[player] * luck[player]
		}
	}
	for i, m := range f.meetings {
		luckKnown[m.a] += spreads[i]
		luckKnown[m.b] += spreads[i]
	}
	floats.Mul(moved, luckKnown)
	floats.Div(moved, luckSeen)
	return moved
}

// sampledByOpening reverses the luck of openings at random, and sees how far the strengths move.
func (f field) sampledByOpening(ctx context.Context, information laplacian) []float64 {
	if f.openings == 0 {
		return nil
	}
	random := rand.New(rand.NewPCG(3, 3))
	variances, signs := make([]float64, f.players), make([]float64, f.openings)
	for sample := 0; sample < varianceSamples && ctx.Err() == nil; sample++ {
		for i := range signs {
			signs[i] = float64(2*random.IntN(2) - 1)
		}
		surplus := make([]float64, f.players)
		for _, m := range f.meetings {
			for _, luck := range m.luck {
				points := signs[luck.opening] * float64(luck.points)
				surplus[m.a] += points
				surplus[m.b] -= points
			}
		}
		for player, shift := range information.solve(ctx, surplus, sampleTolerance) {
			variances[player] += shift * shift / varianceSamples
		}
	}
	return variances
}
