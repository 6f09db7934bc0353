package tune

import "github.com/sparchess/spar/eval"

// Check is Validate, and also checks the names of terms against the game of the
// starting weights. Run does the same; Check is for a caller with games to play first.
func (s Settings) Check(start *eval.Weights) error {
	if err := s.Validate(); err != nil {
		return err
	}
	_, err := newModel(start, s, func(string) {})
	return err
}
