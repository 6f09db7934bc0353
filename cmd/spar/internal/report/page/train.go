package page

import (
	"context"
	"fmt"

	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/internal/linear"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/selfplay/rating"
	"github.com/sparchess/spar/selfplay/tournament"
	"github.com/sparchess/spar/selfplay/train"
)

func trainPage(ctx context.Context, dir string) (*Page, error) {
	run, err := train.Load(dir)
	if err != nil {
		return nil, err
	}
	result, variant := run.Result, run.Best.Variant
	p := &Page{
		Kind: TrainKind, Title: "Learning " + gameTitle(variant),
		Subtitle: fmt.Sprintf("%s, seed %d", baseName(dir), result.Seed),
	}
	p.addTrainAnswer(run)
	p.warn(run.LegacyWarnings)
	p.add("Progress",
		"Each generation plays games with the best weights, tunes a candidate on them, and tests it against the best.",
		eloCard(result), generationLossCard(result.History), generationsCard(result.History))
	values := linear.Approximate(run.Best)
	if fit := run.Fit; fit != nil {
		text := fmt.Sprintf("Generation %d, fitted to %s positions of %s games.",
			result.Best, units.Count(fit.Positions), units.Count(fit.Games))
		p.add("The best weights", text, pieceValuesCard(variant, fit.Pieces),
			calibrationCard(variant, fit.Calibration), lossCard(fit.History, "Pass", 0))
	} else if fit := run.Training; fit != nil {
		cards := append(pieceWeightCards(values), lossCard(fit.History, "Epoch", 1))
		text := fmt.Sprintf("Generation %d, trained on %s positions. %s",
			result.Best, units.Count(fit.Positions), approximationText(run.Best.Network))
		p.add("The best weights", text, cards...)
	} else {
		const text = "These are the starting weights: no candidate has won its match."
		p.add("The best weights", text, pieceWeightCards(values)...)
	}
	p.addTerms(values)
	if run.FinalMatch != "" {
		if err := p.addClosingMatch(ctx, run); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *Page) addClosingMatch(ctx context.Context, run *train.Summary) error {
	match, err := tournament.Load(run.FinalMatch)
	if err != nil {
		return err
	}
	record, err := readRecord(ctx, match)
	if err != nil {
		return err
	}
	cards := []card{matchCard(match.Result.Pairings[0])}
	cards = append(cards, record.cards(run.Best.Variant, match.Result.Terminations)...)
	for i := range cards {
		cards[i].Size = halfRow
	}
	nodes := units.Count(run.Plan.Train.MatchNodes)
	text := fmt.Sprintf("The best weights against the start, on new openings, at %s nodes a move.", nodes)
	p.add("Closing match", text, append(cards, gamesCard(record.samples))...)
	for _, warning := range match.Caveats {
		p.warn([]string{"closing match: " + warning})
	}
	return nil
}

func (p *Page) addTrainAnswer(run *train.Summary) {
	result := run.Result
	if final := result.Final; final != nil {
		named := *final
		named.A, named.B = "the trained engine", "its start"
		p.Answer = words.Capitalize(report.Match(named))
		tally := fmt.Sprintf("won %d, drew %d, lost %d", final.Wins, final.Draws, final.Losses)
		var notes []string
		if result.Best > 0 { // otherwise the start played itself, and an even score needs no caveat
			notes = report.PairingNotes([]rating.Pairing{*final})
		}
		p.headline("Elo against the start", report.Elo(result.Elo, result.Elo95), tally, notes...)
	} else {
		p.Answer = fmt.Sprintf("The run is unfinished, so no gain is proved yet. Generations so far: %d.",
			result.Generations)
		p.headline("Elo against the start", "–", "the run has not finished")
	}
	if result.Final != nil && result.Best == 0 {
		p.Answer = "No candidate beat the starting weights, so the run gained nothing."
	}
	if lack := report.LackOfNetwork(run.Plan, result); lack != "" && result.Final != nil {
		p.Answer += " " + words.Capitalize(lack) + "."
	}
	for _, rival := range result.Rivals {
		p.headline("Elo against "+rival.B, report.Elo(rival.Elo, rival.Elo95), "the shipped weights of that name")
	}
	p.headline("Generations", units.Count(result.Generations), "in "+units.Seconds(result.Seconds))
	p.headline("Self-play games", units.Count(result.Games), units.Count(result.Positions)+" positions")
	if fit := run.Fit; fit != nil {
		const meaning = "the error in predicting games that were kept out of the fit"
		p.headline("Held-out loss", fmt.Sprintf("%.4f", fit.HoldoutLoss), meaning)
	}
}

// eloCard shows each candidate's own match. Their sum would flatter, as only the winners are kept.
func eloCard(result train.Result) card {
	var accepted, rejected []point
	for _, g := range result.History {
		gate := eloPoint(g.Gate.Elo, g.Gate.Elo95)
		gate.x = float64(g.Number)
		switch {
		case g.Gate.Elo == nil:
		case g.Accepted:
			accepted = append(accepted, gate)
		default:
			rejected = append(rejected, gate)
		}
	}
	if len(accepted)+len(rejected) == 0 {
		return card{}
	}
	c := newChart("Generation", "Elo against the best").counted()
	c.legend = []string{"New best", "Rejected"}
	c.dots(0, accepted)
	c.dots(1, rejected)
	c.include(0)
	c.plot.X.Min, c.plot.X.Max = 0.5, float64(len(result.History))+0.5
	return card{
		Title: "Elo by generation", Size: halfRow, Chart: c.draw(),
		Caption: "Each candidate against the best weights before it, with 95% intervals. " +
			"The closing match measures the whole gain.",
	}
}

func generationLossCard(history []train.Generation) card {
	if len(history) == 0 {
		return card{}
	}
	c := newChart("Generation", "Loss").counted()
	c.legend = []string{"Training", "Held out", "Held out, before tuning"}
	for _, g := range history {
		if g.NoCandidate != "" {
			continue
		}
		for series, loss := range []float64{g.TrainLoss, g.HoldoutLoss, g.HoldoutLossBefore} {
			c.dots(series, []point{{x: float64(g.Number), y: loss}})
		}
	}
	c.plot.X.Min, c.plot.X.Max = 0.5, float64(len(history))+0.5
	return card{
		Title: "Loss by generation", Size: halfRow, Chart: c.draw(),
		Caption: "Each generation has other games, so compare losses within one, not across them.",
	}
}

func generationsCard(history []train.Generation) card {
	table := report.NewTable(
		"Generation", "Games", "Positions", "Held-out loss", "Elo against the best", "Time", "Candidate")
	for _, g := range history {
		games := units.Count(g.Games)
		if g.DistinctGames > 0 && g.DistinctGames < g.Games {
			games += fmt.Sprintf(" (%s distinct)", units.Count(g.DistinctGames))
		}
		loss := fmt.Sprintf("%.4f → %.4f", g.HoldoutLossBefore, g.HoldoutLoss)
		elo, verdict := report.Elo(g.Gate.Elo, g.Gate.Elo95), "rejected"
		switch {
		case g.NoCandidate != "":
			loss, elo, verdict = "–", "–", "none"
		case g.Accepted:
			verdict = "new best"
		}
		table.Add(fmt.Sprint(g.Number), games, units.Count(g.Positions), loss, elo, units.Seconds(g.Seconds), verdict)
	}
	return card{Size: wholeRow, Table: table.Lead("Generation", "Elo against the best", "Candidate"), Stacked: true}
}
