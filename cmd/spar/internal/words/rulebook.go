package words

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/rules"
)

// Rulebook is a game's rules, as spar rules gives them.
type Rulebook struct {
	Variant string    `json:"variant"`
	Title   string    `json:"title"`
	Sides   [2]string `json:"sides"`
	Files   int       `json:"files"`
	Ranks   int       `json:"ranks"`
	Start   string    `json:"start"`
	// Pieces runs from the royal piece down.
	Pieces  []pieceRules `json:"pieces"`
	Summary []string     `json:"summary"`
	rules.Definition

	variant *rules.Variant
}

type pieceRules struct {
	Name     string           `json:"name"`
	Letter   string           `json:"letter"`
	Value    rules.Centipawns `json:"value"`
	Moves    string           `json:"moves"`
	Diagrams []moveDiagram    `json:"diagrams"`
}

type moveDiagram struct {
	Betza string   `json:"betza"`
	Words string   `json:"words"`
	Rows  []string `json:"rows"` // from the top, one mark a square
}

const diagramKey = "In the diagrams: o move or capture, m move only, c capture only, x take and land elsewhere, " +
	"+ both m and x, s swap with a friend. Brackets mark a square that is reached only over a piece."

// Rules returns a game's rules, other than the pieces' moves, one by one.
func Rules(v *rules.Variant) []string {
	return strings.Split(strings.TrimSpace(v.Info().Summary), "\n")
}

// NewRulebook describes a game.
func NewRulebook(v *rules.Variant) Rulebook {
	start := v.Start()
	book := Rulebook{
		Variant: v.String(), Title: v.Info().Title, Sides: v.Info().Sides, Files: v.Files(), Ranks: v.Ranks(),
		Start: start.FEN(), Summary: Rules(v), Definition: v.Definition(), variant: v,
	}
	for _, info := range slices.Backward(v.Pieces()) {
		piece := pieceRules{Name: info.Name, Letter: info.Letter, Value: info.Value, Moves: info.Moves}
		for _, d := range v.Diagrams(info.Kind) {
			drawn := moveDiagram{Betza: d.Betza, Words: d.Words}
			for rank := v.Ranks() - 1; rank >= 0; rank-- {
				row := fmt.Sprintf("%*d ", rankWidth(v), rank+1)
				for file := range v.Files() {
					row += diagramCell(v, &d, piece.Letter, rules.SquareAt(file, rank))
				}
				drawn.Rows = append(drawn.Rows, strings.TrimRight(row, " "))
			}
			piece.Diagrams = append(piece.Diagrams, drawn)
		}
		book.Pieces = append(book.Pieces, piece)
	}
	return book
}

func diagramCell(v *rules.Variant, d *rules.Diagram, letter string, square rules.Square) string {
	mark := "."
	switch {
	case square == d.From:
		mark = letter
	case d.Swaps.Has(square):
		mark = "s"
	case d.Jumps.Has(square) && d.Moves.Has(square):
		mark = "+"
	case d.Jumps.Has(square):
		mark = "x"
	case d.Moves.Has(square) && d.Captures.Has(square):
		mark = "o"
	case d.Moves.Has(square):
		mark = "m"
	case d.Captures.Has(square):
		mark = "c"
	case v.Info().River.Has(square):
		mark = "~"
	}
	if d.Hops.Has(square) {
		return "[" + mark + "]"
	}
	return fmt.Sprintf("%2s ", mark)
}

// rankWidth returns the digits of the highest rank.
func rankWidth(v *rules.Variant) int { return len(strconv.Itoa(v.Ranks())) }

// PrintBriefly writes the rules in words.
func (b Rulebook) PrintBriefly(w io.Writer) {
	fmt.Fprintf(w, "%s. %s moves first, and has the capital letters.\n\n", b.Title, b.Sides[0])
	width := 0
	for _, piece := range b.Pieces {
		width = max(width, len(piece.Letter+" "+piece.Name))
	}
	for _, piece := range b.Pieces {
		text := piece.Moves
		if piece.Value > 0 {
			text += fmt.Sprintf(" Value %d.", piece.Value)
		}
		Wrap(w, fmt.Sprintf("%-*s", width, piece.Letter+" "+Capitalize(piece.Name)), text)
	}
	fmt.Fprintln(w)
	for _, rule := range b.Summary {
		Wrap(w, "", rule)
	}
}

// Print writes the rules, the start, and a diagram of each entry of each piece's moves.
func (b Rulebook) Print(w io.Writer, board Board) {
	b.PrintBriefly(w)
	fmt.Fprintf(w, "\n%s\n", board.Draw(new(b.variant.Start()), rules.NoMove))
	Wrap(w, "", diagramKey)
	for _, piece := range b.Pieces {
		for _, d := range piece.Diagrams {
			fmt.Fprintf(w, "\n%s: %s\n", Capitalize(piece.Name), d.Betza)
			Wrap(w, "", Capitalize(d.Words)+".")
			fmt.Fprintf(w, " %s\n %*s", strings.Join(d.Rows, "\n "), rankWidth(b.variant), "")
			for file := range b.Files {
				fmt.Fprintf(w, "  %c", 'a'+file)
			}
			fmt.Fprintln(w)
		}
	}
}
