package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/linear"
	"github.com/sparchess/spar/rules"
)

// leastOddsGames is the fewest for which large-sample intervals mean anything.
const leastOddsGames = 100

// oddsGames are a set-up's, by player.
type oddsGames []*oddsTally

func (o oddsGames) cells() []oddsCell {
	return slices.Concat(each(o, func(t *oddsTally) []oddsCell { return t.Cells })...)
}

// pieceValues puts the odds games' values beside those of the players' weights. It
// also names their unit, and says why any value is missing.
func (o oddsGames) pieceValues(players []*eval.Weights) (values []PieceValue, unitName, whyMissing string) {
	variant := players[0].Variant
	switch {
	case variant.Info().Misere:
		return nil, "", "a player wins by losing in this game, so a piece less is no odds, and no piece has a value"
	case len(o.cells()) == 0:
		return nil, "", "no piece can be left out to give fair odds"
	}
	pieces := slices.DeleteFunc(variant.Pieces(), func(p rules.PieceInfo) bool { return p.Kind == rules.Royal })
	measured, unit, whyMissing := o.values(pieces)
	inWeights := piecesInWeights(players)
	inUnits := func(value, ofUnit eval.Score) float64 {
		return float64(unit.Value) * float64(value) / float64(ofUnit)
	}
	if worth := inWeights[unit.Kind]; min(worth.Middlegame, worth.Endgame) <= 0 {
		inUnits = func(value, _ eval.Score) float64 { return float64(value) / float64(len(players)) }
		reason := fmt.Sprintf("the weights give the %s no worth, so their values are not scaled to it", unit.Name)
		whyMissing = strings.TrimPrefix(whyMissing+"; "+reason, "; ")
	}
	for _, piece := range pieces {
		values = append(values, PieceValue{
			Piece: piece.Name, Odds: measured[piece.Kind],
			Middlegame: inUnits(inWeights[piece.Kind].Middlegame, inWeights[unit.Kind].Middlegame),
			Endgame:    inUnits(inWeights[piece.Kind].Endgame, inWeights[unit.Kind].Endgame),
		})
	}
	return values, unit.Name, whyMissing
}

// piecesInWeights sums the players' values of each piece.
func piecesInWeights(players []*eval.Weights) map[rules.Kind]eval.Pair {
	sums := map[rules.Kind]eval.Pair{}
	for _, weights := range players {
		values := linear.Approximate(weights).Values
		for i, term := range eval.Terms(weights.Variant) {
			if term.Group == eval.Pieces {
				sum := sums[term.Kind]
				sum.Middlegame += values[i].Middlegame
				sum.Endgame += values[i].Endgame
				sums[term.Kind] = sum
			}
		}
	}
	return sums
}

// values prices the pieces against the cheapest one whose worth the games show, which it
// returns. It also says why any value is missing.
func (o oddsGames) values(pieces []rules.PieceInfo) (map[rules.Kind]*Estimate, rules.PieceInfo, string) {
	cells := o.cells()
	var varied []rules.PieceInfo
	var constant, reasons []string
	for _, piece := range pieces {
		at := piece.Kind - rules.Pawn
		differs := func(cell oddsCell) bool { return cell.Imbalance[at] != cells[0].Imbalance[at] }
		if slices.ContainsFunc(cells, differs) {
			varied = append(varied, piece)
		} else {
			constant = append(constant, piece.Name)
		}
	}
	if constant != nil {
		reasons = append(reasons, "a piece has no value if the odds games never varied its number: "+
			strings.Join(constant, ", "))
	}
	all := sumOf(each(cells, func(cell oddsCell) points { return cell.Points }))
	if all.games() < leastOddsGames {
		return nil, pieces[0], fmt.Sprintf("%d different odds games are under %d, so they value no piece; "+
			"raise --odds-games",
			all.games(), leastOddsGames)
	}
	fit, converged := o.regress(varied)
	var shown []int // among the varied pieces
	for i := range varied {
		if converged && fit.showsWorth(i) {
			shown = append(shown, i)
		}
	}
	if shown == nil {
		return nil, pieces[0], whyNoValues(all)
	}
	cheapest := slices.MinFunc(shown, func(a, b int) int { return int(varied[a].Value - varied[b].Value) })
	unit, values := varied[cheapest], map[rules.Kind]*Estimate{}
	for i, piece := range varied {
		values[piece.Kind] = new(fit.ratio(i, cheapest, float64(unit.Value)))
	}
	if unit.Kind != pieces[0].Kind {
		reasons = append(reasons, fmt.Sprintf("the odds games do not show what a %s is worth, "+
			"so values are against a %s of %d",
			pieces[0].Name, unit.Name, unit.Value))
	}
	return values, unit, strings.Join(reasons, "; ")
}

// whyNoValues advises more games only where they can help.
func whyNoValues(all points) string {
	const nearlyAll = 0.95
	switch most := nearlyAll * float64(all.games()); {
	case float64(all.Draws) >= most:
		return fmt.Sprintf("%d of %d odds games were drawn, so they value no piece; "+
			"more --nodes or --max-plies may let a lead win", all.Draws, all.games())
	case float64(max(all.Wins, all.Losses)) >= most:
		return "one side won nearly all the odds games, so they value no piece; study a more even position with --fen"
	}
	return "no piece clearly helped in the odds games, so they value no piece; " +
		"raise --nodes, so that the players can use a lead, and --odds-games"
}
