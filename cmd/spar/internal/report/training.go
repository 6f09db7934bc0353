package report

import (
	"fmt"
	"io"

	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/tune"
)

// PrintTraining sums up the training of the network that was saved at path.
func PrintTraining(w io.Writer, result tune.NetworkResult, path string) {
	shape := nnue.Shape{Hidden: result.Hidden, RoyalBuckets: result.RoyalBuckets, OutputBuckets: result.OutputBuckets}
	table := NewTable()
	table.Add("Variant", result.Variant)
	table.Add("Network", shape.String())
	table.Add("Epochs", units.Count(result.Epochs))
	heldOut := units.Count(result.HoldoutPositions)
	table.Add("Positions", fmt.Sprintf("%s, %s held out", units.Count(result.Positions), heldOut))
	if result.RepeatedGames > 0 {
		table.Add("Repeated games", units.Count(result.RepeatedGames)+", left out")
	}
	if result.StreamedBytes > 0 {
		table.Add("Streamed", units.Count((result.StreamedBytes+1e6-1)/1e6)+" MB of positions, from disk")
	}
	table.Add("Training loss", fmt.Sprintf("%.6f", result.TrainLoss))
	loss := fmt.Sprintf("%.6f, from %.6f", result.HoldoutLoss, result.HoldoutLossBefore)
	if baseline := result.Baseline; baseline == nil {
		table.Add("Held-out loss", loss)
	} else {
		verdict := "worse than the default weights, whose loss is %.6f; it needs more games or epochs"
		if baseline.Beaten {
			verdict = "better than the default weights, whose loss is %.6f"
		}
		table.Add("Held-out loss", loss+" for an even guess")
		table.Add("It predicts", fmt.Sprintf(verdict, baseline.HoldoutLoss))
	}
	rate := units.Rate(result.PositionsPerSecond)
	table.Add("Time", fmt.Sprintf("%s, training at %s positions/s", units.Seconds(result.Seconds), rate))
	table.Add("Weights", path)
	fmt.Fprint(w, table)
}
