package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/bench"
	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/search"
)

func init() { register(groupMeasure, newBenchCommand) }

func newBenchCommand(con *console.Console) *cobra.Command {
	var variantName string
	weightsSource, depth := configs.Tuned, bench.Depth
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Search fixed positions on one thread, for speed and a node signature",
		Long: `Search fixed positions to a fixed depth on one thread. The node count is the
build's signature: a change that is meant only for speed leaves it as it was.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if depth < 1 || depth > search.MaxDepth {
				return usagef("--depth must be from 1 to %d, not %d", search.MaxDepth, depth)
			}
			weights, err := weightsFor(con, weightsSource, variantName)
			if err != nil {
				return err
			}
			bar := con.Start("Searching", "positions")
			result, err := bench.Run(cmd.Context(), weights, depth, bar.Update)
			if err != nil {
				return err
			}
			return con.Print(result, func(w io.Writer) { printNodeRate(w, result.Nodes, result.Seconds) })
		},
	}
	addVariantFlag(cmd, &variantName)
	addWeightsFlag(cmd, &weightsSource)
	cmd.Flags().IntVar(&depth, "depth", depth, "search each position to depth `N`")
	return cmd
}
