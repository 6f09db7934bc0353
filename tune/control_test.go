package tune

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/testenv"
)

func seeds(quick, full uint64) uint64 {
	if testenv.Full() {
		return full
	}
	return quick
}

// coverage counts the misses that lie within 95% intervals.
type coverage struct{ covered, all float64 }

func (c *coverage) add(covered bool) {
	if c.all++; covered {
		c.covered++
	}
}

func (c *coverage) want(t *testing.T, name string, least, most float64) {
	t.Helper()
	share := c.covered / c.all
	t.Logf("%s: %.1f%% of %.0f intervals cover the truth", name, 100*share, c.all)
	if share < least || share > most {
		t.Errorf("%s: want %.0f%% to %.1f%%", name, 100*least, 100*most)
	}
}

// mistaken returns weights that think far too little of a Knight and too much of a Rook.
func mistaken() *eval.Weights {
	w := eval.Material(chess)
	w.Values[termIndex("pieces.knight")] = eval.Pair{Middlegame: 180, Endgame: 180}
	w.Values[termIndex("pieces.rook")] = eval.Pair{Middlegame: 700, Endgame: 700}
	return w
}

// The engine that scores the games is mistaken, the tuning starts from it, and a strong ridge
// holds it there. A game's positions share one label, so treating them as independent would
// give intervals about a third as wide as these.
func TestControlPieceValuesCoverTheTruth(t *testing.T) {
	slow(t)
	truth, games := knownWeights(false), repeat(wander(1, 1500, 1), 8)
	opinions := labelExactly(repeat(wander(1, 1500, 1), 8), mistaken())
	settings := piecesOnly()
	settings.Lambda, settings.Ridge = 0.6, new(1e5)
	var c coverage
	values, errors := map[string][]float64{}, map[string][]float64{}
	for seed := range seeds(50, 1000) {
		rows := labelByChance(games, truth, seed)
		for i := range rows {
			rows[i].Score = opinions[i].Score
		}
		result := mustTune(t, rows, mistaken(), settings)
		for name, want := range trueValues {
			p := result.Pieces[name]
			c.add(*p.Low <= want && want <= *p.High)
			values[name], errors[name] = append(values[name], *p.Value), append(errors[name], *p.CI95/1.96)
		}
	}
	c.want(t, "piece values", 0.91, 0.99)
	for name := range trueValues {
		ratio := stat.StdDev(values[name], nil) / stat.Mean(errors[name], nil)
		t.Logf("the %s varies between seeds by %.2f times its error", name, ratio)
		if ratio < 0.65 || ratio > 1.3 {
			t.Error("want about 1")
		}
	}
}

// A strong ridge keeps the tables at zero, which is not the truth. Their errors must own to that.
func TestControlErrorsOfTablesCoverTheTruth(t *testing.T) {
	slow(t)
	truth, games := knownWeights(true), repeat(wander(1, 6000, 1), 2)
	for name, ridge := range map[string]*float64{"chosen ridge": nil, "ridge 700": new(700.0)} {
		settings := DefaultSettings()
		settings.K, settings.Ridge, settings.Symmetric = trueK, ridge, true
		var c coverage
		for seed := range seeds(1, 20) {
			result := mustTuneWith(t, labelByChance(games, truth, seed), eval.Material(chess), settings, Options{Gated: true})
			for _, e := range result.Terms {
				if !strings.HasPrefix(e.Term, "squares.") {
					continue
				}
				// The true tables have a mean of zero.
				miss := e.Middlegame - truth.Values[termIndex(e.Term)].Middlegame
				c.add(math.Abs(float64(miss)) <= 1.96**e.MiddlegameError)
				if *e.MiddlegameError > 60 || e.Observations == 0 {
					t.Errorf("%+v says nothing", e)
				}
			}
		}
		c.want(t, name, 0.9, 1)
	}
}

// Errors that took a game's three positions for independent would cover about 74%.
func TestControlErrorsOfATraceCoverTheTruth(t *testing.T) {
	slow(t)
	truth, games := knownWeights(false), repeat(wander(1, 700, 1), 3)
	settings := DefaultSettings()
	settings.K, settings.Terms = trueK, []string{"value"}
	var c coverage
	var squares []float64
	for seed := range seeds(12, 200) {
		text := asText(labelByChance(games, truth, seed))
		result, err := RunTrace(t.Context(), openText(t, text), tracerWith(""), settings, Options{Workers: 1, Gated: true})
		if err != nil {
			t.Fatal(err)
		}
		for i, e := range result.Terms[:5] {
			miss := float64(e.Endgame-truth.Values[i].Endgame) / *e.EndgameError
			c.add(math.Abs(miss) <= 1.96)
			squares = append(squares, square(miss))
		}
	}
	c.want(t, "a tracer's values", 0.9, 1)
	mean := stat.Mean(squares, nil)
	t.Logf("the mean squared miss is %.2f squared errors", mean)
	if mean < 0.25 || mean > 1.5 {
		t.Error("want at most about 1")
	}
}
