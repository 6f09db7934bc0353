package tune

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/optimize"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/tune/internal/fit"
	"github.com/sparchess/spar/tune/internal/sparse"
)

// The values of Settings.Loss, which measures how far a predicted result misses the real one.
const (
	SquaredError = "squared"       // as in Texel's method
	CrossEntropy = "cross-entropy" // as in logistic regression
)

// The values of Settings.Method, which are gonum's optimisers. All reach the same optimum.
const (
	LBFGS             = "lbfgs"
	BFGS              = "bfgs"
	ConjugateGradient = "cg"
)

// Settings say what to tune and how. Start from [DefaultSettings].
type Settings struct {
	// Terms names the groups of terms that the new weights have, or is "all".
	// Piece values are always among them. Empty means pieces, squares, tempo,
	// lead, hands, checks, and any other group that the starting weights use.
	Terms []string `toml:"terms" json:"terms"`
	// Freeze names terms that keep their starting weights: "tempo",
	// "pieces.pawn", "squares.knight" or "squares.knight.e4".
	Freeze []string `toml:"freeze" json:"freeze"`
	// Symmetric makes each square table the same on the left and the right, unless
	// the rules tell them apart.
	Symmetric bool `toml:"symmetric" json:"symmetric"`

	// Lambda is the share of the search score in the target; 0 is results alone.
	Lambda float64 `toml:"lambda" json:"lambda"`
	Loss   string  `toml:"loss" json:"loss"`
	// K fixes the sigmoid 1/(1+10^(-K*score/400)), and with it the scale of the
	// weights. With 0, K is fitted and the weights get the scale of eval.Material.
	K float64 `toml:"k" json:"k"`
	// Ridge is the strength of the pull toward the starting weights. If nil, it
	// is chosen by cross-validation.
	Ridge *float64 `toml:"ridge" json:"ridge"`

	// Holdout is the share of games that is kept out of the fit, to judge it by.
	Holdout float64 `toml:"holdout" json:"holdout"`
	// MaxPositions limits the load to an even sample of whole games; 0 is all.
	MaxPositions int64 `toml:"max_positions" json:"max_positions"`
	// Resolve keeps the positions that are not quiet, and plays out the captures
	// of every position before it is used.
	Resolve bool `toml:"resolve" json:"resolve"`

	Method    string `toml:"method" json:"method"`
	MaxPasses int    `toml:"max_passes" json:"max_passes"`
}

// DefaultSettings returns settings that suit any amount of data.
func DefaultSettings() Settings {
	return Settings{Loss: SquaredError, Holdout: 0.1, Method: LBFGS, MaxPasses: 500}
}

const maxHoldout = 0.5

// Validate returns an error that names the first impossible setting. Names of
// terms depend on the game, so [Settings.Check] checks those.
func (s Settings) Validate() error {
	switch {
	case !within(s.Lambda, 0, 1):
		return setting.Invalid("lambda", "must be from 0 to 1, not %v", s.Lambda)
	case s.Loss != SquaredError && s.Loss != CrossEntropy:
		return setting.Invalid("loss", "must be %s or %s, not %q", SquaredError, CrossEntropy, s.Loss)
	case s.K != 0 && !within(s.K, fit.MinK, fit.MaxK):
		return setting.Invalid("k", "must be from %v to %v, or 0 to fit it, not %v", fit.MinK, fit.MaxK, s.K)
	case s.Ridge != nil && !within(*s.Ridge, 0, fit.MaxRidge):
		return setting.Invalid("ridge", "must be from 0 to %v, not %v", fit.MaxRidge, *s.Ridge)
	case !within(s.Holdout, math.SmallestNonzeroFloat64, maxHoldout):
		return setting.Invalid("holdout", "must be above 0 and at most %v, not %v", maxHoldout, s.Holdout)
	case s.MaxPositions < 0:
		return setting.Invalid("max_positions", "must be positive, or 0 for all, not %d", s.MaxPositions)
	case !slices.Contains([]string{LBFGS, BFGS, ConjugateGradient}, s.Method):
		return setting.Invalid("method", "must be %s, %s or %s, not %q", LBFGS, BFGS, ConjugateGradient, s.Method)
	case s.MaxPasses < 2:
		return setting.Invalid("max_passes", "must be at least 2, not %d", s.MaxPasses)
	}
	return nil
}

// Check is Validate, and also checks the names of terms against the game of the
// starting weights. Run does the same; Check is for a caller with games to play first.
func (s Settings) Check(start *eval.Weights) error {
	if err := s.Validate(); err != nil {
		return err
	}
	_, err := newModel(start, s, func(string) {})
	return err
}

func (s Settings) loss() sparse.Loss {
	if s.Loss == CrossEntropy {
		return sparse.CrossEntropy
	}
	return sparse.SquaredError
}

func (s Settings) method() optimize.Method {
	switch s.Method {
	case BFGS:
		return &optimize.BFGS{}
	case ConjugateGradient:
		return &optimize.CG{
			// The default line search, MoreThuente, can loop without end.
			Linesearcher: &optimize.Bisection{CurvatureFactor: 0.4},
			InitialStep:  optimize.ConstantStepSize{Size: 1},
		}
	default:
		return &optimize.LBFGS{}
	}
}

// within is false for NaN.
func within(x, low, high float64) bool { return x >= low && x <= high }
