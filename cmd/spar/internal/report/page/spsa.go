package page

import (
	"fmt"

	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/selfplay/rating"
	"github.com/sparchess/spar/selfplay/spsa"
)

func spsaPage(dir string) (*Page, error) {
	run, err := spsa.Load(dir)
	if err != nil {
		return nil, err
	}
	result := run.Result
	p := &Page{
		Kind: SPSAKind, Title: "An SPSA run of " + result.Variant,
		Subtitle: fmt.Sprintf("%s, seed %d", baseName(dir), result.Seed),
	}
	games := units.Count(result.Games)
	switch match := result.Match; {
	case match != nil:
		p.Answer = report.Match(*match)
		notes := report.PairingNotes([]rating.Pairing{*match})
		p.headline("Elo", report.Elo(match.Elo, match.Elo95), "the end against the start", notes...)
	case result.Games < run.Planned && !result.Exhausted:
		p.Answer = fmt.Sprintf("The run is unfinished, at %s of %s games.", games, units.Count(run.Planned))
	default:
		p.Answer = "No closing match has been finished, so nothing shows that the new values are better."
	}
	p.headline("Tuning games", games, "forfeits: "+units.Count(result.Forfeits))
	p.headline("Time", units.Seconds(result.Seconds), "parameters: "+units.Count(len(result.Params)))

	p.add("Values", "Luck alone moves a value by about one step, so trust the match and not the values.",
		card{Title: "From start to end", Size: wholeRow, Table: report.Params(result.Params)})
	p.add("Paths", "The dashed lines lie one step either side of the start.", pathCards(run)...)
	if match := result.Match; match != nil {
		p.add("Closing match", "The end against the start, on new openings.", matchCard(*match), pairsCard(*match))
	}
	p.add("Conditions", "", card{Title: "For every game", Size: wholeRow, Table: report.Terms(result.Terms)})
	return p, nil
}

// pathCards draws each parameter's value by the games played.
func pathCards(run *spsa.Summary) (cards []card) {
	const mostPoints = 200
	stride := len(run.Games)/mostPoints + 1
	for i, param := range run.Result.Params {
		var points []point
		for at, games := range run.Games {
			if at%stride == 0 || at == len(run.Games)-1 {
				points = append(points, point{x: float64(games), y: run.Paths[i][at]})
			}
		}
		c := newChart("Games", "Value").counted()
		c.line(0, points)
		c.level(param.Start - param.Step)
		c.level(param.Start + param.Step)
		cards = append(cards, card{Title: param.Name, Chart: c.draw()})
	}
	return cards
}
