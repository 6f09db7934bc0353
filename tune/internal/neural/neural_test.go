package neural

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var testShape = Shape{Inputs: 21, Hidden: 64, Planes: 2, Plane: 10}

// pairs has one input from each plane in an example. Its target depends on both at
// once, so that no linear model can learn it.
type pairs int

func (p pairs) Len() int { return int(p) }

func (pairs) Read(to *Examples, indices []int, _ uint64) {
	for _, i := range indices {
		a, b := uint16(i%10), uint16(i/10%10)
		copy(to.Room(2), []Feature{{a, 10 + a}, {10 + b, b}})
		to.Add(2, 0.2+0.6*float32((a+b)%2))
	}
}

func testRecipe() Recipe {
	return Recipe{Shape: testShape, Scales: Scales{255, 64}, Slope: 2, Epochs: 4, Batch: 128, Rate: 0.02, Decay: 0.01, Seed: 1}
}

func TestKernelsMatchTheirTwins(t *testing.T) {
	const hidden = 96
	features := []Feature{{0, 3}, {2, 2}, {1, 0}, {3, 1}}
	run := func(k kernelSet) []float32 {
		random := rand.New(rand.NewPCG(1, 1))
		fill := func(n int) []float32 {
			numbers := make([]float32, n)
			for i := range numbers {
				numbers[i] = random.Float32()*1.4 - 0.6
			}
			return numbers
		}
		rows, sums, outputs, gradient, mean, square := fill(4*hidden), fill(2*hidden), fill(2*hidden), fill(2*hidden), fill(2*hidden), make([]float32, 2*hidden)
		k.sumRows(sums, rows, features)
		seen := append(slices.Clone(sums), k.weigh(sums, outputs))
		k.unweigh(sums, outputs, gradient, 0.3)
		k.addToRows(sums, rows, features)
		k.add(gradient, rows)
		k.adam(outputs, gradient, mean, square, &adamStep{0.1, 0.2, 0.05, 0.01, 0.9, 0.5, 0.001})
		return slices.Concat(seen, sums, rows, gradient, outputs, mean, square)
	}
	want := run(plainKernels)
	for i, got := range run(kernels) {
		if !(math.Abs(float64(got-want[i])) < 1e-4) {
			t.Fatalf("number %d is %v, and %v by the twins", i, got, want[i])
		}
	}
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	m, c := model{testShape, Random(testShape, 1).Parameters[:testShape.size()], 2}, newChunk(testShape)
	for i := range m.firstOutput() {
		m.parameters[i] *= 6 // so that sums lie below, within and above the clip
	}
	c.indices = []int{3, 14, 15, 92}
	c.read(pairs(100), 0)
	m.pass(c, 1)
	const step = 1e-3
	used := 0
	for i, slope := range c.gradient[:m.lastBias()+1] {
		lossAt := func(change float32) float64 {
			defer func(old float32) { m.parameters[i] = old }(m.parameters[i])
			m.parameters[i] += change
			m.pass(c, 0)
			return c.loss
		}
		// At the top clip the loss has a corner, so either side's slope will do.
		here := lossAt(0)
		up, down := (lossAt(step)-here)/step, (here-lossAt(-step))/step
		if miss := min(math.Abs(up-float64(slope)), math.Abs(down-float64(slope))); miss > 5e-4+0.01*math.Abs(up) {
			t.Fatalf("parameter %d has the gradient %v, and differences of %v and %v", i, slope, up, down)
		}
		if math.Abs(float64(slope)) > 0.01 {
			used++
		}
	}
	if used < 100 {
		t.Errorf("only %d gradients are large enough to test", used)
	}
}

func TestTrainingLearnsAndSurvivesQuantising(t *testing.T) {
	recipe, data := testRecipe(), pairs(10_000)
	trainer := NewTrainer(recipe, Random(testShape, 1), 2)
	for trainer.Epochs < recipe.Epochs {
		if _, err := trainer.Epoch(t.Context(), data, func(int, float64) {}); err != nil {
			t.Fatal(err)
		}
	}
	if loss, _ := trainer.Loss(t.Context(), data); loss > 0.001 {
		t.Errorf("the loss is %v; a linear model's is 0.09", loss)
	}
	quantised := NewTrainer(recipe, FromQuantised(testShape, recipe.Scales, trainer.Quantised()), 1)
	if !slices.Equal(quantised.Quantised(), trainer.Quantised()) {
		t.Error("quantising a second time changes the network")
	}
	sums := make([]float32, 2*testShape.Hidden)
	for i := range uint16(100) {
		features := []Feature{{i % 10, 10 + i%10}, {10 + i/10, i / 10}, {21, 21}}
		if got, want := quantised.model.output(sums, features), trainer.model.output(sums, features); math.Abs(got-want) > 0.02 {
			t.Errorf("example %d gives %v quantised, and %v in floats", i, got, want)
		}
	}
}

func TestAnOrderVisitsEachExampleOnce(t *testing.T) {
	for _, n := range []int{1, 2, 3, 64, 210, 1001} {
		for epoch := range 15 {
			o := newOrder(n, 7, epoch)
			indices := o.appendIndices(o.appendIndices(nil, 0, n/3), n/3, n)
			if slices.Sort(indices); len(slices.Compact(indices)) != n || indices[n-1] != n-1 {
				t.Fatalf("%d examples, epoch %d: %v", n, epoch, indices)
			}
		}
	}
}
