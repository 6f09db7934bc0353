package sparse

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/sparchess/spar/internal/testenv"
)

type position struct {
	features []Feature
	loose    map[uint16]float64 // counts that may have no slots
	phase    uint8
	target   float32
	scale    float64
}

// dense is the position's coefficient for every weight.
func (p position) dense(terms int) []float64 {
	x := make([]float64, 2*terms)
	share := float64(p.phase) / float64(FullPhase)
	for _, f := range p.features {
		x[2*f.Term], x[2*f.Term+1] = float64(f.Count)*share, float64(f.Count)*(1-share)*p.scale
	}
	for term, count := range p.loose {
		x[2*term], x[2*term+1] = count*share, count*(1-share)*p.scale
	}
	return x
}

type fixture struct {
	layout    *Layout
	positions []position
	blocks    []Block
	weights   []float64
}

// newFixture walks through random positions, changing two features a step and
// all of them every gameLength steps. One term in ten has large counts, and odd
// seeds add fractions and stretches of scaled endgames.
func newFixture(t testing.TB, seed uint64, terms, active, positions, gameLength int) fixture {
	random := rand.New(rand.NewPCG(seed, 1))
	reach := slices.Repeat([]int16{1}, terms)
	for term := 0; term < terms; term += 10 {
		reach[term] = 4
	}
	layout, err := NewLayout(reach)
	if err != nil {
		t.Fatal(err)
	}
	f := fixture{layout: layout}
	for range 2 * terms {
		f.weights = append(f.weights, 0.2*random.NormFloat64())
	}
	builder := NewBuilder(layout)
	var list BlockList
	var store Store
	var features []Feature
	for i := range positions {
		if features = slices.Clone(features[min(2, len(features)):]); i%gameLength == 0 {
			features = nil
		}
		for len(features) < active && i != 7 {
			term := uint16(random.IntN(terms))
			count := int16(1+random.IntN(2*int(reach[term])-1)) * int16(2*random.IntN(2)-1)
			if !slices.ContainsFunc(features, func(f Feature) bool { return f.Term == term }) {
				features = append(features, Feature{Term: term, Count: count})
			}
		}
		p := position{features, map[uint16]float64{}, uint8(random.IntN(int(FullPhase) + 1)), float32(random.IntN(3)) / 2, 1}
		if seed%2 == 1 && i/70%5 == 2 {
			p.scale = float64(random.IntN(6)) / 4
		}
		builder.Scale(float32(p.scale))
		for range random.IntN(4) * int(seed%2) {
			term, count := uint16(random.IntN(terms)), []float64{0.25, -1.5, 3, -20}[random.IntN(4)]
			if p.loose[term] == 0 && !slices.ContainsFunc(features, func(f Feature) bool { return f.Term == term }) {
				p.loose[term] = count
				builder.Set(term, count)
			}
		}
		f.positions = append(f.positions, p)
		// A term may be listed twice, and then its counts add.
		twice := []Feature{{Term: 3, Count: 1}, {Term: 3, Count: -1}}
		for _, feature := range slices.Concat(p.features, twice) {
			builder.Count(feature)
		}
		builder.EndPosition(p.phase, p.target)
		if builder.Full() || (i+1)%(3*gameLength) == 0 {
			list.Append(builder.Cut(), &store)
		}
	}
	list.Append(builder.Cut(), &store)
	f.blocks = list.Take(&store)
	return f
}

func (f fixture) all(yield func(*Block) bool) {
	for i := range f.blocks {
		if !yield(&f.blocks[i]) {
			return
		}
	}
}

// plain computes the loss and the curvature by their definitions.
func (f fixture) plain(loss Loss) (total float64, curvature [][]float64) {
	for range f.weights {
		curvature = append(curvature, make([]float64, len(f.weights)))
	}
	for _, position := range f.positions {
		x, y, score := position.dense(f.layout.Terms()), float64(position.target), 0.0
		for i := range x {
			score += x[i] * f.weights[i]
		}
		p := 1 / (1 + math.Exp(-score))
		miss, second := (p-y)*(p-y), 2*p*p*(1-p)*(1-p)
		if loss == CrossEntropy {
			miss, second = -y*math.Log(p)-(1-y)*math.Log(1-p), p*(1-p)
		}
		total += miss
		for i := range x {
			for j := range x {
				curvature[i][j] += second * x[i] * x[j]
			}
		}
	}
	return total, curvature
}

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance*(1+math.Abs(b)) }

func TestTheLossMatchesItsDefinition(t *testing.T) {
	for _, gameLength := range []int{1, 40} {
		for _, loss := range []Loss{SquaredError, CrossEntropy} {
			f := newFixture(t, 1, 25, 9, 2*blockPositions+3, gameLength)
			table := f.layout.Table(f.weights)
			want, _ := f.plain(loss)
			if got := NewWorker(f.layout).Sum(f.all, table, loss, nil); !near(got, want, 1e-9) {
				t.Errorf("loss %d, games of %d: total %v, want %v", loss, gameLength, got, want)
			}
		}
	}
}

// mixedIndices puts terms in two groups by turns. Some are not tapered, some share
// an index, and the last has none. Each group crosses into another stripe.
func mixedIndices(terms int) (indices []Index, sizes [2]uint16) {
	indices, sizes = make([]Index, terms), [2]uint16{stripeWidth - 40, 2*stripeWidth - 40}
	for term := range terms - 1 {
		if term%9 == 8 {
			indices[term] = indices[term-4]
			continue
		}
		group := term % 2
		indices[term] = Index{uint16(group + 1), sizes[group], sizes[group] + uint16(min(term%7, 1))}
		sizes[group] = indices[term].Endgame + 1
	}
	return indices, sizes
}

func (f fixture) curvature(loss Loss, adders int) Curvature {
	indices, sizes := mixedIndices(f.layout.Terms())
	sums := []*mat.SymDense{mat.NewSymDense(int(sizes[0]), nil), mat.NewSymDense(int(sizes[1]), nil)}
	c := Curvature{f.layout, loss, indices, sums}
	for part := range adders {
		adder := c.Adder(part, adders)
		for block := range f.all {
			adder.Add(block, f.layout.Table(f.weights))
		}
	}
	return c
}

func TestCurvatureMatchesItsDefinitionWithAnyAdders(t *testing.T) {
	testenv.Slow(t)
	for _, gameLength := range []int{1, 40} {
		for _, loss := range []Loss{SquaredError, CrossEntropy} {
			f := newFixture(t, 1, 100, 9, 2*blockPositions+3, gameLength)
			got := f.curvature(loss, 1)
			for adders := 2; adders <= 4; adders++ {
				if !reflect.DeepEqual(f.curvature(loss, adders).Sums, got.Sums) {
					t.Errorf("loss %d, games of %d: %d adders differ from one", loss, gameLength, adders)
				}
			}
			type place struct{ group, row, column uint16 }
			want := map[place]float64{}
			_, byWeight := f.plain(loss)
			for i, row := range byWeight {
				for j, curvature := range row {
					s, u := got.Indices[i/2], got.Indices[j/2]
					at := place{s.Group, [2]uint16{s.Middlegame, s.Endgame}[i%2], [2]uint16{u.Middlegame, u.Endgame}[j%2]}
					if s.Group != 0 && s.Group == u.Group && at.column <= at.row {
						want[at] += curvature
					}
				}
			}
			for at, curvature := range want {
				if sum := got.Sums[at.group-1].At(int(at.row), int(at.column)); !near(sum, curvature, 1e-9) {
					t.Fatalf("loss %d, games of %d: %+v is %v, want %v", loss, gameLength, at, sum, curvature)
				}
			}
		}
	}
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	const step = 1e-4
	f := newFixture(t, 5, 25, 9, 700, 40)
	worker := NewWorker(f.layout)
	for _, loss := range []Loss{SquaredError, CrossEntropy} {
		gradient := make([]float64, len(f.weights))
		worker.Sum(f.all, f.layout.Table(f.weights), loss, gradient)
		for i := range gradient {
			at := func(offset float64) float64 {
				weights := slices.Clone(f.weights)
				weights[i] += offset
				return worker.Sum(f.all, f.layout.Table(weights), loss, nil)
			}
			if want := (at(step) - at(-step)) / (2 * step); !near(gradient[i], want, 1e-5) {
				t.Errorf("loss %d, weight %d: gradient %v, finite difference %v", loss, i, gradient[i], want)
			}
		}
	}
}

func TestKernelsAgreeBitForBit(t *testing.T) {
	for seed := range 60 {
		f := newFixture(t, uint64(seed), 50, 3+seed%20, 1+seed*19, 1+seed%7*10)
		// The last seeds' scores run far past the sigmoid's clamp.
		for i := range f.weights {
			f.weights[i] *= math.Pow(1.1, float64(seed))
		}
		table := f.layout.Table(f.weights)
		fast, portable := NewWorker(f.layout), NewWorker(f.layout)
		portable.kernels = portableKernels()
		got, want := make([]float64, len(f.weights)), make([]float64, len(f.weights))
		if fast.Sum(f.all, table, SquaredError, got) != portable.Sum(f.all, table, SquaredError, want) || !slices.Equal(got, want) {
			t.Fatalf("seed %d: the kernels differ", seed)
		}
	}
}

func TestSigmoid(t *testing.T) {
	for x := -50.0; x <= 50; x += 0.0137 {
		if got, want := Sigmoid(x), 1/(1+math.Exp(-x)); math.Abs(got-want) > 1e-11 {
			t.Fatalf("Sigmoid(%v) = %v, want %v", x, got, want)
		}
	}
}

func BenchmarkPass(b *testing.B) {
	const positions = 200_000
	for name, gameLength := range map[string]int{"games": 100, "shuffled": 1} {
		f := newFixture(b, 2, 400, 22, positions, gameLength)
		table, gradient := f.layout.Table(f.weights), make([]float64, len(f.weights))
		for set, kernels := range map[string]kernels{"fastest": fastestKernels(), "portable": portableKernels()} {
			b.Run(name+"/"+set, func(b *testing.B) {
				worker := NewWorker(f.layout)
				worker.kernels = kernels
				for b.Loop() {
					worker.Sum(f.all, table, SquaredError, gradient)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/positions, "ns/position")
			})
		}
	}
}

func TestUsageMatchesAPlainCount(t *testing.T) {
	f := newFixture(t, 3, 25, 9, 700, 40)
	got, want := make([]Usage, f.layout.Terms()), make([]Usage, f.layout.Terms())
	for i := range f.blocks {
		f.layout.AddUsage(got, &f.blocks[i])
	}
	for _, p := range f.positions {
		x := p.dense(f.layout.Terms())
		p.scale = 1
		unscaled := p.dense(f.layout.Terms())
		for term := range want {
			if u := &want[term]; unscaled[2*term] != 0 || unscaled[2*term+1] != 0 {
				u.Positions++
				u.Middlegame += math.Abs(x[2*term])
				u.Endgame += math.Abs(x[2*term+1])
			}
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCountsBeyondSixteenBitsStayWhole(t *testing.T) {
	layout, _ := NewLayout([]int16{4})
	for _, count := range []float64{math.MinInt16, math.MaxInt16 + 1, 1<<16 + 1, -1e6} {
		builder := NewBuilder(layout)
		builder.Set(0, count)
		builder.EndPosition(FullPhase, 1)
		if got := NewWorker(layout).AppendScores(nil, new(builder.Cut()), layout.Table([]float64{1, 1})); got[0] != count {
			t.Errorf("a count of %v scores %v", count, got)
		}
	}
}
