package rating

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Model names the scale on which an SPRT's bounds are given.
type Model string

// The Elo models.
const (
	// Normalized bounds are in nElo. A test's length then depends on its
	// bounds alone, not on the draw rate or the book.
	Normalized Model = "normalized"
	// Logistic bounds are in ordinary Elo.
	Logistic Model = "logistic"
)

// Verdict is the outcome of an SPRT. It is empty, and null in JSON, where no
// test was asked for.
type Verdict string

// The verdicts.
const (
	H0           Verdict = "H0" // the lower bound fits the games
	H1           Verdict = "H1" // the upper bound fits the games
	Inconclusive Verdict = "inconclusive"
)

// Decided reports whether the test has accepted a hypothesis.
func (v Verdict) Decided() bool { return v == H0 || v == H1 }

// MarshalJSON writes the empty verdict as null.
func (v Verdict) MarshalJSON() ([]byte, error) {
	if v == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(v))
}

// SPRT is a generalised sequential probability ratio test of H0, that the
// difference in strength is Elo0, against H1, that it is Elo1.
type SPRT struct {
	Elo0 float64 `json:"elo0" toml:"elo0"`
	Elo1 float64 `json:"elo1" toml:"elo1"`
	// Alpha is the chance of accepting H1 when H0 holds, and Beta the chance of
	// accepting H0 when H1 holds.
	Alpha float64 `json:"alpha" toml:"alpha"`
	Beta  float64 `json:"beta" toml:"beta"`
	Model Model   `json:"model" toml:"model"`
}

// NewSPRT returns the usual test between two bounds: normalized Elo, with both
// error rates at 5%.
func NewSPRT(elo0, elo1 float64) SPRT {
	return SPRT{Elo0: elo0, Elo1: elo1, Alpha: 0.05, Beta: 0.05, Model: Normalized}
}

// ParseSPRT returns the usual test between bounds written as "0,5".
func ParseSPRT(text string) (SPRT, error) {
	first, second, _ := strings.Cut(strings.Trim(text, "[] \t"), ",")
	elo0, err0 := strconv.ParseFloat(strings.TrimSpace(first), 64)
	elo1, err1 := strconv.ParseFloat(strings.TrimSpace(second), 64)
	if err0 != nil || err1 != nil {
		return SPRT{}, fmt.Errorf("%q is not two Elo bounds, such as 0,5", text)
	}
	test := NewSPRT(elo0, elo1)
	return test, test.Validate()
}

// Validate refuses a test that could not end or would mean nothing.
func (t SPRT) Validate() error {
	const maxBound = 100_000
	// The comparisons are written so that NaN fails them.
	inRange := math.Abs(t.Elo0) <= maxBound && math.Abs(t.Elo1) <= maxBound
	ratesFit := t.Alpha > 0 && t.Beta > 0 && t.Alpha+t.Beta < 1
	switch {
	case !inRange:
		return fmt.Errorf("bounds %g and %g must lie within ±%d", t.Elo0, t.Elo1, maxBound)
	case t.Elo0 >= t.Elo1:
		return fmt.Errorf("the first bound, %g, must be below the second, %g", t.Elo0, t.Elo1)
	case !ratesFit:
		return fmt.Errorf("alpha %g and beta %g must be above 0 and sum to less than 1", t.Alpha, t.Beta)
	case t.Model != Normalized && t.Model != Logistic:
		return fmt.Errorf("unknown model %q; use %s or %s", t.Model, Normalized, Logistic)
	case t.Model == Logistic && hypothesisScore(t.Elo0) == hypothesisScore(t.Elo1):
		return fmt.Errorf("no games can tell %g Elo from %g", t.Elo0, t.Elo1)
	}
	return nil
}

// Bounds returns the log-likelihood ratios at which the test accepts H0 and H1.
func (t SPRT) Bounds() (lower, upper float64) {
	return math.Log(t.Beta / (1 - t.Alpha)), math.Log((1 - t.Beta) / t.Alpha)
}

// Test returns the tally's log-likelihood ratio and what it decides. However
// wide the bounds, fewer than five pairs decide nothing.
func (t SPRT) Test(tally Tally) (llr float64, verdict Verdict) {
	s := tally.sample()
	if s.trials == 0 {
		return 0, Inconclusive
	}
	llr = t.logLikelihood(s, t.Elo1) - t.logLikelihood(s, t.Elo0)
	lower, upper := t.Bounds()
	switch {
	case s.trials >= minTrials && llr >= upper:
		return llr, H1
	case s.trials >= minTrials && llr <= lower:
		return llr, H0
	}
	return llr, Inconclusive
}

func (t SPRT) logLikelihood(s sample, elo float64) float64 {
	if t.Model == Logistic {
		return s.likelihoodOfMean(hypothesisScore(elo))
	}
	return s.likelihoodOfEffect(elo / s.nEloPerDeviation())
}

// hypothesisScore keeps an extreme bound's score off 0 and 1, where a single
// draw would be infinitely unlikely.
func hypothesisScore(elo float64) float64 {
	const edge = 1e-9
	return min(max(scoreOfElo(elo), edge), 1-edge)
}
