package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

// shownGame is the JSON of "dataset show". Games and Positions count all of the
// data, and Games is null if its files do not number them.
type shownGame struct {
	Variant     string            `json:"variant"`
	Games       *int64            `json:"games"`
	Positions   int64             `json:"positions"`
	Game        int64             `json:"game"`
	Result      float32           `json:"result"`
	Termination rules.Termination `json:"termination"`
	Rows        []shownRow        `json:"rows"`
}

type shownRow struct {
	Ply   int         `json:"ply"`
	FEN   string      `json:"fen"`
	Move  *string     `json:"move"`
	Score *eval.Score `json:"score"`
	Quiet bool        `json:"quiet"`
}

func newDatasetShowCommand(con *console.Console) *cobra.Command {
	var number int64
	cmd := &cobra.Command{
		Use:     "show DATA...",
		Short:   "Print a game as boards",
		Example: "  spar dataset show data --game 12 | less",
	}
	cmd.Flags().Int64Var(&number, "game", 0, "show game `N`, counting from 0")
	runOnData(cmd, con, "Reading", func(ctx context.Context, src *datasets.Source, _ datasets.JobOptions) (err error) {
		var size datasets.Size
		if con.JSON {
			size, err = src.Count(ctx)
			if err != nil {
				return err
			}
		}
		rows, err := datasets.FindGame(ctx, src, number)
		if err != nil {
			return err
		}
		return con.Print(newShownGame(number, rows, size), func(w io.Writer) {
			printBoards(w, words.Board{Color: console.UseColor(con.Stdout)}, number, rows)
		})
	})
	return cmd
}

func newShownGame(number int64, rows []datasets.Row, size datasets.Size) shownGame {
	game := shownGame{
		Variant: rows[0].Position.Variant().String(), Positions: size.Positions,
		Game: number, Result: rows[0].Result, Termination: rows[0].Termination,
	}
	if size.Games > 0 {
		game.Games = &size.Games
	}
	for _, row := range rows {
		shown := shownRow{Ply: row.Ply, FEN: row.Position.FEN(), Quiet: row.Quiet}
		if row.Move != rules.NoMove {
			shown.Move = new(row.Move.String())
		}
		if row.HasScore {
			shown.Score = new(row.Score)
		}
		game.Rows = append(game.Rows, shown)
	}
	return game
}

// printBoards draws each position with the move that led to it marked, and
// under it the move played and its score.
func printBoards(w io.Writer, board words.Board, number int64, rows []datasets.Row) {
	variant := rows[0].Position.Variant()
	first := variant.Info().Sides[rules.First]
	fmt.Fprintf(w, "Game %d of %s. Scores are for %s, the first player.\n", number, variant, first)

	var position rules.Position
	last := rules.NoMove
	for _, row := range rows {
		if row.Position != position {
			position, last = row.Position, rules.NoMove
		}
		mover := variant.Info().Sides[position.Turn()]
		fmt.Fprintf(w, "\nPly %d: %s\n%s%s", row.Ply, position.FEN(), board.Draw(&position, last), mover)
		last = row.Move
		if last == rules.NoMove {
			fmt.Fprint(w, " to move")
		} else {
			fmt.Fprintf(w, " plays %s (%s)", position.SAN(last), last)
			position.Play(last)
		}
		if row.HasScore {
			fmt.Fprintf(w, ", score %s", words.Score(row.Score))
		}
		fmt.Fprintln(w)
	}
	if last != rules.NoMove {
		fmt.Fprintf(w, "\nFinal position: %s\n%s", position.FEN(), board.Draw(&position, last))
	}
	fmt.Fprintf(w, "\nResult: %v for %s (%s)\n", rows[0].Result, first, rows[0].Termination)
}
