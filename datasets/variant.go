package datasets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/sparchess/spar/datasets/internal/foreign"
	"github.com/sparchess/spar/rules"
)

var errEmpty = errors.New("holds no positions")

// clue is what the start of an input shows of its game.
type clue struct {
	input   string
	variant *rules.Variant
	named   bool           // by the input, rather than guessed from its positions
	rival   *rules.Variant // another game that a guess fits about as well
	closest *rules.Variant // if no game fits, the one whose errors say most
}

// settleVariant finds the one game of all inputs.
func (s *Source) settleVariant(ctx context.Context) error {
	settled := clue{input: "--variant", variant: s.options.Variant, named: true}
	var closest *rules.Variant
	var ambiguous *clue
	files, empty := s.files(), 0
	for _, in := range files {
		found, err := s.probe(ctx, in)
		switch {
		case errors.Is(err, errEmpty) && isTableName(in.name):
			// Spark and DuckDB write a part for a task that found no rows.
			if empty++; empty == len(files) {
				return err
			}
		case err != nil:
			return err
		case found.variant == nil:
			closest = cmp.Or(closest, found.closest)
		case settled.input == "--variant" && settled.variant != nil && settled.variant.WasReadAs(found.variant):
			settled = found // stored work keeps its rules
		case found.rival != nil:
			ambiguous = cmp.Or(ambiguous, &found) // another input may decide
		case settled.variant != nil && !found.agreesWith(settled):
			return fmt.Errorf("%s, but %s, and %w", found, settled, errMixed)
		case settled.variant == nil, found.named, found.variant.IsChess960() && !settled.named:
			settled = found
		}
	}
	switch {
	case settled.variant == nil && ambiguous != nil:
		return fmt.Errorf("%s names no game, and fits two; say --variant %s or --variant %s",
			ambiguous.input, ambiguous.rival, ambiguous.variant)
	case settled.variant == nil:
		// No position can be read at all, and a scan will say why.
		settled.variant = cmp.Or(closest, rules.Variants()[0])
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
	found := clue{input: in.name}
	fit := func(variant *rules.Variant) int { return foreign.CountValid(first, variant) }
	found.variant, found.rival = rules.Guess(fit, first.FENs(rules.Variants()[0])...)
	if found.variant != nil {
		return found, nil
	}
	if example := rules.GuessExample(fit); example != nil {
		return clue{}, fmt.Errorf("%s is of no built-in game; name its game, as with --variant %s", in.name, example)
	}
	found.closest, _ = rules.Guess(func(variant *rules.Variant) int { return likeness(first, variant) })
	return found, nil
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

// likeness counts the ways in which a batch's invalid positions are like a game's:
// by ranks, by letters, by having rights, and by a board that could arise.
func likeness(b foreign.Batch, variant *rules.Variant) (points int) {
	start := variant.Start()
	model := strings.Fields(start.FEN())
	for _, fen := range b.FENs(variant) {
		fields := append(strings.Fields(fen), "", "", "")
		board, rights := fields[0], fields[2]
		_, firstErr := variant.ParseFEN(board + " w - -")
		_, secondErr := variant.ParseFEN(board + " b - -")
		for _, alike := range [...]bool{
			strings.Count(board, "/") == variant.Ranks()-1,
			strings.Trim(board, model[0]+"123456789") == "",
			len(rights) > 0 && rights != "-" && model[2] != "-",
			firstErr == nil || secondErr == nil,
		} {
			if alike {
				points++
			}
		}
	}
	return points
}
