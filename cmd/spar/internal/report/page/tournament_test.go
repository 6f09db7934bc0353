package page

import (
	"strings"
	"testing"

	"github.com/sparchess/spar/selfplay/rating"
	"github.com/sparchess/spar/selfplay/tournament"
)

func TestAnswerOfAMatch(t *testing.T) {
	for want, c := range map[string]struct {
		tally   rating.Tally
		planned int64
	}{
		"The tournament is unfinished, at 23 of 2,000 games.": {rating.Tally{Wins: 10, Draws: 5, Losses: 8}, 2000},
		"The tournament is unfinished, at 23 games.":          {rating.Tally{Wins: 10, Draws: 5, Losses: 8}, 0},
		"After 23 games, neither is shown":                    {rating.Tally{Wins: 10, Draws: 5, Losses: 8}, 23},
		"b is stronger than a, by 191 ±":                      {rating.Tally{Wins: 25, Losses: 75}, 100},
		"a scored 20 of 20 against b":                         {rating.Tally{Wins: 20}, 20},
	} {
		var p Page
		p.addTournamentAnswer(&tournament.Summary{Result: tournament.Result{
			Games: int64(c.tally.Games()), Planned: c.planned, Pairings: []rating.Pairing{rating.NewPairing("a", "b", c.tally, nil)},
		}})
		if !strings.HasPrefix(p.Answer, want) {
			t.Errorf("got %q, want %q", p.Answer, want)
		}
	}
}

func TestAStrongerEngineThatFallsShortOfATestIsNoContradiction(t *testing.T) {
	test := rating.NewSPRT(300, 400)
	pairing := rating.NewPairing("tuned", "material", rating.Tally{Wins: 300, Draws: 100, Losses: 200}, &test)
	var p Page
	p.addTournamentAnswer(&tournament.Summary{Test: &test, Result: tournament.Result{Games: 600, Pairings: []rating.Pairing{pairing}}})
	if !strings.HasPrefix(p.Answer, "tuned is stronger") || !strings.HasSuffix(p.Answer, "tuned's edge falls short of +400 nElo, so it accepts H0.") {
		t.Errorf("got %q", p.Answer)
	}
}
