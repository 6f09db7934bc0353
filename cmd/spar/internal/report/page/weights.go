package page

import (
	"fmt"
	"math"
	"strings"

	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/cmd/spar/internal/report/diagram"
	sheets "github.com/sparchess/spar/cmd/spar/internal/report/weights"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/linear"
	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/rules"
)

func weightsPage(name string, weights *eval.Weights) *Page {
	p := &Page{Kind: WeightsKind, Title: "Weights for " + gameTitle(weights.Variant), Subtitle: name}
	if doubt := sheets.Doubt(weights); doubt != "" {
		p.Warnings = append(p.Warnings, "This network may have been misread: "+doubt+".")
	}
	note := weights.Note
	var approximate string
	if weights.Network != nil {
		weights, approximate = linear.Approximate(weights), approximationText(weights.Network)
	}
	p.Answer = weightsAnswer(weights)
	p.add("Piece values", approximate, pieceWeightCards(weights)...)
	p.addTerms(weights)
	if note != "" {
		const aside = "That is the file's own note. Any piece values in it are the tuner's, " +
			"which take a Pawn as 100 and weigh each square by how often the games used it. " +
			"Those above are in centipawns and weigh all squares alike, so the two differ."
		p.Sections = append(p.Sections, section{Title: "How they were made", Text: note, Aside: aside})
	}
	return p
}

func approximationText(network *nnue.Network) string {
	const text = "This is a network of %s, which has no fixed values. " +
		"A piece's value here is what taking it off costs on average, and its table is what each square adds."
	return fmt.Sprintf(text, network.Shape())
}

func weightsAnswer(weights *eval.Weights) string {
	var worths []string
	for _, term := range eval.Terms(weights.Variant) {
		if term.Group == eval.Pieces {
			worth := words.Worth(weights, term.Kind)
			worths = append(worths, fmt.Sprintf("%s %d", words.A(words.Capitalize(term.Name)), worth))
		}
	}
	if worths == nil {
		return "This game has only royal pieces, which have no value."
	}
	return "Over all their squares, in centipawns, these weights make " + words.And(worths) + "."
}

// halves names the two parts of a weight, in the order that [half] takes.
var halves = []string{"Middlegame", "Endgame"}

func half(weight eval.Pair, which int) eval.Score {
	return [2]eval.Score{weight.Middlegame, weight.Endgame}[which]
}

func pieceWeightCards(weights *eval.Weights) []card {
	var names []string
	var worths, baselines []point
	table := report.NewTable("Piece", "Worth", "Middlegame", "Endgame")
	for i, term := range eval.Terms(weights.Variant) {
		if term.Group != eval.Pieces {
			continue
		}
		name, weight, worth := words.Capitalize(term.Name), weights.Values[i], words.Worth(weights, term.Kind)
		table.Add(name, fmt.Sprint(worth), fmt.Sprint(weight.Middlegame), fmt.Sprint(weight.Endgame))
		names, worths = append(names, name), append(worths, point{y: float64(worth)})
		baselines = append(baselines, point{y: float64(weights.Variant.Piece(term.Kind).Value)})
	}
	legend := []string{"Worth", "In material, the untuned baseline"}
	c := compare("Centipawns", names, legend, [][]point{worths, baselines})
	c.include(0)
	return []card{{Chart: c.draw()}, {
		Table:   table,
		Caption: "In centipawns. Worth is midway between the two values, plus the mean of the piece's square table.",
	}}
}

// addTerms adds the square tables and the terms that are neither those nor pieces.
func (p *Page) addTerms(weights *eval.Weights) {
	variant := weights.Variant
	var maps []card
	for _, piece := range variant.Pieces() {
		title := words.Capitalize(piece.Name)
		maps = append(maps, card{Title: title, Size: halfRow, HeatMaps: heatMaps(weights, piece.Kind)})
	}
	text := fmt.Sprintf("Centipawns that a square adds, as %s sees the board. "+
		"Blue is good and orange bad, on each piece's own scale.",
		variant.Info().Sides[rules.First])
	p.add("Square tables", text+terrainKey(variant), maps...)

	var groups []card
	for _, group := range weights.Groups() {
		if group == eval.Pieces || group == eval.Squares {
			continue
		}
		table := report.NewTable(append([]string{"Term"}, halves...)...)
		for i, term := range eval.Terms(variant) {
			if weight := weights.Values[i]; term.Group == group && weight != (eval.Pair{}) {
				name := strings.ReplaceAll(term.Name, "_", " ")
				table.Add(name, fmt.Sprintf("%+d", weight.Middlegame), fmt.Sprintf("%+d", weight.Endgame))
			}
		}
		groups = append(groups, card{Title: words.Capitalize(string(group)), Table: table, Caption: groupKeys[group]})
	}
	p.add("Other terms", "Centipawns for each time that a term counts.", groups...)
}

// groupKeys explains the terms whose names do not.
var groupKeys = map[eval.Group]string{
	eval.Hands:  "What a piece in hand adds to its value. The first of a kind adds its “first” term too.",
	eval.Checks: "What it is worth to need just so many more checks.",
}

// terrainKey explains the marks that a variant's heat maps have.
func terrainKey(variant *rules.Variant) string {
	var river, goal string
	for square := range variant.Squares().All() {
		if variant.Info().River.Has(square) {
			river = " The river runs between double lines."
		}
		if variant.Info().Goals[rules.First].Has(square) {
			goal = " Goal squares lie between dotted lines."
		}
	}
	return river + goal + " Hatched squares are out of the piece's reach."
}

type heatMap struct {
	Title string
	Ranks []heatRank // from the top
}

type heatRank struct {
	Number int
	Cells  []heatCell
}

type heatCell struct {
	Square      rules.Square
	Text, Class string
	Heat        int // in percent
}

// heatMaps returns a piece's table for each half on one scale, or nil if it is all zeros.
func heatMaps(weights *eval.Weights, kind rules.Kind) []heatMap {
	variant, table := weights.Variant, weights.Table(kind)
	var peak eval.Score
	for square, weight := range table {
		if variant.CanStand(kind, rules.Square(square)) {
			peak = max(peak, weight.Middlegame, -weight.Middlegame, weight.Endgame, -weight.Endgame)
		}
	}
	if peak == 0 {
		return nil
	}

	maps := make([]heatMap, len(halves))
	for which := range maps {
		maps[which].Title = halves[which]
		for rank := variant.Ranks() - 1; rank >= 0; rank-- {
			row := heatRank{Number: rank + 1}
			for file := range variant.Files() {
				square := rules.SquareAt(file, rank)
				row.Cells = append(row.Cells, newHeatCell(variant, kind, square, half(table[square], which), peak))
			}
			maps[which].Ranks = append(maps[which].Ranks, row)
		}
	}
	return maps
}

func newHeatCell(variant *rules.Variant, kind rules.Kind, square rules.Square, value, peak eval.Score) heatCell {
	cell := heatCell{Square: square, Class: diagram.Terrain(variant, square)}
	if !variant.CanStand(kind, square) {
		cell.Class += " unreachable"
		return cell
	}
	// The power keeps small values visible beside a Pawn that is about to win.
	const contrast = 0.7
	cell.Text, cell.Heat = fmt.Sprint(value), int(100*math.Pow(math.Abs(float64(value))/float64(peak), contrast))
	if value < 0 {
		cell.Class += " bad"
	}
	return cell
}
