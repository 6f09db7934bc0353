// Package diagram is the board that browsers show, in the reports and in play: its
// script, its style sheet, and the data that they draw. The script knows no rules.
package diagram

import (
	_ "embed"
	"slices"

	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/rules"
)

var (
	//go:embed pieces.js
	pieces string
	//go:embed board.js
	board string
	//go:embed guide.js
	guide string
	//go:embed board.css
	style string
)

// Script returns the JavaScript that declares the classes Board and Guide.
func Script() string { return pieces + board + guide }

// Style returns their style sheet.
func Style() string { return style }

// A Square is rank*files + file from a1, however wide the board is.
type Square int

// SquareOf returns the script's number for a square.
func SquareOf(variant *rules.Variant, square rules.Square) Square {
	return Square(square.Rank()*variant.Files() + square.File())
}

// A Layout is what a game's board and pieces look like.
type Layout struct {
	Files   int              `json:"files"`
	Ranks   int              `json:"ranks"`
	Terrain []string         `json:"terrain"` // by square
	Armies  [2]string        `json:"armies"`  // the sides' colours
	Pieces  map[string]piece `json:"pieces"`  // by letter
	Order   string           `json:"order"`   // the letters, from the royal piece down
}

type piece struct {
	Name  string `json:"name"`
	Rule  string `json:"rule"`
	Royal bool   `json:"royal"`
}

// NewLayout describes a game.
func NewLayout(variant *rules.Variant) Layout {
	layout := Layout{
		Files: variant.Files(), Ranks: variant.Ranks(), Armies: words.Armies(variant), Pieces: map[string]piece{},
	}
	for _, info := range slices.Backward(variant.Pieces()) {
		layout.Order += info.Letter
		layout.Pieces[info.Letter] = piece{Name: info.Name, Rule: info.Moves, Royal: info.Kind == rules.Royal}
	}
	for rank := range layout.Ranks {
		for file := range layout.Files {
			layout.Terrain = append(layout.Terrain, Terrain(variant, rules.SquareAt(file, rank)))
		}
	}
	return layout
}

// Terrain returns the style sheet's class for a special square.
func Terrain(variant *rules.Variant, square rules.Square) string {
	switch {
	case variant.Info().River.Has(square):
		return "river"
	case words.IsGoal(variant, square):
		return "goal"
	default:
		return ""
	}
}
