package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/rules"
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
  option.NAME=VALUE   a UCI option or a search parameter
  options=FILE        a config's [options] and [search] tables, as SPSA writes them
  nodes= depth= movetime= tc=   a limit of its own

--weights applies to in-process engines only. A cmd= engine gets weights only from
its own weights=, as the UCI option Weights.`

// engineWeightsUsage explains --weights for the commands that take --engine.
const engineWeightsUsage = "weights of in-process engines that name none, never of a cmd= engine: a `FILE`, network, tuned or material"

// loadEngines turns --engine values, each with those of --each, into engines, and returns the game that they play.
func loadEngines(specs, each []string, config *configs.Config, defaultWeights string, warn func(string)) ([]tournament.Engine, *rules.Variant, error) {
	engines := make([]tournament.Engine, len(specs))
	for i, spec := range specs {
		var err error
		if engines[i], err = tournament.ParseEngineWith(spec, strings.Join(each, ",")); err != nil {
			return nil, nil, usagef("--engine %s: %w", spec, err)
		}
	}
	if _, err := optionalVariant(config.Variant); err != nil {
		return nil, nil, err
	}
	variant, err := config.Equip(engines, defaultWeights, warn)
	return engines, variant, err
}

// soloEngineFlags are those of a command in which one engine searches.
type soloEngineFlags struct {
	spec, log string
	timeout   tournament.Duration
}

func (e *soloEngineFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&e.spec, "engine", "", "the engine, as `SPEC` (default: Spar with --weights)")
	flags.TextVar(&e.timeout, "timeout", tournament.DefaultSettings().Timeout, "give up on an outside engine that is silent for `TIME`")
	flags.StringVar(&e.log, "log", "", "add the dialogue with an outside engine to `FILE`")
}

func (e *soloEngineFlags) patience() time.Duration { return time.Duration(e.timeout) }

func (e *soloEngineFlags) load(cmd *cobra.Command, con *console, config *configs.Config, weights string) (tournament.Engine, *rules.Variant, error) {
	engines, variant, err := loadEngines([]string{cmp.Or(e.spec, "name=spar")}, nil, config, weights, con.warn)
	if err != nil {
		return tournament.Engine{}, nil, err
	}
	err = buildEngines(cmd, con, engines)
	return engines[0], variant, err
}

// warnOfEngine is warn for a message that may quote an outside program.
func (c *console) warnOfEngine(message string) { c.warn(report.Printable(message)) }

// buildEngines builds those that name a commit, unless a cluster is to play.
func buildEngines(cmd *cobra.Command, con *console, engines []tournament.Engine) (err error) {
	if server := cmd.Flag("server"); server != nil && server.Value.String() != "" {
		return nil
	}
	for i := 0; i < len(engines) && err == nil; i++ {
		engines[i], err = engines[i].Ready(cmd.Context(), con.note)
	}
	return err
}

// openEngineLog opens the file that --log names for appending, or returns nil if
// it names none. The book may have been named by a config.
func openEngineLog(path, book string, warn func(string)) (_ io.Writer, done func(), _ error) {
	if path == "" {
		return nil, func() {}, nil
	}
	if err := jobfolder.Guard(path, "", book); err != nil {
		return nil, nil, usagef("--log %w", err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	return &engineLog{file: file, warn: warn}, func() { _ = file.Close() }, err
}

// engineLog gives up with a warning when it cannot be written, since the games
// matter more than their log.
type engineLog struct {
	file *os.File
	warn func(string)
	err  error
}

func (l *engineLog) Write(line []byte) (n int, _ error) {
	if l.err == nil {
		if n, l.err = l.file.Write(line); l.err != nil {
			l.warn(fmt.Sprintf("the log ends here, and the games go on: %v", l.err))
		}
	}
	return n, l.err
}
