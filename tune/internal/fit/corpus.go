package fit

import "github.com/sparchess/spar/tune/internal/sparse"

// A Batch is positions that one goroutine has packed for a [Corpus].
type Batch struct {
	// Builder takes each position's counts and target, after Begin.
	*sparse.Builder

	scores []int16
	runs   []run
	game   uint64
}

// A run is consecutive positions of one game.
type run struct {
	block      sparse.Block
	bucket     uint8
	startsGame bool
}

// NewBatch returns an empty batch.
func NewBatch(layout *sparse.Layout) *Batch { return &Batch{Builder: sparse.NewBuilder(layout)} }

// A Label is what is known of a position besides its counts.
type Label struct {
	Game   uint64
	Result float32
	Score  int16 // of a search, or NoScore
	// Blended says that scores are to be blended in. It is the same for all positions.
	Blended bool
	Bucket  uint8 // the same for all positions of a game
}

// Begin opens a position.
func (b *Batch) Begin(label Label) {
	if label.Blended {
		b.scores = append(b.scores, label.Score)
	}
	if startsGame := len(b.runs) == 0 || label.Game != b.game; startsGame || b.Full() {
		b.endRun()
		b.runs, b.game = append(b.runs, run{bucket: label.Bucket, startsGame: startsGame}), label.Game
	}
}

func (b *Batch) endRun() {
	if len(b.runs) > 0 {
		b.runs[len(b.runs)-1].block = b.Cut()
	}
}

// A Corpus is the positions to fit. The zero value is empty.
type Corpus struct {
	Games, Positions, Bytes int64

	filled [BucketCount]bucket
	lists  [BucketCount]sparse.BlockList
	store  sparse.Store
}

// Merge moves a batch's positions into the corpus, and leaves it ready for more.
func (c *Corpus) Merge(b *Batch) {
	b.endRun()
	scores := b.scores
	for _, r := range b.runs {
		bucket, size := &c.filled[r.bucket], len(r.block.Targets)
		c.lists[r.bucket].Append(r.block, &c.store)
		if len(scores) > 0 {
			bucket.scores, scores = append(bucket.scores, scores[:size]...), scores[size:]
		}
		if r.startsGame {
			c.Games++
		}
		bucket.positions += int64(size)
		c.Positions += int64(size)
		c.Bytes += int64(r.block.Bytes())
	}
	c.Bytes += 2 * int64(len(b.scores))
	b.Reset()
	b.runs, b.scores = b.runs[:0], b.scores[:0]
}

// take hands over the buckets, which it can do once.
func (c *Corpus) take() (all buckets) {
	for i := range c.filled {
		c.filled[i].blocks = c.lists[i].Take(&c.store)
		all = append(all, &c.filled[i])
	}
	return all
}
