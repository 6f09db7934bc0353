package fit

import (
	"iter"
	"math"
	"slices"

	"github.com/sparchess/spar/tune/internal/sparse"
)

// BucketCount is how many buckets the games are dealt into. It is enough to
// keep many cores busy and to estimate a standard error to within 5%.
const BucketCount = 256

// NoScore marks a position whose search score is unknown.
const NoScore = math.MinInt16

// A bucket holds a random share of the games, each whole. It is the unit of
// parallel work, of holding out, and of independent evidence.
type bucket struct {
	blocks    []sparse.Block
	scores    []int16 // of every position, while they await blending
	positions int64
}

// scored yields each position's target and search score.
func (b *bucket) scored() iter.Seq2[*float32, int16] {
	return func(yield func(*float32, int16) bool) {
		scores := b.scores
		for _, block := range b.blocks {
			for i := range block.Targets {
				if !yield(&block.Targets[i], scores[i]) {
					return
				}
			}
			scores = scores[len(block.Targets):]
		}
	}
}

type buckets []*bucket

func (bs buckets) positions() (total int64) {
	for _, b := range bs {
		total += b.positions
	}
	return total
}

// blocks yields those of every bucket.
func (bs buckets) blocks(yield func(*sparse.Block) bool) {
	for _, b := range bs {
		for i := range b.blocks {
			if !yield(&b.blocks[i]) {
				return
			}
		}
	}
}

// split holds out a share of the buckets that have games, if there are enough.
func (bs buckets) split(share float64) (train, holdout buckets, ok bool) {
	const leastTraining = 2
	used := slices.DeleteFunc(slices.Clone(bs), func(b *bucket) bool { return b.positions == 0 })
	held := max(1, int(math.Round(share*float64(len(used)))))
	if len(used)-held < leastTraining {
		return nil, nil, false
	}
	return used[held:], used[:held], true
}

// fold returns one of several equal parts, and the rest.
func (bs buckets) fold(index, folds int) (part, rest buckets) {
	for i, b := range bs {
		if i%folds == index {
			part = append(part, b)
		} else {
			rest = append(rest, b)
		}
	}
	return part, rest
}

// A sample is evenly spaced blocks of some buckets.
type sample struct {
	blocks                []*sparse.Block
	positions, population int64
}

// sample takes about limit positions, or all if there are fewer.
func (bs buckets) sample(limit int64) sample {
	s := sample{population: bs.positions()}
	share := float64(limit) / float64(s.population)
	var passed int64
	for block := range bs.blocks {
		size := int64(len(block.Targets))
		passed += size
		if float64(s.positions) < share*float64(passed) {
			s.blocks = append(s.blocks, block)
			s.positions += size
		}
	}
	return s
}

func (s sample) targets() []float32 {
	targets := make([]float32, 0, s.positions)
	for _, b := range s.blocks {
		targets = append(targets, b.Targets...)
	}
	return targets
}

// uniform reports whether every position has the same target.
func (bs buckets) uniform() bool {
	first := bs[0].blocks[0].Targets[0]
	for block := range bs.blocks {
		if slices.ContainsFunc(block.Targets, func(target float32) bool { return target != first }) {
			return false
		}
	}
	return true
}
