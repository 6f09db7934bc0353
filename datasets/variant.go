package datasets

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sparchess/spar/rules"
)

// clue is what the start of an input shows of its game.
type clue struct {
	input   string
	variant *rules.Variant
	named   bool           // by the input, rather than guessed from its positions
	rival   *rules.Variant // another game that a guess fits at least as well
}

// settleVariant finds the one game of all inputs.
func (s *Source) settleVariant() error {
	settled := clue{input: "--variant", variant: s.options.Variant, named: true}
	for _, in := range s.inputs {
		found, err := s.probe(in)
		switch {
		case err != nil:
			return err
		case found.variant == nil:
		case settled.variant != nil && !found.agreesWith(settled):
			return fmt.Errorf("%s, but %s, and %w", found, settled, errMixed)
		case settled.variant == nil, found.named:
			settled = found
		}
	}
	switch {
	case settled.variant == nil:
		// No position can be read at all, and a scan will say why.
		settled.variant = rules.Variants()[0]
	case settled.rival != nil:
		s.warn("%s names no game, and is read as %s; if it is %s, say --variant %[3]s", settled.input, settled.variant, settled.rival)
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
		return fmt.Sprintf("%s is %s", c.input, c.variant)
	}
	return fmt.Sprintf("%s looks like %s", c.input, c.variant)
}

// probe reads an input's manifest or its first batch.
func (s *Source) probe(in *input) (clue, error) {
	if in.manifest != nil {
		variant, err := rules.ParseVariant(in.manifest.Variant)
		if err != nil {
			return clue{}, fmt.Errorf("%s: %w", in.name, err)
		}
		return clue{input: in.name, variant: variant, named: true}, nil
	}
	first, err := s.firstBatch(in)
	if err != nil {
		return clue{}, err
	}
	found := clue{input: in.name, variant: first.variant()}
	if found.named = found.variant != nil; !found.named && s.options.Variant == nil {
		found.variant, found.rival = guessVariant(first, s.options.SkipInvalid)
	}
	return found, nil
}

func (s *Source) firstBatch(in *input) (first batch, err error) {
	err = in.read(&s.options, probing, func(b batch) error {
		if b.size().Positions == 0 && s.options.SkipInvalid {
			return nil
		}
		first = b
		return errStop
	})
	switch {
	case errors.Is(err, errStop):
		return first, nil
	case err == nil:
		return nil, fmt.Errorf("%s holds no positions", in.name)
	}
	return nil, err
}

// guessVariant picks the first game whose rules admit at least half as many of
// a batch's positions as any game's do, so that a stray row is an error. The
// order matters: most positions of quangtrung are also chess, and few of chess
// are quangtrung. When bad rows will be skipped, only the best fit is safe.
func guessVariant(b batch, skipping bool) (guess, rival *rules.Variant) {
	var candidates []*rules.Variant
	var fits []int64
	for _, variant := range rules.Variants() {
		// Of the options, only that of keeping a lead shows in a FEN.
		if last := len(candidates) - 1; variant == variant.Base() || variant.HasLead() && !candidates[last].HasLead() {
			candidates, fits = append(candidates, variant), append(fits, countValid(b, variant))
		}
	}
	best := slices.Max(fits)
	if best == 0 {
		return nil, nil
	}
	chosen := slices.IndexFunc(fits, func(fit int64) bool { return fit == best || !skipping && 2*fit >= best })
	for i, other := range candidates {
		if fits[i] >= fits[chosen] && other.Base() != candidates[chosen].Base() {
			rival = other
		}
	}
	return candidates[chosen], rival
}

// countValid counts the rows whose position is valid, whatever their labels.
func countValid(b batch, variant *rules.Variant) int64 {
	d := decoder{variant: variant, options: &ReadOptions{SkipInvalid: true}, yield: func(*Row) bool { return true }}
	_ = b.decode(&d) // bad rows are skipped, and nothing else can fail
	return d.positions
}
