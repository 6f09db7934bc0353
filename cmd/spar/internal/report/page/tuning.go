package page

import (
	"fmt"
	"slices"

	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/tune"
)

// This file has the cards that describe one fit.

func pieceValuesCard(variant *rules.Variant, values map[string]tune.PieceValue) card {
	var names, reasons []string
	var points []point
	table := report.NewTable("Piece", "Value (95% interval)", "In material")
	for _, piece := range variant.Pieces() {
		value, valued := values[piece.Name]
		if !valued {
			continue
		}
		if value.Reason != "" && !slices.Contains(reasons, value.Reason) {
			reasons = append(reasons, value.Reason)
		}
		p := missing
		if value.Value != nil {
			p.y = *value.Value
		}
		if value.Low != nil && value.High != nil {
			p.below, p.above = p.y-*value.Low, *value.High-p.y
		}
		names, points = append(names, words.Capitalize(piece.Name)), append(points, p)
		table.Add(words.Capitalize(piece.Name), value.String(), fmt.Sprint(piece.Value))
	}
	unit := variant.Pieces()[0]
	name := words.Capitalize(unit.Name)
	c := compare(fmt.Sprintf("%s = %d", name, unit.Value), names, nil, [][]point{points})
	c.include(0)
	caption := fmt.Sprintf("With a %s as %d, and the mean of the piece's square table included. "+
		"Material is the untuned baseline.", name, unit.Value)
	for _, reason := range reasons {
		caption += " Some figures are missing: " + reason + "."
	}
	return card{Title: "Piece values", Chart: c.draw(), Table: table, Caption: caption}
}

// lossCard counts the history in steps of a name, from first.
func lossCard(history []tune.Pass, step string, first int) card {
	if len(history) == 0 {
		return card{}
	}
	var training, holdout []point
	for i, pass := range history {
		training = append(training, point{x: float64(first + i), y: pass.TrainLoss})
		holdout = append(holdout, point{x: float64(first + i), y: pass.HoldoutLoss})
	}
	c := newChart(step, "Loss").counted()
	c.legend = []string{"Training games (solid)", "Held-out games (dashed)"}
	c.line(0, training)
	c.line(1, holdout)
	return card{
		Title: "Loss during the fit", Chart: c.draw(),
		Caption: "The two sets start apart by chance. If only the training loss falls, the fit is learning noise.",
	}
}

func calibrationCard(variant *rules.Variant, bins []tune.CalibrationBin) card {
	if len(bins) == 0 {
		return card{}
	}
	var points []point
	for _, bin := range bins {
		points = append(points, point{x: 100 * bin.Predicted, y: 100 * bin.Actual})
	}
	c := newChart("Predicted, %", "Actual, %")
	c.guide(point{}, point{x: 100, y: 100})
	c.dots(0, points)
	return card{
		Title: "Predicted against actual score", Chart: c.draw(),
		Caption: variant.Info().Sides[rules.First] + "'s score in held-out positions. " +
			"Honest weights lie on the diagonal.",
	}
}
