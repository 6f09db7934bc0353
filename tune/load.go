package tune

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
	"github.com/sparchess/spar/tune/internal/sparse"
)

// ranks is the number of places in the random order from which games are sampled.
const ranks = 1 << 20

// lot returns the bucket and the rank that the seed deals to a row's game.
func (t *tuning) lot(row *datasets.Row) (bucket, rank int) {
	game := datasets.Row{Input: t.options.FirstInput + row.Input, Game: row.Game}
	var random rand.PCG
	random.Seed(game.GameKey(), t.options.Seed)
	bits := random.Uint64()
	return int(bits % bucketCount), int(bits / bucketCount % ranks)
}

// usable reports whether a static score could be expected to predict a row.
func (t *tuning) usable(row *datasets.Row) bool {
	return row.Quiet || t.settings.Resolve && !row.Score.IsDecisive()
}

// load reads the usable positions of source, or of a sample of its games.
func (t *tuning) load(ctx context.Context, source *datasets.Source) (buckets, error) {
	size, err := source.Count(ctx)
	if err != nil {
		return nil, err
	}
	keep, expected := t.usable, size.Positions
	if limit := t.settings.MaxPositions; limit > 0 && limit < size.Positions {
		cutoff, err := t.sampleCutoff(ctx, source, size)
		if err != nil {
			return nil, err
		}
		expected = limit
		keep = func(row *datasets.Row) bool {
			_, rank := t.lot(row)
			return rank < cutoff && t.usable(row)
		}
	}

	l := t.newLoader(expected)
	if _, err := datasets.Scan(ctx, source, t.scanOptions(Loading, size, keep), l.pack, l.shelve); err != nil {
		return nil, err
	}
	switch {
	case l.positions > 0:
		return l.buckets(), nil
	case size.Positions == 0:
		return nil, errors.New("the data holds no positions")
	case expected < size.Positions:
		return nil, fmt.Errorf("no game with quiet positions fits in --max-positions %d", expected)
	default:
		return nil, fmt.Errorf("none of the %d positions is valid and quiet; --resolve uses those that are not quiet", size.Positions)
	}
}

func (t *tuning) scanOptions(stage Stage, size datasets.Size, keep func(*datasets.Row) bool) datasets.ScanOptions {
	t.progress(Progress{stage, 0, size.Positions})
	return datasets.ScanOptions{
		Workers:  t.options.Workers,
		Keep:     keep,
		Progress: func(rows int64) { t.progress(Progress{stage, rows, size.Positions}) },
	}
}

// sampleCutoff counts the usable positions at each rank, and returns the first
// rank whose games no longer fit in MaxPositions.
func (t *tuning) sampleCutoff(ctx context.Context, source *datasets.Source, size datasets.Size) (int, error) {
	positions := make([]atomic.Int64, ranks)
	count := func(row *datasets.Row) bool {
		if t.usable(row) {
			_, rank := t.lot(row)
			positions[rank].Add(1)
		}
		return false
	}
	drain := func(rows iter.Seq[*datasets.Row]) (none struct{}, err error) {
		rows(func(*datasets.Row) bool { return true })
		return none, nil
	}
	if _, err := datasets.Scan(ctx, source, t.scanOptions(Sampling, size, count), drain, func(struct{}) error { return nil }); err != nil {
		return 0, err
	}
	room := t.settings.MaxPositions
	for rank := range positions {
		if room -= positions[rank].Load(); room < 0 {
			return rank, nil
		}
	}
	return ranks, nil
}

// A loader packs batches of rows on many goroutines, and shelves them on one.
type loader struct {
	*tuning
	extractor *eval.Extractor
	batches   sync.Pool
	budget    memoryBudget

	filled           [bucketCount]bucket
	shelves          [bucketCount]sparse.Shelf
	positions, bytes int64
}

// A batch is the packed rows of one shard or one stretch of a file.
type batch struct {
	builder  *sparse.Builder
	resolver *search.Resolver // nil unless Settings.Resolve
	leaf     rules.Position
	runs     []run
	scores   []int16
}

// A run is consecutive positions of one game.
type run struct {
	block      sparse.Block
	bucket     int
	startsGame bool
}

func (t *tuning) newLoader(expected int64) *loader {
	return &loader{
		tuning:    t,
		extractor: eval.NewExtractor(t.model.variant, t.model.groups),
		batches:   sync.Pool{New: func() any { return t.newBatch() }},
		budget:    newMemoryBudget(t.options.MemoryBytes, expected),
	}
}

func (t *tuning) newBatch() *batch {
	b := &batch{builder: sparse.NewBuilder(t.layout)}
	if t.settings.Resolve {
		b.resolver = search.NewResolver(t.model.round(t.model.start, 1))
	}
	return b
}

// settle returns the position to evaluate for a row, if there is one.
func (b *batch) settle(row *datasets.Row) (*rules.Position, bool) {
	if b.resolver == nil {
		return &row.Position, true
	}
	leaf, score, ok := b.resolver.Resolve(&row.Position)
	b.leaf = leaf
	return &b.leaf, ok && !score.IsDecisive()
}

func (l *loader) pack(rows iter.Seq[*datasets.Row]) (*batch, error) {
	b := l.batches.Get().(*batch)
	b.builder.Reset()
	b.runs, b.scores = b.runs[:0], b.scores[:0]
	var features []eval.Feature
	var game uint64
	for row := range rows {
		position, ok := b.settle(row)
		if !ok {
			continue
		}
		if startsGame := len(b.runs) == 0 || row.GameKey() != game; startsGame || b.builder.Full() {
			b.endRun()
			bucket, _ := l.lot(row)
			b.runs, game = append(b.runs, run{bucket: bucket, startsGame: startsGame}), row.GameKey()
		}
		var phase eval.Phase
		features, phase = l.extractor.Features(position, features[:0])
		b.builder.Add(features, phase, row.Result)
		if l.settings.Lambda > 0 {
			b.scores = append(b.scores, scoreOf(row))
		}
	}
	b.endRun()
	return b, nil
}

func (b *batch) endRun() {
	if len(b.runs) > 0 {
		b.runs[len(b.runs)-1].block = b.builder.Cut()
	}
}

func scoreOf(row *datasets.Row) int16 {
	if !row.HasScore {
		return noScore
	}
	return int16(row.Score)
}

func (l *loader) shelve(b *batch) error {
	scores := b.scores
	for _, r := range b.runs {
		bucket, size := &l.filled[r.bucket], len(r.block.Targets)
		l.shelves[r.bucket].Append(r.block)
		if l.settings.Lambda > 0 {
			bucket.scores, scores = append(bucket.scores, scores[:size]...), scores[size:]
		}
		if r.startsGame {
			bucket.games++
		}
		bucket.positions += int64(size)
		l.positions += int64(size)
		l.bytes += int64(r.block.Bytes())
	}
	l.bytes += 2 * int64(len(b.scores))
	l.batches.Put(b)
	return l.budget.check(l.positions, l.bytes)
}

func (l *loader) buckets() (all buckets) {
	for i, b := range l.filled {
		b.blocks = l.shelves[i].Take()
		all = append(all, &b)
	}
	return all
}
