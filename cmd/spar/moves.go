package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/rules"
)

func init() { register(groupLook, newMovesCommand) }

type movesResult struct {
	Variant     string            `json:"variant"`
	FEN         string            `json:"fen"`
	Moves       []string          `json:"moves"`
	Check       bool              `json:"check"`
	Result      string            `json:"result"`
	Termination rules.Termination `json:"termination"`
}

func newMovesCommand(con *console.Console) *cobra.Command {
	var position positionFlags
	cmd := &cobra.Command{
		Use:     "moves",
		Short:   "List a position's legal moves, and say whether the game is over",
		Example: `  spar moves --variant princes --moves "c3d4 f7e6"`,
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			game, err := position.game()
			if err != nil {
				return err
			}
			p, outcome := game.Position(), game.Outcome()
			moves := words.Coordinates(p.LegalMoves())
			slices.Sort(moves)
			result := movesResult{
				p.Variant().String(), p.FEN(), moves, p.InCheck(), outcome.Result.String(), outcome.Termination,
			}
			return con.Print(result, func(w io.Writer) { printMoves(w, con, game, moves) })
		},
	}
	position.add(cmd)
	return cmd
}

func printMoves(w io.Writer, con *console.Console, game *rules.Game, moves []string) {
	const movesPerLine = 12
	p := game.Position()
	fmt.Fprintf(w, "%s\n%s\n", words.Board{Color: console.UseColor(con.Stdout)}.DrawGame(game), p.FEN())
	if outcome := game.Outcome(); outcome.Result != rules.InPlay {
		fmt.Fprintln(w, words.Outcome(p.Variant(), outcome))
		return
	}
	fmt.Fprintf(w, "%s Legal moves (%d):\n", words.Status(p), len(moves))
	for line := range slices.Chunk(moves, movesPerLine) {
		fmt.Fprintln(w, " ", strings.Join(line, " "))
	}
}
