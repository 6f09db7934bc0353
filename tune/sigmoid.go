package tune

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sparchess/spar/tune/internal/sparse"
)

// slopePerK converts K to the sigmoid's slope, in logits a centipawn.
const slopePerK = math.Ln10 / 400

// slopeSample is enough positions to fit one number.
const slopeSample = 1 << 17

// fitSlope returns the slope at which scores best predict results, by
// Gauss-Newton steps from 0. It is 0 if every score is.
func fitSlope(scores []float64, results []float32, loss Loss) float64 {
	const maxSteps, precision = 100, 1e-6
	slope := 0.0
	for range maxSteps {
		var gradient, curvature float64
		for i, score := range scores {
			p := sparse.Sigmoid(slope * score)
			rate := p * (1 - p) * score // of p, by slope
			weight := score
			if loss == SquaredError {
				weight = rate
			}
			gradient += (p - float64(results[i])) * weight
			curvature += rate * weight
		}
		if curvature == 0 {
			break
		}
		step := -gradient / curvature
		if slope += step; math.Abs(step) <= precision*math.Abs(slope) || math.Abs(slope) > maxK*slopePerK {
			break
		}
	}
	return min(slope, maxK*slopePerK)
}

// fitStartSlope returns the slope for the starting weights, and refuses labels
// that no tuning can use.
func (t *tuning) fitStartSlope() (float64, error) {
	// In standard errors: less than faint is no evidence, and plain is beyond doubt.
	const faint, plain = 1, 3
	blocks, _ := t.train.sample(slopeSample)
	results := targetsOf(blocks)
	if t.train.uniform() && (t.settings.K == 0 || t.settings.Lambda == 0) {
		return 0, fmt.Errorf("every game is %s, so the results teach nothing; tune on games with different results", describeResult(results[0]))
	}
	switch agreement := t.calculator.agreement(t.train, t.model.start); {
	case agreement < -plain:
		return 0, errors.New("the results run against the starting weights: the side that they favour tends to lose; " +
			"are the labels inverted, or for the side to move (--side-to-move)?")
	case t.settings.K != 0:
		return t.settings.K * slopePerK, nil
	case agreement < faint:
		t.uninformed = true
		t.warn("the starting weights do not predict these results, so K cannot be fitted and the weights stay near their start; " +
			"are the games too few, or the labels inverted or for the side to move (--side-to-move)?")
		return usualK * slopePerK, nil
	}
	slope := fitSlope(t.calculator.scores(blocks, t.model.start), results, t.settings.Loss)
	if slope < weakK*slopePerK {
		t.warn("the starting weights barely predict the results; are the labels for the side to move (--side-to-move)?")
	}
	return max(slope, minK*slopePerK), nil
}

const (
	usualK = 1
	weakK  = 0.1 // five Pawns up is then worth a score of only 57%
)

func describeResult(result float32) string {
	switch result {
	case 0:
		return "won by the second player"
	case 0.5:
		return "a draw"
	case 1:
		return "won by the first player"
	default:
		return fmt.Sprintf("labelled %v", result)
	}
}

func targetsOf(blocks []*sparse.Block) []float32 {
	var targets []float32
	for _, b := range blocks {
		targets = append(targets, b.Targets...)
	}
	return targets
}

// blendScores mixes each position's search score into its target.
func (t *tuning) blendScores() error {
	slope, err := t.scoreSlope()
	if err != nil {
		return err
	}
	var unscored int64
	all := slices.Concat(t.train, t.holdout)
	for _, b := range all {
		for target, score := range b.scored() {
			if score == noScore {
				unscored++
				continue
			}
			*target += float32(t.settings.Lambda * (sparse.Sigmoid(slope*float64(score)) - float64(*target)))
		}
		b.scores = nil
	}
	if unscored > 0 {
		t.warn(fmt.Sprintf("%d of %d positions have no search score, so their target is the result alone", unscored, all.positions()))
	}
	return nil
}

// scoreSlope fits the search scores a sigmoid of their own, since the engine
// that made them may have had any scale. A fixed K holds for them too.
func (t *tuning) scoreSlope() (float64, error) {
	var scores []float64
	var results []float32
	stride, seen := 1+t.train.positions()/slopeSample, int64(0)
	for _, b := range t.train {
		for result, score := range b.scored() {
			if score == noScore {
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
	if t.settings.K != 0 || t.uninformed {
		return t.slope, nil
	}
	slope := fitSlope(scores, results, t.settings.Loss)
	if slope < minK*slopePerK {
		return 0, errors.New("the search scores do not predict the results; are they for the side to move? --lambda 0 ignores them")
	}
	return slope, nil
}
