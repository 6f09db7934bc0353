package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/selfplay/tournament"
)

func init() { register(groupMeasure, newTournamentCommand) }

type tournamentCommand struct {
	con *console
	runFlags
	options tournament.Options
	server  *serverFlags

	specs, each   []string
	required, log string
}

func newTournamentCommand(con *console) *cobra.Command {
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
	flags.StringArrayVar(&t.specs, "engine", nil, "a player, as `SPEC`; give two or more")
	flags.StringArrayVar(&t.each, "each", nil, "pairs of a `SPEC` for every engine that does not set them")
	flags.Int64Var(&settings.Games, "games", settings.Games, "play `N` games a pairing (default 100, or until the SPRT's verdict)")
	flags.BoolVar(&settings.Gauntlet, "gauntlet", settings.Gauntlet, "pair only the first engine with the others")
	flags.StringVar(&t.options.Dir, "out", "", "keep games.pgn and the state in `DIR`, and resume from it")
	addVariantFlag(cmd, &t.config.Variant)
	addSPRTFlags(cmd, settings)
	flags.StringVar(&t.required, "require", "", "exit with 3 unless the SPRT ends in `VERDICT`, H1 or H0")
	flags.BoolVar(&t.options.Strict, "strict", false, "fail at the first forfeit")
	addConditionFlags(cmd, &settings.Conditions)
	flags.StringVar(&t.log, "log", "", "add the dialogue with outside engines to `FILE`")
	t.add(cmd, &t.options.Workers)
	t.server = addSubmitterFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("server", "log")
	return cmd
}

func (t *tournamentCommand) run(cmd *cobra.Command, _ []string) (err error) {
	if err := t.load(cmd); err != nil {
		return err
	}
	if t.options.Runner, err = t.server.runner(cmd, t.con, t.options.Dir); err != nil {
		return err
	}
	defer t.server.close()
	settings := t.config.Tournament
	board := &scoreboard{con: t.con, bar: t.con.startProgress("Playing", "games")}
	log, closeLog, err := openEngineLog(t.log, settings.Openings.Book, board.warn)
	if err != nil {
		return err
	}
	defer closeLog()
	t.options.Seed, t.options.Log, t.options.Progress, t.options.Warn = t.config.Seed, log, board.show, board.warn
	t.options.Caveats = t.con.caveats()
	result, err := tournament.Run(cmd.Context(), settings, t.options)
	board.clear()
	// Whoever stops a match wants to know how it stood.
	if stopped := cmd.Context().Err() != nil && result.Games > 0; err != nil && !stopped {
		return err
	}
	return cmp.Or(err, t.con.print(result, func(w io.Writer) { t.printResult(w, result) }), t.checkRequired(result))
}

func (t *tournamentCommand) checkRequired(result tournament.Result) error {
	for _, p := range result.Pairings {
		if t.required != "" && !strings.EqualFold(string(p.Verdict), t.required) {
			return unmetError{fmt.Errorf("%s against %s ended %s, and --require asks for %s", p.A, p.B, p.Verdict, t.required)}
		}
	}
	return nil
}

func (t *tournamentCommand) load(cmd *cobra.Command) error {
	if len(t.specs) < 2 {
		return usagef("give --engine at least twice")
	}
	err := t.apply(cmd, &t.config.Tournament, &t.config.Tournament.Limit)
	if err = cmp.Or(refuseZero(cmd, "games", "nodes", "depth", "movetime"), err); err != nil {
		return err
	}
	switch {
	case !cmd.Flags().Changed("require"):
	case !strings.EqualFold(t.required, "H1") && !strings.EqualFold(t.required, "H0"):
		return usagef("--require must be H1 or H0, not %q", t.required)
	case t.config.Tournament.SPRT == "":
		return usagef("--require needs --sprt")
	}
	caveat := func(message string) {
		if !slices.Contains(t.con.caveats(), message) {
			t.con.warn(message)
		}
	}
	if t.options.Engines, t.options.Variant, err = loadEngines(t.specs, t.each, &t.config, t.weights, caveat); err != nil {
		return err
	}
	return buildEngines(cmd, t.con, t.options.Engines)
}

func (t *tournamentCommand) printResult(w io.Writer, result tournament.Result) {
	fmt.Fprintf(w, "%s games of %s in %s, seed %d; the first player scored %s\n", units.Count(result.Games), result.Variant,
		units.Seconds(result.Seconds), result.Seed, units.Percent(result.FirstPlayerScore))
	for _, name := range slices.Sorted(maps.Keys(result.Commits)) {
		fmt.Fprintf(w, "%s is commit %s\n", name, result.Commits[name])
	}
	report.PrintTerms(w, result.Terms)
	test, _ := t.config.Tournament.Test() // The settings have been validated.
	report.PrintStandings(w, result.Pairings, result.Ratings, test)
	if result.Exhausted {
		fmt.Fprintln(w, "Play ended early: the openings give no new game.")
	}
	if t.options.Dir != "" {
		fmt.Fprintf(w, "\nGames: %s\n", filepath.Join(t.options.Dir, "games.pgn"))
	}
}
