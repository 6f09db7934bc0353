package standings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sparchess/spar/selfplay"
)

// Conditions are those of some tournaments.
type Conditions struct {
	Folders []string `json:"folders"`
	Variant string   `json:"variant"`
	selfplay.Terms
}

// traits are what must agree for two tournaments to measure the same thing.
type traits struct{ game, limit, openings, adjudication string }

func (c *Conditions) traits() traits {
	var limits []string
	for _, limit := range c.Limits {
		limits = append(limits, limit.Describe())
	}
	slices.Sort(limits)
	openings := c.Openings
	openings.Book, openings.Order = "", "" // Its digest says what the book holds.
	return traits{c.Variant, fmt.Sprint(slices.Compact(limits)), fmt.Sprint(openings), fmt.Sprint(c.Adjudication)}
}

func groupByConditions(folders []folder) (groups []Conditions) {
	for _, f := range folders {
		own := Conditions{Variant: f.Result.Variant, Terms: f.Result.Terms}
		at := slices.IndexFunc(groups, func(group Conditions) bool { return group.traits() == own.traits() })
		if at < 0 {
			at, groups = len(groups), append(groups, own)
		}
		groups[at].Folders = append(groups[at].Folders, f.path)
	}
	return groups
}

// poolingWarnings says how each group differs from the first, and what became of its games.
func poolingWarnings(groups []Conditions) (warnings []string) {
	for i := 1; i < len(groups); i++ {
		first, other := groups[0].traits(), groups[i].traits()
		differs := func(how, outcome string) {
			warnings = append(warnings, fmt.Sprintf("%s %s than %s; %s",
				strings.Join(groups[i].Folders, ", "), how, groups[0].Folders[0], outcome))
		}
		if other.game != first.game {
			differs("had another game", "an engine is a separate player in each")
			continue
		}
		if other.limit != first.limit {
			differs("had other limits", "an engine is a separate player under each limit")
		}
		if other.openings != first.openings {
			differs("had other openings", "the games are rated together, though openings stretch or shrink Elo")
		}
		if other.adjudication != first.adjudication {
			differs("had other adjudication", "the games are rated together")
		}
	}
	return warnings
}
