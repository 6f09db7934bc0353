package board

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sparchess/spar/cmd/spar/internal/play"
	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/cmd/spar/internal/report/diagram"
	"github.com/sparchess/spar/rules"
)

// A question is about the position that some moves lead to.
type question struct {
	Variant string   `json:"variant"`
	FEN     string   `json:"fen"`
	Moves   []string `json:"moves"`

	Try   string `json:"try"`   // for try: a move in SAN or coordinates
	Level int    `json:"level"` // for move
	// For position: how the record ends, if it ends here.
	Result      string            `json:"result"`
	Termination rules.Termination `json:"termination"`
}

func (q question) replay() (*rules.Game, error) {
	if len(q.Moves) > maxMoves {
		return nil, errTooLong
	}
	variant, err := variantOf(q.Variant)
	if err != nil {
		return nil, err
	}
	position, err := variant.ParseFEN(q.FEN)
	if err != nil {
		return nil, err
	}
	game := rules.NewGame(position)
	for _, text := range q.Moves {
		move, err := advance(&position, text)
		if err != nil {
			return nil, err
		}
		if move == rules.NoMove {
			game = rules.NewGame(position) // nothing repeats across a null move
		} else if err := game.Play(move); err != nil {
			return nil, err
		}
	}
	return game, nil
}

// A view is how a game stands, and what can be done in it.
type view struct {
	Turn rules.Side `json:"turn"`
	// Result is the record's, or else that of the rules. Ending gives its reason.
	Result  string `json:"result"`
	Ending  string `json:"ending"`
	Warning string `json:"warning"`
	Lead    int    `json:"lead"`
	// Moves is empty if the rules have ended the game.
	Moves []choice `json:"moves"`
	// Waiting is what the other side could do if it were to move.
	Waiting []choice `json:"waiting"`
}

// A choice is a legal move with the position after it, so that the page shows it at once.
type choice struct {
	UCI string `json:"uci"`
	// Target is the square that is picked to make it.
	Target    diagram.Square `json:"target"`
	Promotion string         `json:"promotion,omitempty"` // the new piece's FEN letter
	diagram.Ply
}

func newChoice(position *rules.Position, move rules.Move) choice {
	variant := position.Variant()
	c := choice{UCI: move.String(), Target: diagram.SquareOf(variant, move.To()), Ply: diagram.After(position, move)}
	if partner, _, paired := move.Partner(); paired && variant.IsChess960() {
		c.Target = diagram.SquareOf(variant, partner) // the King may land where a step would take it, or stay
	}
	if kind := move.Promotion(); kind != rules.NoKind {
		c.Promotion = string(variant.Letter(rules.PieceOf(position.Turn(), kind)))
	}
	return c
}

func choices(position *rules.Position) (all []choice) {
	for _, move := range position.LegalMoves() {
		all = append(all, newChoice(position, move))
	}
	return all
}

func look(_ context.Context, q question) (view, error) {
	game, err := q.replay()
	if err != nil {
		return view{}, err
	}
	position, outcome := *game.Position(), game.Outcome()
	v := view{Turn: position.Turn(), Result: outcome.Result.String(), Lead: position.Lead()}
	if outcome.Result != rules.InPlay {
		v.Ending = report.Ending(&position, outcome)
	}
	recorded := rules.Outcome{Result: parseResult(q.Result), Termination: q.Termination}
	if recorded.Result != rules.InPlay && recorded.Result != outcome.Result {
		v.Result, v.Ending = q.Result, report.RecordedEnding(position.Variant(), recorded)
	}
	if outcome.Result != rules.InPlay {
		return v, nil
	}
	v.Warning, v.Moves = strings.Join(report.Threats(&position), " "), choices(&position)
	if !position.Forced() {
		position.Pass()
		v.Waiting = choices(&position)
	}
	return v, nil
}

// A verdict is a move that was tried, or why it is not legal.
type verdict struct {
	Move *choice `json:"move,omitempty"`
	Why  string  `json:"why,omitempty"`
}

func try(_ context.Context, q question) (verdict, error) {
	game, err := q.replay()
	if err != nil {
		return verdict{}, err
	}
	position := game.Position()
	if outcome := game.Outcome(); outcome.Result != rules.InPlay {
		return verdict{Why: "The game is over. " + report.Ending(position, outcome)}, nil
	}
	move, err := play.ParseTyped(position, q.Try)
	if err == nil {
		return verdict{Move: new(newChoice(position, move))}, nil
	}
	return verdict{Why: explain(position, q.Try, err)}, nil
}

// explain words a refusal. Newcomers try to land on a jump's victim, so they are told where to land instead.
func explain(position *rules.Position, tried string, refusal error) string {
	var landings []string
	var jump rules.Move
	for _, move := range position.LegalMoves() {
		if move.IsCapture() && move.Victim() != move.To() && move.From().String()+move.Victim().String() == tried {
			jump, landings = move, append(landings, move.To().String())
		}
	}
	if landings == nil {
		return report.Capitalize(strings.TrimPrefix(refusal.Error(), "illegal move "+tried+": ")) + "."
	}
	slices.Sort(landings)
	name := func(square rules.Square) string { return position.Variant().Piece(position.At(square).Kind()).Name }
	return fmt.Sprintf("The %s takes the %s on %s by landing on %s.", name(jump.From()), name(jump.Victim()), jump.Victim(), strings.Join(slices.Compact(landings), " or "))
}
