package rating

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A hypothesis fixes one property of the distribution of scores and leaves the
// rest free, so its likelihood is that of the best distribution with that
// property. Each function here returns a log-likelihood relative to that of
// the observed distribution, which is therefore never above zero.

// maxOutcomes is the number of scores that a pair of games can have.
const maxOutcomes = len(Pentanomial{})

// likelihoodOfMean is the log-likelihood that the expected score is mean.
func (s sample) likelihoodOfMean(mean float64) float64 {
	var constraint, fitted [maxOutcomes]float64
	for i, score := range s.scores {
		constraint[i] = score - mean
	}
	return s.tilt(constraint[:len(s.scores)], fitted[:len(s.scores)])
}

// likelihoodOfEffect is the log-likelihood that the expected score lies effect
// standard deviations above ½.
//
// A large effect needs nearly every trial to end alike, and each score on the
// winning side of ½ is then a local optimum of its own, so all are tried.
func (s sample) likelihoodOfEffect(effect float64) float64 {
	if effect == 0 {
		return s.likelihoodOfMean(0.5)
	}
	best := math.Inf(-1)
	for _, score := range s.scores {
		if (score-0.5)*effect > 0 {
			best = max(best, s.fitEffect(effect, score))
		}
	}
	return best
}

// fitEffect makes the constraint linear around the current mean and deviation,
// solves that, and repeats until the two stop moving. It starts from the given
// mean, with a deviation small enough that the constraint can be met.
func (s sample) fitEffect(effect, mean float64) (logLikelihood float64) {
	const (
		maxRounds    = 200
		tolerance    = 1e-9
		maxDeviation = 0.5
	)
	var constraintCells, fittedCells [maxOutcomes]float64
	constraint, fitted := constraintCells[:len(s.scores)], fittedCells[:len(s.scores)]
	deviation := min((mean-0.5)/effect, maxDeviation)
	for range maxRounds {
		for i, score := range s.scores {
			z := (score - mean) / deviation
			constraint[i] = score - 0.5 - effect*deviation*(1+z*z)/2
		}
		logLikelihood = s.tilt(constraint, fitted)
		nextMean, nextDeviation := stat.PopMeanStdDev(s.scores, fitted)
		if math.Abs(nextMean-mean)+math.Abs(nextDeviation/deviation-1) < tolerance {
			break
		}
		mean, deviation = nextMean, nextDeviation
	}
	return logLikelihood
}

// tilt finds the likeliest distribution under which constraint, which must
// take both signs, has an expectation of zero. It stores that distribution's
// weights in fitted and returns its log-likelihood.
func (s sample) tilt(constraint, fitted []float64) (logLikelihood float64) {
	theta := s.multiplier(constraint)
	for i, weight := range s.weights {
		fitted[i] = weight / (1 + theta*constraint[i])
		logLikelihood -= weight * math.Log1p(theta*constraint[i])
	}
	return logLikelihood
}

// multiplier returns the constraint's Lagrange multiplier θ, the root of
// Σ weight·c/(1 + θ·c). The sum falls from +∞ to -∞ between two poles, so
// Newton's method is safe as long as it bisects whenever it leaves the bracket.
func (s sample) multiplier(constraint []float64) (theta float64) {
	const (
		maxSteps  = 200
		tolerance = 1e-20 // on the log-likelihood still to gain, per unit of the smallest weight
	)
	low, high := -1/floats.Max(constraint), -1/floats.Min(constraint)
	for range maxSteps {
		var sum, slope float64
		for i, c := range constraint {
			term := c / (1 + theta*c)
			sum += s.weights[i] * term
			slope += s.weights[i] * term * term
		}
		if sum > 0 {
			low = theta
		} else {
			high = theta
		}
		next := theta + sum/slope
		if next == theta || sum*sum/slope < tolerance*emptyCell {
			break
		}
		if next <= low || next >= high {
			next = (low + high) / 2
		}
		theta = next
	}
	return theta
}
