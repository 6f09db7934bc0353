package datasets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/sparchess/spar/datasets/internal/foreign"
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
// Scan returns the number of invalid lines, rows or games that it skipped.
func Scan[T any](ctx context.Context, src *Source, options ScanOptions,
	work func(rows iter.Seq[*Row]) (T, error), merge func(T) error,
) (skipped int64, err error) {
	type result struct {
		value   T
		decoder *decoder
		size    Size
		view    *ViewCheck
	}
	scan := scanTally{inputs: make([]inputTally, len(src.inputs))}
	err = ordered.Run(ctx, options.Workers, src.batches(ctx),
		func(job job) (result, error) {
			d := src.newDecoder(job.input)
			d.details, d.keep = options.Details, options.Keep
			var decodeErr error
			view := new(ViewCheck)
			value, err := work(func(yield func(*Row) bool) {
				d.yield = func(row *Row) bool {
					view.Add(row)
					return yield(row)
				}
				decodeErr = job.decode(d)
			})
			if decodeErr != nil && !errors.Is(decodeErr, errStop) {
				err = decodeErr
			}
			return result{value, d, job.size(), view}, err
		},
		func(r result) error {
			scan.add(r.decoder, r.size)
			input := r.decoder.row.Input
			view := &scan.inputs[input].view
			view.merge(r.view)
			if view.Err() != nil && !options.AnyScores {
				return src.wrongView(src.inputs[input])
			}
			if options.Progress != nil {
				options.Progress(scan.rows)
			}
			return merge(r.value)
		})
	if err == nil {
		err = scan.report(src)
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

// scanTally gathers what the decoders of one scan have noticed.
type scanTally struct {
	rows, skipped int64
	firstSkipped  error
	inputs        []inputTally
}

type inputTally struct {
	items, skipped int64 // lines, rows or games
	firstSkipped   error
	labels         labelTally
	view           ViewCheck
	remarks        foreign.Remarks
}

func (t *scanTally) add(d *decoder, size Size) {
	t.rows += size.Positions
	t.skipped += d.skipped
	t.firstSkipped = cmp.Or(t.firstSkipped, d.firstSkipped)

	in := &t.inputs[d.row.Input]
	in.items += cmp.Or(size.Games, size.Positions)
	in.skipped += d.skipped
	in.firstSkipped = cmp.Or(in.firstSkipped, d.firstSkipped)
	in.labels.merge(&d.labels)
	in.remarks.Add(d.remarks)
}

// report gives the scan's warnings, and fails if skipping has left little of an input.
func (t *scanTally) report(src *Source) error {
	const enoughItems, mostlyInvalid = 10, 0.9
	src.forfeits = 0
	for i, in := range t.inputs {
		name := src.inputs[i].name
		if in.items >= enoughItems && float64(in.skipped) >= mostlyInvalid*float64(in.items) {
			return fmt.Errorf("%w (%s: %d of %d are invalid)", in.firstSkipped, notSkipped, in.skipped, in.items)
		}
		src.forfeits += in.remarks.Forfeits
		for _, warning := range append(in.remarks.Warnings(src.options.ScoresFirstPlayer), in.labels.doubt(&src.options)) {
			if warning != "" {
				src.warn("%s: %s", name, warning)
			}
		}
	}
	if t.skipped > 0 {
		src.warn("skipped %d invalid, the first at %v", t.skipped, t.firstSkipped)
	}
	return nil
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

// wrongView names the cure for an input that a [ViewCheck] has refused.
func (s *Source) wrongView(in *input) error {
	cure := "if they are White's view, say --scores-first-player, or if the side to move's, --scores-side-to-move"
	if in.manifest != nil {
		cure = "spar dataset rescore replaces them, and an engine that scores for White needs scores=first-player"
	}
	return fmt.Errorf("%s: %w; %s", in.name, ErrWrongView, cure)
}
