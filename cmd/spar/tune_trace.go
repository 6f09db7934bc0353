package main

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/memory"
	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/tune"
)

// traceFlags say whose terms to tune, and how to write them.
type traceFlags struct {
	spec   string
	tracer tune.Tracer
}

func (f *traceFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var(engineSpec(&f.spec), "trace", "tune the terms of the program in `SPEC`, which has cmd=, arg=, dir=, git= and build= as an engine does")
	flags.StringVar((*string)(&f.tracer.Language), "format", "", "write those terms as `FORMAT`: c, go, rust, json, toml or terms (default: by the ending of --out)")
	flags.StringVar(&f.tracer.Package, "package", "weights", "`NAME` of their package for Go")
}

// check refuses the flags that would have no effect.
func (f *traceFlags) check(cmd *cobra.Command) error {
	switch given := cmd.Flags().Changed; {
	case given("trace") && given("weights"):
		return usagef("--weights is for Spar's own terms; a tracer prints the weights that it starts from")
	case !given("trace") && (given("format") || given("package")):
		return usagef("--format and --package need --trace; spar weights export writes Spar's own weights as code")
	}
	return nil
}

// ready builds the tracer if it is a commit.
func (f *traceFlags) ready(ctx context.Context, con *console.Console, out string) (tune.Tracer, error) {
	spec := f.spec
	if !strings.Contains(spec, "=") {
		spec = "cmd=" + spec
	}
	program, err := engine.ParseSpec(spec, "")
	if err != nil {
		return tune.Tracer{}, usagef("--trace %s: %w", f.spec, err)
	}
	if len(program.Command) == 0 || len(program.Options) > 0 || program.OptionsFile != "" || program.Limit != (engine.Limit{}) {
		return tune.Tracer{}, usagef("--trace %s: a tracer has cmd=, arg=, dir=, git= and build=, but no weights, options or limits", f.spec)
	}
	program, err = program.Ready(ctx, con.Note)
	tracer := f.tracer
	tracer.Command, tracer.Dir, tracer.Language = program.Command, program.Dir, cmp.Or(tracer.Language, tune.LanguageOf(out))
	return tracer, err
}

func (t *tuneCommand) runTrace(cmd *cobra.Command, paths []string) error {
	tracer, err := t.trace.ready(cmd.Context(), t.con, t.out)
	if err != nil {
		return err
	}
	defer memory.CollectOften()()
	var result tune.TraceResult
	t.weights = configs.Material // which every game has
	err = t.withData(cmd.Context(), paths, func(ctx context.Context, source *datasets.Source, _ *eval.Weights, options tune.Options) (err error) {
		result, err = tune.RunTrace(ctx, source, tracer, t.config.Tune, options)
		return err
	})
	if err != nil {
		return t.blame(cmd, err)
	}
	if err := safefile.WriteFile(t.out, result.Source); err != nil {
		return err
	}
	if err := t.writeErrors(result.Result); err != nil {
		return err
	}
	output := struct {
		tune.TraceResult
		Path string `json:"weights"`
	}{result, t.out}
	return t.con.Print(output, func(w io.Writer) { report.PrintTrace(w, result, t.out) })
}
