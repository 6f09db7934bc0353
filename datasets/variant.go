package datasets

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/sparchess/spar/datasets/internal/foreign"
	"github.com/sparchess/spar/internal/data/guess"
	"github.com/sparchess/spar/internal/gamefile"
	"github.com/sparchess/spar/rules"
)

var errEmpty = errors.New("holds no positions")

// clue is what the start of an input shows of its game.
type clue struct {
	input   string
	variant *rules.Variant
	named   bool // by the input, rather than guessed from its positions
}

// settleVariant finds the one game of all inputs.
func (s *Source) settleVariant(ctx context.Context) error {
	settled := clue{input: "--variant", variant: s.options.Variant, named: true}
	var ambiguous error
	files, empty := s.files(), 0
	for _, in := range files {
		found, err := s.probe(ctx, in)
		switch {
		case errors.Is(err, errEmpty) && isTableName(in.name):
			// Spark and DuckDB write a part for a task that found no rows.
			empty++
			if empty == len(files) {
				return err
			}
		case errors.As(err, new(*guess.AmbiguousError)):
			ambiguous = cmp.Or(ambiguous, err) // another input may decide
		case err != nil:
			return err
		case found.variant == nil:
		case settled.input == "--variant" && settled.variant != nil &&
			gamefile.WasReadAs(settled.variant.ID(), found.variant.ID()):
			settled = found // stored work keeps its rules
		case settled.variant != nil && !found.agreesWith(settled):
			return fmt.Errorf("%s, but %s, and %w", found, settled, errMixed)
		case settled.variant == nil, found.named, found.variant.Info().Chess960 && !settled.named:
			settled = found
		}
	}
	switch {
	case settled.variant == nil && ambiguous != nil:
		return ambiguous
	case settled.variant == nil:
		// No position can be read at all, and a scan will say why. Most unnamed files are chess.
		settled.variant, _ = rules.ParseVariant("chess") // it is built in
	case !settled.named && settled.variant != rules.Variants()[0]:
		s.warn("%s names no game, and is read as %s; --variant overrides that", settled.input, settled.variant)
	}
	s.variant = settled.variant
	return nil
}

// agreesWith allows for options, which a FEN does not show.
func (c clue) agreesWith(other clue) bool {
	return c.variant == other.variant || (!c.named || !other.named) && c.variant.Base() == other.variant.Base()
}

func (c clue) String() string {
	if c.named {
		return fmt.Sprintf("%s is %s", c.input, c.variant.ID())
	}
	return fmt.Sprintf("%s looks like %s", c.input, c.variant)
}

// probe reads an input's manifest or its first batch.
func (s *Source) probe(ctx context.Context, in *input) (clue, error) {
	if in.manifest != nil {
		variant, err := in.manifest.Restore(in.manifest.Variant)
		if err != nil {
			return clue{}, fmt.Errorf("%s: %w", in.name, err)
		}
		return clue{input: in.name, variant: variant, named: true}, nil
	}
	first, err := s.firstBatch(ctx, in)
	if err != nil {
		return clue{}, err
	}
	in.namesGames = foreign.NamesGames(first)
	if named := first.Variant(); named != nil || s.options.Variant != nil {
		return clue{input: in.name, variant: named, named: named != nil}, nil
	}
	sample := guess.Sample{
		Name: in.name, FENs: first.FENs(rules.Variants()[0]),
		Fit: func(variant *rules.Variant) int { return foreign.CountValid(first, variant) },
	}
	variant, err := sample.Game(nil)
	return clue{input: in.name, variant: variant}, err
}

func (s *Source) firstBatch(ctx context.Context, in *input) (first foreign.Batch, err error) {
	empty := 0
	err = in.read(ctx, &s.options, probing, func(b batch) error {
		if b.size().Positions == 0 && s.options.SkipInvalid && empty < maxBadBatches {
			empty++
			return nil
		}
		first = b.(foreignBatch).Batch
		return errStop
	})
	switch {
	case errors.Is(err, errStop):
		return first, nil
	case err == nil:
		return nil, fmt.Errorf("%s %w", in.name, errEmpty)
	}
	return nil, err
}
