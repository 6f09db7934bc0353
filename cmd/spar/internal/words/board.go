package words

import (
	"fmt"
	"strings"

	"github.com/sparchess/spar/rules"
)

// A Board draws positions for a terminal. The zero value draws plain text, from
// the first player's side.
type Board struct {
	// Color paints squares and pieces with ANSI escapes.
	Color bool
	// Bottom is the side whose back rank is drawn last.
	Bottom rules.Side
}

// Draw returns the position with coordinates, and marks the move that led to
// it, if any. Without colour, ~ is the river and * a goal square; the last move
// went from ( ) to [ ], and took a piece on x if it did not land there.
func (b Board) Draw(position *rules.Position, last rules.Move) string {
	variant := position.Variant()
	var text strings.Builder
	for row := range variant.Ranks() {
		rank := b.turned(variant.Ranks()-1-row, variant.Ranks())
		fmt.Fprintf(&text, " %d ", rank+1)
		for column := range variant.Files() {
			text.WriteString(b.cell(position, rules.SquareAt(b.turned(column, variant.Files()), rank), last))
		}
		if variant.Info().River.Has(rules.SquareAt(0, rank)) {
			text.WriteString(" river")
		}
		text.WriteString("\n")
	}
	text.WriteString("  ")
	for column := range variant.Files() {
		fmt.Fprintf(&text, "  %c", 'a'+b.turned(column, variant.Files()))
	}
	return strings.ReplaceAll(text.String(), " \n", "\n") + "\n"
}

// DrawGame draws the position that a game has reached, with its last move.
func (b Board) DrawGame(game *rules.Game) string {
	if moves := game.Moves(); len(moves) > 0 {
		return b.Draw(game.Position(), moves[len(moves)-1])
	}
	return b.Draw(game.Position(), rules.NoMove)
}

// turned returns a file or rank, of so many, as the side at the bottom counts it.
func (b Board) turned(index, size int) int {
	if b.Bottom == rules.Second {
		return size - 1 - index
	}
	return index
}

// Colours of the 256-colour palette. Each pair is a dark square, then a light one.
var (
	landColors  = [2]int{137, 180}
	riverColors = [2]int{67, 110}
	lastColors  = [2]int{142, 185}
	armyColors  = map[string]int{white: 231, black: 16, red: 124}
)

// cell returns one square, three columns wide.
func (b Board) cell(position *rules.Position, square rules.Square, last rules.Move) string {
	variant, piece := position.Variant(), position.At(square)
	moved := last != rules.NoMove
	symbol, ink, ground := " ", armyColors[black], landColors
	if variant.Info().River.Has(square) {
		ground = riverColors
	}
	switch {
	case piece != rules.NoPiece:
		symbol, ink = variant.Letter(piece), armyColors[Armies(variant)[piece.Side()]]
	case moved && last.IsCapture() && square == last.Victim():
		symbol = "x"
	case IsGoal(variant, square):
		symbol = "*"
	case b.Color:
	case variant.Info().River.Has(square):
		symbol = "~"
	default:
		symbol = "."
	}

	switch {
	case b.Color:
		if moved && (square == last.From() || square == last.To()) {
			ground = lastColors
		}
		return fmt.Sprintf("\x1b[1;38;5;%d;48;5;%dm %s \x1b[0m", ink, ground[(square.File()+square.Rank())%2], symbol)
	case moved && square == last.From():
		return "(" + symbol + ")"
	case moved && square == last.To():
		return "[" + symbol + "]"
	default:
		return " " + symbol + " "
	}
}

// IsGoal reports whether a square is a goal of either side.
func IsGoal(variant *rules.Variant, square rules.Square) bool {
	return variant.Info().Goals[rules.First].Has(square) || variant.Info().Goals[rules.Second].Has(square)
}

// The colours that an army can have.
const white, black, red = "white", "black", "red"

// Armies returns the colour of each side's pieces: "white", "black" or "red". A side
// that is named after one of those has it. Any other is white, or black against white or red.
func Armies(variant *rules.Variant) (colours [2]string) {
	for side, name := range variant.Info().Sides {
		if colour := strings.ToLower(name); armyColors[colour] != 0 {
			colours[side] = colour
		}
	}
	for side, colour := range colours {
		switch other := colours[1-side]; {
		case colour != "" && colour != other:
		case other == white || other == red:
			colours[side] = black
		default:
			colours[side] = white
		}
	}
	return colours
}
