package eval

import (
	"github.com/sparchess/spar/internal/memory"
	"github.com/sparchess/spar/rules"
)

// scoreCache remembers static scores, which iterations and re-searches ask for
// again and again. Each word holds a hash, less the bits of its index, over a
// score. The scores never go stale, so the cache is never cleared.
type scoreCache [1 << cacheBits]uint64

const cacheBits = 16 // also the width of a score

func (c *scoreCache) prefetch(p *rules.Position) { memory.Prefetch(&c[uint16(p.Hash())]) }

func (c *scoreCache) score(e *Evaluator, p *rules.Position, t tally, counts *rules.TraitCounts) Score {
	hash := uint64(p.Hash())
	word := &c[uint16(hash)]
	if (*word^hash)>>cacheBits != 0 {
		*word = hash>>cacheBits<<cacheBits | uint64(uint16(e.score(p, t, counts)))
	}
	return Score(int16(*word))
}
