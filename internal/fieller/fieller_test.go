package fieller

import (
	"math"
	"testing"
)

func TestAnIntervalsEndsLieAtTheCriticalDistance(t *testing.T) {
	r := Ratio{Numerator: 6, NumeratorVariance: 0.25, Denominator: 2, DenominatorVariance: 0.09, Covariance: 0.05}
	low, high, bounded := r.Interval(2)
	if !bounded || low >= 3 || high-3 <= 3-low {
		t.Fatalf("got %v to %v, want more room above 3 than below", low, high)
	}
	for _, end := range []float64{low, high} {
		spread := math.Sqrt(r.NumeratorVariance - 2*end*r.Covariance + end*end*r.DenominatorVariance)
		if distance := math.Abs(r.Numerator-end*r.Denominator) / spread; math.Abs(distance-2) > 1e-9 {
			t.Errorf("%v lies %v errors off", end, distance)
		}
	}
	r.DenominatorVariance = 1.1
	if _, _, bounded := r.Interval(2); bounded {
		t.Error("a denominator that may be zero gave bounds")
	}
}
