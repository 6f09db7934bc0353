package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/selfplay/rating"
	"github.com/sparchess/spar/selfplay/spsa"
)

func init() { register(groupTrain, newSPSACommand) }

type spsaCommand struct {
	con *console.Console
	runFlags
	engine soloEngineFlags
}

func newSPSACommand(con *console.Console) *cobra.Command {
	s := &spsaCommand{con: con, runFlags: newRunFlags()}
	cmd := &cobra.Command{
		Use:   "spsa [--param NAME]... [--out DIR]",
		Short: "Tune search parameters by playing games",
		Long: `Tune search parameters, or an outside engine's spin options, by playing pairs of
games between nudged copies of the engine. A closing match tests the end against
the start. With --out the values and their history are kept, and the same command
resumes.

` + engineHelp,
		Example: `  spar spsa --variant princes --games 20000 --out spsa
  spar spsa --param futility_margin=150,step=20 --param razor_margin
  spar spsa --variant chess --engine cmd=./my-engine --param LmrBase,min=0,max=200 --tc 5+0.05`,
		Args: noLoosePairs,
		RunE: s.run,
	}
	settings, flags := &s.config.SPSA, cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&settings.Params, "param", nil,
		"tune `NAME[=START][,min=N][,max=N][,step=X]`; repeat for more (default: all of Spar's)")
	flags.Var(inputFile(&settings.ParamsFile), "params",
		"tune those in a `FILE` of OpenBench's lines: name, int|float, value, min, max, c_end, r_end")
	s.engine.add(cmd)
	flags.Int64Var(&settings.Games, "games", settings.Games, "tune over `N` games")
	flags.Int64Var(&settings.MatchGames, "match-games", settings.MatchGames,
		"close with a match of `N` games; 0 plays none")
	flags.IntVar(&settings.Pairs, "pairs", settings.Pairs, "play `N` pairs of games an iteration")
	flags.Float64Var(&settings.LearningRate, "learning-rate", 0,
		"move by `X` steps for each net win (default 0.7/√games)")
	s.addOut(cmd, "keep the run in `DIR`, and resume from it")
	addVariantFlag(cmd, &s.config.Variant)
	addConditionFlags(cmd, &settings.Conditions)
	s.addLog(cmd)
	s.add(cmd)
	return cmd
}

func (s *spsaCommand) run(cmd *cobra.Command, _ []string) error {
	if err := refuseZero(cmd, "nodes", "depth", "movetime"); err != nil {
		return err
	}
	if err := s.apply(cmd, &s.config.SPSA, &s.config.SPSA.Limit); err != nil {
		return err
	}
	if err := s.engine.load(cmd, s.con, &s.runFlags); err != nil {
		return err
	}
	done, err := s.connect(cmd, s.con, s.config.SPSA.Openings.Book)
	if err != nil {
		return err
	}
	defer done()
	result, err := spsa.Run(cmd.Context(), s.config.SPSA, s.options)
	if err != nil {
		return err
	}
	return s.con.Print(result, func(w io.Writer) { printSPSA(w, result) })
}

func printSPSA(w io.Writer, result spsa.Result) {
	fmt.Fprintf(w, "%s games of %s in %s, seed %d\n", units.Count(result.Games), result.Variant,
		units.Seconds(result.Seconds), result.Seed)
	report.PrintTerms(w, result.Terms)
	fmt.Fprint(w, report.Params(result.Params))
	if result.Exhausted {
		fmt.Fprintln(w, "Tuning ended early: the openings give no new game.")
	}
	if result.Match != nil {
		fmt.Fprintln(w)
		report.PrintStandings(w, []rating.Pairing{*result.Match}, nil, nil)
	}
	if result.File != "" {
		fmt.Fprintf(w, "\nValues:  %s\nHistory: %s\n", result.File, result.History)
	}
}
