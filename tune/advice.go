package tune

import (
	"errors"
	"fmt"

	"github.com/sparchess/spar/tune/internal/fit"
)

// ErrNothingToLearn is in the error of a tuning whose games are too few, or all end alike.
var ErrNothingToLearn = fit.ErrNothingToLearn

// advise adds the likely cure to an error about labels. A gated job played its
// games itself, so its labels cannot have been misread.
func (t *tuning) advise(err error) error {
	switch {
	case t.options.Gated:
		return err
	case errors.Is(err, fit.ErrInverted):
		return fmt.Errorf("%w; are the labels inverted, or for the side to move (--side-to-move)?", err)
	case errors.Is(err, fit.ErrUselessScores):
		return fmt.Errorf("%w; are they for the side to move? --lambda 0 ignores them", err)
	}
	return err
}
