// Package analysis says what the engine thinks of a position or a game. Its
// scores are for the first player, as those of a dataset are.
package analysis

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// A Position is the analysis of one position.
type Position struct {
	Variant     string            `json:"variant"`
	FEN         string            `json:"fen"`
	Result      string            `json:"result"`
	Termination rules.Termination `json:"termination"`
	Depth       int               `json:"depth"`
	Nodes       int64             `json:"nodes"`
	Seconds     float64           `json:"seconds"`
	// Lines has the best line first, and none if the game is over.
	Lines   []Line       `json:"lines"`
	Explain *Explanation `json:"explain,omitempty"`

	game *rules.Game
}

// A Line is a move and the play that the engine expects after it.
type Line struct {
	Move string `json:"move"`
	// Score is nil if the engine gave none.
	Score *eval.Score `json:"score"`
	Moves []string    `json:"moves"`
	SAN   string      `json:"san"`

	moves []rules.Move
}

// Search analyses the position that a game has reached. It calls progress, if
// not nil, as each depth is finished.
func (a *Analyst) Search(ctx context.Context, game *rules.Game, progress func(search.Result)) (*Position, error) {
	position, outcome := game.Position(), game.Outcome()
	analysis := &Position{
		Variant: position.Variant().String(), FEN: position.FEN(),
		Result: outcome.Result.String(), Termination: outcome.Termination,
		Lines: []Line{}, game: game,
	}
	if outcome.Result != rules.InPlay {
		return analysis, nil
	}

	return analysis, a.consult(ctx, game, func(e engine.Engine, query engine.Query) error {
		query.Report = progress
		result, err := e.Search(ctx, &query)
		if err != nil {
			return err
		}
		analysis.Depth, analysis.Nodes, analysis.Seconds = result.Depth, result.Nodes, result.Elapsed.Seconds()
		for _, found := range result.Lines {
			analysis.addLine(new(words.ForFirstPlayer(found.Score, position.Turn())), slices.Clone(found.Moves)...)
		}
		if len(result.Lines) == 0 {
			analysis.addLine(nil, result.Move)
		}
		return nil
	})
}

func (p *Position) addLine(score *eval.Score, moves ...rules.Move) {
	p.Lines = append(p.Lines, Line{
		Move: moves[0].String(), Score: score, SAN: p.game.Position().Line(moves...),
		Moves: words.Coordinates(moves), moves: moves,
	})
}

func scoreText(score *eval.Score) string {
	if score == nil {
		return "–"
	}
	return words.Score(*score)
}

// Print writes the analysis for a terminal.
func (p *Position) Print(w io.Writer, board words.Board) {
	position := p.game.Position()
	variant := position.Variant()
	fmt.Fprintf(w, "%s\n", board.DrawGame(p.game))
	if len(p.Lines) == 0 {
		fmt.Fprintf(w, "%s, %s.\n", words.Outcome(variant, p.game.Outcome()), p.Result)
	} else {
		fmt.Fprintf(w, "%s to move. Depth %d, %s nodes, %s. Scores are in Pawns for %s.\n\n",
			variant.Info().Sides[position.Turn()], p.Depth, units.Count(p.Nodes),
			units.Seconds(p.Seconds), variant.Info().Sides[rules.First])
		table := report.NewTable()
		for _, line := range p.Lines {
			table.Add(fmt.Sprintf("%6s", scoreText(line.Score)), line.SAN)
		}
		fmt.Fprint(w, table)
	}
	if p.Explain != nil {
		fmt.Fprintf(w, "\nThe static score in centipawns for %s, at %s middlegame:\n\n",
			variant.Info().Sides[rules.First], units.Percent(p.Explain.Phase))
		fmt.Fprint(w, p.Explain.table())
	}
}
