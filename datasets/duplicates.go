package datasets

import (
	"math"
	"slices"
)

// exactDistinct is how many distinct positions are counted exactly, in 16 MiB.
const exactDistinct = 1 << 20

// distinctCounter counts distinct hashes in bounded memory. Once it is full it
// keeps only the hashes whose lowest bits are zero, and scales the count up:
// every copy of a hash shares its fate, so the sample is a fair one.
type distinctCounter struct {
	capacity int
	hashes   []uint64
	zeroBits int
}

func (c *distinctCounter) add(hash uint64) {
	if c.outside(hash) {
		return
	}
	if c.hashes = append(c.hashes, hash); len(c.hashes) == 2*c.capacity {
		c.shrink()
	}
}

func (c *distinctCounter) outside(hash uint64) bool { return hash&(1<<c.zeroBits-1) != 0 }

func (c *distinctCounter) shrink() {
	slices.Sort(c.hashes)
	c.hashes = slices.Compact(c.hashes)
	for len(c.hashes) > c.capacity {
		c.zeroBits++
		c.hashes = slices.DeleteFunc(c.hashes, c.outside)
	}
}

func (c *distinctCounter) estimate() float64 {
	c.shrink()
	return math.Ldexp(float64(len(c.hashes)), c.zeroBits)
}
