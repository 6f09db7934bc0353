package rating

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// z95 is the half-width of a 95% interval in standard errors.
	z95 = 1.959963984540054

	// stoppingStretch widens the error of a match that a sequential test ended. The
	// test stops when luck is at its height, so a plain 95% interval covers about 90%.
	stoppingStretch = 1.3
)

// Estimate is what a fixed number of games says about a difference in
// strength. A figure that the games cannot support is nil.
type Estimate struct {
	// Elo is the logistic Elo difference, and Elo95 the half-width of its 95%
	// interval.
	Elo   *float64 `json:"elo"`
	Elo95 *float64 `json:"elo95"`
	// NElo is the normalized Elo difference, which measures the score in units
	// of its own spread, and NElo95 the half-width of its 95% interval.
	NElo   *float64 `json:"nelo"`
	NElo95 *float64 `json:"nelo95"`
	// LOS is the likelihood of superiority, from 0 to 1.
	LOS *float64 `json:"los"`
	// Note says why a figure is missing, or how to read it. It is often empty.
	Note string `json:"note"`
}

// Estimate returns the Elo difference that the tally shows.
func (t Tally) Estimate() Estimate { return t.estimate(1) }

// estimate multiplies the standard error by stretch.
func (t Tally) estimate(stretch float64) Estimate {
	s := t.sample()
	estimate := Estimate{Note: s.whyMissing()}
	if s.trials == 0 || s.sweep {
		return estimate
	}
	mean, deviation := s.moments()
	estimate.Elo = figure(eloOfScore(mean))
	if !s.hasSpread() {
		return estimate
	}
	standardError := stretch * s.standardError()
	estimate.Elo95 = figure(eloHalfWidth(mean, z95*standardError))
	estimate.NElo = figure((mean - 0.5) / deviation * s.nEloPerDeviation())
	estimate.NElo95 = figure(z95 * stretch * s.effectError() * s.nEloPerDeviation())
	estimate.LOS = figure(distuv.UnitNormal.CDF((mean - 0.5) / standardError))
	return estimate
}

func (s sample) whyMissing() string {
	switch {
	case s.trials < minTrials:
		return "too few games for an interval"
	case s.sweep:
		return "one side won every game, so the Elo difference has no finite estimate"
	case !s.hasSpread():
		return "the score never varied, so it has no interval; do the engines and the openings differ?"
	}
	return ""
}

// eloHalfWidth converts the interval mean ± margin from score to Elo. Where
// the interval reaches a score of 0 or 1, it uses the slope at the mean.
func eloHalfWidth(mean, margin float64) float64 {
	if mean-margin <= 0 || mean+margin >= 1 {
		return margin * eloPerLogit / (mean * (1 - mean))
	}
	return (eloOfScore(mean+margin) - eloOfScore(mean-margin)) / 2
}

// figure boxes a known value. Rounding noise around zero becomes zero, so that
// an even score never prints as "-0.0".
func figure(x float64) *float64 {
	const noise = 1e-9
	if math.Abs(x) < noise {
		x = 0
	}
	return &x
}
