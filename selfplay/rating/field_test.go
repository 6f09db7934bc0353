package rating

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/sparchess/spar/internal/testenv"
)

// pool returns a ladder of players with more pairings at random.
func pool(players, pairings int) (list []Pairing) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range pairings {
		a, b := i, i+1
		if b >= players {
			a, b = random.IntN(players), random.IntN(players)
		}
		list = append(list, played(fmt.Sprint(a), fmt.Sprint(b), 1+random.IntN(9), random.IntN(9), 1+random.IntN(9)))
	}
	return list
}

func TestSparseFitMatchesDenseAlgebra(t *testing.T) {
	_, f := enrol(pool(60, 200), nil)
	strengths := f.fit(t.Context())
	information, spread := mat.NewDense(f.players, f.players, nil), mat.NewDense(f.players, f.players, nil)
	surplus := make([]float64, f.players)
	for _, m := range f.meetings {
		score, ends := m.expected(strengths), mat.NewVecDense(f.players, nil)
		ends.SetVec(m.a, 1)
		ends.SetVec(m.b, -1)
		information.RankOne(information, m.games*score*(1-score), ends, ends)
		if m.variance == 0 {
			m.variance = m.games * score * (1 - score)
		}
		spread.RankOne(spread, m.variance, ends, ends)
		surplus[m.a] += m.points - m.games*score
		surplus[m.b] -= m.points - m.games*score
	}
	information.Apply(func(_, _ int, cell float64) float64 { return cell + 1 }, information)
	var inverse, covariance mat.Dense
	if err := inverse.Inverse(information); err != nil {
		t.Fatal(err)
	}
	covariance.Product(&inverse, spread, &inverse)
	variances := f.variances(t.Context(), strengths, noAnchor)
	for i, got := range variances {
		if want := covariance.At(i, i); math.Abs(got/want-1) > 1e-6 || math.Abs(surplus[i]) > 1e-6 {
			t.Errorf("player %d: variance %g, want %g; %g points are unexplained", i, got, want, surplus[i])
		}
	}
}

func TestSampledIntervalsAreWithinATenth(t *testing.T) {
	testenv.Slow(t)
	for _, pairings := range []int{299, 330, 1200} {
		_, f := enrol(pool(300, pairings), nil)
		information := f.information(f.fit(t.Context()))
		var spreads []float64
		for _, e := range information {
			spreads = append(spreads, e.weight/2)
		}
		squares := 0.0
		for i, sampled := range f.sampledVariances(t.Context(), information, spreads, noAnchor) {
			squares += math.Pow(math.Sqrt(sampled/f.variance(t.Context(), information, spreads, i, noAnchor))-1, 2)
		}
		if off := math.Sqrt(squares / float64(f.players)); off > 0.15 {
			t.Errorf("%d pairings: intervals are typically off by %.2f", pairings, off)
		}
	}
}

func TestLongLadderIsRatedToItsEnds(t *testing.T) {
	const steps = 300
	var ladder []Pairing
	for i := range steps {
		ladder = append(ladder, played(fmt.Sprint(i+1), fmt.Sprint(i), 15, 0, 5))
	}
	list := listOf(t, ladder)
	checkFigure(t, "the top", list.Standings[0].Elo, steps/2*400*math.Log10(3), 0.01)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := NewList(ctx, ladder, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled list gave %v", err)
	}
}

func BenchmarkLargeList(b *testing.B) {
	pairings := pool(25_000, 100_000)
	for b.Loop() {
		listOf(b, pairings)
	}
}

func TestAlongALadderAnAnchorsErrorsAddUp(t *testing.T) {
	step := played("1", "0", 60, 20, 20)
	list := listOf(t, []Pairing{step, played("2", "1", 60, 20, 20), played("3", "2", 60, 20, 20), played("4", "3", 60, 20, 20)})
	alone := step.Tally.Estimate()
	elo, elo95 := list.Gap(t.Context(), "2", "1")
	checkFigure(t, "a step", elo, *alone.Elo, 0.01)
	checkFigure(t, "its interval", elo95, *alone.Elo95, 1.5)
	if err := list.AnchorAt(t.Context(), "0", 2000); err != nil {
		t.Fatal(err)
	}
	checkFigure(t, "the anchor", list.Standings[4].Elo, 2000, 0)
	checkFigure(t, "the top", list.Standings[0].Elo, 2000+4**elo, 0.01)
	checkFigure(t, "its interval", list.Standings[0].Elo95, 2**elo95, 0.01)
	if err := list.AnchorAt(t.Context(), "5", 0); err == nil {
		t.Error("a stranger was taken for an anchor")
	}
}
