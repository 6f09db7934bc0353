package words

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/rules"
)

// A Holding is all of one kind of piece in a hand.
type Holding struct {
	Piece rules.Piece
	Count int
}

// Hand lists what a side can drop, from the dearest piece down.
func Hand(position *rules.Position, side rules.Side) (hand []Holding) {
	if !position.Variant().Info().Hands {
		return nil
	}
	for _, info := range slices.Backward(position.Variant().Pieces()) {
		if piece := rules.PieceOf(side, info.Kind); position.Held(piece) > 0 {
			hand = append(hand, Holding{piece, position.Held(piece)})
		}
	}
	return hand
}

// ChecksToWin says how many checks a side has yet to give, in a game that counts them.
func ChecksToWin(position *rules.Position, side rules.Side) string {
	if left := position.ChecksLeft(side); left > 0 {
		return units.Counted(left, "check") + " to win"
	}
	return "all checks given"
}

// holdings returns a line on what a side has off the board, or "" in a game without hands and counted checks.
func holdings(position *rules.Position, side rules.Side) string {
	variant := position.Variant()
	var parts, letters []string
	for _, held := range Hand(position, side) {
		letter := variant.Letter(held.Piece)
		if held.Count > 1 {
			letter += fmt.Sprintf("(%d)", held.Count)
		}
		letters = append(letters, letter)
	}
	switch {
	case letters != nil:
		parts = append(parts, strings.Join(letters, " ")+" in hand")
	case variant.Info().Hands:
		parts = append(parts, "nothing in hand")
	}
	if variant.Info().Checks > 0 {
		parts = append(parts, ChecksToWin(position, side))
	}
	if parts == nil {
		return ""
	}
	return fmt.Sprintf("    %s: %s\n", variant.Info().Sides[side], strings.Join(parts, "; "))
}
