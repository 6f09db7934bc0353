package fit

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/tune/internal/sparse"
)

// truth is three terms that are not tapered, in centipawns at a K of 1.
var truth = []float64{100, 250, -60}

// newProblem starts from some weights, each of which may move by about a logit.
func newProblem(t *testing.T, start []float64) Problem {
	t.Helper()
	var flat []float64
	for _, weight := range start {
		flat = append(flat, weight, weight)
	}
	model := NewModel(flat)
	for term := range start {
		model.Tune(term, false)
	}
	layout, err := sparse.NewLayout(slices.Repeat([]int16{2}, len(start)))
	if err != nil {
		t.Fatal(err)
	}
	prior := func([]sparse.Usage, float64) []Family {
		return slices.Repeat([]Family{{Covariance: mat.NewSymDense(1, []float64{1}), Scalar: true}}, len(start))
	}
	return Problem{Model: model, Layout: layout, Prior: prior}
}

// A labeller turns a game's true expected result into its label.
type labeller func(expected float64, random *rand.Rand) float32

func exactly(expected float64, _ *rand.Rand) float32 { return float32(expected) }

func byChance(expected float64, random *rand.Rand) float32 {
	if random.Float64() < expected {
		return 1
	}
	return 0
}

// addGames adds games of four positions that have the same counts. Their keys begin at first.
func addGames(data *Corpus, layout *sparse.Layout, seed, first uint64, games int, label labeller) {
	random, batch := rand.New(rand.NewPCG(seed, 0)), NewBatch(layout)
	for game := range uint64(games) {
		counts := make([]float64, len(truth))
		for i := range counts {
			counts[i] = float64(random.IntN(5) - 2)
		}
		result := label(sparse.Sigmoid(SlopePerK*floats.Dot(counts, truth)), random)
		for range 4 {
			batch.Begin(Label{Game: first + game, Position: random.Uint64(), Result: result, Bucket: uint8(game)})
			for term, count := range counts {
				batch.Set(uint16(term), count)
			}
			batch.EndPosition(sparse.FullPhase/2, result)
		}
	}
	data.Merge(batch)
}

func settingsWith(k float64, workers int) Settings {
	method := func() optimize.Method { return new(optimize.LBFGS) }
	return Settings{Method: method, K: k, Holdout: 0.1, MaxPasses: 100, Workers: workers}
}

// fitGames returns the weights and their standard errors, in centipawns.
func fitGames(t *testing.T, seed uint64, label labeller, ridge Ridge, workers int) (weights, standard []float64) {
	t.Helper()
	p, data := newProblem(t, []float64{150, 150, 0}), new(Corpus)
	addGames(data, p.Layout, seed, 0, 500, label)
	f, err := New(t.Context(), p, data, settingsWith(1, workers))
	if err != nil {
		t.Fatal(err)
	}
	if err := f.Prepare(p); err != nil {
		t.Fatal(err)
	}
	logits, stop, err := f.Fit(t.Context(), ridge, func(_, _ float64) {})
	if err != nil || stop != Converged {
		t.Fatalf("%s: %v", stop, err)
	}
	errorLogits, err := f.StandardErrors(t.Context(), ridge)
	if err != nil {
		t.Fatal(err)
	}
	for term := range truth {
		weights = append(weights, logits[2*term]/f.Slope)
		standard = append(standard, errorLogits[2*term]/f.Slope)
	}
	return weights, standard
}

func TestTheRidgeLeadsFromTheTruthToTheStart(t *testing.T) {
	for strength, want := range map[float64][]float64{0: truth, MaxRidge: {150, 150, 0}} {
		got, _ := fitGames(t, 1, exactly, RidgeOf(strength), 1)
		if !floats.EqualApprox(got, want, 0.1) {
			t.Errorf("a ridge of %v gives %v, want %v", strength, got, want)
		}
	}
}

func TestNothingDependsOnTheWorkers(t *testing.T) {
	weights, standard := fitGames(t, 1, byChance, RidgeOf(1), 1)
	otherWeights, otherStandard := fitGames(t, 1, byChance, RidgeOf(1), 5)
	if !slices.Equal(weights, otherWeights) || !slices.Equal(standard, otherStandard) {
		t.Errorf("got %v ± %v and %v ± %v", weights, standard, otherWeights, otherStandard)
	}
}

// Errors that took a game's four positions for independent would give a mean of 4.
func TestControlErrorsMatchTheMisses(t *testing.T) {
	testenv.Slow(t)
	const seeds = 40
	mean := 0.0
	for seed := range uint64(seeds) {
		weights, standard := fitGames(t, seed, byChance, RidgeOf(1), 1)
		for term, want := range truth {
			miss := (weights[term] - want) / standard[term]
			mean += miss * miss / float64(seeds*len(truth))
		}
	}
	if mean < 0.7 || mean > 1.4 {
		t.Errorf("the mean squared miss is %.2f squared errors, want about 1", mean)
	}
}

func TestKIsFittedToTheScaleOfTheStart(t *testing.T) {
	p, data := newProblem(t, floats.ScaleTo(make([]float64, len(truth)), 2, truth)), new(Corpus)
	addGames(data, p.Layout, 1, 0, 300, exactly)
	f, err := New(t.Context(), p, data, settingsWith(0, 1))
	if err != nil {
		t.Fatal(err)
	}
	if k := f.Slope / SlopePerK; math.Abs(k-0.5) > 1e-4 {
		t.Errorf("K is %v, want 0.5", k)
	}
}

func TestUselessGamesAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		games int
		label labeller
		want  error
	}{
		"few":      {2, byChance, ErrNothingToLearn},
		"drawn":    {100, func(float64, *rand.Rand) float32 { return 0.5 }, ErrNothingToLearn},
		"inverted": {100, func(expected float64, _ *rand.Rand) float32 { return float32(1 - expected) }, ErrInverted},
	} {
		p, data := newProblem(t, truth), new(Corpus)
		addGames(data, p.Layout, 1, 0, c.games, c.label)
		if _, err := New(t.Context(), p, data, settingsWith(0, 1)); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestARepeatedGameIsLeftOut(t *testing.T) {
	layout, data := newProblem(t, truth).Layout, new(Corpus)
	addGames(data, layout, 1, 0, 30, byChance)
	addGames(data, layout, 1, 100, 50, byChance)
	if data.Games() != 50 || data.RepeatedGames != 30 || data.Positions != 200 {
		t.Errorf("got %d games, %d repeats and %d positions", data.Games(), data.RepeatedGames, data.Positions)
	}
}

func TestABlockSolvesItsPenalisedCurvature(t *testing.T) {
	penalty := mat.NewSymDense(2, []float64{2, 1, 1, 3})
	b := newBlock(prior{{first: 1, size: 2, penalty: penalty}}, MaxDense)
	b.matrix.CopySym(mat.NewSymDense(2, []float64{4, -1, -1, 5}))
	// An earlier factor must leave no trace.
	if !b.factor(Ridge{Tables: 1000}) || !b.factor(Ridge{Tables: 2}) {
		t.Fatal("no factor")
	}
	x := []float64{7, 8*1 + 1*2, 1*1 + 11*2}
	blocks{b}.forward(x)
	blocks{b}.backward(x)
	if want := []float64{7, 1, 2}; !floats.EqualApprox(x, want, 1e-12) {
		t.Errorf("got %v, want %v", x, want)
	}
}
