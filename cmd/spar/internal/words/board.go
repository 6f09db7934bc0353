package words

import (
	"fmt"
	"slices"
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

// A scene is a position with all that marks its squares.
type scene struct {
	position *rules.Position
	last     rules.Move
	taken    []rules.Square // by the last move
	palaces  []Palace
	width    int // of the longest letter
}

// Draw returns the position with coordinates, hands and checks, and marks the move that led
// to it, if any. Without colour, ~ is the river, : a palace and * a goal square; the last
// move went from ( ) to [ ], and took a piece on x if it does not stand there.
func (b Board) Draw(position *rules.Position, last rules.Move) string {
	s := scene{position: position, last: last}
	if last.IsCapture() {
		s.taken = []rules.Square{last.Victim()}
	}
	return b.draw(s)
}

// DrawGame draws the position that a game has reached, with its last move and all that it blew up.
func (b Board) DrawGame(game *rules.Game) string {
	moves, before := game.Moves(), game.Start()
	if len(moves) == 0 {
		return b.Draw(game.Position(), rules.NoMove)
	}
	last := moves[len(moves)-1]
	for _, move := range moves[:len(moves)-1] {
		before.Play(move)
	}
	taken := slices.DeleteFunc(slices.Collect(before.Taken(last).All()), func(square rules.Square) bool {
		return square == last.From()
	})
	return b.draw(scene{position: game.Position(), last: last, taken: taken})
}

func (b Board) draw(s scene) string {
	variant := s.position.Variant()
	s.palaces, s.width = Palaces(variant), 1
	if HasTurnedPieces(variant) {
		s.width = len("+P")
	}
	bank := RiverBank(variant)
	var text strings.Builder
	text.WriteString(holdings(s.position, b.Bottom.Other()))
	for row := range variant.Ranks() {
		if row > 0 && row == bank {
			fmt.Fprintf(&text, "   %s river\n", strings.Repeat("~", variant.Files()*(s.width+2)))
		}
		rank := b.turned(variant.Ranks()-1-row, variant.Ranks())
		fmt.Fprintf(&text, "%2d ", rank+1)
		for column := range variant.Files() {
			text.WriteString(b.cell(&s, rules.SquareAt(b.turned(column, variant.Files()), rank)))
		}
		if variant.Info().River.Has(rules.SquareAt(0, rank)) {
			text.WriteString(" river")
		}
		text.WriteString("\n")
	}
	text.WriteString("  ")
	for column := range variant.Files() {
		fmt.Fprintf(&text, "%*c", s.width+2, 'a'+b.turned(column, variant.Files()))
	}
	return strings.ReplaceAll(text.String(), " \n", "\n") + "\n" + holdings(s.position, b.Bottom)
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
	landColors   = [2]int{137, 180}
	riverColors  = [2]int{67, 110}
	palaceColors = [2]int{173, 216}
	lastColors   = [2]int{142, 185}
	armyColors   = map[string]int{white: 231, black: 16, red: 124}
)

// cell returns one square: its symbol between two columns.
func (b Board) cell(s *scene, square rules.Square) string {
	variant, piece := s.position.Variant(), s.position.At(square)
	symbol, ink, ground := ".", armyColors[black], landColors
	switch {
	case variant.Info().River.Has(square):
		symbol, ground = "~", riverColors
	case slices.ContainsFunc(s.palaces, func(p Palace) bool { return p.Has(square) }):
		symbol, ground = ":", palaceColors
	}
	switch {
	case piece != rules.NoPiece:
		symbol, ink = variant.Letter(piece), armyColors[Armies(variant)[piece.Side()]]
	case slices.Contains(s.taken, square):
		symbol = "x"
	case IsGoal(variant, square):
		symbol = "*"
	case b.Color:
		symbol = " "
	}
	symbol = fmt.Sprintf("%*s", s.width, symbol)

	moved := s.last != rules.NoMove
	left, landed := moved && !s.last.IsDrop() && square == s.last.From(), moved && square == s.last.To()
	switch {
	case b.Color:
		if left || landed {
			ground = lastColors
		}
		return fmt.Sprintf("\x1b[1;38;5;%d;48;5;%dm %s \x1b[0m", ink, ground[(square.File()+square.Rank())%2], symbol)
	case left:
		return "(" + symbol + ")"
	case landed:
		return "[" + symbol + "]"
	default:
		return " " + symbol + " "
	}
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
