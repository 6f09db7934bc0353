package main

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/tournament"
)

func newDatasetRescoreCommand(con *console) *cobra.Command {
	var (
		options selfplay.RescoreOptions
		limit   tournament.Limit
		engine  soloEngineFlags
		weights = configs.Tuned
	)
	cmd := &cobra.Command{
		Use:   "rescore DATA... --engine SPEC --nodes N --out DIR",
		Short: "Make a dataset of the same positions with another engine's scores",
		Long: `Rescore searches every position, and writes it to a new dataset with that score and
its old result. Stop it at any time: the same command resumes.

` + engineHelp,
		Example: `  spar dataset rescore games --engine cmd=stockfish --nodes 5000 --out rescored
  spar dataset rescore quiet-labeled.epd --engine tuned --depth 6 --out rescored`,
		PreRunE: func(cmd *cobra.Command, _ []string) error {
			return cmp.Or(requireOut(options.Dir), refuseZero(cmd, "nodes", "depth", "timeout"), blameFlag(cmd, limit.Validate()))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Dir, "out", "", "write the dataset to `DIR`, and resume from it")
	flags.Int64Var(&limit.Nodes, "nodes", 0, "search `N` nodes a position (default 5000)")
	flags.IntVar(&limit.Depth, "depth", 0, "search `N` plies deep instead")
	cmd.MarkFlagsMutuallyExclusive("nodes", "depth")
	engine.add(cmd)
	flags.StringVar(&weights, "weights", weights, engineWeightsUsage)

	runOnData(cmd, con, "Rescoring", func(ctx context.Context, src *datasets.Source, job datasets.JobOptions) (err error) {
		if options.Engine, _, err = engine.load(cmd, con, &configs.Config{Variant: src.Variant().ID()}, weights); err != nil {
			return err
		}
		log, closeLog, err := openEngineLog(engine.log, "", con.warn)
		if err != nil {
			return err
		}
		defer closeLog()
		options.Log, options.Engine.Limit = log, cmp.Or(options.Engine.Limit, limit)
		options.Timeout, options.Workers, options.Progress, options.Warn = engine.patience(), job.Workers, job.Progress, con.warnOfEngine
		options.Caveats = con.caveats()
		result, err := selfplay.Rescore(ctx, src, options)
		if err != nil {
			return err
		}
		return con.print(result, func(w io.Writer) {
			fmt.Fprintf(w, "Rescored %s of %s into %s.\n", positionsInGames(result.Positions, result.Games), result.Variant, options.Dir)
		})
	})
	return cmd
}
