package page

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/study"
)

func studyPage(path string) (*Page, error) {
	result, err := study.Load(path)
	if err != nil {
		return nil, err
	}
	p := &Page{
		Kind: StudyKind, Title: "A study of several games",
		Subtitle: fmt.Sprintf("%s: %s games, seed %d", baseName(path), units.Count(result.Games), result.Seed),
	}

	if len(result.Setups) == 0 {
		return nil, fmt.Errorf("%s: no set-up is recorded", path)
	}
	starts := make([]rules.Position, len(result.Setups))
	games := map[*rules.Variant]bool{}
	var samples []sample
	for i, setup := range result.Setups {
		var played []sample
		starts[i], played, err = readSetup(setup)
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", path, setup.Name, err)
		}
		samples = append(samples, played...)
		games[starts[i].Variant().Base()] = true
	}
	if len(games) == 1 {
		p.Title = "A study of " + gameTitle(starts[0].Variant().Base())
	}

	p.Answer = report.StudyAnswer(result) + " " + report.StudyPlayers(result)
	for _, setup := range result.Setups {
		largest := setup.Budgets[len(setup.Budgets)-1]
		score := largest.FirstPlayerScore
		note := fmt.Sprintf("for the first player (%s to %s) at %s nodes",
			units.Percent(score.CI95[0]), units.Percent(score.CI95[1]), units.Count(largest.Nodes))
		p.headline(setup.Name, units.Percent(score.Value), note, warningsOf(setup, study.AboutWeights)...)
	}
	const balance = "Self-play, random up to ply %d, with 95%% intervals. Nodes measure the search for each move: " +
		"if a figure moves with them, stronger play may move it further."
	p.add("Balance", fmt.Sprintf(balance, result.RandomPlies), balanceCards(result)...)
	for i, setup := range result.Setups {
		p.add(setup.Name, setup.FEN, setupCards(setup, starts[i].Variant())...)
	}
	p.add("Sample games", "", gamesCard(samples))
	return p, nil
}

func warningsOf(setup study.SetupResult, subjects ...study.Subject) (texts []string) {
	for _, warning := range setup.Warnings {
		if slices.Contains(subjects, warning.About) {
			texts = append(texts, warning.Text)
		}
	}
	return texts
}

func estimatePoint(e study.Estimate, scale float64) point {
	return point{y: scale * e.Value, below: scale * (e.Value - e.CI95[0]), above: scale * (e.CI95[1] - e.Value)}
}

func balanceCards(result study.Result) (cards []card) {
	for i, m := range report.Measures() {
		var points []namedPoint
		for _, setup := range result.Setups {
			for _, balance := range setup.Budgets {
				label, e := units.Count(balance.Nodes)+"\u00a0nodes", m.Of(balance)
				if len(result.Setups) > 1 {
					label = setup.Name + ", " + label
				}
				points = append(points, namedPoint{label, report.Estimate(&e, m.Scale, 1), estimatePoint(e, m.Scale)})
			}
		}
		var guide *float64
		if i == 0 {
			guide = new(50.0)
		}
		cards = append(cards, card{
			Title: m.Title + ", in " + m.Unit, Size: halfRow, Ranges: newRangeChart(points, guide), Caption: m.Meaning,
		})
	}
	if len(result.Differences) > 0 {
		cards = append(cards, card{
			Title: "Differences", Size: wholeRow, Table: report.Differences(result.Differences), Stacked: true,
			Caption: "These intervals hold together, in 95% of studies. " +
				"A difference is clear if its interval leaves out zero.",
		})
	}
	return cards
}

func setupCards(setup study.SetupResult, variant *rules.Variant) []card {
	largest := setup.Budgets[len(setup.Budgets)-1]
	results := resultsCard(variant, largest.Wins, largest.Draws, largest.Losses)
	results.Title, results.Size = fmt.Sprintf("Results at %s nodes", units.Count(largest.Nodes)), halfRow
	endings := card{
		Title: "Endings", Size: halfRow, Table: report.Endings(setup.Budgets),
		Warnings: warningsOf(setup, study.AboutBudgets),
	}
	firstMoves := card{
		Title: "Best first moves", Size: halfRow, Table: report.FirstMoves(setup.FirstMoves),
		Caption: "Search is the score of a long search, in Pawns. " +
			"Score is the mover's share of the points in games that began with the move.",
	}
	cards := []card{results, endings, firstMoves, oddsCard(setup, variant)}
	if len(setup.ForcedWins) > 0 {
		cards = append(cards, card{
			Title: "Forced wins", Size: wholeRow, Table: report.ForcedWins(setup.ForcedWins),
			Caption: "After each of these first moves, one side wins by the fourth ply against any defence.",
		})
	}
	return cards
}

func oddsCard(setup study.SetupResult, variant *rules.Variant) card {
	unit := variant.Piece(rules.Pawn)
	for _, piece := range variant.Pieces() {
		if piece.Name == setup.Unit {
			unit = piece
		}
	}
	c := card{
		Title: "Piece values", Size: halfRow, Table: report.OddsValues(setup.Pieces),
		Warnings: warningsOf(setup, study.AboutPieces),
	}
	if len(setup.Pieces) == 0 {
		return c
	}
	var names []string
	var odds, tuned []point
	for _, piece := range setup.Pieces {
		value := missing
		if piece.Odds != nil {
			value = estimatePoint(*piece.Odds, 1)
		}
		names = append(names, words.Capitalize(piece.Piece))
		odds = append(odds, value)
		tuned = append(tuned, point{y: piece.Middlegame})
	}
	if slices.ContainsFunc(odds, func(p point) bool { return isFinite(p.y) }) {
		axis := fmt.Sprint(words.Capitalize(unit.Name), " = ", unit.Value)
		values := compare(axis, names, []string{"Odds games", "Weights, middlegame"}, [][]point{odds, tuned})
		values.include(0)
		c.Chart = values.draw()
	}
	const caption = "Two opinions, each with %s as %d. " +
		"Odds games are %s games between unequal armies, and value a piece at the start. " +
		"The weights played those games, and value it apart from its square, in the middlegame and the endgame."
	c.Caption = fmt.Sprintf(caption, words.A(words.Capitalize(unit.Name)), unit.Value, units.Count(setup.OddsGames))
	return c
}

// readSetup returns a set-up's start and its sample games.
func readSetup(setup study.SetupResult) (start rules.Position, samples []sample, err error) {
	variant, err := setup.Restore(setup.Variant)
	if err != nil {
		return start, nil, err
	}
	if len(setup.Budgets) == 0 {
		return start, nil, errors.New("no games are recorded")
	}
	if start, err = variant.ParseFEN(setup.FEN); err != nil {
		return start, nil, err
	}
	for i, game := range setup.Samples {
		s := sample{
			title: fmt.Sprintf("%s, game %d", setup.Name, i+1), start: start,
			scores:  map[int]eval.Score{},
			outcome: rules.Outcome{Result: words.ParseResult(game.Result), Termination: game.Termination},
		}
		position := start
		for _, text := range game.Moves {
			move, err := position.ParseMove(text)
			if err != nil {
				return start, nil, err
			}
			s.moves = append(s.moves, move)
			position.Play(move)
		}
		for j, score := range game.Scores {
			s.scores[len(game.Moves)-len(game.Scores)+j] = eval.Score(score)
		}
		samples = append(samples, s)
	}
	return start, samples, nil
}
