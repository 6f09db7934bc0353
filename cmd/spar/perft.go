package main

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/analysis"
	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/search"
)

func init() { register(groupMeasure, newPerftCommand) }

func newPerftCommand(con *console.Console) *cobra.Command {
	var (
		position positionFlags
		depth    int
		divide   bool
	)
	cmd := &cobra.Command{
		Use:     "perft --depth N",
		Short:   "Count the sequences of legal moves to a depth",
		Example: "  spar perft --variant princes --depth 5 --divide",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !cmd.Flags().Changed("depth") {
				return usagef("--depth is required")
			}
			if depth < 0 || depth > search.MaxDepth {
				return usagef("--depth must be from 0 to %d, not %d", search.MaxDepth, depth)
			}
			game, err := position.game()
			if err != nil {
				return err
			}
			bar := con.Start("Counting", "moves")
			result, err := analysis.Perft(cmd.Context(), game.Position(), depth, bar.Update)
			if err != nil {
				return err
			}
			if !divide {
				result.Divide = nil
			}
			return con.Print(result, func(w io.Writer) {
				for _, move := range slices.Sorted(maps.Keys(result.Divide)) {
					fmt.Fprintf(w, "%s: %d\n", move, result.Divide[move])
				}
				printNodeRate(w, result.Nodes, result.Seconds)
			})
		},
	}
	position.add(cmd)
	cmd.Flags().IntVar(&depth, "depth", 0, "count sequences of `N` plies")
	cmd.Flags().BoolVar(&divide, "divide", false, "give the count under each first move too")
	return cmd
}

// printNodeRate leaves the count without separators, for comparing with other programs.
func printNodeRate(w io.Writer, nodes int64, seconds float64) {
	fmt.Fprintf(w, "%d nodes in %s", nodes, units.Seconds(seconds))
	if seconds > 0 {
		fmt.Fprintf(w, ", %s nodes/s", units.Rate(float64(nodes)/seconds))
	}
	fmt.Fprintln(w)
}
