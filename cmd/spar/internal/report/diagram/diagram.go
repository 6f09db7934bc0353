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
	//go:embed figures.js
	figures string
	//go:embed pieces.js
	pieces string
	//go:embed places.js
	places string
	//go:embed ground.js
	ground string
	//go:embed board.js
	board string
	//go:embed guide.js
	guide string
	//go:embed board.css
	styleSheet string
)

// Script returns the JavaScript that declares the classes Board and Guide.
func Script() string { return figures + pieces + places + ground + board + guide }

// Style returns their style sheet.
func Style() string { return styleSheet }

// A Square is rank*files + file from a1, however wide the board is. The places in the first
// player's hand follow, and then those in the second's.
type Square int

// SquareOf returns the script's number for a square.
func SquareOf(variant *rules.Variant, square rules.Square) Square {
	return Square(square.Rank()*variant.Files() + square.File())
}

// placeInHand returns the script's number for where a piece is held.
func placeInHand(variant *rules.Variant, held rules.Piece) Square {
	kinds := handKinds(variant)
	index := slices.IndexFunc(kinds, func(info rules.PieceInfo) bool { return info.Kind == held.Kind() })
	return Square(variant.Files()*variant.Ranks() + int(held.Side())*len(kinds) + index)
}

// handKinds lists the pieces that a hand has a place for, from the cheapest up.
func handKinds(variant *rules.Variant) []rules.PieceInfo {
	if !variant.Info().Hands {
		return nil
	}
	return slices.DeleteFunc(variant.Pieces(), func(info rules.PieceInfo) bool {
		return info.MostHeld == 0 && (info.Kind == rules.Royal || words.IsTurned(info))
	})
}

// A Layout is what a game's board and pieces look like.
type Layout struct {
	Files   int              `json:"files"`
	Ranks   int              `json:"ranks"`
	Style   style            `json:"style"`
	Terrain []string         `json:"terrain"`           // by square
	Palaces []Square         `json:"palaces,omitempty"` // their centres
	Bank    int              `json:"bank,omitempty"`    // the ranks below a river that runs between ranks
	Sides   [2]string        `json:"sides"`
	Armies  [2]string        `json:"armies"`          // the sides' colours
	Pieces  map[string]piece `json:"pieces"`          // by letter
	Order   []string         `json:"order"`           // the letters, from the royal piece down
	Hands   []string         `json:"hands,omitempty"` // the letter of each place in a hand
}

// A style is the tradition in which a board and its pieces are drawn.
type style string

const (
	chess   style = "chess"   // figures on a chequered board
	shogi   style = "shogi"   // wedges that point at the opponent, on a plain board
	xiangqi style = "xiangqi" // discs on the crossings of lines
)

type piece struct {
	Name  string `json:"name"`
	Rule  string `json:"rule"`
	Royal bool   `json:"royal"`
}

// NewLayout describes a game.
func NewLayout(variant *rules.Variant) Layout {
	layout := Layout{
		Files: variant.Files(), Ranks: variant.Ranks(), Style: chess, Bank: words.RiverBank(variant),
		Sides: variant.Info().Sides, Armies: words.Armies(variant), Pieces: map[string]piece{},
	}
	for _, palace := range words.Palaces(variant) {
		layout.Style = xiangqi
		layout.Palaces = append(layout.Palaces, SquareOf(variant, palace.Centre))
	}
	if layout.Style == chess && words.HasTurnedPieces(variant) {
		layout.Style = shogi
	}
	for _, info := range handKinds(variant) {
		layout.Hands = append(layout.Hands, info.Letter)
	}
	for _, info := range slices.Backward(variant.Pieces()) {
		layout.Order = append(layout.Order, info.Letter)
		layout.Pieces[info.Letter] = piece{Name: info.Name, Rule: info.Moves, Royal: words.IsRoyal(variant, info)}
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
