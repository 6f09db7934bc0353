package opening

import (
	"context"
	"math"

	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

const (
	// tolerableRepeats is the share of a run's random openings that may repeat an earlier one.
	tolerableRepeats = 0.025
	// leastOpenings leaves a short run room to be extended.
	leastOpenings = 5000
	// mostOpenings bounds the cost of choosing a length for a huge run.
	mostOpenings = 1_000_000
	// longestDrawn is the most plies that Spar chooses by itself.
	longestDrawn = 40
)

// Fit settles the length of the random openings, where the settings left that to
// Spar. A resumed run passes the spec that it saved, and keeps that length. A new
// run passes nil, and gets a length at which so many openings differ.
func (s *Spec) Fit(ctx context.Context, variant *rules.Variant, openings int64, saved *Spec) (err error) {
	switch {
	case !s.unsettled:
	case saved != nil:
		// Fewer plies than the usual number were the user's choice, which must be repeated.
		s.RandomPlies = max(s.RandomPlies, saved.RandomPlies)
	case !variant.Info().BuiltIn: // The usual number is ample for these.
		s.RandomPlies, err = s.PliesToDiffer(ctx, variant, max(openings, leastOpenings))
	}
	s.unsettled = false
	return err
}

// PliesToDiffer returns the fewest random plies, from the spec's own up, at which
// hardly any of so many openings repeat. In a game too small for that, it returns
// the length that varies most. It adds whole moves, so the same side is to move.
// The answer depends on no seed and no weights.
func (s *Spec) PliesToDiffer(ctx context.Context, variant *rules.Variant, openings int64) (int, error) {
	// Repeats grow with the square of the number drawn, so a far smaller sample
	// than the run shows them. This one holds sampleRepeats at the tolerable rate.
	sample := int(math.Sqrt(sampleRepeats / tolerableRepeats * float64(min(openings, mostOpenings))))
	const clearGain = 1.25
	best, mostFound := s.RandomPlies, 0
	for trial := *s; trial.RandomPlies <= longestDrawn; trial.RandomPlies += 2 {
		found, err := trial.variety(ctx, variant, sample)
		switch {
		case err != nil:
			return 0, err
		case found >= sample:
			return trial.RandomPlies, nil
		case float64(found) > clearGain*float64(mostFound):
			best, mostFound = trial.RandomPlies, found
		}
	}
	return best, nil
}

// sampleRepeats is how many repeats end a sample.
const sampleRepeats = 16

// variety draws openings until it has the wanted number of different ones, or
// sampleRepeats have repeated, or too many were refused. It returns how many it has.
func (s *Spec) variety(ctx context.Context, variant *rules.Variant, wanted int) (int, error) {
	const (
		judgeNodes      = 20 // enough to see what hangs
		attemptsForEach = 20
	)
	source := NewSource(s, variant, 0, nil, search.NodeBudget(judgeNodes))
	source.attempts = 1
	seen, repeats := map[rules.Hash]bool{}, 0
	for number := 0; len(seen) < wanted && repeats < sampleRepeats; number++ {
		if number > attemptsForEach*(len(seen)+sampleRepeats) {
			break
		}
		line, found, err := source.draw(ctx, int64(number))
		if err != nil {
			return 0, err
		}
		if !found {
			continue
		}
		end := line.End()
		if seen[end.Hash()] {
			repeats++
		}
		seen[end.Hash()] = true
	}
	return len(seen), nil
}
