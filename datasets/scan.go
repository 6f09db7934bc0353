package datasets

import (
	"context"
	"errors"
	"iter"

	"github.com/sparchess/spar/internal/ordered"
)

// ScanOptions say which rows a [Scan] reads, and how.
type ScanOptions struct {
	// Workers is the number of goroutines that decode; 0 means one a core.
	Workers int
	// Keep, if set, chooses the rows. It is called concurrently, and before the
	// costly fields are decoded: it must not read Position or Move.
	Keep func(*Row) bool
	// Details asks for Move and Termination, which may otherwise be left unset.
	Details bool
	// AnyScores also reads an input whose scores have the wrong point of view,
	// which is otherwise refused with [ErrWrongView].
	AnyScores bool
	// Progress, if set, is told how many rows have been read, kept or not.
	Progress func(rows int64)
}

// Scan reads a source in batches: a shard, or a few thousand rows of a file.
//
// For each batch it calls work, on several goroutines at once. The rows can be
// ranged over once, and each is valid only until the next. Scan hands what work
// returns to merge, on the caller's goroutine and in the order of the input. The
// batches do not depend on the number of workers, and only a few are held at a
// time. A game's rows are in one batch if they come from a dataset or PGN.
//
// Scan returns the number of invalid lines, rows or games that it skipped. It refuses
// an input whose labels are for the wrong player, at the latest when it has read all.
func Scan[T any](ctx context.Context, src *Source, options ScanOptions,
	work func(rows iter.Seq[*Row]) (T, error), merge func(T) error,
) (skipped int64, err error) {
	type result struct {
		value   T
		decoder *decoder
		size    Size
	}
	scan := src.newTally(options.AnyScores)
	err = ordered.Run(ctx, options.Workers, src.batches(ctx),
		func(job job) (result, error) {
			d := src.newDecoder(job.input)
			d.details, d.keep = options.Details, options.Keep
			var decodeErr error
			value, err := work(func(yield func(*Row) bool) {
				d.yield = yield
				decodeErr = job.decode(d)
			})
			if decodeErr != nil && !errors.Is(decodeErr, errStop) {
				err = decodeErr
			}
			return result{value, d, job.size()}, err
		},
		func(r result) error {
			if err := scan.add(r.decoder, r.size); err != nil {
				return err
			}
			if options.Progress != nil {
				options.Progress(scan.rows)
			}
			return merge(r.value)
		})
	if err == nil {
		err = scan.finish()
	}
	return scan.skipped, err
}

// job is a batch and the number of its input.
type job struct {
	batch
	input int
}

// batches returns what hands emit every batch of the source, in order.
func (s *Source) batches(ctx context.Context) func(emit func(job) error) error {
	return func(emit func(job) error) error {
		for i, in := range s.inputs {
			if err := in.read(ctx, &s.options, scanning, func(b batch) error { return emit(job{b, i}) }); err != nil {
				return err
			}
		}
		return nil
	}
}

func (s *Source) newDecoder(input int) *decoder {
	return &decoder{variant: s.variant, options: &s.options, scale: s.scale, row: Row{Input: input}}
}

// JobOptions say how to run a job that reads a whole source.
type JobOptions struct {
	// Workers is the number of goroutines that decode; 0 means one a core.
	Workers int
	// Progress, if set, is told how many positions have been read, and of how
	// many; the total is 0 if that is not known.
	Progress func(done, total int64)
}

// scan gives the options that read every column of every row.
func (o JobOptions) scan(src *Source) ScanOptions {
	total := src.knownPositions()
	return ScanOptions{Workers: o.Workers, Details: true, Progress: func(done int64) {
		if o.Progress != nil {
			o.Progress(done, total)
		}
	}}
}
