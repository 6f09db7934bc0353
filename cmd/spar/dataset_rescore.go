package main

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/selfplay"
)

func newDatasetRescoreCommand(con *console.Console) *cobra.Command {
	var limit engine.Limit
	var solo soloEngineFlags
	run := newRunFlags()
	run.weights = ""
	cmd := &cobra.Command{
		Use:   "rescore DATA... --engine SPEC --nodes N --out DIR",
		Short: "Make a dataset of the same positions with another engine's scores",
		Long: `Rescore searches every position, and writes it to a new dataset with that score and
its old result. Stop it at any time: the same command resumes.

` + engineHelp,
		Example: `  spar dataset rescore games --engine cmd=stockfish --nodes 5000 --out rescored
  spar dataset rescore quiet-labeled.epd --engine tuned --depth 6 --out rescored`,
		PreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := requireOut(run.options.Dir); err != nil {
				return err
			}
			if err := refuseZero(cmd, "nodes", "depth", "timeout"); err != nil {
				return err
			}
			return blameFlag(cmd, limit.Validate())
		},
	}
	flags := cmd.Flags()
	run.addOut(cmd, "write the dataset to `DIR`, and resume from it")
	flags.Int64Var(&limit.Nodes, "nodes", 0, "search `N` nodes a position (default 5000)")
	flags.IntVar(&limit.Depth, "depth", 0, "search `N` plies deep instead")
	cmd.MarkFlagsMutuallyExclusive("nodes", "depth")
	solo.add(cmd)
	solo.addTimeout(cmd)
	run.addLog(cmd)
	flags.Var(inputFile(&run.weights), "weights", datasetWeightsUsage)
	runOnData(cmd, con, "Rescoring", func(ctx context.Context, src *datasets.Source, job datasets.JobOptions) error {
		run.config.Variant, run.options.Workers = src.Variant().ID(), job.Workers
		if err := solo.loadForDataset(cmd, con, &run); err != nil {
			return err
		}
		run.options.Engine.Limit = cmp.Or(run.options.Engine.Limit, limit)
		done, err := run.connect(cmd, con, "")
		if err != nil {
			return err
		}
		defer done()
		result, err := selfplay.Rescore(ctx, src, run.options)
		if err != nil {
			return err
		}
		return con.Print(result, func(w io.Writer) {
			size := positionsInGames(result.Positions, result.Games)
			fmt.Fprintf(w, "Rescored %s of %s into %s.\n", size, result.Variant, run.options.Dir)
		})
	})
	return cmd
}
