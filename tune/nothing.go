package tune

import "errors"

// ErrNothingToLearn is in the error of a tuning whose games are too few, or all end alike.
var ErrNothingToLearn = errors.New("the games teach nothing")
