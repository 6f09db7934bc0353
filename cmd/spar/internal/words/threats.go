package words

import (
	"fmt"
	"strings"

	"github.com/sparchess/spar/rules"
)

// Status says who is to move in a game in play, what threatens, and who leads on points.
func Status(position *rules.Position) string {
	mover := position.Variant().Info().Sides[position.Turn()]
	sentences := append([]string{mover + " to move."}, Threats(position)...)
	if position.Lead() != 0 && !hasWinningLead(position) {
		sentences = append(sentences, Lead(position)+".")
	}
	return strings.Join(sentences, " ")
}

// Threats says, in a sentence each, all that the side to move must answer at once.
func Threats(position *rules.Position) (threats []string) {
	variant := position.Variant()
	if position.InCheck() {
		threats = append(threats, variant.Info().Sides[position.Turn()]+" is in check.")
	}
	ending := variant.Info().GoalEnding
	for _, square := range runners(position) {
		const threat = "The %s on %s threatens %s, and must be captured now."
		threats = append(threats, fmt.Sprintf(threat, variant.Piece(position.At(square).Kind()).Name, square, ending))
	}
	if hasWinningLead(position) {
		threats = append(threats, Lead(position)+", and wins unless a capture cuts that lead now.")
	}
	return threats
}

// Alarms returns the squares of a royal piece in check and of pieces that have reached their goal.
func Alarms(position *rules.Position) (squares []rules.Square) {
	royal := rules.PieceOf(position.Turn(), rules.Royal)
	for square := range position.Occupied().All() {
		if position.InCheck() && position.At(square) == royal || isOnGoal(position, square) {
			squares = append(squares, square)
		}
	}
	return squares
}

// hasWinningLead reports whether a side is so many points ahead that it wins unless a capture follows.
func hasWinningLead(position *rules.Position) bool {
	points := position.Variant().Info().WinningLead
	return position.Variant().Info().HasLead && max(position.Lead(), -position.Lead()) >= points
}

// runners returns the squares on which the side that has just moved has reached its goal.
func runners(position *rules.Position) (squares []rules.Square) {
	for square := range position.Occupied().All() {
		if isOnGoal(position, square) && position.At(square).Side() != position.Turn() {
			squares = append(squares, square)
		}
	}
	return squares
}

// isOnGoal reports whether the piece on a square has reached its goal.
func isOnGoal(position *rules.Position, square rules.Square) bool {
	piece := position.At(square)
	return position.Variant().HasGoal(piece) && position.Variant().Info().Goals[piece.Side()].Has(square)
}
