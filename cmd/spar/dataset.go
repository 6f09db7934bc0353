package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/internal/units"
)

func init() { register(groupTrain, newDatasetCommand) }

func newDatasetCommand(con *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dataset",
		Short: "Describe, check, show, import and export positions",
		Long: `Describe, check, show, import and export labelled positions.

DATA is a dataset, a file, a folder of files, or - for standard input. A file may be
Parquet, PGN, CSV or TSV with a header, viriformat (.vf), bulletformat (.bullet),
Stockfish's .binpack or .plain, or lines in one of these forms, and may be packed as
.gz, .zst or .zip:

  FEN c9 "1-0";    FEN [0.5] score    FEN | score | result    FEN; result    FEN result`,
	}
	cmd.AddCommand(
		newDatasetStatsCommand(con), newDatasetVerifyCommand(con), newDatasetShowCommand(con),
		newDatasetImportCommand(con), newDatasetExportCommand(con), newDatasetRescoreCommand(con),
	)
	return cmd
}

// addReadFlags adds the flags that say how to read other people's data.
func addReadFlags(cmd *cobra.Command, options *datasets.ReadOptions) {
	flags := cmd.Flags()
	flags.BoolVar(&options.SideToMove, "side-to-move", false,
		"a file's results and scores are the side to move's, not the first player's")
	flags.BoolVar(&options.ScoresSideToMove, "scores-side-to-move", false, "only its scores are the side to move's")
	flags.BoolVar(&options.ScoresFirstPlayer, "scores-first-player", false,
		"scores are the first player's, even in PGN comments and EPD's ce")
	flags.BoolVar(&options.ScoresInPawns, "scores-in-pawns", false, "scores are in pawns, not centipawns")
	flags.BoolVar(&options.ScoresOnly, "scores-only", false,
		"label each position with the result that its score promises")
	flags.StringVar(&options.Results, "results", "",
		"the numbers that stand for `LOSS,DRAW,WIN`, such as 0,1,2 or -1,0,1")
	flags.BoolVar(&options.SkipInvalid, "skip-invalid", false, "count a bad line, row or game and go on")
}

// A dataJob is what a dataset command does with its open arguments.
type dataJob func(ctx context.Context, src *datasets.Source, options datasets.JobOptions) error

// runOnData makes cmd open its arguments as data and run job on them, under a
// progress bar with the given label.
func runOnData(cmd *cobra.Command, con *console.Console, label string, job dataJob) {
	var (
		variant string
		read    = datasets.ReadOptions{Stdin: con.Stdin, Warn: con.Warn}
		options datasets.JobOptions
	)
	addVariantFlag(cmd, &variant)
	addReadFlags(cmd, &read)
	addWorkersFlag(cmd, &options.Workers)
	if cmd.Flags().Lookup("format") == nil {
		cmd.Flags().StringVar((*string)(&read.Format), "format", "",
			"`FORMAT` of files whose ending does not tell it: viri, bullet or plain")
	}

	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		if len(paths) == 0 {
			return usagef("name the data to read: a dataset, a file, or - for standard input")
		}
		read.Variant, err = optionalVariant(variant)
		if err != nil {
			return err
		}
		src, err := datasets.Open(cmd.Context(), paths, read)
		if err != nil {
			return blameFlag(cmd, err)
		}
		defer src.Close()
		bar := con.Start(label, "positions")
		options.Progress = bar.Update
		return job(cmd.Context(), src, options)
	}
}

func newDatasetVerifyCommand(con *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify DATA...",
		Short: "Check every shard's hash and schema, and replay every game",
	}
	run := func(ctx context.Context, src *datasets.Source, options datasets.JobOptions) error {
		sound, err := datasets.Verify(ctx, src, options)
		if err != nil {
			return err
		}
		return con.Print(sound, func(w io.Writer) {
			size := dataSize(sound.Positions, sound.Games, sound.GamesUnknown)
			fmt.Fprintf(w, "No faults in %s of %s.\n", size, sound.Variant)
		})
	}
	runOnData(cmd, con, "Verifying", run)
	return cmd
}

func newDatasetImportCommand(con *console.Console) *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "import DATA... --out DIR",
		Short: "Make a dataset from labelled text, CSV, PGN, Parquet or a trainer's files",
		Example: `  spar dataset import quiet-labeled.epd games.pgn.zst --variant chess --out data
  xzcat positions.txt.xz | spar dataset import - --out data`,
		PreRunE: func(*cobra.Command, []string) error { return requireOut(out) },
	}
	cmd.Flags().Var(jobFolder(&out), "out", "write the dataset to `DIR`")
	run := func(ctx context.Context, src *datasets.Source, options datasets.JobOptions) error {
		result, err := datasets.Import(ctx, src, out, options)
		if err != nil {
			return err
		}
		return con.Print(result, func(w io.Writer) {
			size := dataSize(result.Positions, result.Games, result.GamesUnknown)
			fmt.Fprintf(w, "Imported %s of %s into %s.\n", size, result.Variant, out)
		})
	}
	runOnData(cmd, con, "Importing", run)
	return cmd
}

func requireOut(out string) error {
	if out == "" {
		return usagef("--out is required")
	}
	return nil
}

func positionsInGames(positions, games int64) string {
	return units.Counted(positions, "position") + " in " + units.Counted(games, "game")
}

// dataSize leaves out a count of games that is not known.
func dataSize(positions, games int64, gamesUnknown bool) string {
	if gamesUnknown {
		return units.Counted(positions, "position")
	}
	return positionsInGames(positions, games)
}
