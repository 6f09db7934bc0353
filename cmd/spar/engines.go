package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/tournament"
)

// engineHelp explains --engine for the commands that take it.
const engineHelp = `An engine is a weights file or name, or key=value pairs joined by commas:

  name=NAME           what to call it
  weights=FILE        a weights file, tuned or material
  cmd=PROGRAM         an outside UCI program, started without a shell
  arg=WORD            one argument for it; repeat for more
  option.NAME=VALUE   a UCI option or a search parameter
  search=FILE         search parameters from a config's [search] table
  nodes= depth= movetime= tc=   a limit of its own

--weights applies to in-process engines only. A cmd= engine gets weights only from
its own weights=, as the UCI option Weights.`

// addEngineWeightsFlag adds --weights to a command that takes --engine.
func addEngineWeightsFlag(cmd *cobra.Command, source *string) {
	addWeightsFlag(cmd, source)
	cmd.Flags().Lookup("weights").Usage = "weights of in-process engines that name none, never of a cmd= engine: a `FILE`, tuned or material"
}

// loadEngines turns --engine values into engines for one variant: the config's,
// or else that of the first weights file. An engine that names neither weights
// nor a program gets defaultWeights.
func loadEngines(con *console, specs []string, config *configs.Config, defaultWeights string) ([]tournament.Engine, *rules.Variant, error) {
	engines := make([]tournament.Engine, len(specs))
	for i, spec := range specs {
		engine, err := parseEngine(spec)
		if err != nil {
			return nil, nil, usagef("--engine %s: %w", spec, err)
		}
		if len(engine.Command) == 0 {
			engine.Source = cmp.Or(engine.Source, defaultWeights)
		}
		engines[i] = engine
	}
	variant, err := variantOfEngines(config.Variant, engines)
	if err != nil {
		return nil, nil, err
	}
	for i := range engines {
		if err := equipEngine(con, &engines[i], variant, config.Search); err != nil {
			return nil, nil, err
		}
	}
	return engines, variant, nil
}

// parseEngine lets a file that exists win, whatever characters its name holds.
func parseEngine(spec string) (tournament.Engine, error) {
	if info, err := os.Stat(spec); err == nil && info.Mode().IsRegular() {
		if info.Mode()&0o111 != 0 && !strings.EqualFold(filepath.Ext(spec), ".toml") {
			return tournament.Engine{}, fmt.Errorf("write cmd=%s for a UCI program, or weights=%[1]s for weights", spec)
		}
		return tournament.Engine{Source: spec}, nil
	}
	return tournament.ParseEngine(spec)
}

func variantOfEngines(name string, engines []tournament.Engine) (*rules.Variant, error) {
	for _, engine := range engines {
		source := weightsOfEngine(engine)
		if name != "" || source == "" || source == configs.Material || source == configs.Tuned {
			continue
		}
		weights, err := configs.Weights(source, nil, nil)
		if err == nil {
			return weights.Variant, nil
		}
		// A program's file may be in a format of its own, or on workers only.
		if len(engine.Command) == 0 {
			return nil, err
		}
	}
	variant, err := rules.ParseVariant(cmp.Or(name, configs.DefaultVariant))
	if err != nil {
		return nil, usageError{err}
	}
	return variant, nil
}

// weightsOfEngine returns the weights that an engine names, which a program
// has as an option.
func weightsOfEngine(engine tournament.Engine) string {
	for name, value := range engine.Options {
		if len(engine.Command) > 0 && strings.EqualFold(name, "Weights") {
			return value
		}
	}
	return engine.Source
}

// equipEngine loads what an engine names. Its own options win over its search
// file, and that over the config's table, which outside programs do not get.
func equipEngine(con *console, engine *tournament.Engine, variant *rules.Variant, shared configs.Search) error {
	own, err := configs.Load(engine.OptionsFile)
	if err != nil {
		return err
	}
	options := map[string]string{}
	if len(engine.Command) == 0 {
		if engine.Weights, err = configs.Weights(engine.Source, variant, con.warn); err != nil {
			return err
		}
		options = shared.Options()
	}
	if own.Variant != "" && own.Variant != variant.String() {
		con.warn(fmt.Sprintf("%s was made for %s and is used for %s", engine.OptionsFile, own.Variant, variant))
	}
	maps.Copy(options, own.Search.Options())
	for name, value := range engine.Options {
		delete(options, strings.ToLower(name))
		options[name] = value
	}
	engine.Options = options
	return nil
}

// withEngineLog calls run with the file that --log names, opened for appending,
// or with nil if it names none.
func withEngineLog(path string, run func(log io.Writer) error) error {
	if path == "" {
		return run(nil)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(run(file), file.Close())
}
