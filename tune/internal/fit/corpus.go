package fit

import (
	"math"

	"github.com/sparchess/spar/internal/splitmix"
	"github.com/sparchess/spar/tune/internal/sparse"
)

// A Batch is positions that one goroutine has packed for a [Corpus].
type Batch struct {
	// Builder takes each position's counts and target, after Begin.
	*sparse.Builder

	scores []int16
	games  []game
	blocks []sparse.Block
}

// A game is consecutive positions of one game, which may have more elsewhere.
type game struct {
	Label                // of the first position, but with the last one's hash
	firstBlock, endBlock int
	// fingerprint covers the positions in order, and steps counts the changes among them.
	fingerprint uint64
	steps       int
}

// NewBatch returns an empty batch.
func NewBatch(layout *sparse.Layout) *Batch { return &Batch{Builder: sparse.NewBuilder(layout)} }

// A Label is what is known of a position besides its counts.
type Label struct {
	Game uint64
	// Position is its hash, and Structure a hash of what changes slowly in a game.
	Position, Structure uint64
	Result              float32
	Score               int16 // of a search, or NoScore
	// Blended says that scores are to be blended in. It is the same for all positions.
	Blended bool
	Bucket  uint8 // the same for all positions of a game
}

// Begin opens a position.
func (b *Batch) Begin(label Label) {
	if label.Blended {
		b.scores = append(b.scores, label.Score)
	}
	switch {
	case len(b.games) == 0 || label.Game != b.last().Game:
		b.endBlock()
		result := uint64(math.Float32bits(label.Result))
		b.games = append(b.games, game{Label: label, firstBlock: len(b.blocks), fingerprint: result})
	case b.Full():
		b.endBlock()
	}
	g := b.last()
	g.fingerprint = splitmix.Mix(g.fingerprint + label.Position)
	if label.Position != g.Position {
		g.steps++
	}
	g.Position = label.Position
}

func (b *Batch) last() *game { return &b.games[len(b.games)-1] }

func (b *Batch) endBlock() {
	if len(b.games) > 0 {
		b.blocks = append(b.blocks, b.Cut())
		b.last().endBlock = len(b.blocks)
	}
}

// A Corpus is the positions to fit. The zero value is empty.
type Corpus struct {
	Positions, Bytes int64
	gameCounter

	filled [BucketCount]bucket
	lists  [BucketCount]sparse.BlockList
	store  sparse.Store
}

// Merge moves a batch's positions into the corpus, and leaves it ready for more.
// A game that repeats an earlier one is left out.
func (c *Corpus) Merge(b *Batch) {
	b.endBlock()
	scores := b.scores
	for i := range b.games {
		g := &b.games[i]
		isNew := c.admit(g)
		for _, block := range b.blocks[g.firstBlock:g.endBlock] {
			scored := min(len(block.Targets), len(scores))
			if isNew {
				c.add(g.Bucket, block, scores[:scored])
			}
			scores = scores[scored:]
		}
	}
	b.Reset()
	b.games, b.blocks, b.scores = b.games[:0], b.blocks[:0], b.scores[:0]
}

func (c *Corpus) add(index uint8, block sparse.Block, scores []int16) {
	bucket, size := &c.filled[index], int64(len(block.Targets))
	c.lists[index].Append(block, &c.store)
	bucket.scores = append(bucket.scores, scores...)
	bucket.positions += size
	c.Positions += size
	c.Bytes += int64(block.Bytes() + 2*len(scores))
}

// take hands over the buckets, which it can do once.
func (c *Corpus) take() (all buckets) {
	for i := range c.filled {
		c.filled[i].blocks = c.lists[i].Take(&c.store)
		all = append(all, &c.filled[i])
	}
	return all
}
