package tune

import (
	"cmp"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/tune/internal/neural"
)

// NetworkSettings say how to train a network. Start from [DefaultNetworkSettings].
type NetworkSettings struct {
	// Hidden is the size of the hidden layer, a multiple of 32.
	Hidden int `toml:"hidden" json:"hidden"`
	Epochs int `toml:"epochs" json:"epochs"`
	Batch  int `toml:"batch" json:"batch"` // the most positions in a step
	// Rate is AdamW's highest learning rate, and Decay its weight decay.
	Rate  float64 `toml:"rate" json:"rate"`
	Decay float64 `toml:"decay" json:"decay"`

	// Lambda is the share of the search score in the target; the rest is the result.
	Lambda float64 `toml:"lambda" json:"lambda"`
	// Sigmoid turns a score into the expected result 1/(1+e^(-score/Sigmoid)).
	Sigmoid eval.Score `toml:"sigmoid" json:"sigmoid"`
	// Mirror shows half of the positions with left and right exchanged.
	Mirror bool `toml:"mirror" json:"mirror"`

	// Holdout is the share of games that is kept out of training, to judge it by.
	Holdout float64 `toml:"holdout" json:"holdout"`
	// MaxPositions limits the load to an even sample of whole games; 0 is all.
	MaxPositions int64 `toml:"max_positions" json:"max_positions"`
}

const smallestBatch = 64

// DefaultNetworkSettings returns settings that suit a few million positions.
func DefaultNetworkSettings() NetworkSettings {
	return NetworkSettings{
		Hidden: 128, Epochs: 10, Batch: 8192, Rate: 0.008, Decay: 0.05,
		Lambda: 0.9, Sigmoid: 200, Mirror: true, Holdout: 0.02,
	}
}

// Validate returns an error that names the first impossible setting.
func (s NetworkSettings) Validate() error {
	const mostEpochs, largestBatch, steepest, flattest = 10_000, 1 << 18, 10, 10_000
	switch {
	case s.Hidden < neural.Width || s.Hidden > nnue.MaxHidden || s.Hidden%neural.Width != 0:
		return setting.Invalid("hidden", "must be a multiple of %d up to %d, not %d",
			neural.Width, nnue.MaxHidden, s.Hidden)
	case !within(s.Rate, 0, 1) || s.Rate == 0:
		return setting.Invalid("rate", "must be above 0 and at most 1, not %v", s.Rate)
	case !within(s.Decay, 0, 1):
		return setting.Invalid("decay", "must be from 0 to 1, not %v", s.Decay)
	}
	return cmp.Or(
		setting.Between("epochs", s.Epochs, 1, mostEpochs),
		setting.Between("batch", s.Batch, smallestBatch, largestBatch),
		setting.Between("sigmoid", int(s.Sigmoid), steepest, flattest),
		s.shared().Validate(),
	)
}

// shared returns the settings that linear weights have too.
func (s NetworkSettings) shared() Settings {
	shared := DefaultSettings()
	shared.Lambda, shared.Holdout, shared.MaxPositions = s.Lambda, s.Holdout, s.MaxPositions
	return shared
}

// batchFor returns the size of a step. Few positions take smaller steps, since a
// network learns next to nothing from a handful.
func (s NetworkSettings) batchFor(positions int) int {
	const leastSteps = 200
	return min(s.Batch, max(positions*s.Epochs/leastSteps, smallestBatch))
}

func (s NetworkSettings) recipe(in nnue.Inputs, seed uint64) neural.Recipe {
	return neural.Recipe{
		Shape:  neural.Shape{Inputs: in.Count, Hidden: s.Hidden, Planes: in.Planes, Plane: in.Plane},
		Scales: neural.Scales{Hidden: nnue.HiddenScale, Output: nnue.OutputScale},
		Slope:  nnue.ScoreScale / float64(s.Sigmoid),
		Epochs: s.Epochs, Batch: s.Batch, Rate: s.Rate, Decay: s.Decay, Seed: seed,
	}
}
