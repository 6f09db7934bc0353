package words

import (
	"slices"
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
	threats = slices.Concat(threats, goalThreats(position), lastChances(position))
	if variant.Info().Compulsory && slices.ContainsFunc(position.LegalMoves(), rules.Move.IsCapture) {
		threats = append(threats, variant.Info().Sides[position.Turn()]+" must capture.")
	}
	if hasWinningLead(position) {
		threats = append(threats, Lead(position)+", and wins unless a capture cuts that lead now.")
	}
	return threats
}

// Alarms returns the squares of royal pieces in check and of pieces that have reached their goal.
func Alarms(position *rules.Position) []rules.Square {
	checked := slices.Collect(position.Checked().All())
	squares := slices.Concat(checked, arrivals(position, rules.First), arrivals(position, rules.Second))
	slices.Sort(squares)
	return slices.Compact(squares)
}

// hasWinningLead reports whether a side is so many points ahead that it wins unless a capture follows.
func hasWinningLead(position *rules.Position) bool {
	points := position.Variant().Info().WinningLead
	return position.Variant().Info().HasLead && max(position.Lead(), -position.Lead()) >= points
}
