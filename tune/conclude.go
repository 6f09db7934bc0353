package tune

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/sparchess/spar/tune/internal/fit"
	"github.com/sparchess/spar/tune/internal/sparse"
)

func (m *model) adopt(t *tuning, f *fit.Fitter, weights []float64, result *Result) []float64 {
	slope := f.Slope
	if result.Tuned {
		weights, slope, _ = m.rescale(t, f, weights)
	}
	result.Weights, result.K = m.round(weights, slope), slope/fit.SlopePerK
	saved := m.flatten(result.Weights)
	floats.Scale(slope, saved)
	return saved
}

// rescale centres the tables of fitted weights, and finds the slope that turns them into centipawns.
func (m *model) rescale(t *tuning, f *fit.Fitter, fitted []float64) (centred []float64, slope float64, anchored bool) {
	pieces := newPieceSet(m, f.Usage)
	centred = pieces.centre(fitted)
	slope, anchored = pieces.anchoredSlope(centred)
	// Where pieces are there to be lost, their worth is no yardstick.
	if !anchored || m.variant.Info().Misere || t.settings.K != 0 || m.freezesScale() {
		return centred, f.Slope, false
	}
	return centred, slope, true
}

func (m *model) describe(ctx context.Context, t *tuning, f *fit.Fitter, fitted []float64, result *Result) error {
	centred, slope, anchored := m.rescale(t, f, fitted)
	var standard []float64
	if result.NoErrors == "" {
		errors, err := f.Errors(ctx, result.ridge())
		if err != nil {
			return err
		}
		standard = newPieceSet(m, f.Usage).standardErrors(errors, centred, anchored)
	}
	for _, term := range m.Free {
		weights := result.Weights.Values[term]
		estimate := TermEstimate{
			Term: m.terms[term].Key(), Middlegame: weights.Middlegame, Endgame: weights.Endgame,
			Observations: f.Usage[term].Positions,
		}
		estimate.setErrors(standard, term, slope)
		result.Terms = append(result.Terms, estimate)
	}
	result.Weights.Note = m.note(t.settings, result)
	return nil
}

// setErrors takes a term's from those of all weights, which are in logits, or nil if not known.
func (e *TermEstimate) setErrors(standard []float64, term int, slope float64) {
	if standard != nil {
		e.MiddlegameError = new(roundToHundredths(standard[2*term] / slope))
		e.EndgameError = new(roundToHundredths(standard[2*term+1] / slope))
	}
}

// conclude makes the result's weights. Unless a match will judge them, the held-out games do:
// weights that predict those worse go part of the way back to the start, or all of it.
func (t *tuning) conclude(ctx context.Context, f *fit.Fitter, fitted []float64, result *Result) error {
	const shortestStep = 0.25
	result.Tuned, result.Step = true, 1
	saved := t.measure(f, fitted, result)
	fullLoss := result.HoldoutLoss
	isWorse := func() bool { return !t.options.Gated && result.HoldoutLoss > result.HoldoutLossBefore }
	for isWorse() && result.Step > shortestStep {
		fitted, result.Step = f.Retreat(), result.Step/2
		saved = t.measure(f, fitted, result)
	}
	worse := fmt.Sprintf("the fit predicts the held-out games worse than the starting weights (%.6f against %.6f)",
		fullLoss, result.HoldoutLossBefore)
	switch {
	case f.Uninformed && !t.options.Gated:
		result.Tuned = false
		t.warn("not tuned: the starting weights do not predict these results, so K cannot be fitted, " +
			"and they are kept as they were; add games, or set the scale with --k")
	case isWorse():
		result.Tuned = false
		t.warn("not tuned: " + worse + ", so those are kept as they were; add games")
	case result.Step < 1:
		t.warn(fmt.Sprintf("%s, so the new weights go only %.0f%% of the way to it; add games", worse, 100*result.Step))
	}
	if !result.Tuned {
		saved = t.measure(f, f.Start(), result)
		result.Step, result.HoldoutLossBefore = 0, result.HoldoutLoss
	}
	result.Calibration = calibrate(f.HeldOut(saved))
	result.NoErrors = t.noErrors(result)
	return t.evaluation.describe(ctx, t, f, fitted, result)
}

// measure adopts weights, and finds their losses just as they will be saved.
func (t *tuning) measure(f *fit.Fitter, weights []float64, result *Result) (saved []float64) {
	saved = t.evaluation.adopt(t, f, weights, result)
	result.TrainLoss, result.HoldoutLoss = f.Losses(saved)
	return saved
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
func (m *model) note(s Settings, r *Result) string {
	var values []string
	for _, piece := range m.variant.Pieces() {
		if value, ok := r.Pieces[piece.Name]; ok {
			values = append(values, piece.Name+" "+value.String())
		}
	}
	making := fmt.Sprintf("Tuned on %s: %s loss, lambda %v, ridge %.3g, K %.3f, seed %d.\n",
		r.size(), s.Loss, s.Lambda, r.Ridge, r.K, r.Seed)
	making += fmt.Sprintf("Held-out loss %.6f, from %.6f.", r.HoldoutLoss, r.HoldoutLossBefore)
	if !r.Tuned {
		making = fmt.Sprintf("Not tuned: these are the starting weights, which a fit to %s did not improve.",
			r.size())
	}
	if len(values) == 0 {
		return making
	}
	return fmt.Sprintf("%s\nValues by the games' results, with 95%% intervals: %s.", making, strings.Join(values, ", "))
}

func (t *tuning) warnOfDoubts(f *fit.Fitter, r *Result) {
	const (
		leastPositionsPerWeight = 20
		widestInterval          = 0.5 // either side, as a share of the value
		otherScale              = 1.5 // times
	)
	if r.RepeatedGames > 0 && !t.options.Gated {
		t.warn(fmt.Sprintf("left out %d games that repeat earlier ones", r.RepeatedGames))
	}
	if t.unknownGames != "" {
		t.warn(t.unknownGames + ", so there are no intervals, " +
			"and the held-out positions may share games with the others")
	}
	weights := int64(t.problem.Model.Parameters())
	vague := false
	for _, piece := range r.Pieces {
		vague = vague || piece.Value == nil || piece.CI95 != nil && *piece.CI95 > widestInterval*math.Abs(*piece.Value)
	}
	switch {
	case r.Games < weights || r.Positions < leastPositionsPerWeight*weights:
		t.warn(fmt.Sprintf("too little data: %s for %d weights; more games would teach more", r.size(), weights))
	case f.Uninformed && t.options.Gated:
		t.warn("too little data: the starting weights do not predict the results, so the new ones stay near them")
	case vague && !t.options.Gated:
		t.warn("too little data to pin down the piece values; add games")
	}
	if own := f.OwnSlope; r.Tuned && own != 0 && max(own/f.Slope, f.Slope/own) > otherScale {
		t.warn(fmt.Sprintf("K is fixed at %.3g and the starting weights have %.3g, "+
			"so the weights that move take another scale than those that stay; leave K out to keep one scale",
			f.Slope/fit.SlopePerK, own/fit.SlopePerK))
	}
	if r.Stop == PassLimit {
		t.warn(fmt.Sprintf("the fit had not converged after %d passes; raise --max-passes", r.Passes))
	}
}
