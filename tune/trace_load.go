package tune

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/ordered"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/tune/internal/fit"
	"github.com/sparchess/spar/tune/internal/trace"
)

const (
	tracerPatience = 20 * time.Second
	// chunkPositions is about as many as go to a tracer at once.
	chunkPositions = 2048
	// auditPositions is about as many as it takes to find a wrong trace out.
	auditPositions = 1 << 17
)

// A traceLoad passes a loader's positions through a tracer.
type traceLoad struct {
	*traced
	in       *loader
	resolver *resolver
	batches  sync.Pool

	audit       *trace.Audit
	auditStride int
	restSquares float64
	misreadings misreadings
	sides       sideCheck
}

func (e *traced) load(ctx context.Context, in *loader) (fit.Problem, error) {
	l := &traceLoad{traced: e, in: in, auditStride: int(1 + in.expected/auditPositions)}
	if in.settings.Resolve {
		l.resolver = newResolver(eval.Material(in.source.Variant()))
	}
	err := trace.Run{
		Command: e.tracer.Command, Dir: e.tracer.Dir, Workers: in.options.Workers,
		Patience: cmp.Or(e.tracer.Patience, tracerPatience),
		Ready:    l.ready, Produce: l.produce,
	}.Do(ctx)
	if err != nil {
		return fit.Problem{}, err
	}
	e.result.Rest.RMS = roundToHundredths(math.Sqrt(l.restSquares / float64(max(in.data.Positions, 1))))
	if err := l.review(); err != nil {
		return fit.Problem{}, err
	}
	return fit.Problem{Model: e.Model, Layout: e.layout, Prior: e.families}, nil
}

func (l *traceLoad) ready(terms []trace.Term) error {
	// Names that cannot be written are better refused now than after the work.
	if _, err := l.tracer.source(terms); err != nil {
		return err
	}
	l.audit = trace.NewAudit(terms)
	l.batches.New = func() any { return fit.NewBatch(l.layout) }
	chosen, err := newTraceModel(terms, l.in.settings)
	if err != nil {
		return err
	}
	l.result.files, err = findInSource(l.tracer.Rewrite, chosen)
	if err != nil {
		return err
	}
	l.traceModel, err = newTraceModel(terms, l.in.settings, l.result.files.held()...)
	return err
}

func (l *traceLoad) produce(ctx context.Context, emit func(trace.Job) error) error {
	_, err := datasets.Scan(ctx, l.in.source, l.in.scan, l.cut, func(chunks []trace.Job) error {
		return ordered.EmitAll(slices.Values(chunks), emit)
	})
	return err
}

// cut makes chunks of whole games.
func (l *traceLoad) cut(rows iter.Seq[*datasets.Row]) (chunks []trace.Job, _ error) {
	const usualFENBytes = 64
	var open *chunk
	for row, position := range l.resolver.positions(rows) {
		label := l.in.label(row)
		if open == nil || len(open.labels) >= chunkPositions && label.Game != open.labels[len(open.labels)-1].Game {
			room := chunkPositions + chunkPositions/8
			open = &chunk{load: l, labels: make([]fit.Label, 0, room), fens: make([]byte, 0, room*usualFENBytes)}
			chunks = append(chunks, open)
		}
		open.turns = append(open.turns, position.Turn())
		open.labels = append(open.labels, label)
		open.fens = append(position.AppendFEN(open.fens), '\n')
	}
	return chunks, nil
}

// A chunk is a [trace.Job].
type chunk struct {
	load   *traceLoad
	fens   []byte
	labels []fit.Label
	turns  []rules.Side

	taken                    int
	batch                    *fit.Batch
	audited                  []trace.Answer // every auditStride-th
	restSquares, largestRest float64
	misreadings              misreadings
	sides                    sideCheck
}

func (c *chunk) FENs() []byte { return c.fens }

func (c *chunk) Take(answer *trace.Answer) {
	if c.taken == 0 {
		c.batch = c.load.batches.Get().(*fit.Batch)
	}
	if c.taken%c.load.auditStride == 0 {
		kept := *answer
		kept.Counts = slices.Clone(answer.Counts)
		c.audited = append(c.audited, kept)
	}
	label := c.labels[c.taken]
	c.batch.Begin(label)
	c.load.pack(c.batch.Builder, answer, label.Result)
	c.restSquares += square(answer.Rest)
	c.largestRest = max(c.largestRest, math.Abs(answer.Rest))
	c.misreadings.add(c.turns[c.taken], answer)
	c.sides.add(label.Game, c.turns[c.taken], c.load.lead(answer), label.Result)
	c.taken++
}

func (c *chunk) Merge() error {
	l := c.load
	for i, answer := range c.audited {
		l.audit.Add(c.labels[i*l.auditStride].Game, answer)
	}
	l.restSquares += c.restSquares
	l.result.Rest.Largest = max(l.result.Rest.Largest, roundToHundredths(c.largestRest))
	l.misreadings.merge(c.misreadings)
	l.sides.merge(&c.sides)
	defer l.batches.Put(c.batch)
	return l.in.merge(c.batch)
}
