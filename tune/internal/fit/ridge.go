package fit

import (
	"cmp"
	"context"
	"slices"
)

const (
	// Ridges are tried in steps of ridgeStep, from weakestRidge to MaxRidge.
	ridgeStep    = 3
	weakestRidge = 1.0 / 729
	// MaxRidge lets no weight leave its start.
	MaxRidge = 1e9
	// scalarLag is how many times stronger than 1 a ridge must be to tighten the scalars too.
	scalarLag = 729
	// cautiousRidge holds even the piece values near their start.
	cautiousRidge = 100 * scalarLag
	// The training games are cut into folds, and as many take their turn at
	// being left out as it takes to judge a ridge by about judgedPositions.
	folds           = 5
	judgedPositions = 200_000
)

// A Ridge is the strength of the pull toward the start. It has two parts, since
// tables may have nothing to learn while piece values have much, or the reverse.
type Ridge struct{ Tables, Scalars float64 }

// RidgeOf returns the ridge that one number stands for.
func RidgeOf(strength float64) Ridge {
	return Ridge{Tables: strength, Scalars: max(min(strength, 1), strength/scalarLag)}
}

// within reports whether both parts lie within a factor of the other ridge's.
func (r Ridge) within(factor float64, other Ridge) bool {
	near := func(a, b float64) bool { return a <= factor*b && b <= factor*a }
	return near(r.Tables, other.Tables) && near(r.Scalars, other.Scalars)
}

// A Trial is a ridge and its cross-validated loss.
type Trial struct {
	Ridge
	Loss float64
}

// ChooseRidge changes the ridge for as long as the loss of left-out training games
// falls: first that of the tables, which stays at least as strong as least, and then
// that of the scalars. The held-out games take no part, so that their loss stays an
// honest verdict.
func (f *Fitter) ChooseRidge(ctx context.Context, least float64, passed func()) (Ridge, []Trial, error) {
	if f.Uninformed {
		return RidgeOf(cautiousRidge), nil, nil
	}
	least = max(least, weakestRidge)
	first := RidgeOf(max(least, 1))
	s := newRidgeSearch(f, passed)
	if _, err := s.try(ctx, first); err != nil {
		return Ridge{}, nil, err
	}
	stronger := func(r Ridge) Ridge { return RidgeOf(r.Tables * ridgeStep) }
	weaker := func(r Ridge) Ridge { return RidgeOf(r.Tables / ridgeStep) }
	strongerScalars := func(r Ridge) Ridge { return Ridge{r.Tables, r.Scalars * ridgeStep} }

	err := s.walk(ctx, least, stronger)
	if err == nil && s.best.Ridge == first {
		err = s.walk(ctx, least, weaker)
	}
	if err == nil {
		err = s.walk(ctx, least, strongerScalars)
	}
	slices.SortFunc(s.trials, func(a, b Trial) int {
		return cmp.Or(cmp.Compare(a.Tables, b.Tables), cmp.Compare(a.Scalars, b.Scalars))
	})
	return s.best.Ridge, s.trials, err
}

type ridgeSearch struct {
	*Fitter
	passed func()
	folds  int
	fitted [][]float64 // by fold in use: its last parameters, from which it starts again
	trials []Trial
	best   Trial
}

func newRidgeSearch(f *Fitter, passed func()) *ridgeSearch {
	s := &ridgeSearch{Fitter: f, passed: passed, folds: min(folds, len(f.train))}
	foldSize := max(f.train.positions()/int64(s.folds), 1)
	inUse := min(max((judgedPositions+foldSize/2)/foldSize, 1), int64(s.folds))
	s.fitted = slices.Repeat([][]float64{make([]float64, f.model.Parameters())}, int(inUse))
	return s
}

// walk steps from the best ridge until a step gains nothing or leaves the range.
func (s *ridgeSearch) walk(ctx context.Context, least float64, step func(Ridge) Ridge) error {
	const roundingRoom = 0.99
	for {
		next := step(s.best.Ridge)
		if next.Tables < roundingRoom*least || max(next.Tables, next.Scalars) > MaxRidge {
			return nil
		}
		better, err := s.try(ctx, next)
		if err != nil || !better {
			return err
		}
	}
}

// try judges a ridge by cross-validation, and reports whether it is the best so far.
func (s *ridgeSearch) try(ctx context.Context, ridge Ridge) (better bool, err error) {
	// The least gain, as a share of the loss, that is worth another trial. Scalars are loosened
	// only for more, since a Queen's two values can drift far apart and hardly move the loss.
	leastGain := 1e-5
	if ridge.Scalars < s.best.Scalars {
		leastGain = 1e-3
	}
	seen := func([]float64, float64) { s.passed() }
	var loss, positions float64
	for fold, origin := range s.fitted {
		leftOut, rest := s.train.fold(fold, s.folds)
		s.fitted[fold], _, err = s.descend(ctx, rest, ridge, trialTolerance, origin, seen)
		if err != nil {
			return false, err
		}
		loss += s.calculator.sum(leftOut, s.model.weights(s.Slope, s.fitted[fold]))
		positions += float64(leftOut.positions())
	}
	trial := Trial{ridge, loss / positions}
	better = len(s.trials) == 0 || trial.Loss < (1-leastGain)*s.best.Loss
	if better {
		s.best = trial
	}
	s.trials = append(s.trials, trial)
	return better, nil
}
