package tune

import (
	"fmt"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/tune/internal/fit"
)

// The values of Result.Stop, which says why the fit ended.
const (
	Converged = string(fit.Converged) // nothing measurable is left to gain
	Stalled   = string(fit.Stalled)   // the line search found no lower loss
	PassLimit = string(fit.PassLimit) // Settings.MaxPasses ran out first
)

// Result is the new weights and the evidence for them. Losses are means over
// positions, without the ridge's penalty.
type Result struct {
	Weights *eval.Weights `json:"-"`
	Variant string        `json:"variant"`
	Seed    uint64        `json:"seed"`
	// Tuned is false if the fit did not improve on the starting weights, which Weights then are.
	Tuned bool `json:"tuned"`
	// Step is the share of the way from the start to the fit that the held-out games confirmed.
	Step float64 `json:"step"`

	// Games and Positions count what was used, the held-out part included. In
	// data that records no games, each position counts as one.
	Games            int64 `json:"games"`
	Positions        int64 `json:"positions"`
	HoldoutPositions int64 `json:"holdout_positions"`
	// GamesUnknown says that the data does not show which positions share a game, so that Games is too many.
	GamesUnknown bool `json:"games_unknown,omitempty"`
	// RepeatedGames were left out, since each repeats an earlier game.
	RepeatedGames int64 `json:"repeated_games"`

	K     float64 `json:"k"`     // of the new weights
	Ridge float64 `json:"ridge"` // as given or chosen
	// ScalarRidge holds the weights that are no table, such as the piece values.
	ScalarRidge float64 `json:"scalar_ridge"`

	TrainLoss         float64 `json:"train_loss"`
	HoldoutLossBefore float64 `json:"holdout_loss_before"` // of the starting weights, with their own K
	HoldoutLoss       float64 `json:"holdout_loss"`
	Passes            int     `json:"passes"` // of the final fit
	Stop              string  `json:"stop"`

	Seconds     float64 `json:"seconds"`
	LoadSeconds float64 `json:"load_seconds"`
	PassSeconds float64 `json:"pass_seconds"` // for the loss and gradient of all Positions

	// Pieces rests on the games' results alone, whatever the weights were fitted to and began from.
	// Unit names the piece that keeps its nominal value: the Pawn, or else the cheapest.
	Pieces map[string]PieceValue `json:"pieces"` // by name
	Unit   string                `json:"unit,omitempty"`
	// NoErrors says why the errors of Terms are nil, if they are.
	NoErrors string `json:"no_errors,omitempty"`

	History     []Pass           `json:"history"`
	RidgeTrials []RidgeTrial     `json:"ridge_trials"` // empty if the ridge was given
	Calibration []CalibrationBin `json:"calibration"`
	Terms       []TermEstimate   `json:"terms"`
	Warnings    []string         `json:"warnings"`
}

// size says how much data there was.
func (r *Result) size() string {
	if r.GamesUnknown {
		return fmt.Sprintf("%d positions", r.Positions)
	}
	return fmt.Sprintf("%d positions of %d games", r.Positions, r.Games)
}

func (r *Result) ridge() fit.Ridge { return fit.Ridge{Tables: r.Ridge, Scalars: r.ScalarRidge} }

// PieceValue is a piece's worth beside the [Result]'s Unit: the mean of its middlegame
// and endgame values, its table's mean included.
type PieceValue struct {
	Value *float64 `json:"value"`
	// CI95 is half the width of the 95% interval from Low to High, which with
	// little data reaches further above Value than below.
	CI95 *float64 `json:"ci95"`
	Low  *float64 `json:"low"`
	High *float64 `json:"high"`
	// Reason says why the value or its interval is nil.
	Reason string `json:"reason,omitempty"`
}

// String returns the value and its interval, such as "312 (298 to 327)".
func (p PieceValue) String() string {
	switch {
	case p.Value == nil:
		return "unknown"
	case p.CI95 == nil:
		return fmt.Sprintf("%.0f (no interval)", *p.Value)
	case *p.CI95 == 0:
		return fmt.Sprintf("%.0f", *p.Value)
	default:
		return fmt.Sprintf("%.0f (%.0f to %.0f)", *p.Value, *p.Low, *p.High)
	}
}

// Pass is the loss at one pass of the final fit. The first is at the start.
type Pass struct {
	TrainLoss   float64 `json:"train_loss"`
	HoldoutLoss float64 `json:"holdout_loss"`
}

// RidgeTrial is a ridge that was tried, and its cross-validated loss.
type RidgeTrial struct {
	Ridge       float64 `json:"ridge"`
	ScalarRidge float64 `json:"scalar_ridge"`
	Loss        float64 `json:"loss"`
}

// CalibrationBin compares the first player's predicted and actual mean score,
// over the held-out positions that have a similar prediction.
type CalibrationBin struct {
	Predicted float64 `json:"predicted"`
	Actual    float64 `json:"actual"`
	Positions int64   `json:"positions"`
}

// TermEstimate is a tuned term's weights and their standard errors, in centipawns.
type TermEstimate struct {
	Term            string     `json:"term"` // as in [eval.Term.Key]
	Middlegame      eval.Score `json:"middlegame"`
	Endgame         eval.Score `json:"endgame"`
	MiddlegameError *float64   `json:"middlegame_error"`
	EndgameError    *float64   `json:"endgame_error"`
	// Observations counts the training positions in which the term does not
	// cancel between the two sides.
	Observations int64 `json:"observations"`
}
