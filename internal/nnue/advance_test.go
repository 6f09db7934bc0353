package nnue

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestVectorKernelsMatchTheirTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for _, hidden := range []int{16, 48, 128, MaxHidden} {
		// The largest sums that a network may have come first, in both signs.
		for trial := range 20 {
			fill := func(n, spread int, extreme int16) []int16 {
				numbers := make([]int16, n)
				for i := range numbers {
					if numbers[i] = extreme; trial > 1 {
						numbers[i] = int16(random.IntN(2*spread+1) - spread)
					}
				}
				return numbers
			}
			previous, rows := fill(2*hidden, 400, 9000), fill(8*hidden, 200, 1)
			outputs := fill(2*hidden, maxOutputWeight, int16(1-2*trial)*maxOutputWeight)
			h := hidden
			s := step{pairOf(5*h, 0), pairOf(h, 4*h), pairOf(3*h, 2*h), pairOf(7*h, 6*h), 2 + trial%3}
			got, want := make([]int16, 2*hidden), make([]int16, 2*hidden)
			if a, b := advance(got, previous, rows, outputs, &s), advancePlain(want, previous, rows, outputs, &s); a != b || !slices.Equal(got, want) {
				t.Fatalf("%d hidden, trial %d: the kernel sums to %d, and its twin to %d", hidden, trial, a, b)
			}
			gotSide, wantSide, side := slices.Clone(previous[:h]), slices.Clone(previous[:h]), trial%2*Lanes
			exchange(gotSide, got[side:], rows[h:], rows[3*h:])
			exchangePlain(wantSide, want[side:], rows[h:], rows[3*h:])
			if !slices.Equal(gotSide, wantSide) || !slices.Equal(got, want) {
				t.Fatalf("%d hidden, trial %d: exchange differs from its twin", hidden, trial)
			}
		}
	}
}
