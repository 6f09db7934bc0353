package nnue

// A step changes an accumulator's sums by the first two, three or four of these rows.
type step struct {
	add, remove, removeToo, addToo rowPair
	rows                           int
}

type block = [Lanes]int16

// advancePlain writes previous, changed, to next. It returns the sum over next of
// each neuron's output weight times the square of its clipped value. The vector
// kernels give exactly the same numbers.
func advancePlain(next, previous, rows, outputs []int16, s *step) (sum int64) {
	var zeros block
	for at := 0; at < len(next); at += Lanes {
		shift, neuron := at/Lanes&1*32, uint32(at/(2*Lanes)*Lanes)
		row := func(pair rowPair) *block { return (*block)(rows[uint32(pair>>shift)+neuron:]) }
		add, remove, removeToo, addToo := row(s.add), row(s.remove), &zeros, &zeros
		if s.rows > 2 {
			removeToo = row(s.removeToo)
		}
		if s.rows > 3 {
			addToo = row(s.addToo)
		}
		to, from, weights := (*block)(next[at:]), (*block)(previous[at:]), (*block)(outputs[at:])
		var part int32
		for i := range to {
			to[i] = from[i] + add[i] - remove[i] - removeToo[i] + addToo[i]
			clipped := min(max(int32(to[i]), 0), HiddenScale)
			part += clipped * clipped * int32(weights[i])
		}
		sum += int64(part)
	}
	return sum
}

// exchangePlain adds one row to a side's sums, and takes another away. It also
// writes the result to every other block of interleaved.
func exchangePlain(sums, interleaved, add, remove []int16) {
	for i := range sums {
		sums[i] += add[i] - remove[i]
		interleaved[i+i/Lanes*Lanes] = sums[i]
	}
}
