package rating

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

const (
	// emptyCell stands in for a count of zero, so that no outcome is held
	// impossible. The value is fishtest's.
	emptyCell = 1e-3

	// minTrials is the fewest pairs that get an interval or a verdict.
	minTrials = 5

	// A sample shows its own spread well enough once it has ampleTrials, of which
	// ampleUnusual did not end in the commonest way.
	ampleTrials, ampleUnusual = 10, 6
	// ampleForSkew is how many trials it takes to show the tails too.
	ampleForSkew = 50

	// eloPerLogit converts natural log-odds to Elo.
	eloPerLogit = 400 / math.Ln10
)

// sample is the observed distribution of independent trials: pairs of games,
// or single games where there are no pairs.
type sample struct {
	scores        []float64 // a trial's possible scores, evenly spread from 0 to 1
	weights       []float64 // how often each was seen, and never zero
	trials        int
	gamesPerTrial float64
	unusual       int  // the trials that did not have the commonest score
	sweep         bool // one player won every game
}

func (t Tally) sample() sample {
	counts, gamesPerTrial := []int{t.Losses, t.Draws, t.Wins}, 1.0
	if t.Paired() {
		counts, gamesPerTrial = t.Pentanomial[:], 2
	}
	s := sample{
		scores:        floats.Span(make([]float64, len(counts)), 0, 1),
		weights:       make([]float64, len(counts)),
		gamesPerTrial: gamesPerTrial,
	}
	for i, n := range counts {
		s.weights[i] = max(float64(n), emptyCell)
		s.trials += n
	}
	s.unusual = s.trials - slices.Max(counts)
	s.sweep = s.trials > 0 && max(counts[0], counts[len(counts)-1]) == s.trials
	return s
}

// moments returns the mean and standard deviation of a trial's score.
func (s sample) moments() (mean, deviation float64) {
	return stat.PopMeanStdDev(s.scores, s.weights)
}

// hasSpread reports whether the sample says anything about its own variance.
func (s sample) hasSpread() bool {
	return s.trials >= minTrials && s.unusual > 0
}

// standardError is that of the mean score.
func (s sample) standardError() float64 {
	mean, _ := s.moments()
	thin := s.trials < ampleTrials || s.unusual < ampleUnusual
	return s.errorOf(thin, func(score float64) float64 { return score - mean })
}

// effectError is the standard error of the effect, which is how many deviations the
// mean lies above ½. In a lopsided match the deviation's own error is most of it.
func (s sample) effectError() float64 {
	mean, deviation := s.moments()
	effect := (mean - 0.5) / deviation
	thin := s.trials < ampleForSkew || s.unusual < ampleUnusual
	both := s.errorOf(thin, func(score float64) float64 {
		z := (score - mean) / deviation
		return z - effect*(z*z-1)/2
	})
	return max(both, s.standardError()/deviation)
}

// errorOf returns the standard error of a figure, given how a trial of each score
// moves it. A thin sample often understates its spread, so half a won trial and
// half a lost one are added to that.
func (s sample) errorOf(thin bool, influence func(score float64) float64) float64 {
	square := func(score float64) float64 { return influence(score) * influence(score) }
	var squares float64
	for i, score := range s.scores {
		squares += s.weights[i] * square(score)
	}
	if thin {
		squares += (square(0) + square(1)) / 2
	}
	return math.Sqrt(squares) / floats.Sum(s.weights)
}

// nEloPerDeviation is the normalized Elo of a player whose mean score lies one
// standard deviation of a trial above ½.
func (s sample) nEloPerDeviation() float64 {
	return 2 * eloPerLogit / math.Sqrt(s.gamesPerTrial)
}

func eloOfScore(score float64) float64 {
	return eloPerLogit * math.Log(score/(1-score))
}

func scoreOfElo(elo float64) float64 {
	return 1 / (1 + math.Exp(-elo/eloPerLogit))
}
