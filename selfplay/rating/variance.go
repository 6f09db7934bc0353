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

// noAnchor measures strengths from their mean, and not from one player's.
const noAnchor = -1

// variances returns that of each strength's distance from the anchor's. An exact
// answer takes a solution a player, so a large field's is sampled.
func (f field) variances(ctx context.Context, strengths []float64, anchor int) []float64 {
	const exactWork = 5_000_000 // players × meetings
	information := f.information(strengths)
	spreads := f.spreads(information)
	variances := make([]float64, f.players)
	if f.players*len(f.meetings) <= exactWork {
		for player := range variances {
			variances[player] = f.variance(ctx, information, spreads, player, anchor)
		}
		return variances
	}
	variances = f.sampledVariances(ctx, information, spreads, anchor)
	for player, byOpening := range f.sampledByOpening(ctx, information, anchor) {
		variances[player] = max(variances[player], byOpening)
	}
	return variances
}

// spreads returns the variance of each meeting's points. A meeting that shows no spread
// is taken to have the widest that it could, that of games without draws.
func (f field) spreads(information laplacian) []float64 {
	spreads := make([]float64, len(f.meetings))
	for i, m := range f.meetings {
		spreads[i] = cmp.Or(m.variance, information[i].weight)
	}
	return spreads
}

// variance returns that of one player's distance from the anchor.
func (f field) variance(ctx context.Context, information laplacian, spreads []float64, player, anchor int) float64 {
	const tolerance = 1e-9
	distance := make([]float64, f.players)
	distance[player]++
	if anchor != noAnchor {
		distance[anchor]--
	}
	response := information.solve(ctx, distance, tolerance)
	var byMeeting float64
	byOpening := make([]float64, f.openings) // of the distance, by each opening's luck
	for i, m := range f.meetings {
		gap := response[m.a] - response[m.b]
		byMeeting += spreads[i] * gap * gap
		for _, luck := range m.luck {
			byOpening[luck.opening] += gap * float64(luck.points)
		}
	}
	return max(byMeeting, floats.Dot(byOpening, byOpening))
}

// shifts returns how far some luck moves each strength from the anchor's.
func shifts(ctx context.Context, information laplacian, luck []float64, anchor int) []float64 {
	moved := information.solve(ctx, luck, sampleTolerance)
	if anchor != noAnchor {
		floats.AddConst(-moved[anchor], moved)
	}
	return moved
}

const (
	// varianceSamples is how many solutions the variances of a large field take.
	varianceSamples = 64
	sampleTolerance = 1e-3
)

// sampledVariances shakes every meeting's points by their spread, and sees how far
// the strengths move. A player moves mostly by its own luck, whose true variance is
// known, so scaling by that takes out most of the sampling error.
func (f field) sampledVariances(ctx context.Context, information laplacian, spreads []float64, anchor int) []float64 {
	random := rand.New(rand.NewPCG(2, 2))
	moved, luckSeen, luckKnown := make([]float64, f.players), make([]float64, f.players), make([]float64, f.players)
	for sample := 0; sample < varianceSamples && ctx.Err() == nil; sample++ {
		luck := make([]float64, f.players)
		for i, m := range f.meetings {
			points := math.Sqrt(spreads[i]) * random.NormFloat64()
			luck[m.a] += points
			luck[m.b] -= points
		}
		for player, shift := range shifts(ctx, information, luck, anchor) {
			moved[player] += shift * shift
			luckSeen[player] += luck[player] * luck[player]
		}
	}
	if anchor != noAnchor { // A distance moves by the luck of both its ends.
		floats.Scale(1.0/varianceSamples, moved)
		return moved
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
func (f field) sampledByOpening(ctx context.Context, information laplacian, anchor int) []float64 {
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
		for player, shift := range shifts(ctx, information, surplus, anchor) {
			variances[player] += shift * shift / varianceSamples
		}
	}
	return variances
}
