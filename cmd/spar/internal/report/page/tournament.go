package page

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/selfplay/rating"
	"github.com/sparchess/spar/selfplay/tournament"
)

func tournamentPage(ctx context.Context, dir string) (*Page, error) {
	summary, err := tournament.Load(dir)
	if err != nil {
		return nil, err
	}
	result := summary.Result
	variant, err := result.Restore(result.Variant)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	record, err := readRecord(ctx, summary)
	if err != nil {
		return nil, err
	}

	p := &Page{
		Kind: TournamentKind, Title: "A tournament of " + gameTitle(variant),
		Subtitle: fmt.Sprintf("%s, seed %d", baseName(dir), result.Seed),
	}
	p.addTournamentAnswer(summary)
	p.add("Standings", "Each opening is played from both sides. Intervals are 95%.", standingsCards(result)...)
	if summary.Test != nil {
		text := "After each pair of games, the log-likelihood ratio (LLR) weighs two hypotheses " +
			"about the difference in strength. " + report.SPRT(*summary.Test) + "."
		p.add("Sequential test", text, testCards(summary)...)
	}
	p.add("How the engines searched", "", conductCards(result.Engines)...)
	p.add("How games go", "", record.cards(variant, result.Terminations)...)
	p.add("Sample games", "", gamesCard(record.samples))
	p.add("Conditions", "", card{Title: "For every game", Size: wholeRow, Table: report.Terms(result.Terms)})
	p.add("Engines", "Programs and weights are identified by the first digits of their SHA-256.",
		engineCards(summary.Engines)...)
	return p, nil
}

func (p *Page) addTournamentAnswer(summary *tournament.Summary) {
	result, warnings := summary.Result, summary.Caveats
	games, progress := units.Count(result.Games), units.Count(result.DistinctGames)+" distinct"
	if result.Ratings != nil {
		p.Answer = report.Field(*result.Ratings)
		p.addLeaders(*result.Ratings, warnings)
	} else {
		match := result.Pairings[0]
		p.Answer = report.Match(match)
		warnings = append(warnings, report.PairingNotes(result.Pairings)...)
		p.headline("Elo", report.Elo(match.Elo, match.Elo95), match.A+" against "+match.B, warnings...)
		if summary.Test != nil {
			word, meaning := report.Verdict(match.Verdict, *summary.Test)
			p.headline("Sequential test", word, meaning)
			p.Answer = report.MatchAndTest(match, *summary.Test)
		}
	}
	undecided := slices.ContainsFunc(result.Pairings, func(p rating.Pairing) bool { return !p.Verdict.Decided() })
	switch {
	case result.Exhausted:
		p.Answer = fmt.Sprintf("Play ended at %s games, since the openings give no new one. %s", games, p.Answer)
	case undecided && (result.Planned == 0 || result.Games < result.Planned):
		if result.Planned > 0 {
			games += " of " + units.Count(result.Planned)
		}
		p.Answer, progress = fmt.Sprintf("The tournament is unfinished, at %s games. %s", games, p.Answer), "unfinished"
	}
	p.headline("Games", games, progress)
	p.headline("Time", units.Seconds(result.Seconds), "forfeits: "+units.Count(result.Forfeits))
}

func (p *Page) addLeaders(list rating.List, warnings []string) {
	switch leaders, top := report.Leaders(list), list.Standings[0]; len(leaders) {
	case 0:
		p.headline("First place", "Open", list.Note, warnings...)
	case 1:
		merit := "won every game"
		if top.Elo != nil {
			merit = report.Elo(top.Elo, top.Elo95) + " Elo " + scaleOf(list)
		}
		p.headline("Leader", top.Name, merit, warnings...)
	default:
		p.headline("First place", "A tie", words.And(leaders), warnings...)
	}
}

func standingsCards(result tournament.Result) []card {
	pairings := card{
		Title: "Pairings", Size: wholeRow, Stacked: true,
		Table: report.Pairings(result.Pairings).Lead("Pairing", "Elo", "Verdict"),
		Caption: "Figures are for the first name. W-D-L is wins, draws and losses. " +
			"Pairs counts the pairs of games in which it took 0, ½, 1, 1½ and 2 points. " +
			"nElo measures the score against its own spread. LOS is the likelihood that it is the stronger.",
	}
	if result.Pairings[0].LLR != nil {
		pairings.Caption += " The verdict is the bound that the sequential test accepted: H1 the upper, H0 the lower."
	}
	if result.Ratings == nil {
		return []card{pairings, matchCard(result.Pairings[0]), pairsCard(result.Pairings[0])}
	}

	pairings.Warnings = report.PairingNotes(result.Pairings)
	var points []namedPoint
	guide := new(0.0)
	for _, player := range result.Ratings.Standings {
		if player.Name == result.Ratings.Anchor {
			guide = player.Elo
		}
		text := report.Elo(player.Elo, player.Elo95)
		points = append(points, namedPoint{player.Name, text, eloPoint(player.Elo, player.Elo95)})
	}
	ratings := card{
		Title: "Ratings", Size: halfRow, Ranges: newRangeChart(points, guide),
		Caption: "Elo " + scaleOf(*result.Ratings) + ", which is the line.",
	}
	if result.Ratings.Note != "" {
		ratings.Warnings = []string{result.Ratings.Note}
	}
	cross := card{
		Title: "Cross-table", Size: halfRow, Table: report.CrossTable(*result.Ratings, result.Pairings),
		Caption: "Points out of games, in all and against the engine of each number.",
	}
	if len(points) > 3 {
		ratings.Size, cross.Size = wholeRow, wholeRow
	}
	return []card{ratings, cross, pairings}
}

func scaleOf(list rating.List) string {
	if list.Anchor != "" {
		return "on the scale of " + list.Anchor
	}
	return "against the mean"
}

// matchCard gives a match's results by engine.
func matchCard(match rating.Pairing) card {
	labels := []string{match.A + " wins", "Draws", match.B + " wins"}
	counts := []int64{int64(match.Wins), int64(match.Draws), int64(match.Losses)}
	return card{Title: "Results by engine", Shares: shares(labels, counts)}
}

func eloPoint(elo, halfWidth *float64) point {
	switch {
	case elo == nil:
		return missing
	case halfWidth == nil:
		return point{y: *elo}
	default:
		return point{y: *elo, below: *halfWidth, above: *halfWidth}
	}
}

func pairsCard(match rating.Pairing) card {
	var counts []int64
	for _, pairs := range slices.Backward(match.Pentanomial[:]) {
		counts = append(counts, int64(pairs))
	}
	return card{
		Title:  "Points that " + match.A + " took from a pair of games",
		Shares: shares([]string{"2", "1½", "1", "½", "0"}, counts),
	}
}

// testCards draws each pairing's log-likelihood ratio between the test's bounds.
func testCards(summary *tournament.Summary) []card {
	var cards []card
	lower, upper := summary.Test.Bounds()
	for i, path := range summary.Paths {
		points := []point{{}}
		for _, step := range path {
			points = append(points, point{x: float64(step.Games), y: step.LLR})
		}
		c := newChart("Games", "Log-likelihood ratio").counted()
		c.line(0, points)
		c.level(lower)
		c.level(upper)
		pairing := summary.Result.Pairings[i]
		word, meaning := report.Verdict(pairing.Verdict, *summary.Test)
		cards = append(cards, card{
			Title: fmt.Sprintf("%s vs %s", pairing.A, pairing.B), Chart: c.draw(),
			Caption: word + ": " + meaning + ". The upper dashed line accepts H1, and the lower H0.",
		})
	}
	return cards
}

func engineCards(engines []engine.Identity) []card {
	var cards []card
	for _, engine := range engines {
		facts := report.NewTable()
		facts.Add("Limit", engine.Limit.Describe())
		if len(engine.Command) > 0 {
			facts.Add("Program", strings.TrimSpace(filepath.Base(engine.Command[0])+" "+engine.Program))
		}
		if engine.Commit != "" {
			facts.Add("Commit", engine.Commit)
		}
		if engine.Weights != "" {
			facts.Add("Weights", engine.Weights)
		}
		for _, name := range slices.Sorted(maps.Keys(engine.Options)) {
			facts.Add(name, engine.Options[name])
		}
		cards = append(cards, card{Title: engine.Name, Table: facts})
	}
	return cards
}
