package search

import (
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

// evalCache remembers static scores, which iterations and re-searches ask for
// again and again. Each word holds a hash, less the bits of its index, over a
// score. The scores never go stale, so the cache is never cleared.
type evalCache [1 << evalCacheBits]uint64

const evalCacheBits = 16 // also the width of a score

// newEvalCache returns nil for weights that are cheaper to sum than to look up.
func newEvalCache(weights *eval.Weights) *evalCache {
	for _, group := range weights.Groups() {
		if group != eval.Pieces && group != eval.Squares && group != eval.Tempo && group != eval.Lead {
			return new(evalCache)
		}
	}
	return nil
}

func (c *evalCache) score(e *eval.Evaluator, p *rules.Position, t eval.Tally) eval.Score {
	hash := uint64(p.Hash())
	word := &c[uint16(hash)]
	if (*word^hash)>>evalCacheBits != 0 {
		*word = hash>>evalCacheBits<<evalCacheBits | uint64(uint16(e.Score(p, t)))
	}
	return eval.Score(int16(*word))
}
