package report

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/rating"
	"github.com/sparchess/spar/selfplay/train"
)

// Generation sums up one generation of a training run in a line.
func Generation(g train.Generation) string {
	if g.NoCandidate != "" {
		return fmt.Sprintf("Generation %d: %s positions, and no candidate", g.Number, units.Count(g.Positions))
	}
	kind, verdict := "", "no proven gain"
	if g.Network {
		kind = ", a network"
	}
	if g.Accepted {
		verdict = "the new best"
	}
	elo := Elo(g.Gate.Elo, g.Gate.Elo95)
	return fmt.Sprintf("Generation %d%s: %s positions, held-out loss %.4f to %.4f, %s Elo: %s",
		g.Number, kind, units.Count(g.Positions), g.HoldoutLossBefore, g.HoldoutLoss, elo, verdict)
}

// LackOfNetwork says why the best weights of a run of networks are linear, or is empty.
func LackOfNetwork(plan train.Plan, result train.Result) string {
	switch {
	case !plan.Train.Network || result.Network:
		return ""
	case slices.ContainsFunc(result.History, func(g train.Generation) bool { return g.Network }):
		return "no network won its match, so the best weights are linear"
	case result.Generations <= plan.Train.LinearGenerations:
		first := plan.Train.LinearGenerations + 1
		return fmt.Sprintf("no network was trained, as the first comes in generation %d", first)
	}
	return "no network was trained, as the games taught nothing"
}

// PrintRun sums up a finished training run, with the path of its page, if it has
// one, and the command that would take it further.
func PrintRun(w io.Writer, variant *rules.Variant, plan train.Plan, result train.Result, page, next string) {
	table := NewTable()
	table.Add("Variant", result.Variant)
	table.Add("Trained", fmt.Sprintf("%s, %s games, %s positions, in %s",
		units.Counted(result.Generations, "generation"),
		units.Count(result.Games), units.Count(result.Positions), units.Seconds(result.Seconds)))
	if result.Best == 0 {
		table.Add("Best", "the start: no candidate won its match")
	} else {
		best := result.History[result.Best-1]
		table.Add("Best", fmt.Sprintf("generation %d", best.Number))
		table.Add("Held-out loss", fmt.Sprintf("%.4f", best.HoldoutLoss))
		if len(best.Pieces) > 0 {
			table.Add("Piece values", "in the games that it learnt from, with 95% intervals")
		}
		for _, piece := range variant.Pieces() {
			value, ok := best.Pieces[piece.Name]
			switch {
			case value.Reason != "":
				table.Add("  "+words.Capitalize(piece.Name), value.String()+": "+value.Reason)
			case ok:
				table.Add("  "+words.Capitalize(piece.Name), value.String())
			}
		}
	}
	if lack := LackOfNetwork(plan, result); lack != "" {
		table.Add("Network", "none: "+lack)
	}
	standing := func(p rating.Pairing, opponent string) string {
		return fmt.Sprintf("%s against %s (+%d =%d -%d in a fresh match)",
			Elo(p.Elo, p.Elo95), opponent, p.Wins, p.Draws, p.Losses)
	}
	table.Add("Elo", standing(*result.Final, "the start"))
	for _, rival := range result.Rivals {
		table.Add("", standing(rival, "the shipped "+rival.B))
	}
	table.Add("Matches", fmt.Sprintf("at %s nodes a move", units.Count(plan.Train.MatchNodes)))
	table.Add("Seed", fmt.Sprint(result.Seed))
	table.Add("Weights", result.Weights)
	if page != "" {
		table.Add("Report", page)
	}
	table.Add("Run", filepath.Dir(result.Weights))
	table.Add("To go further", next)
	fmt.Fprint(w, table)
}
