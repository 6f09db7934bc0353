package words

import (
	"fmt"
	"strings"

	"github.com/sparchess/spar/rules"
)

// Resignation is how a game ends that a player gives up.
const Resignation rules.Termination = "resignation"

// Ending says in a sentence why a game is over in a position.
func Ending(position *rules.Position, outcome rules.Outcome) string {
	variant, turn := position.Variant(), position.Turn()
	mover, royal := variant.Info().Sides[turn], variant.Piece(rules.Royal).Name
	goal := variant.Info().GoalEnding
	points, lead := variant.Info().WinningLead, variant.Info().LeadEnding
	switch outcome.Termination {
	case rules.Checkmate:
		return fmt.Sprintf("Checkmate: %s's %s is in check, and no move saves it.", mover, royal)
	case rules.Stalemate:
		meaning := meaningFor(turn, outcome.Result)
		return fmt.Sprintf("Stalemate: %s has no legal move, which in this game %s.", mover, meaning)
	case rules.Repetition:
		return "The same position has come up three times."
	case rules.FiftyMoves, rules.MoveLimit:
		moves := position.HalfmoveClock() / 2
		return fmt.Sprintf("Each side has made %d moves without a capture or another lasting change.", moves)
	case rules.InsufficientMaterial:
		return "Neither side has the pieces to give checkmate."
	case goal:
		return goalReached(position)
	case lead:
		return fmt.Sprintf("%s points from captures, and a lead of %d wins.", Lead(position), points)
	default:
		return RecordedEnding(variant, outcome)
	}
}

func meaningFor(side rules.Side, result rules.Result) string {
	switch result {
	case rules.Draw:
		return "draws"
	case rules.WinFor(side):
		return "wins"
	default:
		return "loses"
	}
}

func goalReached(position *rules.Position) string {
	variant := position.Variant()
	ending := variant.Info().GoalEnding
	text := Capitalize(string(ending)) + ": a piece"
	if squares := runners(position); len(squares) > 0 {
		runner := variant.Piece(position.At(squares[0]).Kind()).Name
		text = fmt.Sprintf("%s: the %s on %s", Capitalize(string(ending)), runner, squares[0])
	}
	if ending == rules.Pawnmate {
		defender := variant.Info().Sides[position.Turn()]
		return fmt.Sprintf("%s has reached its goal, and %s cannot capture it.", text, defender)
	}
	return text + " has reached its goal."
}

// RecordedEnding says why a game is over that the rules have not ended. Its
// termination is a PGN's tag, so it may be any text.
func RecordedEnding(variant *rules.Variant, outcome rules.Outcome) string {
	loser := variant.Info().Sides[rules.First]
	if outcome.Result == rules.FirstWins {
		loser = variant.Info().Sides[rules.Second]
	}
	decisive := outcome.Result != rules.Draw
	switch reason := rules.Termination(strings.ToLower(string(outcome.Termination))); {
	case reason == Resignation && decisive:
		return loser + " has resigned."
	case reason == "time forfeit" && decisive:
		return loser + " ran out of time."
	case reason == "adjudication", reason == rules.AdjudicatedWin, reason == rules.AdjudicatedDraw:
		return "A referee stopped the game, and gave this result."
	case reason == rules.MaxPlies:
		return "The game was stopped for its length."
	case reason == "", reason == "normal", reason == rules.Unknown:
		return "The record gives this result, and does not say why."
	default:
		return fmt.Sprintf("The record gives the reason as “%s”.", Printable(string(outcome.Termination)))
	}
}
