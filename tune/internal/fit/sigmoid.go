package fit

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sparchess/spar/tune/internal/sparse"
)

// SlopePerK converts K to the sigmoid's slope, in logits a centipawn.
const SlopePerK = math.Ln10 / 400

// MinK and MaxK bound the K that is believed.
const (
	MinK = 0.01
	MaxK = 50
)

// slopeSample is enough positions to fit one number.
const slopeSample = 1 << 17

// fitSlope returns the slope at which scores best predict results, by
// Gauss-Newton steps from 0. It is 0 if every score is.
func fitSlope(scores []float64, results []float32, loss sparse.Loss) float64 {
	const maxSteps, precision = 100, 1e-6
	slope := 0.0
	for range maxSteps {
		var gradient, curvature float64
		for i, score := range scores {
			p := sparse.Sigmoid(slope * score)
			rate := p * (1 - p) * score // of p, by slope
			weight := score
			if loss == sparse.SquaredError {
				weight = rate
			}
			gradient += (p - float64(results[i])) * weight
			curvature += rate * weight
		}
		if curvature == 0 {
			break
		}
		step := -gradient / curvature
		slope += step
		if math.Abs(step) <= precision*math.Abs(slope) || math.Abs(slope) > MaxK*SlopePerK {
			break
		}
	}
	return min(slope, MaxK*SlopePerK)
}

// ErrInverted is in the error for results that run against the starting weights.
var ErrInverted = errors.New("the results run against the starting weights: the side that they favour tends to lose")

// ErrUselessScores is in the error for search scores that were to be blended in.
var ErrUselessScores = errors.New("the search scores do not predict the results")

// usualK is taken when the results give no sign of K.
const usualK = 1

// fitStartSlope sets the slopes of the starting weights, and refuses labels that no tuning can use.
func (f *Fitter) fitStartSlope() error {
	// In standard errors: less than faint is no evidence, and plain is beyond doubt.
	const faint, plain = 1, 3
	sample := f.train.sample(slopeSample)
	results := sample.targets()
	if f.train.uniform() && (f.settings.K == 0 || f.settings.Lambda == 0) {
		words := map[float32]string{0: "won by the second player", 0.5: "a draw", 1: "won by the first player"}
		result := cmp.Or(words[results[0]], fmt.Sprintf("labelled %v", results[0]))
		return fmt.Errorf("%w: every game is %s; tune on games with different results", ErrNothingToLearn, result)
	}
	agreement := f.calculator.agreement(f.train, f.model.Start)
	if agreement < -plain {
		return fmt.Errorf("%w: %w", ErrNothingToLearn, ErrInverted)
	}
	if agreement >= faint {
		slope := fitSlope(f.calculator.scores(sample, f.model.Start), results, f.settings.Loss)
		f.OwnSlope = max(slope, MinK*SlopePerK)
	}
	f.Uninformed = f.settings.K == 0 && f.OwnSlope == 0
	f.Slope = cmp.Or(f.settings.K*SlopePerK, f.OwnSlope, usualK*SlopePerK)
	return nil
}

// blendScores mixes each position's search score into its target.
func (f *Fitter) blendScores() error {
	slope, err := f.scoreSlope()
	if err != nil {
		return err
	}
	var unscored int64
	all := slices.Concat(f.train, f.holdout)
	for _, b := range all {
		for target, score := range b.scored() {
			if score == NoScore {
				unscored++
				continue
			}
			*target += float32(f.settings.Lambda * (sparse.Sigmoid(slope*float64(score)) - float64(*target)))
		}
		b.scores = nil
	}
	if unscored > 0 {
		f.settings.Warn(fmt.Sprintf("%d of %d positions have no search score, so their target is the result alone",
			unscored, all.positions()))
	}
	return nil
}

// scoreSlope fits the search scores a sigmoid of their own, since the engine
// that made them may have had any scale. A fixed K holds for them too.
func (f *Fitter) scoreSlope() (float64, error) {
	var scores []float64
	var results []float32
	stride, seen := 1+f.train.positions()/slopeSample, int64(0)
	for _, b := range f.train {
		for result, score := range b.scored() {
			if score == NoScore {
				continue
			}
			if seen%stride == 0 {
				scores, results = append(scores, float64(score)), append(results, *result)
			}
			seen++
		}
	}
	if len(scores) == 0 {
		return 0, errors.New("the data has no search scores to blend in; use --lambda 0")
	}
	if f.settings.K != 0 || f.Uninformed {
		return f.Slope, nil
	}
	slope := fitSlope(scores, results, f.settings.Loss)
	if slope < MinK*SlopePerK {
		return 0, fmt.Errorf("%w: %w", ErrNothingToLearn, ErrUselessScores)
	}
	return slope, nil
}
