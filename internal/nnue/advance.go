package nnue

// advancePlain writes previous, changed, to next. It returns the sum over next of
// each neuron's output weight times the square of its clipped value. The vector
// kernels give exactly the same numbers.
func advancePlain(next, previous Accumulator, rows, outputs []int16, c *change) (sum int64) {
	type block = [Lanes]int16
	for at := 0; at < len(next); at += Lanes {
		viewer, neuron := at/Lanes&1, uint32(at/(2*Lanes)*Lanes)
		add, remove := (*block)(rows[c.add[viewer]+neuron:]), (*block)(rows[c.remove[viewer]+neuron:])
		removeToo := (*block)(rows[c.removeToo[viewer]+neuron:])
		to, from, weights := (*block)(next[at:]), (*block)(previous[at:]), (*block)(outputs[at:])
		var part int32
		for i := range to {
			to[i] = from[i] + add[i] - remove[i] - removeToo[i]
			clipped := min(max(int32(to[i]), 0), HiddenScale)
			part += clipped * clipped * int32(weights[i])
		}
		sum += int64(part)
	}
	return sum
}
