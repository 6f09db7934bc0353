package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/memory"
	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/tune"
)

func init() { register(groupTrain, newTuneCommand) }

// tuneCommand holds what the flags of "spar tune" say.
type tuneCommand struct {
	con *console.Console
	runFlags
	read           datasets.ReadOptions
	out, errorsOut string
	network        bool
	trace          traceFlags
}

func newTuneCommand(con *console.Console) *cobra.Command {
	t := &tuneCommand{con: con, runFlags: newRunFlags()}
	cmd := &cobra.Command{
		Use:   "tune DATA... --out FILE",
		Short: "Fit weights to the results of games",
		Long: `Tune fits evaluation weights to the results of games by Texel's method, starting from
--weights, which it keeps if the fit predicts held-out games worse. It also gives each
piece's value by the results alone, with its 95% interval. With --network it trains
a neural network instead; if that is stopped, the same command resumes it. With
--trace it tunes the terms of another engine, and writes them as source code
or, with --rewrite, into that engine's own source.

DATA is datasets, or any file that "spar dataset import" reads; - is standard input.`,
		Example: `  spar tune data --out new.toml
  spar tune labelled.epd.gz --weights material --terms pieces,squares --symmetric --out new.toml
  spar tune data --network --out new.net
  spar tune data --trace cmd=./engine,arg=trace --out weights.h
  spar tune data --trace cmd=./engine,arg=trace --rewrite src/eval.c --rewrite src/psqt.c`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name the DATA to tune on")
			}
			return nil
		},
		RunE: t.run,
	}
	out := outputFile(&t.out).replacing(func(flag string) bool { return flag == "weights" })
	cmd.Flags().Var(out, "out", "write the new weights to `FILE`")
	cmd.Flags().Var(outputFile(&t.errorsOut), "errors",
		"write each weight's standard error and observations to a CSV `FILE`")
	addTuneFlags(cmd, &t.config.Tune)
	addNetworkFlags(cmd, &t.network, &t.config.Network)
	t.trace.add(cmd)
	addReadFlags(cmd, &t.read)
	addVariantFlag(cmd, &t.config.Variant)
	t.add(cmd)
	cmd.Flags().Lookup("seed").Usage = "seed `N` that picks the games to sample and hold out (default 0)"
	return cmd
}

func addTuneFlags(cmd *cobra.Command, s *tune.Settings) {
	flags := cmd.Flags()
	flags.StringSliceVar(&s.Terms, "terms", s.Terms, "`GROUPS` of terms that the new weights have, or all "+
		"(default: pieces, squares, tempo, lead and any that --weights uses)")
	flags.StringSliceVar(&s.Freeze, "freeze", s.Freeze,
		"`TERMS` that keep their weights, such as tempo, pieces.pawn or squares.knight")
	flags.BoolVar(&s.Symmetric, "symmetric", s.Symmetric, "make each square table the same on the left and the right")
	flags.Float64Var(&s.Lambda, "lambda", s.Lambda, "share `X` of the search score in the target; 0 is results alone")
	flags.StringVar(&s.Loss, "loss", s.Loss, "`LOSS` to minimise: squared or cross-entropy")
	flags.Float64Var(&s.K, "k", s.K, "fix the sigmoid's `K`, and with it the scale (default: fitted)")
	flags.Var(ridgeValue{&s.Ridge}, "ridge",
		"strength `X` of the pull toward --weights, or auto (default: auto, by cross-validation)")
	flags.Float64Var(&s.Holdout, "holdout", s.Holdout, "share `X` of games kept out of the fit, to judge it by")
	flags.Int64Var(&s.MaxPositions, "max-positions", s.MaxPositions,
		"use at most `N` positions, from an even sample of whole games")
	flags.BoolVar(&s.Resolve, "resolve", s.Resolve,
		"play out each position's captures, and so use those that are not quiet too")
	flags.StringVar(&s.Method, "method", s.Method, "`OPTIMISER`: lbfgs, bfgs or cg")
	flags.IntVar(&s.MaxPasses, "max-passes", s.MaxPasses, "stop a fit after `N` passes over the data")
}

// ridgeValue is a flag whose variable is nil for "auto".
type ridgeValue struct{ ridge **float64 }

func (ridgeValue) Type() string { return "float" }

func (v ridgeValue) String() string {
	if *v.ridge == nil {
		return ""
	}
	return fmt.Sprint(**v.ridge)
}

func (v ridgeValue) Set(text string) error {
	if text == "" || text == "auto" {
		*v.ridge = nil
		return nil
	}
	ridge, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return errors.New("want a number or auto")
	}
	*v.ridge = &ridge
	return nil
}

func (t *tuneCommand) run(cmd *cobra.Command, paths []string) error {
	if err := flagsWin(cmd, func() error { return t.config.Apply(t.configSource) }); err != nil {
		return err
	}
	if err := t.check(cmd); err != nil {
		return err
	}
	if cmd.Flags().Changed("trace") {
		return t.runTrace(cmd, paths)
	}
	if t.network {
		return t.runNetwork(cmd, paths)
	}
	data, err := t.open(cmd.Context(), paths)
	if err != nil {
		return err
	}
	defer data.close()
	result, err := tune.Run(cmd.Context(), data.source, data.start, t.config.Tune, t.tuneOptions())
	if err != nil {
		return t.blame(cmd, err)
	}
	if err := result.Weights.Save(t.out); err != nil {
		return err
	}
	if err := t.writeErrors(result); err != nil {
		return err
	}
	output := struct {
		tune.Result
		Path string `json:"weights"`
	}{result, t.out}
	return t.con.Print(output, func(w io.Writer) { report.PrintTuning(w, result, t.out) })
}

func (t *tuneCommand) check(cmd *cobra.Command) error {
	if err := t.config.Tune.Validate(); err != nil {
		return blameFlag(cmd, err)
	}
	if t.out == "" && len(t.trace.tracer.Rewrite) == 0 {
		if cmd.Flags().Changed("trace") {
			return usagef("--out or --rewrite is required")
		}
		return requireOut(t.out)
	}
	if err := refuseOtherKind(cmd, t.network); err != nil {
		return err
	}
	return t.trace.check(cmd)
}

// blame places a fault in a setting that only the data, or the tracer, could show.
func (t *tuneCommand) blame(cmd *cobra.Command, err error) error {
	if bad, ok := errors.AsType[*setting.Error](err); ok && cmd.Flags().Changed(bad.Key) {
		return blameFlag(cmd, err)
	}
	return t.config.Locate("tune", err)
}

func (t *tuneCommand) writeErrors(result tune.Result) error {
	if t.errorsOut == "" {
		return nil
	}
	if result.NoErrors != "" {
		t.con.Warn(t.errorsOut + " has no errors: " + result.NoErrors)
	}
	return safefile.Write(t.errorsOut, func(w io.Writer) error { return report.WriteEstimates(w, result.Terms) })
}

// tuneData is the positions and the starting weights.
type tuneData struct {
	source           *datasets.Source
	start            *eval.Weights
	restoreCollector func()
}

func (d tuneData) close() {
	d.restoreCollector()
	d.source.Close()
}

func (t *tuneCommand) open(ctx context.Context, paths []string) (data tuneData, err error) {
	const manyPositions = 2_000_000
	t.read.Variant, err = optionalVariant(t.config.Variant)
	if err != nil {
		return tuneData{}, err
	}
	t.read.Stdin, t.read.Warn = t.con.Stdin, t.con.Warn
	source, err := datasets.Open(ctx, paths, t.read)
	if err != nil {
		return tuneData{}, err
	}
	defer func() {
		if err != nil {
			source.Close()
		}
	}()
	start, err := configs.Weights(t.weights, source.Variant(), t.con.Warn)
	if err != nil {
		return tuneData{}, err
	}
	size, err := source.Count(ctx)
	if err != nil {
		return tuneData{}, err
	}
	if size.Positions > manyPositions {
		return tuneData{source, start, memory.CollectOften()}, nil
	}
	return tuneData{source, start, func() {}}, nil
}

func (t *tuneCommand) tuneOptions() tune.Options {
	show := func(p tune.Progress) {
		showTuning(t.con.Start(words.Capitalize(string(p.Stage)), tuneUnit(p.Stage)), p)
	}
	options := tune.Options{Workers: t.options.Workers, Progress: show, Warn: t.con.Warn}
	if t.config.Seed != nil {
		options.Seed = *t.config.Seed
	}
	return options
}

func showTuning(bar *console.Bar, p tune.Progress) {
	if p.Stage == tune.Training {
		bar.Describe(fmt.Sprintf("loss %.6f", p.Loss))
	}
	bar.Update(p.Done, p.Total)
}

func tuneUnit(stage tune.Stage) string {
	if stage == tune.Sampling || stage == tune.Loading || stage == tune.Training {
		return "positions"
	}
	return "passes"
}
