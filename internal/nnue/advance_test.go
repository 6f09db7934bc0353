package nnue

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestVectorKernelMatchesItsTwin(t *testing.T) {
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
			previous, rows := fill(2*hidden, 400, 9000), fill(6*hidden, 200, 1)
			outputs := fill(2*hidden, maxOutputWeight, int16(1-2*trial)*maxOutputWeight)
			h := uint32(hidden)
			c := change{Fact{5 * h, 0}, Fact{h, 4 * h}, Fact{3 * h, 2 * h}}
			got, want := make(Accumulator, 2*hidden), make(Accumulator, 2*hidden)
			if a, b := advance(got, previous, rows, outputs, &c), advancePlain(want, previous, rows, outputs, &c); a != b || !slices.Equal(got, want) {
				t.Fatalf("%d hidden, trial %d: the kernel sums to %d, and its twin to %d", hidden, trial, a, b)
			}
		}
	}
}
