package words

import (
	"fmt"

	"github.com/sparchess/spar/rules"
)

// arrivals returns the squares on which a side has reached its goal, or none if the goal takes more pieces.
func arrivals(position *rules.Position, side rules.Side) (squares []rules.Square) {
	variant := position.Variant()
	for square := range variant.Info().Goals[side].All() {
		if piece := position.At(square); piece != rules.NoPiece && piece.Side() == side && variant.HasGoal(piece) {
			squares = append(squares, square)
		}
	}
	if squares == nil || len(squares) < definition(variant).Goal.Count {
		return nil
	}
	return squares
}

// arrived says that the pieces on some squares have reached their goal.
func arrived(position *rules.Position, squares []rules.Square) string {
	if len(squares) == 1 {
		return piecesOn(position, squares) + " has reached its goal"
	}
	return piecesOn(position, squares) + " have reached their goal"
}

// goalThreats says what the arrival of the side that has just moved means for the reply.
func goalThreats(position *rules.Position) (threats []string) {
	variant, squares := position.Variant(), arrivals(position, position.Turn().Other())
	if squares == nil {
		return nil
	}
	news, info := Capitalize(arrived(position, squares)), variant.Info()
	switch goal := definition(variant).Goal; {
	case goal.UnlessCaptured:
		for _, square := range squares {
			const threat = "The %s on %s threatens %s, and must be captured now."
			threats = append(threats, fmt.Sprintf(threat, nameOn(position, square), square, info.GoalEnding))
		}
		return threats
	case goal.UnlessMatched:
		return []string{fmt.Sprintf("%s. %s has this move to draw by arriving too.", news, info.Sides[position.Turn()])}
	case goal.Held:
		return []string{news + ", which wins if that is still so after this move."}
	case goal.Safe:
		return []string{news + ", which wins once no capture could undo it."}
	default:
		return nil
	}
}

// goalReached says why a goal has ended the game.
func goalReached(position *rules.Position, result rules.Result) string {
	variant, winner := position.Variant(), winnerOf(result)
	ending, loser := Capitalize(string(variant.Info().GoalEnding)), variant.Info().Sides[winner.Other()]
	if result == rules.Draw {
		return ending + ": both sides have reached their goal, which draws."
	}
	squares := arrivals(position, winner)
	if squares == nil {
		return ending + ": a piece has reached its goal."
	}
	text := ending + ": " + arrived(position, squares)
	switch goal := definition(variant).Goal; {
	case goal.UnlessCaptured && len(squares) == 1:
		return fmt.Sprintf("%s, and %s cannot capture it.", text, loser)
	case goal.UnlessCaptured:
		return fmt.Sprintf("%s, and %s cannot capture them all.", text, loser)
	case goal.UnlessMatched && winner == rules.First && position.Turn() == rules.Second:
		return fmt.Sprintf("%s, and %s cannot arrive in reply.", text, loser)
	case goal.UnlessMatched && winner == rules.First, goal.Held && position.Turn() == winner:
		return fmt.Sprintf("%s, and %s's reply has not answered that.", text, loser)
	case goal.Safe:
		return text + ", and no capture could undo that."
	default:
		return text + "."
	}
}
