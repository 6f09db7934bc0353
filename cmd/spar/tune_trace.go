package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/configs"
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
	flags.Var(engineSpec(&f.spec), "trace",
		"tune the terms of the program in `SPEC`, which has cmd=, arg=, dir=, git= and build= as an engine does")
	flags.StringVar(&f.tracer.Format, "format", "",
		"write those terms as `FORMAT`: c, go, rust, json, toml or terms (default: by the ending of --out)")
	flags.StringVar(&f.tracer.Package, "package", "weights", "`NAME` of their package for Go")
	flags.Var(repeated(inputFile, &f.tracer.Rewrite), "rewrite",
		"put the new weights of those terms into the engine's source `FILE`; repeat it for more")
}

// check refuses the flags that would have no effect.
func (f *traceFlags) check(cmd *cobra.Command) error {
	switch given := cmd.Flags().Changed; {
	case given("trace") && given("weights"):
		return usagef("--weights is for Spar's own terms; a tracer prints the weights that it starts from")
	case !given("trace") && (given("format") || given("package")):
		return usagef("--format and --package need --trace; spar weights export writes Spar's own weights as code")
	case !given("trace") && given("rewrite"):
		return usagef("--rewrite needs --trace, whose terms it puts into their engine's source")
	case !given("out") && (given("format") || given("package")):
		return usagef("--format and --package are for --out; --rewrite keeps each file's own")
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
	isPlayer := len(program.Options) > 0 || program.OptionsFile != "" || program.Limit != (engine.Limit{})
	if len(program.Command) == 0 || isPlayer {
		return tune.Tracer{}, usagef("--trace %s: a tracer has cmd=, arg=, dir=, git= and build=, "+
			"but no weights, options or limits", f.spec)
	}
	program, err = program.Ready(ctx, con.Note)
	tracer := f.tracer
	tracer.Command, tracer.Dir = program.Command, program.Dir
	tracer.Format = cmp.Or(tracer.Format, traceFormats[strings.ToLower(filepath.Ext(out))])
	return tracer, err
}

// traceFormats are those that the endings of --out imply.
var traceFormats = map[string]string{
	".c": "c", ".h": "c", ".cc": "c", ".cpp": "c", ".hpp": "c",
	".go": "go", ".rs": "rust", ".json": "json", ".toml": "toml",
}

func (t *tuneCommand) runTrace(cmd *cobra.Command, paths []string) error {
	tracer, err := t.trace.ready(cmd.Context(), t.con, t.out)
	if err != nil {
		return err
	}
	defer memory.CollectOften()()
	t.weights = configs.Material // which every game has
	data, err := t.open(cmd.Context(), paths)
	if err != nil {
		return err
	}
	defer data.close()
	result, err := tune.RunTrace(cmd.Context(), data.source, tracer, t.config.Tune, t.tuneOptions())
	if err != nil {
		return t.blame(cmd, err)
	}
	return t.deliverTrace(result)
}

func (t *tuneCommand) deliverTrace(result tune.TraceResult) error {
	written := t.trace.tracer.Rewrite
	if t.out != "" {
		written = slices.Concat([]string{t.out}, written)
		if err := safefile.WriteFile(t.out, result.Source); err != nil {
			return err
		}
	}
	if err := t.writeErrors(result.Result); err != nil {
		return err
	}
	output := struct {
		tune.TraceResult
		Path    string        `json:"weights,omitempty"`
		Changes []tune.Change `json:"changes,omitzero"`
	}{TraceResult: result, Path: t.out}
	if len(t.trace.tracer.Rewrite) > 0 {
		changes, err := t.rewrite(result)
		if err != nil {
			return err
		}
		output.Changes = changes
	}
	return t.con.Print(output, func(w io.Writer) {
		report.PrintTrace(w, result, strings.Join(written, ", "))
		if output.Changes != nil {
			fmt.Fprintln(w)
			printChanges(w, output.Changes)
		}
	})
}
