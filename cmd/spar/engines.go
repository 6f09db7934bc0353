package main

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/lineup"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/selfplay/tournament"
)

// engineHelp explains --engine for the commands that take it.
const engineHelp = `An engine is a weights file or name, or key=value pairs joined by commas:

  name=NAME           what to call it
  weights=FILE        a weights file, network, tuned or material
  cmd=PROGRAM         an outside UCI program, started without a shell
  arg=WORD            one argument for it; repeat for more
  dir=DIR             its working folder
  git=REF             a commit of the repository in dir, built into a cache
  build=COMMAND       what builds it (default: make EXE={exe}), without a shell
  scores=first-player it reports scores for White, not for the side to move
  restart=true        start it afresh for each game
  option.NAME=VALUE   a UCI option or a search parameter
  options=FILE        a config's [options] and [search] tables, as SPSA writes them
  nodes= depth= movetime= tc=   a limit of its own

--weights applies to in-process engines only. A cmd= engine gets weights only from
its own weights=, as the UCI option Weights.`

// engineWeightsUsage explains --weights for the commands that take --engine.
const engineWeightsUsage = "weights of in-process engines that name none, never of a cmd= engine: " +
	"a `FILE`, network, tuned or material"

// loadEngines turns --engine values, each with those of --each, into engines, and settles the game that they play.
func (r *runFlags) loadEngines(cmd *cobra.Command, con *console.Console, texts, each []string) ([]engine.Spec, error) {
	var engines []engine.Spec
	for _, text := range texts {
		spec, err := engine.ParseSpec(text, strings.Join(each, ","))
		if err != nil {
			return nil, usagef("--engine %s: %w", text, err)
		}
		engines = append(engines, spec)
	}
	_, err := optionalVariant(r.config.Variant)
	if err != nil {
		return nil, err
	}
	warnOnce := func(message string) {
		if !slices.Contains(con.Caveats(), message) {
			con.Warn(message)
		}
	}
	r.options.Variant, err = lineup.Equip(&r.config, engines, r.weights, warnOnce)
	if err != nil || cmd.Flags().Changed("server") {
		return engines, err
	}
	// The job would build them too, but could tell of that only by a warning.
	for i := range engines {
		engines[i], err = engines[i].Ready(cmd.Context(), con.Note)
		if err != nil {
			return nil, err
		}
	}
	return engines, nil
}

// soloEngineFlags are those of a job in which one engine searches.
type soloEngineFlags struct {
	spec    string
	timeout engine.Duration
}

func (e *soloEngineFlags) add(cmd *cobra.Command) {
	cmd.Flags().Var(engineSpec(&e.spec), "engine", "the engine, as `SPEC` (default: Spar with --weights)")
}

func (e *soloEngineFlags) addTimeout(cmd *cobra.Command) {
	usual := tournament.DefaultSettings().Timeout
	cmd.Flags().TextVar(&e.timeout, "timeout", usual, "give up on an outside engine that is silent for `TIME`")
}

// load makes the engine the job's.
func (e *soloEngineFlags) load(cmd *cobra.Command, con *console.Console, run *runFlags) error {
	engines, err := run.loadEngines(cmd, con, []string{cmp.Or(e.spec, "name=spar")}, nil)
	if err != nil {
		return err
	}
	run.options.Engine = engines[0]
	run.options.Engine.Timeout = time.Duration(e.timeout)
	return nil
}
