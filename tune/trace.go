package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/token"
	"math"
	"slices"
	"time"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/tune/internal/fit"
	"github.com/sparchess/spar/tune/internal/trace"
)

// A Tracer is a program that lists the terms of an evaluation, and their counts
// in each position. docs/engines.md has the protocol.
type Tracer struct {
	// Command is the program and its arguments. It runs without a shell.
	Command []string
	// Dir is its working folder, if not the current one.
	Dir string
	// Patience is how long it may neither read nor print; 0 is 20 seconds.
	Patience time.Duration

	// Format is that of [TraceResult.Source]: c, go, rust, json, toml or terms, which is
	// the tracer's own lines. Empty means terms.
	Format string
	// Package names the package of Go source; empty means "weights".
	Package string

	// Rewrite names the files of the engine's source that hold the weights. RunTrace checks, as soon as
	// the tracer is ready, that they have every tuned term. [TraceResult.Rewrite] changes them.
	Rewrite []string
}

func (t Tracer) source(terms []trace.Term) ([]byte, error) {
	switch t.Format {
	case "c":
		return trace.C(terms)
	case "go":
		name := cmp.Or(t.Package, "weights")
		if !token.IsIdentifier(name) || name == "_" {
			return nil, setting.Invalid("package", "must be a Go identifier, not %q", name)
		}
		return trace.Go(terms, name)
	case "rust":
		return trace.Rust(terms)
	case "json":
		return trace.JSON(terms)
	case "toml":
		return trace.TOML(terms)
	case "terms", "":
		return trace.Lines(terms), nil
	}
	return nil, setting.Invalid("format", "must be c, go, rust, json, toml or terms, not %q", t.Format)
}

// TraceResult is a tracer's new weights and the evidence for them. Its Terms are
// all the tracer's, in their order; it has no Weights and no Pieces.
type TraceResult struct {
	Result
	// Source is the new weights, with names such as table[12] gathered into arrays.
	Source []byte `json:"-"`
	// Rest is the part of the tracer's scores that its terms do not explain. It stays
	// as a constant of each position.
	Rest struct {
		RMS     float64 `json:"rms"`
		Largest float64 `json:"largest"`
		// MovesWith names the terms whose counts it follows, as when they are traced wrongly.
		// They keep their starting weights.
		MovesWith []string `json:"moves_with"`
	} `json:"rest"`
	// ApproximateErrors says that there were too many weights to relate them all, so that the errors are nil.
	ApproximateErrors bool `json:"approximate_errors"`

	files engineSource
}

// RunTrace is [Run] for the terms of a tracer, of which it starts one for each
// worker. The weights keep the tracer's scale. Settings.Terms, if any, names the
// only terms to tune; there and in Freeze a name covers a whole array or row.
func RunTrace(
	ctx context.Context, source *datasets.Source, tracer Tracer, settings Settings, options Options,
) (TraceResult, error) {
	t, err := newTuning(settings, options)
	if err != nil {
		return TraceResult{}, err
	}
	if _, err := tracer.source(nil); err != nil {
		return TraceResult{}, err
	}
	switch {
	case len(tracer.Command) == 0:
		return TraceResult{}, errors.New("the tracer has no command")
	case settings.Symmetric:
		return TraceResult{}, setting.Invalid("symmetric",
			"is for Spar's own tables; let the tracer give mirrored squares one index")
	}
	e := &traced{tracer: tracer}
	e.result.Result, err = t.run(ctx, source, e)
	if err != nil {
		return TraceResult{}, err
	}
	return e.result, nil
}

// traced is the evaluation of a tracer.
type traced struct {
	tracer Tracer
	*traceModel
	adopted []trace.Term
	result  TraceResult // but for its Result
}

// beforeFit refuses a unit so coarse that the weights cannot be whole numbers of it.
func (e *traced) beforeFit(_ context.Context, _ *tuning, f *fit.Fitter, result *Result) error {
	const mostRounding = 0.02 // of the score, in logits: about 3 centipawns
	const advice = "the new weights are whole numbers, so trace in a finer unit, such as centipawns"
	if err := e.result.files.checkUsage(f.Usage); err != nil {
		return err
	}
	for i, term := range e.terms {
		usage := f.Usage[i]
		usualCount := (usage.Middlegame + usage.Endgame) / float64(max(usage.Positions, 1))
		for _, weight := range term.Weights {
			if math.Abs(weight-math.Round(weight))*usualCount*max(f.Slope, f.OwnSlope) > mostRounding {
				return fmt.Errorf("rounding the weight %v of %s would change the score; %s", weight, term.Name, advice)
			}
		}
	}
	if f.Slope > fit.MaxK/2*fit.SlopePerK && result.Games >= fewestGames {
		return fmt.Errorf("one unit of the tracer's score is worth a quarter of a Pawn or more; %s", advice)
	}
	return nil
}

func (e *traced) adopt(_ *tuning, f *fit.Fitter, weights []float64, result *Result) []float64 {
	saved := slices.Clone(weights)
	e.adopted = slices.Clone(e.terms)
	for i := range e.adopted {
		for half := range 2 {
			weight := min(max(weights[2*i+half]/f.Slope, -trace.MaxNumber), trace.MaxNumber)
			whole := float64(int64(math.Round(weight))) // An integer has no negative zero.
			e.adopted[i].Weights[half], saved[2*i+half] = whole, whole*f.Slope
		}
	}
	result.K = f.Slope / fit.SlopePerK
	return saved
}

func (e *traced) describe(ctx context.Context, _ *tuning, f *fit.Fitter, _ []float64, result *Result) (err error) {
	var standard []float64
	if result.NoErrors == "" {
		if standard, err = f.StandardErrors(ctx, result.ridge()); err != nil {
			return err
		}
	}
	for i, term := range e.adopted {
		estimate := TermEstimate{
			Term: term.Name, Middlegame: eval.Score(term.Weights[0]), Endgame: eval.Score(term.Weights[1]),
			Observations: f.Usage[i].Positions,
		}
		if e.Tunes(i) {
			estimate.setErrors(standard, i, f.Slope)
		}
		result.Terms = append(result.Terms, estimate)
	}
	e.result.files.adopt(e.adopted, e.Tunes)
	e.result.ApproximateErrors = e.Parameters() > fit.MaxDense
	e.result.Source, err = e.tracer.source(e.adopted)
	return err
}
