package report

import (
	"fmt"
	"strings"

	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/selfplay/study"
)

// StudyAnswer says who is favoured or, for several set-ups, what tells them apart.
func StudyAnswer(result study.Result) string {
	if result.NoVerdict != "" {
		return words.Capitalize(result.NoVerdict) + "."
	}
	first := result.Setups[0]
	largest := first.Budgets[len(first.Budgets)-1]
	var findings []string
	for _, d := range result.Differences {
		if d.Nodes == largest.Nodes {
			findings = append(findings, d.Setup+" "+clearChanges(d))
		}
	}
	answer := "compared with " + first.Name + ", " + strings.Join(findings, "; ")
	if score := largest.FirstPlayerScore; findings == nil {
		favoured := "neither side is clearly favoured"
		if score.CI95[0] > 0.5 {
			favoured = "the first player is favoured"
		} else if score.CI95[1] < 0.5 {
			favoured = "the second player is favoured"
		}
		answer = fmt.Sprintf("%s: the first scores %s, and %s of games are drawn",
			favoured, units.Percent(score.Value), units.Percent(largest.DrawRate.Value))
	}
	return fmt.Sprintf("At %s nodes, %s.", units.Count(largest.Nodes), answer)
}

// clearChanges names the differences whose intervals leave out zero.
func clearChanges(d study.Difference) string {
	var changes []string
	for _, c := range []struct {
		study.Estimate
		less, more string
	}{
		{d.FirstPlayerScore, "a lower score for the first player", "a higher score for the first player"},
		{d.DrawRate, "fewer draws", "more draws"},
		{d.Plies, "shorter games", "longer games"},
		{d.Branching, "fewer legal moves", "more legal moves"},
	} {
		if c.CI95[0] > 0 {
			changes = append(changes, c.more)
		} else if c.CI95[1] < 0 {
			changes = append(changes, c.less)
		}
	}
	if changes == nil {
		return "shows no clear difference"
	}
	return "has " + words.And(changes)
}

// StudyPlayers says what played a study's games.
func StudyPlayers(result study.Result) string {
	switch players := result.Setups[0].Players; {
	case players.TrainingGames > 0:
		return fmt.Sprintf("Each set-up was played by %d players, each trained for it on %s games at %s nodes.",
			players.Count, units.Count(players.TrainingGames), units.Count(players.TrainingNodes))
	case players.Source == "material":
		return "Each set-up was played by material, which has no plan: the figures show its play more than the game."
	case players.Source != "":
		return fmt.Sprintf("Each set-up was played by the weights %s, and the figures hold for those alone.",
			words.Printable(players.Source))
	}
	return "The study does not name the weights that played."
}
