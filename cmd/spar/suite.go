package main

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/analysis"
	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/internal/textin"
)

func init() { register(groupMeasure, newSuiteCommand) }

// suiteNodes is the budget of a test that is given no limit.
const suiteNodes = 1_000_000

func newSuiteCommand(con *console.Console) *cobra.Command {
	var (
		flags       analystFlags
		variant     string
		skipInvalid bool
	)
	cmd := &cobra.Command{
		Use:   "suite FILE.epd...",
		Short: "Run EPD test suites on any engine",
		Long: `Search each position of EPD files ("-" is stdin), and count those that are solved: the
engine plays one of the moves in bm, plays none of those in am, and reports a mate
within the moves of dm.`,
		Example: `  spar suite wac.epd --movetime 100ms
  spar suite wac.epd --engine cmd=stockfish --depth 10`,
		Args: cobra.MinimumNArgs(1),
	}
	addVariantFlag(cmd, &variant)
	flags.add(cmd, con, strconv.Itoa(suiteNodes))
	cmd.Flags().BoolVar(&skipInvalid, "skip-invalid", false, "leave out lines that are no valid test, with a warning")

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := flags.load(cmd, variant); err != nil {
			return err
		}
		var suite analysis.Suite
		if skipInvalid {
			suite.SkipInvalid = func(bad error) { con.Warn(bad.Error()) }
		}
		var analyst *analysis.Analyst
		for _, path := range paths {
			err := con.ReadText(path, func(text *textin.Text) (err error) {
				if analyst == nil {
					analyst, err = flags.analystFor(cmd.Context(), text, suiteNodes)
					if err != nil {
						return err
					}
				}
				return suite.Read(cmd.Context(), text, analyst.Variant)
			})
			if err != nil {
				return err
			}
		}
		defer analyst.Close()
		bar := con.Start("Searching", "positions")
		result, err := suite.Run(cmd.Context(), analyst, flags.workers, bar.Update)
		if err != nil {
			return err
		}
		return con.Print(result, result.Print)
	}
	return cmd
}
