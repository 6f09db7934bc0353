package datasets

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/sparchess/spar/datasets/internal/foreign"
	"github.com/sparchess/spar/internal/data/labelled"
)

const (
	// Skipping may not leave little of an input, unless that is tiny anyway.
	enoughItems, mostlyInvalid = 10, 0.9
	// maxBadBatches is how many batches in a row may be mostly invalid before the
	// rest of a file is given up, however long it is.
	maxBadBatches = 8
)

// scanTally gathers what the decoders of one scan have noticed, and judges it.
type scanTally struct {
	src       *Source
	anyScores bool

	rows, skipped int64
	firstSkipped  error
	inputs        []inputTally
	// tolerated holds the faults of labels that anyScores has let pass.
	tolerated []error
}

// inputTally is what has been noticed of one input, or of one batch of it.
type inputTally struct {
	items, skipped int64 // lines, rows or games
	firstSkipped   error
	// badBatches counts the latest batches that were mostly invalid, and badSince is their first fault.
	badBatches int
	badSince   error

	view   labelled.ViewCheck
	labels labelled.MaterialCheck
	// Lines and tables spell their labels, whose meaning a flag can then change.
	spelledScores, spelledResults bool
	games                         gameTally
	remarks                       foreign.Remarks
}

func (s *Source) newTally(anyScores bool) *scanTally {
	s.last = &scanTally{src: s, anyScores: anyScores, inputs: make([]inputTally, len(s.inputs))}
	return s.last
}

// add takes the next batch, and fails if its input is already beyond doubt unfit.
func (t *scanTally) add(d *decoder, size Size) error {
	t.rows += size.Positions
	t.skipped += d.skipped
	t.firstSkipped = cmp.Or(t.firstSkipped, d.firstSkipped)

	in := &t.inputs[d.row.Input]
	if err := in.addSkipped(d, size); err != nil {
		return err
	}
	in.view.Merge(&d.view)
	in.labels.Merge(&d.labels)
	in.spelledScores = in.spelledScores || d.spelledScores
	in.spelledResults = in.spelledResults || d.spelledResults
	in.games.merge(&d.games)
	in.remarks.Add(d.remarks)
	if t.anyScores {
		return nil
	}
	return in.wrongView(t.src.inputs[d.row.Input], &t.src.options)
}

func (t *inputTally) addSkipped(d *decoder, size Size) error {
	items := cmp.Or(size.Games, size.Positions)
	t.items += items
	t.skipped += d.skipped
	t.firstSkipped = cmp.Or(t.firstSkipped, d.firstSkipped)
	if d.skipped == 0 || float64(d.skipped) < mostlyInvalid*float64(items) {
		t.badBatches, t.badSince = 0, nil
		return nil
	}
	t.badBatches++
	t.badSince = cmp.Or(t.badSince, d.firstSkipped)
	if t.badBatches < maxBadBatches {
		return nil
	}
	return fmt.Errorf("%w (%s: a long stretch from here on is invalid)", t.badSince, notSkipped)
}

// finish judges each whole input, and gives the scan's warnings.
func (t *scanTally) finish() error {
	for i := range t.inputs {
		tally, in := &t.inputs[i], t.src.inputs[i]
		if tally.items >= enoughItems && float64(tally.skipped) >= mostlyInvalid*float64(tally.items) {
			const fault = "%w (%s: %d of %d are invalid)"
			return fmt.Errorf(fault, tally.firstSkipped, notSkipped, tally.skipped, tally.items)
		}
		if err := t.judgeLabels(tally, in); err != nil {
			return err
		}
		for _, warning := range tally.remarks.Warnings() {
			t.src.warn("%s: %s", in.name, warning)
		}
	}
	if t.skipped > 0 {
		t.src.warn("skipped %d invalid, the first at %v", t.skipped, t.firstSkipped)
	}
	return nil
}

func (t *scanTally) judgeLabels(tally *inputTally, in *input) error {
	options := &t.src.options
	// A dataset must open whatever it holds, and a file's wrong results only take a flag.
	fault := tally.resultsFault(in, options)
	switch {
	case fault == nil:
	case t.anyScores && in.manifest != nil:
		t.tolerated = append(t.tolerated, fault)
	default:
		return fault
	}
	fault = tally.scoresFault(in, options)
	// Under ScoresOnly the scores are the results too.
	if fault != nil && t.anyScores && (!options.ScoresOnly || in.manifest != nil) {
		t.tolerated = append(t.tolerated, fault)
		return nil
	}
	return fault
}

// forfeits counts the games of PGN that were left out.
func (t *scanTally) forfeits() (games int64) {
	for i := range t.inputs {
		games += t.inputs[i].remarks.Forfeits
	}
	return games
}

// checkStarts refuses a file that is invalid from its start, before any pass over all of it.
func (s *Source) checkStarts(ctx context.Context) error {
	for i, in := range s.inputs {
		if in.manifest != nil {
			continue
		}
		var tally inputTally
		var fault error
		// Any other fault recurs in the scan, after the rows before it.
		_ = in.read(ctx, &s.options, probing, func(b batch) error {
			d := s.newDecoder(i)
			d.yield = func(*Row) bool { return true }
			if err := b.decode(d); err != nil {
				return err
			}
			fault = tally.addSkipped(d, b.size())
			if fault != nil || tally.badBatches == 0 {
				return errStop
			}
			return nil
		})
		if err := errors.Join(fault, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}
