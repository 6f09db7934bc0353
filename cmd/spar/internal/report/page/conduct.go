package page

import (
	"fmt"
	"slices"

	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/selfplay/tournament"
)

// conductCards show how the engines searched, and their first fault of each kind.
func conductCards(engines []tournament.Conduct) []card {
	var cards []card
	if slices.ContainsFunc(engines, func(c tournament.Conduct) bool { return c.Moves > 0 }) {
		cards = []card{{Title: "Means over all moves", Size: wholeRow, Stacked: true, Table: report.Conduct(engines)}}
	}
	for _, c := range engines {
		for _, first := range c.FirstFaults {
			commands := report.NewTable()
			for _, command := range report.LastSearch(first.Commands) {
				commands.Add(folders.ReplaceAllString(command, "$1"))
			}
			cards = append(cards, card{
				Title: fmt.Sprintf("First %s of %s, in game %d", first.Cause, c.Name, first.Game), Size: wholeRow,
				Table: commands, Caption: first.Detail,
			})
		}
	}
	return cards
}
