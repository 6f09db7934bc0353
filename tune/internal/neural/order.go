package neural

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/sparchess/spar/internal/splitmix"
)

// An order visits each of n examples once, without storing a permutation. It
// strides round them by an irrational share of n, so that every batch is spread
// evenly over the data. Square roots stay far from fractions, which would bunch it.
type order struct{ n, start, stride uint64 }

func newOrder(n int, seed uint64, epoch int) order {
	radicands := [...]float64{2, 3, 5, 6, 7, 10, 11, 13, 14, 15, 17, 19, 21}
	_, share := math.Modf(math.Sqrt(radicands[epoch%len(radicands)]))
	stride := int64(share * float64(n))
	for new(big.Int).GCD(nil, nil, big.NewInt(stride), big.NewInt(int64(n))).Int64() != 1 {
		stride++
	}
	return order{uint64(n), splitmix.Mix(seed) % uint64(n), uint64(stride)}
}

// appendIndices appends the examples at the places from first up to end.
func (o order) appendIndices(indices []int, first, end int) []int {
	high, low := bits.Mul64(uint64(first), o.stride)
	index := (bits.Rem64(high, low, o.n) + o.start) % o.n
	for range end - first {
		indices = append(indices, int(index))
		index += o.stride
		index = min(index, index-o.n) // the difference wraps round unless it is the smaller
	}
	return indices
}
