package main

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/analysis"
	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/lineup"
	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// analystFlags say which engine is asked about positions, and for how long.
type analystFlags struct {
	con                         *console.Console
	spec, weights, configSource string
	limit                       engine.Limit
	timeout                     time.Duration
	workers                     int

	config configs.Config
	engine engine.Spec // as the spec gives it
}

func (f *analystFlags) add(cmd *cobra.Command, con *console.Console, defaultNodes string) {
	f.con, f.weights = con, configs.Network
	flags := cmd.Flags()
	flags.Var(engineSpec(&f.spec), "engine", "the engine, as `SPEC` in spar tournament (default: Spar with --weights)")
	flags.IntVar(&f.limit.Depth, "depth", 0, "search to depth `N`")
	flags.Int64Var(&f.limit.Nodes, "nodes", 0, "search about `N` nodes (default "+defaultNodes+")")
	flags.DurationVar((*time.Duration)(&f.limit.MoveTime), "movetime", 0, "search for `TIME`, such as 2s")
	flags.DurationVar(&f.timeout, "timeout", time.Minute, "give up on an outside engine that is silent for `TIME`")
	addWeightsFlag(cmd, &f.weights)
	addConfigFlag(cmd, &f.configSource)
	addWorkersFlag(cmd, &f.workers)
	cmd.MarkFlagsMutuallyExclusive("depth", "nodes", "movetime")
}

// load checks the flags and reads the config. The variant is that of --variant, or empty.
func (f *analystFlags) load(cmd *cobra.Command, variant string) (err error) {
	switch given := cmd.Flags().Changed; {
	case given("depth") && (f.limit.Depth < 1 || f.limit.Depth > search.MaxDepth):
		return usagef("--depth must be from 1 to %d", search.MaxDepth)
	case given("nodes") && f.limit.Nodes < 1, given("movetime") && f.limit.MoveTime <= 0, f.timeout <= 0:
		return usagef("--nodes, --movetime and --timeout must be more than 0")
	case given("engine"):
		f.engine, err = engine.ParseSpec(f.spec, "")
		if err != nil {
			return usagef("--engine %s: %w", f.spec, err)
		}
		if f.engine.Limit.TC != "" {
			return usagef("--engine %s: a single position has no clock; use movetime=", f.spec)
		}
	}
	f.config, err = configs.Load(f.configSource)
	if err != nil {
		return err
	}
	f.config.Variant = cmp.Or(variant, f.config.Variant)
	_, err = optionalVariant(f.config.Variant)
	return err
}

// newAnalyst returns the engine for a game. Without one it is that of the flags or
// the weights, and chess for an outside engine.
func (f *analystFlags) newAnalyst(
	ctx context.Context, variant *rules.Variant, defaultNodes int64,
) (*analysis.Analyst, error) {
	config, engines := f.config, []engine.Spec{f.engine}
	if variant != nil {
		config.Variant = variant.ID()
	} else if f.engine.Outside() {
		config.Variant = cmp.Or(config.Variant, "chess")
	}
	variant, err := lineup.Equip(&config, engines, f.weights, f.con.Warn)
	if err != nil {
		return nil, err
	}
	spec, err := engines[0].Ready(ctx, f.con.Note)
	spec.Limit = cmp.Or(spec.Limit, f.limit, engine.Limit{Nodes: defaultNodes})
	spec.Margin, spec.Timeout = f.timeout, f.timeout
	return &analysis.Analyst{Engine: spec, Variant: variant}, err
}

// analystFor returns the engine for a file of positions, whose game is guessed
// if neither the flags nor a weights file name it.
func (f *analystFlags) analystFor(
	ctx context.Context, text *textin.Text, defaultNodes int64,
) (*analysis.Analyst, error) {
	anyGame := f.engine.Outside() || configs.IsNamed(cmp.Or(f.engine.Source, f.weights))
	if f.config.Variant != "" || !anyGame {
		return f.newAnalyst(ctx, nil, defaultNodes)
	}
	chess, err := rules.ParseVariant("chess")
	if err != nil {
		return nil, err
	}
	var favourite *rules.Variant
	if f.engine.Outside() {
		favourite = chess
	}
	variant, err := analysis.GuessVariant(text, favourite)
	if err != nil {
		return nil, err
	}
	return f.newAnalyst(ctx, cmp.Or(variant, chess), defaultNodes)
}
