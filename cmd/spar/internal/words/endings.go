package words

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/rules"
)

// Resignation is how a game ends that a player gives up.
const Resignation rules.Termination = "resignation"

// Ending says in a sentence why a game is over in a position.
func Ending(position *rules.Position, outcome rules.Outcome) string {
	variant, turn := position.Variant(), position.Turn()
	info, details := variant.Info(), definition(variant)
	mover, winner := info.Sides[turn], winnerOf(outcome.Result)
	if rule := details.Extinction; rule != nil && string(outcome.Termination) == rule.Name {
		return extinct(position, outcome.Result, rule)
	}
	switch outcome.Termination {
	case "":
		return RecordedEnding(variant, outcome)
	case rules.Checkmate:
		return checkmate(position, outcome.Result)
	case rules.Stalemate:
		meaning := meaningFor(turn, outcome.Result)
		return fmt.Sprintf("Stalemate: %s has no legal move, which in this game %s.", mover, meaning)
	case rules.Repetition:
		text := "The same position has come up " + times(position.RepetitionLimit())
		if outcome.Result == rules.Draw {
			return text + "."
		}
		return fmt.Sprintf("%s, which in this game loses for %s.", text, info.Sides[winner.Other()])
	case rules.PerpetualCheck:
		const text = "Perpetual check: the same position has come up %s, and %s loses for giving check all the while."
		return fmt.Sprintf(text, times(position.RepetitionLimit()), info.Sides[winner.Other()])
	case rules.CheckCount:
		return info.Sides[winner] + " has given the last of the checks that it takes to win."
	case rules.Explosion:
		return fmt.Sprintf("%s's %s has been blown up.", info.Sides[winner.Other()], variant.Piece(rules.Royal).Name)
	case rules.FiftyMoves, rules.MoveLimit:
		progress := "lasting change"
		if details.Progress != nil {
			progress = "move that restarts the count"
		}
		moves := position.HalfmoveClock() / 2
		return fmt.Sprintf("Each side has made %d moves without a capture or another %s.", moves, progress)
	case rules.InsufficientMaterial:
		return "Neither side has the pieces to give checkmate."
	case info.GoalEnding:
		return goalReached(position, outcome.Result)
	case info.LeadEnding:
		return fmt.Sprintf("%s points from captures, and a lead of %d wins.", Lead(position), info.WinningLead)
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

// winnerOf returns the side that a decisive result favours.
func winnerOf(result rules.Result) rules.Side {
	if result == rules.FirstWins {
		return rules.First
	}
	return rules.Second
}

func checkmate(position *rules.Position, result rules.Result) string {
	turn, checked := position.Turn(), slices.Collect(position.Checked().All())
	mover := position.Variant().Info().Sides[turn]
	text := fmt.Sprintf("Checkmate: %s is in check, and no move ends that.", mover)
	if len(checked) == 1 {
		text = fmt.Sprintf("Checkmate: %s's %s is in check, and no move saves it.", mover, nameOn(position, checked[0]))
	}
	if result == rules.WinFor(turn.Other()) {
		return text
	}
	return fmt.Sprintf("%s In this game, being mated %s.", text, meaningFor(turn, result))
}

func times(count int) string {
	if word, ok := map[int]string{2: "twice", 3: "three times", 4: "four times"}[count]; ok {
		return word
	}
	return units.Counted(count, "time")
}

// RecordedEnding says why a game is over that the rules have not ended. Its
// termination is a PGN's tag, so it may be any text.
func RecordedEnding(variant *rules.Variant, outcome rules.Outcome) string {
	loser := variant.Info().Sides[winnerOf(outcome.Result).Other()]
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
