package board

import (
	"context"
	"strings"

	"github.com/sparchess/spar/cmd/spar/internal/play"
	"github.com/sparchess/spar/cmd/spar/internal/report/diagram"
	"github.com/sparchess/spar/cmd/spar/internal/words"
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
	if partner, _, paired := move.Partner(); paired && variant.Info().Chess960 {
		c.Target = diagram.SquareOf(variant, partner) // the King may land where a step would take it, or stay
	}
	if kind := position.Promotion(move); kind != rules.NoKind {
		c.Promotion = variant.Letter(rules.PieceOf(position.Turn(), kind))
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
		v.Ending = words.Ending(&position, outcome)
	}
	recorded := rules.Outcome{Result: words.ParseResult(q.Result), Termination: q.Termination}
	if recorded.Result != rules.InPlay && recorded.Result != outcome.Result {
		v.Result, v.Ending = q.Result, words.RecordedEnding(position.Variant(), recorded)
	}
	if outcome.Result != rules.InPlay {
		return v, nil
	}
	v.Warning, v.Moves = strings.Join(words.Threats(&position), " "), choices(&position)
	if !position.Forced() {
		position.Pass()
		v.Waiting = choices(&position)
	}
	return v, nil
}

// An attempt is a move that was tried, or why it is not legal.
type attempt struct {
	Move *choice `json:"move,omitempty"`
	Why  string  `json:"why,omitempty"`
}

func try(_ context.Context, q question) (attempt, error) {
	game, err := q.replay()
	if err != nil {
		return attempt{}, err
	}
	position := game.Position()
	if outcome := game.Outcome(); outcome.Result != rules.InPlay {
		return attempt{Why: "The game is over. " + words.Ending(position, outcome)}, nil
	}
	move, err := play.ParseTyped(position, q.Try)
	if err == nil {
		return attempt{Move: new(newChoice(position, move))}, nil
	}
	return attempt{Why: words.Refusal(err)}, nil
}
