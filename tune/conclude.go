package tune

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/sparchess/spar/tune/internal/sparse"
)

// conclude turns the fitted weights, in logits, into the result's weights, and
// measures those just as they will be saved.
func (f *fitter) conclude(ctx context.Context, fitted []float64, result *Result) error {
	appraiser := newAppraiser(f.model, f.usage)
	centred := appraiser.centre(fitted)
	slope, anchored := appraiser.anchoredSlope(centred)
	if anchored = anchored && f.settings.K == 0 && !f.model.freezesScale(); !anchored {
		slope = f.slope
	}
	result.Weights, result.K = f.model.round(centred, slope), slope/slopePerK

	saved := f.model.flatten(result.Weights)
	floats.Scale(slope, saved)
	result.TrainLoss = f.calculator.mean(f.train, saved)
	result.HoldoutLossBefore = result.History[0].HoldoutLoss
	result.HoldoutLoss = f.calculator.mean(f.holdout, saved)
	result.Calibration = calibrate(f.calculator.scores(f.shown, saved), f.shownResults)

	errors, err := f.errorModel(ctx, result.Ridge, fitted)
	if err != nil {
		return err
	}
	result.Pieces = errors.pieceValues(appraiser, fitted)
	standard := errors.standardErrors(appraiser, centred, anchored)
	for _, term := range f.model.free {
		result.Terms = append(result.Terms, TermEstimate{
			Term:            f.model.terms[term].Key(),
			Middlegame:      result.Weights.Values[term].Middlegame,
			Endgame:         result.Weights.Values[term].Endgame,
			MiddlegameError: roundToHundredths(standard[2*term] / slope),
			EndgameError:    roundToHundredths(standard[2*term+1] / slope),
			Observations:    f.usage[term].Positions,
		})
	}
	result.Weights.Note = f.note(result)
	f.warnOfDoubts(result)
	return nil
}

func roundToHundredths(x float64) float64 { return math.Round(100*x) / 100 }

func calibrate(scores []float64, results []float32) []CalibrationBin {
	const binCount = 20
	bins := make([]CalibrationBin, binCount)
	for i, score := range scores {
		predicted := sparse.Sigmoid(score)
		bin := &bins[min(int(predicted*binCount), binCount-1)]
		bin.Positions++
		bin.Predicted += (predicted - bin.Predicted) / float64(bin.Positions)
		bin.Actual += (float64(results[i]) - bin.Actual) / float64(bin.Positions)
	}
	return slices.DeleteFunc(bins, func(bin CalibrationBin) bool { return bin.Positions == 0 })
}

// note says how the weights were made. It holds no time or path, so that the
// same tuning writes the same file.
func (t *tuning) note(r *Result) string {
	var values []string
	for _, piece := range t.model.variant.Pieces() {
		if value, ok := r.Pieces[piece.Name]; ok {
			values = append(values, piece.Name+" "+value.String())
		}
	}
	return fmt.Sprintf("Tuned on %d positions of %d games: %s loss, lambda %v, ridge %.3g, K %.3f, seed %d.\n"+
		"Held-out loss %.6f, from %.6f.\nValues with 95%% intervals: %s.",
		r.Positions, r.Games, t.settings.Loss, t.settings.Lambda, r.Ridge, r.K, r.Seed,
		r.HoldoutLoss, r.HoldoutLossBefore, strings.Join(values, ", "))
}

func (t *tuning) warnOfDoubts(r *Result) {
	const (
		leastPositionsPerWeight = 20
		widestInterval          = 0.5 // either side, as a share of the value
	)
	weights := int64(t.model.parameters())
	vague := false
	for _, piece := range r.Pieces {
		vague = vague || piece.CI95 == nil || *piece.CI95 > widestInterval*math.Abs(*piece.Value)
	}
	switch {
	case r.Games < weights || r.Positions < leastPositionsPerWeight*weights:
		t.warn(fmt.Sprintf("too little data: %d positions of %d games for %d weights; the result may play worse than the start, so add games or test it in a match",
			r.Positions, r.Games, weights))
	case vague:
		t.warn("too little data to pin down the piece values; add games")
	}
	if r.HoldoutLoss > r.HoldoutLossBefore {
		t.warn("the new weights predict the held-out games no better than the starting weights")
	}
	if r.Stop == PassLimit {
		t.warn(fmt.Sprintf("the fit had not converged after %d passes; raise --max-passes", r.Passes))
	}
}
