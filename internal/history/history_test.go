package history

import "testing"

func TestASampleStaysSmallAndEven(t *testing.T) {
	const full = 17
	var sample []int64
	for point := range int64(1000) {
		sample = Append(sample, point, full, func(p int64) int64 { return p })
	}
	if len(sample) > full || len(sample) < full/2 || sample[0] != 0 {
		t.Fatalf("got %v", sample)
	}
	for i, point := range sample {
		if point != int64(i)*sample[1] {
			t.Fatalf("%v is not evenly spaced", sample)
		}
	}
}
