package rating

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/sparchess/spar/internal/testenv"
)

func TestImpossibleTestsAreRefused(t *testing.T) {
	for _, text := range []string{"", "5", "5,0", "3,3", "0,five", "NaN,5", "0,Inf", "0,1e9", "0,5,10"} {
		if _, err := ParseSPRT(text); err == nil {
			t.Errorf("bounds %q were accepted", text)
		}
	}
	for _, test := range []SPRT{
		{Elo1: 5, Alpha: 0, Beta: 0.05, Model: Logistic},
		{Elo1: 5, Alpha: 0.6, Beta: 0.6, Model: Logistic},
		{Elo1: 5, Alpha: math.NaN(), Beta: 0.05, Model: Logistic},
		{Elo1: 5, Alpha: 0.05, Beta: 0.05, Model: "bayesian"},
		{Elo0: 9000, Elo1: 9001, Alpha: 0.05, Beta: 0.05, Model: Logistic},
	} {
		if test.Validate() == nil {
			t.Errorf("%+v was accepted", test)
		}
	}
}

// The opponent's view of any test, however wide, has the opposite ratio.
func TestExtremeTestsStayFiniteAndSymmetric(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	counts := []int{0, 0, 0, 1, 2, 50, 500, 1_000_000}
	bounds := []float64{-100_000, -2000, -300, -1, 0, 0.001, 5, 400, 1000, 5000, 100_000}
	for range 4000 {
		var tally Tally
		for i := range tally.Pentanomial {
			tally.Pentanomial[i] = counts[random.IntN(len(counts))]
		}
		test := NewSPRT(bounds[random.IntN(len(bounds))], bounds[random.IntN(len(bounds))])
		test.Model = []Model{Normalized, Logistic}[random.IntN(2)]
		if test.Validate() != nil {
			continue
		}
		mirror := test
		mirror.Elo0, mirror.Elo1 = -test.Elo1, -test.Elo0
		llr, _ := test.Test(tally)
		opposite, _ := mirror.Test(tally.Reversed())
		if gap := math.Abs(llr + opposite); math.IsNaN(gap) || math.IsInf(llr, 0) || gap > 1e-4*(1+math.Abs(llr)) {
			t.Fatalf("%+v on %v: LLR %g, but %g for the opponent", test, tally.Pentanomial, llr, opposite)
		}
	}
}

func TestWideBoundsNeedAFewPairs(t *testing.T) {
	test := NewSPRT(-5000, 5000)
	if llr, verdict := test.Test(pairs(0, 0, 0, 1, 0)); verdict != Inconclusive {
		t.Errorf("one pair gave %s at LLR %g", verdict, llr)
	}
	if llr, verdict := test.Test(pairs(0, 0, 0, 9, 0)); verdict != H1 {
		t.Errorf("nine won pairs gave %s at LLR %g", verdict, llr)
	}
}

func TestIdenticalPairsEndInH0(t *testing.T) {
	for _, model := range []Model{Normalized, Logistic} {
		test := NewSPRT(0, 5)
		test.Model = model
		if llr, verdict := test.Test(pairs(0, 0, 10_000, 0, 0)); verdict != H0 {
			t.Errorf("%s: %s at LLR %g", model, verdict, llr)
		}
	}
}

// pairOdds returns a bell-shaped distribution of pair scores whose strength is
// elo under the model, found by bisection and not by the code under test.
func pairOdds(model Model, elo float64) []float64 {
	scores := []float64{0, 0.25, 0.5, 0.75, 1}
	odds := []float64{0, 0, 0, 0, 0}
	low, high := -2.0, 2.0
	for range 60 {
		lean := (low + high) / 2
		for i, even := range []float64{0.06, 0.24, 0.40, 0.24, 0.06} {
			odds[i] = even * math.Exp(lean*float64(i))
		}
		mean, deviation := stat.PopMeanStdDev(scores, odds)
		strength := 400 * math.Log10(mean/(1-mean))
		if model == Normalized {
			strength = (mean - 0.5) / (math.Sqrt2 * deviation) * 800 / math.Ln10
		}
		if strength < elo {
			low = lean
		} else {
			high = lean
		}
	}
	return odds
}

func simulate(test SPRT, pair distuv.Categorical) (Tally, Verdict) {
	var tally Tally
	for {
		tally.Pentanomial[int(pair.Rand())]++
		if _, verdict := test.Test(tally); verdict.Decided() {
			return tally, verdict
		}
	}
}

func TestControlErrorRatesMatchAlphaAndBeta(t *testing.T) {
	testenv.Slow(t)
	runs := float64(repetitions(200, 4000))
	for _, test := range []SPRT{
		{Elo0: -10, Elo1: 35, Alpha: 0.05, Beta: 0.10, Model: Normalized},
		{Elo0: 0, Elo1: 25, Alpha: 0.10, Beta: 0.05, Model: Logistic},
	} {
		for _, c := range []struct {
			truth, rate float64
			wrong       Verdict
		}{{test.Elo0, test.Alpha, H1}, {test.Elo1, test.Beta, H0}} {
			pair := distuv.NewCategorical(pairOdds(test.Model, c.truth), rand.NewPCG(3, 4))
			wrong := 0
			for range int(runs) {
				if _, verdict := simulate(test, pair); verdict == c.wrong {
					wrong++
				}
			}
			rate := float64(wrong) / runs
			t.Logf("%s: wrongly accepted %s in %.1f%% of tests, designed for %.0f%%", test.Model, c.wrong, 100*rate, 100*c.rate)
			checkFigure(t, "error rate", &rate, c.rate, 2.5*math.Sqrt(c.rate*(1-c.rate)/runs))
		}
	}
}
