package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/selfplay/tournament"
)

func init() { register(groupMeasure, newTournamentCommand) }

type tournamentCommand struct {
	con *console.Console
	runFlags

	specs, each []string
	required    string
}

func newTournamentCommand(con *console.Console) *cobra.Command {
	t := &tournamentCommand{con: con, runFlags: newRunFlags()}
	cmd := &cobra.Command{
		Use:   "tournament --engine SPEC --engine SPEC...",
		Short: "Play engines against each other and rate them",
		Long: `Play engines against each other, each opening from both sides, and rate them.
With --out the games are kept, and the same command resumes.

` + engineHelp,
		Example: `  spar tournament --engine runs/quangtrung/best.toml --engine runs/quangtrung/start.toml --sprt 0,5
  spar tournament --variant chess --engine git=HEAD --engine git=main --tc 8+0.08 --sprt 0,5 --require H1
  spar tournament --variant chess --engine tuned --engine cmd=stockfish,nodes=500 --out match`,
		Args: noLoosePairs,
		RunE: t.run,
	}
	settings, flags := &t.config.Tournament, cmd.Flags()
	flags.SortFlags = false
	flags.Var(repeated(engineSpec, &t.specs), "engine", "a player, as `SPEC`; give two or more")
	flags.Var(repeated(engineSpec, &t.each), "each", "pairs of a `SPEC` for every engine that does not set them")
	flags.Int64Var(&settings.Games, "games", settings.Games,
		"play `N` games a pairing (default 100, or until the SPRT's verdict)")
	flags.BoolVar(&settings.Gauntlet, "gauntlet", settings.Gauntlet, "pair only the first engine with the others")
	t.addOut(cmd, "keep games.pgn and the state in `DIR`, and resume from it")
	addVariantFlag(cmd, &t.config.Variant)
	addSPRTFlags(cmd, settings)
	flags.StringVar(&t.required, "require", "", "exit with 3 unless the SPRT ends in `VERDICT`, H1 or H0")
	flags.BoolVar(&settings.Strict, "strict", false, "fail at an engine's first fault, such as an illegal PV")
	flags.BoolVar(&settings.CheckBench, "check-bench", false,
		"first hold each git= engine's bench to the \"Bench:\" line of its commit")
	addConditionFlags(cmd, &settings.Conditions)
	t.addLog(cmd)
	t.add(cmd)
	t.addServer(cmd)
	return cmd
}

func (t *tournamentCommand) run(cmd *cobra.Command, _ []string) error {
	if err := t.load(cmd); err != nil {
		return err
	}
	settings := t.config.Tournament
	done, err := t.connect(cmd, t.con, settings.Openings.Book)
	if err != nil {
		return err
	}
	defer done()
	result, runErr := tournament.Run(cmd.Context(), settings, t.options)
	// Whoever stops a match wants to know how it stood.
	stopped := cmd.Context().Err() != nil && result.Games > 0
	if errors.Is(runErr, tournament.ErrStrict) {
		report.PrintFaults(t.con.Stderr, result.Engines)
	}
	if runErr != nil && !stopped {
		return runErr
	}
	err = t.con.Print(result, func(w io.Writer) { t.printResult(w, result) })
	if runErr != nil || err != nil {
		return errors.Join(runErr, err)
	}
	return t.checkRequired(result)
}

func (t *tournamentCommand) checkRequired(result tournament.Result) error {
	for _, p := range result.Pairings {
		if t.required != "" && !strings.EqualFold(string(p.Verdict), t.required) {
			return unmetError{fmt.Errorf("%s against %s ended %s, and --require asks for %s",
				p.A, p.B, p.Verdict, t.required)}
		}
	}
	return nil
}

func (t *tournamentCommand) load(cmd *cobra.Command) error {
	if len(t.specs) < 2 {
		return usagef("give --engine at least twice")
	}
	if err := refuseZero(cmd, "games", "nodes", "depth", "movetime"); err != nil {
		return err
	}
	err := t.apply(cmd, &t.config.Tournament, &t.config.Tournament.Limit)
	if err != nil {
		return err
	}
	switch {
	case !cmd.Flags().Changed("require"):
	case !strings.EqualFold(t.required, "H1") && !strings.EqualFold(t.required, "H0"):
		return usagef("--require must be H1 or H0, not %q", t.required)
	case t.config.Tournament.SPRT == "":
		return usagef("--require needs --sprt")
	}
	t.options.Engines, err = t.loadEngines(cmd, t.con, t.specs, t.each)
	return err
}

func (t *tournamentCommand) printResult(w io.Writer, result tournament.Result) {
	fmt.Fprintf(w, "%s games of %s in %s, seed %d; the first player scored %s\n",
		units.Count(result.Games), result.Variant,
		units.Seconds(result.Seconds), result.Seed, units.Percent(result.FirstPlayerScore))
	for _, name := range slices.Sorted(maps.Keys(result.Commits)) {
		fmt.Fprintf(w, "%s is commit %s\n", name, result.Commits[name])
	}
	report.PrintTerms(w, result.Terms)
	test, _ := t.config.Tournament.Test() // The settings have been validated.
	report.PrintStandings(w, result.Pairings, result.Ratings, test)
	report.PrintConduct(w, result.Engines)
	if result.Exhausted {
		fmt.Fprintln(w, "Play ended early: the openings give no new game.")
	}
	if t.options.Dir != "" {
		fmt.Fprintf(w, "\nGames: %s\n", filepath.Join(t.options.Dir, "games.pgn"))
	}
}
