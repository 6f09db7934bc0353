package report

import (
	"fmt"
	"math"

	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/selfplay/rating"
)

// This file says in words what games show.

// Match tells who was the stronger in a pairing, if its games show that.
func Match(p rating.Pairing) string {
	better, worse := p.A, p.B
	if p.Wins < p.Losses {
		better, worse = worse, better
	}
	games := units.Count(p.Games())
	switch {
	case p.Games() == 0:
		return "No game has ended."
	case p.Elo == nil || p.Elo95 == nil:
		return fmt.Sprintf("%s scored %g of %s against %s, which gives no interval.", p.A, p.Points(), games, p.B)
	case math.Abs(*p.Elo) <= *p.Elo95:
		return fmt.Sprintf("After %s games, neither is shown to be the stronger: %s stands at %s Elo against %s.",
			games, p.A, Elo(p.Elo, p.Elo95), p.B)
	}
	return fmt.Sprintf("%s is stronger than %s, by %.0f ± %.0f Elo over %s games.",
		better, worse, math.Abs(*p.Elo), max(*p.Elo95, 1), games)
}

// MatchAndTest is [Match] for a pairing under a sequential test. The test asks
// another question than who is the stronger, so the sentence says which.
func MatchAndTest(p rating.Pairing, test rating.SPRT) string {
	unit := eloUnit(test)
	switch p.Verdict {
	case rating.H1:
		return fmt.Sprintf("%s The sequential test finds that %s's edge exceeds %+g %s, so it accepts H1.",
			Match(p), p.A, test.Elo0, unit)
	case rating.H0:
		return fmt.Sprintf("%s The sequential test finds that %s's edge falls short of %+g %s, so it accepts H0.",
			Match(p), p.A, test.Elo1, unit)
	}
	return fmt.Sprintf("%s The sequential test has not told an edge of %+g %s from one of %+g.",
		Match(p), test.Elo0, unit, test.Elo1)
}

// Leaders names the players at the top of a list: one, several that are tied,
// or none if the games do not say. Those who won every game lead without a rating.
func Leaders(list rating.List) (names []string) {
	const unseen = 0.05 // Elo; the tables round to a tenth
	for _, player := range list.Standings {
		top := list.Standings[0].Elo
		unbeaten := player.Games > 0 && player.Points == float64(player.Games)
		if top == nil && unbeaten || top != nil && player.Elo != nil && *top-*player.Elo < unseen {
			names = append(names, player.Name)
		}
	}
	return names
}

// Field tells who leads a rating list, and whether that is beyond chance.
func Field(list rating.List) string {
	leaders := Leaders(list)
	switch {
	case len(leaders) == 0:
		return "The games do not show who leads."
	case list.Standings[0].Elo == nil:
		return words.And(leaders) + " won every game."
	case len(leaders) > 1:
		return words.And(leaders) + " are tied for first place."
	}
	first, second := list.Standings[0], list.Standings[1]
	lead, doubt := *first.Elo-*second.Elo, ""
	if first.Elo95 == nil || second.Elo95 == nil || lead <= *first.Elo95+*second.Elo95 {
		doubt = ", which may be chance"
	}
	return fmt.Sprintf("%s leads %s by %.1f Elo%s.", first.Name, second.Name, lead, doubt)
}

// Verdict gives a test's outcome in brief, and what that means.
func Verdict(verdict rating.Verdict, test rating.SPRT) (word, meaning string) {
	unit := eloUnit(test)
	switch verdict {
	case rating.H1:
		return "H1 accepted", fmt.Sprintf("the games favour %g %s (H1) over %g (H0)", test.Elo1, unit, test.Elo0)
	case rating.H0:
		return "H0 accepted", fmt.Sprintf("the games favour %g %s (H0) over %g (H1)", test.Elo0, unit, test.Elo1)
	}
	return "Undecided", fmt.Sprintf("the games do not yet tell %g %s (H0) from %g (H1)", test.Elo0, unit, test.Elo1)
}

func eloUnit(test rating.SPRT) string {
	if test.Model == rating.Normalized {
		return "nElo"
	}
	return "Elo"
}
