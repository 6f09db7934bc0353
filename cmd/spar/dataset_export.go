package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/sniff"
	"github.com/sparchess/spar/internal/units"
)

// exportFlags are the flags of "dataset export".
type exportFlags struct {
	settings datasets.ExportSettings
	out      string
	maxPly   int
	maxScore eval.Score
	seed     *uint64
	drewSeed bool
}

// exportSummary is the JSON of "dataset export". Seed is null if none was given or needed.
type exportSummary struct {
	datasets.ExportResult
	Seed *uint64 `json:"seed"`
}

func newDatasetExportCommand(con *console.Console) *cobra.Command {
	var f exportFlags
	cmd := &cobra.Command{
		Use:   "export DATA... --format FORMAT --out FILE",
		Short: "Write positions as EPD, CSV or PGN, or for a network trainer",
		Example: `  spar dataset export data --format epd --quiet --no-duplicates --out quiet.epd
  spar dataset export data --format pgn --sample 0.01 --out sample.pgn.gz
  spar dataset export data more-data --shuffle --seed 1 --out train.binpack`,
		PreRunE: func(cmd *cobra.Command, _ []string) error { return f.settle(cmd, con) },
	}
	flags := cmd.Flags()
	flags.Var(outputFile(&f.out), "out", "write to `FILE`, packed if it ends in .gz or .zst, or - for standard output")
	flags.StringVar((*string)(&f.settings.Format), "format", "",
		"`FORMAT`: epd, epd-standard, text, csv, pgn, viri, bullet, plain or binpack (default: what --out ends in)")
	flags.BoolVar(&f.settings.Quiet, "quiet", false, "keep only quiet positions (default for bullet, unless =false)")
	flags.BoolVar(&f.settings.Shuffle, "shuffle", false,
		"write all inputs in one random order, keeping games whole in pgn, viri and binpack "+
			"(default for bullet, unless =false)")
	flags.IntVar(&f.settings.MinPly, "min-ply", 0, "keep plies from `N` on")
	flags.IntVar(&f.maxPly, "max-ply", 0, "keep plies up to `N`")
	flags.Int32Var((*int32)(&f.settings.MinScore), "min-score", 0, "keep scores at least `CP` centipawns from zero")
	flags.Int32Var((*int32)(&f.maxScore), "max-score", 0, "keep scores within `CP` centipawns of zero")
	flags.Float64Var(&f.settings.Sample, "sample", 1,
		"keep about this `SHARE` of the positions, or for pgn, viri and binpack of the games")
	flags.BoolVar(&f.settings.NoDuplicates, "no-duplicates", false,
		"keep only the first of each position, or for pgn, viri and binpack of each game")
	flags.BoolVar(&f.settings.ZeroScores, "zero-scores", false,
		"write 0 for every score, for a trainer that learns from results alone")
	addSeedFlag(cmd, &f.seed)

	run := func(ctx context.Context, src *datasets.Source, options datasets.JobOptions) error {
		if f.out == "-" {
			if f.drewSeed {
				con.Note(fmt.Sprintf("The seed is %d.", f.settings.Seed))
			}
			_, err := datasets.Export(ctx, src, con.Stdout, f.settings, options)
			return blameFlag(cmd, err)
		}
		result, err := datasets.ExportFile(ctx, src, f.out, f.settings, options)
		if err != nil {
			return blameFlag(cmd, err)
		}
		return con.Print(exportSummary{result, f.seed}, func(w io.Writer) { f.describe(w, result) })
	}
	runOnData(cmd, con, "Exporting", run)
	return cmd
}

func (f *exportFlags) describe(w io.Writer, result datasets.ExportResult) {
	noun := "position"
	if f.settings.Quiet {
		noun = "quiet position"
	}
	fmt.Fprintf(w, "Wrote %s to %s", units.Counted(result.Positions, noun), f.out)
	switch sampled := f.settings.Sample < 1; {
	case sampled && f.settings.Shuffle:
		fmt.Fprintf(w, ", sampled and shuffled with seed %d", f.settings.Seed)
	case sampled:
		fmt.Fprintf(w, ", sampled with seed %d", f.settings.Seed)
	case f.settings.Shuffle:
		fmt.Fprintf(w, ", shuffled with seed %d", f.settings.Seed)
	}
	if f.settings.NoDuplicates {
		fmt.Fprintf(w, ", without %s", units.Counted(result.Duplicates, "duplicate"))
	}
	fmt.Fprintln(w, ".")
}

// settle completes the settings.
func (f *exportFlags) settle(cmd *cobra.Command, con *console.Console) error {
	if f.out == "-" && con.JSON {
		return usagef("--json and --out - both want standard output")
	}
	if f.settings.Format == "" {
		f.settings.Format = datasets.ExportFormat(sniff.ByEnding(sniff.Ending(f.out)))
	}
	// bulletformat has no moves to filter by later, and its trainer reads it in order.
	if f.settings.Format == datasets.Bullet {
		f.settings.Quiet = f.settings.Quiet || !cmd.Flags().Changed("quiet")
		f.settings.Shuffle = f.settings.Shuffle || !cmd.Flags().Changed("shuffle")
	}
	if cmd.Flags().Changed("max-ply") {
		f.settings.MaxPly = &f.maxPly
	}
	if cmd.Flags().Changed("max-score") {
		f.settings.MaxScore = &f.maxScore
	}
	if f.settings.Sample == 0 {
		return usagef("--sample 0 would keep nothing")
	}
	f.drewSeed = f.seed == nil && (f.settings.Sample < 1 || f.settings.Shuffle)
	if f.drewSeed {
		f.seed = new(jobfolder.DrawSeed())
	}
	if f.seed != nil {
		f.settings.Seed = *f.seed
	}
	return requireOut(f.out)
}
