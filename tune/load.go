package tune

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"sync/atomic"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/tune/internal/fit"
)

// ranks is the number of places in the random order from which games are sampled.
const ranks = 1 << 20

// assign returns the bucket and the rank that the seed gives to a row's game.
func (t *tuning) assign(row *datasets.Row) (bucket, rank int) {
	game := datasets.Row{Input: t.options.FirstInput + row.Input, Game: row.Game}
	var random rand.PCG
	random.Seed(game.GameKey(), t.options.Seed)
	bits := random.Uint64()
	return int(bits % fit.BucketCount), int(bits / fit.BucketCount % ranks)
}

// usable reports whether a static score could be expected to predict a row.
func (t *tuning) usable(row *datasets.Row) bool {
	return row.Quiet || t.settings.Resolve && !row.Score.IsDecisive()
}

// A selection is the rows of a source that a tuning uses.
type selection struct {
	size     datasets.Size // of the whole source
	keep     func(*datasets.Row) bool
	expected int64 // positions, at most
}

// choose picks the usable positions of source, or of a sample of its games.
func (t *tuning) choose(ctx context.Context, source *datasets.Source) (selection, error) {
	size, err := source.Count(ctx)
	if err != nil {
		return selection{}, err
	}
	if size.Positions == 0 {
		return selection{}, errors.New("the data holds no positions")
	}
	limit := t.settings.MaxPositions
	if limit == 0 || limit >= size.Positions {
		return selection{size, t.usable, size.Positions}, nil
	}
	cutoff, err := t.sampleCutoff(ctx, source, size)
	sampled := func(row *datasets.Row) bool {
		_, rank := t.assign(row)
		return rank < cutoff && t.usable(row)
	}
	return selection{size, sampled, limit}, err
}

// load packs the chosen positions for the fitter.
func (t *tuning) load(ctx context.Context, source *datasets.Source) (*fit.Corpus, error) {
	chosen, err := t.choose(ctx, source)
	if err != nil {
		return nil, err
	}
	size, expected, data := chosen.size, chosen.expected, new(fit.Corpus)
	in := &loader{
		tuning: t, source: source, expected: expected, data: data,
		scan:   t.scanOptions(Loading, size, chosen.keep),
		budget: newMemoryBudget(t.options.MemoryBytes, expected),
	}
	t.problem, err = t.evaluation.load(ctx, in)
	if err != nil {
		return nil, err
	}
	t.unknownGames = source.UnknownGames()
	if t.unknownGames != "" {
		t.leastRidge, t.valuesRidge = data.LeastRidge(), data.EstimateRidge()
	}
	switch {
	case data.Positions > 0:
		return data, nil
	case expected < size.Positions:
		return nil, fmt.Errorf("no game with quiet positions fits in --max-positions %d", expected)
	case t.options.Gated:
		return nil, fmt.Errorf("%w: none of the %d positions is quiet", ErrNothingToLearn, size.Positions)
	default:
		return nil, fmt.Errorf("none of the %d positions is valid and quiet; --resolve uses those that are not quiet",
			size.Positions)
	}
}

func (t *tuning) scanOptions(stage Stage, size datasets.Size, keep func(*datasets.Row) bool) datasets.ScanOptions {
	t.progress(Progress{Stage: stage, Total: size.Positions})
	return datasets.ScanOptions{
		Workers:   t.options.Workers,
		Keep:      keep,
		AnyScores: t.options.Gated,
		Progress:  func(rows int64) { t.progress(Progress{Stage: stage, Done: rows, Total: size.Positions}) },
	}
}

// sampleCutoff counts the usable positions at each rank, and returns the first
// rank whose games no longer fit in MaxPositions.
func (t *tuning) sampleCutoff(ctx context.Context, source *datasets.Source, size datasets.Size) (int, error) {
	positions := make([]atomic.Int64, ranks)
	count := func(row *datasets.Row) bool {
		if t.usable(row) {
			_, rank := t.assign(row)
			positions[rank].Add(1)
		}
		return false
	}
	drain := func(rows iter.Seq[*datasets.Row]) (none struct{}, err error) {
		rows(func(*datasets.Row) bool { return true })
		return none, nil
	}
	ignore := func(struct{}) error { return nil }
	if _, err := datasets.Scan(ctx, source, t.scanOptions(Sampling, size, count), drain, ignore); err != nil {
		return 0, err
	}
	room := t.settings.MaxPositions
	for rank := range positions {
		room -= positions[rank].Load()
		if room < 0 {
			return rank, nil
		}
	}
	return ranks, nil
}

// A loader has the rows that a tuning uses, and the corpus that they go into.
type loader struct {
	*tuning
	source   *datasets.Source
	scan     datasets.ScanOptions
	expected int64 // positions, at most
	budget   memoryBudget
	data     *fit.Corpus
}

func (t *tuning) label(row *datasets.Row) fit.Label {
	bucket, _ := t.assign(row)
	label := fit.Label{
		Game: row.GameKey(), Position: uint64(row.Position.Hash()), Structure: uint64(row.Position.PawnHash()),
		Result: row.Result, Score: fit.NoScore, Blended: t.settings.Lambda > 0, Bucket: uint8(bucket),
	}
	if row.HasScore {
		label.Score = int16(row.Score)
	}
	return label
}

func (in *loader) merge(b *fit.Batch) error {
	in.data.Merge(b)
	return in.budget.check(in.data.Positions, in.data.Bytes)
}
