package words

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

// Score formats a score in Pawns, +0.35, or a forced result by its moves, #3 or #-3.
func Score(score eval.Score) string {
	if !score.IsDecisive() {
		return fmt.Sprintf("%+.2f", float64(score)/100)
	}
	moves := (score.Plies() + 1) / 2
	if score < 0 {
		return fmt.Sprintf("#-%d", moves)
	}
	return fmt.Sprintf("#%d", moves)
}

// ForFirstPlayer returns the first player's view of a side's score.
func ForFirstPlayer(score eval.Score, of rules.Side) eval.Score {
	if of == rules.Second {
		return -score
	}
	return score
}

// Worth returns a piece's value midway between middlegame and endgame, plus the
// mean of its table over the squares that it can reach. Moving centipawns between
// a value and its table changes no score, and does not change this.
func Worth(weights *eval.Weights, kind rules.Kind) eval.Score {
	var value eval.Pair
	for i, term := range eval.Terms(weights.Variant) {
		if term.Group == eval.Pieces && term.Kind == kind {
			value = weights.Values[i]
		}
	}
	var total, halves float64
	for square, bonus := range weights.Table(kind) {
		if weights.Variant.CanStand(kind, rules.Square(square)) {
			total += float64(value.Middlegame + bonus.Middlegame + value.Endgame + bonus.Endgame)
			halves += 2
		}
	}
	return eval.Score(math.Round(total / max(halves, 1)))
}

// Coordinates returns each move in coordinates. The list is never nil.
func Coordinates(moves []rules.Move) []string {
	texts := make([]string, len(moves))
	for i, move := range moves {
		texts[i] = move.String()
	}
	return texts
}

// Move tells a move in words, since SAN does not say where a jump's victim
// stood: "rook from a1 to a5, taking the pawn on a4".
func Move(position *rules.Position, move rules.Move) string {
	variant := position.Variant()
	if move.IsDrop() {
		return fmt.Sprintf("%s dropped on %s", variant.Piece(position.Mover(move).Kind()).Name, move.To())
	}
	text := fmt.Sprintf("%s from %s to %s", nameOn(position, move.From()), move.From(), move.To())
	switch partner, partnerTo, paired := move.Partner(); {
	case paired:
		text += fmt.Sprintf(", and the %s on %s to %s", nameOn(position, partner), partner, partnerTo)
	case move.IsCapture():
		text += fmt.Sprintf(", taking the %s on %s", nameOn(position, move.Victim()), move.Victim())
	}
	if move.IsCapture() && variant.Info().Explosive {
		return text + "; " + explosion(position, move)
	}
	if kind := position.Promotion(move); kind != rules.NoKind {
		promoter, _ := position.Promoter(move)
		text += fmt.Sprintf("; the %s becomes %s", variant.Piece(promoter.Kind()).Name, A(variant.Piece(kind).Name))
	}
	return text
}

func explosion(position *rules.Position, move rules.Move) string {
	bystanders := slices.DeleteFunc(slices.Collect(position.Taken(move).All()), func(square rules.Square) bool {
		return square == move.From() || square == move.Victim()
	})
	if len(bystanders) == 0 {
		return "both explode"
	}
	return "both explode, with " + piecesOn(position, bystanders)
}

func nameOn(position *rules.Position, square rules.Square) string {
	return position.Variant().Piece(position.At(square).Kind()).Name
}

// piecesOn lists the pieces on some squares: the rook on a8 and the knight on b8.
func piecesOn(position *rules.Position, squares []rules.Square) string {
	var pieces []string
	for _, square := range squares {
		pieces = append(pieces, fmt.Sprintf("the %s on %s", nameOn(position, square), square))
	}
	return And(pieces)
}

// Refusal gives, as a sentence, the reason why a position refused a move's text.
func Refusal(err error) string {
	if reason := errors.Unwrap(err); reason != nil {
		err = reason
	}
	return Capitalize(err.Error()) + "."
}

// ParseResult reads a result as PGN writes it. Any other text is a game in play.
func ParseResult(text string) rules.Result {
	for _, result := range []rules.Result{rules.FirstWins, rules.Draw, rules.SecondWins} {
		if text == result.String() {
			return result
		}
	}
	return rules.InPlay
}

// Outcome says how a game stands: "Red wins (checkmate)".
func Outcome(variant *rules.Variant, outcome rules.Outcome) string {
	var text string
	switch outcome.Result {
	case rules.FirstWins:
		text = variant.Info().Sides[rules.First] + " wins"
	case rules.SecondWins:
		text = variant.Info().Sides[rules.Second] + " wins"
	case rules.Draw:
		text = "Draw"
	default:
		return "Unfinished"
	}
	if outcome.Termination == "" || outcome.Termination == rules.Unknown {
		return text
	}
	return fmt.Sprintf("%s (%s)", text, outcome.Termination)
}

// Lead says who is ahead on points from captures, or is empty if nobody is.
func Lead(position *rules.Position) string {
	leader, lead := rules.First, position.Lead()
	if lead == 0 {
		return ""
	} else if lead < 0 {
		leader, lead = rules.Second, -lead
	}
	return fmt.Sprintf("%s leads by %d", position.Variant().Info().Sides[leader], lead)
}
