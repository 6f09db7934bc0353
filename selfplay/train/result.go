package train

import (
	"maps"

	"github.com/sparchess/spar/selfplay/rating"
	"github.com/sparchess/spar/tune"
)

// Result is how a run stands.
type Result struct {
	Variant string `json:"variant"`
	Seed    uint64 `json:"seed"`
	// Weights is the path of the best weights, and Best the generation that made
	// them, or 0 if no candidate has beaten the start.
	Weights string `json:"weights"`
	Best    int64  `json:"best_generation"`
	// Network is set if those weights are one.
	Network bool `json:"network"`
	// Generations counts those that have ended, and History describes them.
	Generations int64        `json:"generations"`
	History     []Generation `json:"history"`

	// Final is the closing match of the best against the start, or nil until it
	// has been played. Elo and Elo95 repeat its estimate.
	Final *rating.Pairing `json:"final"`
	Elo   *float64        `json:"elo"`
	Elo95 *float64        `json:"elo95"`
	// Rivals holds the best's closing matches against [Options.Rivals], which are its B.
	Rivals []rating.Pairing `json:"rivals,omitempty"`

	// Games and Positions count all self-play. Seconds sums the finished steps.
	Games     int64   `json:"games"`
	Positions int64   `json:"positions"`
	Seconds   float64 `json:"seconds"`

	// Warnings are those of [Run], and of the earlier calls for its folder.
	Warnings []string `json:"warnings"`
}

// Generation is one round of playing, tuning and testing.
type Generation struct {
	Number int64 `json:"number"` // from 1
	Games  int64 `json:"games"`
	// CutTo, unless it is 0, is the games for which the run's hours left room.
	CutTo int64 `json:"cut_to,omitempty"`
	// DistinctGames counts a repeated game once. It is 0 if an earlier release played them.
	DistinctGames int64 `json:"distinct_games,omitempty"`
	Positions     int64 `json:"positions"`

	// NoCandidate is why the games taught nothing, if so. The generation then has no figures below.
	NoCandidate string `json:"no_candidate,omitempty"`
	// Network is set if the candidate is one. It then has no Pieces.
	Network bool `json:"network,omitempty"`
	// The losses are those of the candidate's tuning. Pieces rests on the results of the same games.
	TrainLoss         float64                    `json:"train_loss,omitzero"`
	HoldoutLossBefore float64                    `json:"holdout_loss_before,omitzero"`
	HoldoutLoss       float64                    `json:"holdout_loss,omitzero"`
	Pieces            map[string]tune.PieceValue `json:"pieces"`

	// Gate is the candidate's match against the best weights before it.
	Gate     rating.Pairing `json:"gate"`
	Accepted bool           `json:"accepted"`
	// Candidate is the hash of the candidate's weights.
	Candidate string  `json:"candidate"`
	Seconds   float64 `json:"seconds"`
}

// isLegacy reports whether an earlier release made the generation. Those kept their
// warnings in tune.json, and read the piece values off the candidate.
func (g Generation) isLegacy() bool { return g.DistinctGames == 0 }

// truePieces returns the piece values without the intervals that are too narrow,
// given the share of search scores in the tuning's targets.
func (g Generation) truePieces(lambda float64) map[string]tune.PieceValue {
	if !g.isLegacy() || lambda == 0 {
		return g.Pieces
	}
	pieces := maps.Clone(g.Pieces)
	for name, piece := range pieces {
		if isUnit := piece.CI95 != nil && *piece.CI95 == 0; !isUnit {
			pieces[name] = tune.PieceValue{
				Value: piece.Value, Reason: "an earlier release fitted it to the engine's own scores",
			}
		}
	}
	return pieces
}
