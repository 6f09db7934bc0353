package tune

import (
	"cmp"
	"math"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/tune/internal/neural"
)

// NetworkSettings say how to train a network. Start from [DefaultNetworkSettings].
type NetworkSettings struct {
	// Hidden is the size of the hidden layer, a multiple of 32.
	Hidden int `toml:"hidden" json:"hidden"`
	// RoyalBuckets, unless it is empty, mirrors each side's view so that its royal piece is on the left half
	// of the board, which includes a centre file. It holds a bucket for each square of that half, rank by
	// rank from a1. Each bucket has its own weights into the hidden layer.
	RoyalBuckets []int `toml:"royal_buckets" json:"royal_buckets,omitempty"`
	// OutputBuckets is how many sets of output weights there are, of which the number of
	// pieces on the board chooses one. 0 stands for 1.
	OutputBuckets int `toml:"output_buckets" json:"output_buckets,omitempty"`

	Epochs int `toml:"epochs" json:"epochs"`
	Batch  int `toml:"batch" json:"batch"` // the most positions in a step
	// Rate is AdamW's highest learning rate, and Decay its weight decay.
	Rate  float64 `toml:"rate" json:"rate"`
	Decay float64 `toml:"decay" json:"decay"`
	// DecayPositions, unless it is 0, is the positions beyond which Decay falls with the square root of their
	// number. More data needs less restraint.
	DecayPositions int64 `toml:"decay_positions" json:"decay_positions,omitempty"`

	// Lambda is the share of the search score in the target; the rest is the result.
	Lambda float64 `toml:"lambda" json:"lambda"`
	// Foresight averages each score with the later ones of its game, which lie so many plies ahead on average.
	Foresight float64 `toml:"foresight" json:"foresight,omitempty"`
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
	const mostEpochs, largestBatch, steepest, flattest, farthest = 10_000, 1 << 18, 10, 10_000, 1000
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
		s.shape().Validate(),
		setting.Between("epochs", s.Epochs, 1, mostEpochs),
		setting.Between("batch", s.Batch, smallestBatch, largestBatch),
		setting.Between("decay_positions", s.DecayPositions, 0, math.MaxInt64),
		setting.Between("foresight", s.Foresight, 0, farthest),
		setting.Between("sigmoid", int(s.Sigmoid), steepest, flattest),
		s.shared().Validate(),
	)
}

// Check is Validate, and also refuses buckets that do not suit a game.
func (s NetworkSettings) Check(v *rules.Variant) error {
	_, err := s.layout(v)
	return err
}

func (s NetworkSettings) layout(v *rules.Variant) (nnue.Layout, error) {
	if err := s.Validate(); err != nil {
		return nnue.Layout{}, err
	}
	return nnue.NewLayout(v, s.shape())
}

func (s NetworkSettings) shape() nnue.Shape {
	return nnue.Shape{Hidden: s.Hidden, RoyalBuckets: s.RoyalBuckets, OutputBuckets: s.OutputBuckets}
}

// ShapedLike returns the settings with the hidden layer and the buckets of some weights, if those are a network.
func (s NetworkSettings) ShapedLike(w *eval.Weights) NetworkSettings {
	if w.Network != nil {
		shape := w.Network.Shape()
		s.Hidden, s.RoyalBuckets, s.OutputBuckets = shape.Hidden, shape.RoyalBuckets, shape.OutputBuckets
	}
	return s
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

func (s NetworkSettings) decayFor(positions int) float64 {
	if s.DecayPositions == 0 {
		return s.Decay
	}
	return s.Decay * min(math.Sqrt(float64(s.DecayPositions)/float64(positions)), 1)
}

func (s NetworkSettings) recipe(d nnue.Dimensions, seed uint64) neural.Recipe {
	return neural.Recipe{
		Dimensions: d,
		Slope:      nnue.ScoreScale / float64(s.Sigmoid),
		Epochs:     s.Epochs, Batch: s.Batch, Rate: s.Rate, Decay: s.Decay, Seed: seed,
	}
}
