package neural

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sparchess/spar/internal/nnue"
)

var (
	plain    = nnue.Dimensions{Hidden: 64, Buckets: 1, Outputs: 1, Rows: 21, Planes: 2, Plane: 10}
	bucketed = nnue.Dimensions{Hidden: 64, Buckets: 3, Outputs: 2, Rows: 21, Planes: 2, Plane: 10}
)

// pairs has one input from each plane in an example. Its target depends on both at
// once, so that no linear model can learn it, and on any buckets.
type pairs struct {
	nnue.Dimensions
	count int
}

func (p pairs) Len() int { return p.count }

func (p pairs) Windows(uint64) iter.Seq2[Window, error] {
	return func(yield func(Window, error) bool) {
		half := pairs{p.Dimensions, p.count / 2}
		if yield(half, nil) {
			yield(half, nil)
		}
	}
}

func (p pairs) Read(to *Examples, indices []int, _ uint64) {
	for _, i := range indices {
		a, b, bucket, output := uint16(i%10), uint16(i/10%10), i/100%p.Buckets, i/100%p.Outputs
		copy(to.Room(3), []Feature{{a, 10 + a}, {10 + b, b}, {20, 20}})
		target := 0.2 + 0.4*float32((a+b)%2) + 0.1*float32(bucket%2) + 0.15*float32(output)
		to.Add(2+i%7/6, Example{target, [2]uint8{uint8(bucket), uint8(i % p.Buckets)}, uint8(output)})
	}
}

func testRecipe(d nnue.Dimensions) Recipe {
	return Recipe{Dimensions: d, Slope: 2, Epochs: 4, Batch: 128, Rate: 0.02, Decay: 0.01, Seed: 1}
}

func TestKernelsMatchTheirTwins(t *testing.T) {
	features := []Feature{{0, 3}, {2, 2}, {1, 0}, {3, 1}}
	views := slices.Repeat([]view{{0, 8, 0, 0}, {3, 5, 64, 2}, {3, 9, 32, 1}}, 2)
	run := func(k kernelSet) []float32 {
		random := rand.New(rand.NewPCG(1, 1))
		fill := func(n int) []float32 {
			numbers := make([]float32, n)
			for i := range numbers {
				numbers[i] = random.Float32()*1.4 - 0.6
			}
			return numbers
		}
		const size = 6 * Width
		p := pass{views, features, fill(size), fill(size), fill(size), fill(len(views)), fill(3), fill(size)}
		k.forward(&pass{})
		k.forward(&p)
		k.backward(&pass{})
		k.backward(&p)
		gradient, mean, square := fill(size), fill(size), make([]float32, size)
		k.add(gradient, p.sums, p.table)
		k.add(gradient, gradient, p.outputs)
		k.adam(p.outputs, gradient, mean, square, &adamStep{0.1, 0.2, 0.05, 0.01, 0.9, 0.5, 0.001})
		return slices.Concat(p.sums, p.terms, p.table, p.outputGradient, gradient, p.outputs, mean, square)
	}
	want := run(plainKernels)
	for set, k := range usableKernels() {
		for i, got := range run(k) {
			if !(math.Abs(float64(got-want[i])) < 1e-4) {
				t.Fatalf("set %d: number %d is %v, and %v by the twins", set, i, got, want[i])
			}
		}
		if !slices.Equal(run(k), run(kernels)) {
			t.Errorf("set %d differs from the fastest", set)
		}
	}
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	m := NewTrainer(testRecipe(bucketed), Random(bucketed, 1), 1).model
	for i := range m.tables {
		m.tables[i] *= 6 // so that sums lie below, within and above the clip
	}
	chunks, g := newChunks(m.shape, 1, 4), m.newGradient()
	c := chunks[0]
	c.indices = []int{3, 114, 215, 97}
	c.read(m.shape, pairs{bucketed, 300}, 0)
	forward := func() {
		for table := range m.blocks() * m.Buckets {
			m.forward(table/m.Buckets, table%m.Buckets, chunks)
		}
		m.judge(c, 1)
	}
	forward()
	for table := range m.blocks() * m.Buckets {
		m.backward(g, table/m.Buckets, table%m.Buckets, chunks)
	}
	for _, part := range g.outputs[1:] {
		moveInto(g.outputs[0], part)
	}
	const step = 1e-3
	used := 0
	check := func(parameters, gradient []float32) {
		for i, slope := range gradient {
			lossAt := func(change float32) float64 {
				defer func(old float32) { parameters[i] = old }(parameters[i])
				parameters[i] += change
				forward()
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
	}
	check(m.outputs, g.outputs[0])
	check(m.tables, g.tables)
	if used < 100 {
		t.Errorf("only %d gradients are large enough to test", used)
	}
}

func TestTrainingLearnsAndSurvivesQuantising(t *testing.T) {
	for _, d := range []nnue.Dimensions{plain, bucketed} {
		recipe, data := testRecipe(d), pairs{d, 12_000}
		trainer := NewTrainer(recipe, Random(d, 1), 2)
		for trainer.Epochs < recipe.Epochs {
			if _, err := trainer.Epoch(t.Context(), data, func(int, float64) {}); err != nil {
				t.Fatal(err)
			}
		}
		whole := trainer.Quantised()
		if !slices.Equal(NewTrainer(recipe, FromQuantised(d, whole), 1).Quantised(), whole) {
			t.Errorf("%+v: quantising a second time changes the network", d)
		}
		if !slices.Equal(NewTrainer(recipe, trainer.State, 1).Quantised(), whole) {
			t.Errorf("%+v: the state does not hold the whole network", d)
		}
		loss, _ := trainer.Loss(t.Context(), data)
		if saved, _ := trainer.QuantisedLoss(t.Context(), data); loss > 0.001 || math.Abs(saved-loss) > 1e-4 {
			t.Errorf("%+v: the loss is %v, and %v quantised; a linear model's is 0.04", d, loss, saved)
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
