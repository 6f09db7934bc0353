package rating

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/sparchess/spar/internal/testenv"
)

// The controls here draw games whose truth is known. Those of the tournament
// and spsa packages play real ones.

func repetitions(quick, full int) int {
	if testenv.Full() {
		return full
	}
	return quick
}

// checkRate fails if events are commoner than the rate by more than chance explains.
func checkRate(t *testing.T, what string, events, runs int, rate float64) {
	t.Helper()
	got := float64(events) / float64(runs)
	t.Logf("%s: %.1f%% of %d", what, 100*got, runs)
	if got > rate+2.5*math.Sqrt(rate*(1-rate)/float64(runs)) {
		t.Errorf("%s: %.1f%%, want at most %.1f%%", what, 100*got, 100*rate)
	}
}

func misses(elo, halfWidth *float64, truth float64) bool {
	return halfWidth != nil && math.Abs(*elo-truth) > *halfWidth
}

var pairScores = []float64{0, 0.25, 0.5, 0.75, 1}

func TestControlIntervalsAndLOS(t *testing.T) {
	runs := repetitions(1500, 20_000)
	for _, c := range []struct {
		name string
		odds []float64
	}{
		{"equal", []float64{0.06, 0.24, 0.40, 0.24, 0.06}},
		{"equal and drawish", []float64{0, 0.04, 0.92, 0.04, 0}},
		{"stronger", []float64{0.02, 0.10, 0.30, 0.35, 0.23}},
		{"far stronger", []float64{0, 0.01, 0.08, 0.20, 0.71}},
	} {
		pair := distuv.NewCategorical(c.odds, rand.NewPCG(7, 8))
		mean, deviation := stat.PopMeanStdDev(pairScores, c.odds)
		elo, nElo := 400*math.Log10(mean/(1-mean)), (mean-0.5)/(math.Sqrt2*deviation)*800/math.Ln10
		for _, pairs := range []int{5, 9, 15, 30, 200} {
			missed, missedNElo, sure := 0, 0, 0
			for range runs {
				var tally Tally
				for range pairs {
					tally.Pentanomial[int(pair.Rand())]++
				}
				e := tally.Estimate()
				if misses(e.Elo, e.Elo95, elo) {
					missed++
				}
				if misses(e.NElo, e.NElo95, nElo) {
					missedNElo++
				}
				if e.LOS != nil && *e.LOS > 0.95 {
					sure++
				}
			}
			what := fmt.Sprintf("%s, %d pairs", c.name, pairs)
			checkRate(t, what+": Elo missed", missed, runs, 0.07)
			checkRate(t, what+": nElo missed", missedNElo, runs, 0.07)
			if math.Abs(elo) < 1e-9 {
				checkRate(t, what+": LOS above 95%", sure, runs, 0.065)
			}
		}
	}
}

func TestControlIntervalsAfterASequentialTest(t *testing.T) {
	test, runs := SPRT{Elo1: 40, Alpha: 0.05, Beta: 0.05, Model: Logistic}, repetitions(300, 4000)
	for _, truth := range []float64{-20, 0, 20, 40} {
		pair := distuv.NewCategorical(pairOdds(Logistic, truth), rand.NewPCG(5, 6))
		plain, widened := 0, 0
		for range runs {
			tally, _ := simulate(test, pair)
			p := NewPairing("a", "b", tally, &test)
			if misses(p.Elo, p.Elo95, truth) {
				plain++
			}
			p.AllowForStopping()
			if misses(p.Elo, p.Elo95, truth) {
				widened++
			}
		}
		t.Logf("at %g Elo a plain interval misses %.1f%%", truth, 100*float64(plain)/float64(runs))
		checkRate(t, fmt.Sprintf("at %g Elo the interval misses", truth), widened, runs, 0.05)
	}
}

// simulatedGauntlet has one player meet many equal ones, which are twins if they
// play every opening alike. It returns the list's misses among the first player's
// intervals and among the others'.
func simulatedGauntlet(t *testing.T, random *rand.Rand, opponents, openings int, twins bool) (first, others int) {
	const edge = 60
	pair := distuv.NewCategorical(pairOdds(Logistic, edge), random)
	tallies := make([]Tally, opponents)
	var scores []PairScore
	for opening := range openings {
		halves := pair.Rand()
		for i := range tallies {
			if !twins {
				halves = pair.Rand()
			}
			tallies[i].AddPair(math.Ceil(halves/2)/2, math.Floor(halves/2)/2)
			scores = append(scores, PairScore{uint64(opening), int32(i), float32(halves / 2)})
		}
	}
	pairings := make([]Pairing, opponents)
	for i, tally := range tallies {
		pairings[i] = Pairing{A: "first", B: fmt.Sprint(i), Tally: tally}
	}
	list, err := NewList(t.Context(), pairings, scores)
	if err != nil {
		t.Fatal(err)
	}
	level := -edge / float64(opponents+1)
	for _, s := range list.Standings {
		switch {
		case s.Name == "first" && misses(s.Elo, s.Elo95, level+edge):
			first++
		case s.Name != "first" && misses(s.Elo, s.Elo95, level):
			others++
		}
	}
	return first, others
}

func TestControlListsWhoseOpeningsAreShared(t *testing.T) {
	const opponents = 4
	random, runs := rand.New(rand.NewPCG(9, 10)), repetitions(200, 4000)
	for _, twins := range []bool{false, true} {
		first, others := 0, 0
		for range runs {
			a, b := simulatedGauntlet(t, random, opponents, 50, twins)
			first, others = first+a, others+b
		}
		checkRate(t, fmt.Sprintf("twins %v: the first player missed", twins), first, runs, 0.06)
		checkRate(t, fmt.Sprintf("twins %v: an opponent missed", twins), others, runs*opponents, 0.06)
	}
}

func TestControlListsOfALargeField(t *testing.T) {
	const opponents = 2300 // enough for sampled intervals
	random, runs := rand.New(rand.NewPCG(11, 12)), repetitions(1, 10)
	missed := 0
	for range runs {
		_, others := simulatedGauntlet(t, random, opponents, 30, false)
		missed += others
	}
	checkRate(t, "an opponent missed", missed, runs*opponents, 0.06)
}
