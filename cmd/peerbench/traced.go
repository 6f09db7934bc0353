package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

const tracers = 2

func (b *bench) traceRows() []row {
	traced := &tunings{run: b.tuneTrace}
	work := fmt.Sprintf("Tune 1M traced positions, %d terms", tracedTerms)
	return []row{
		{work: work, unit: "s", peer: "the tracer alone", lessIsBetter: true,
			ours: traced.probe(func(t tuning) float64 { return t.seconds }), theirs: b.tracerSeconds},
		{work: work + ", peak memory", unit: "bytes each",
			ours: traced.probe(func(t tuning) float64 { return t.bytesPerPosition })},
	}
}

func (b *bench) tuneTrace(ctx context.Context) (tuning, error) {
	data, self, err := b.traceInputs(ctx)
	if err != nil {
		return tuning{}, err
	}
	result, err := b.runSpar(ctx, tracers, "tune", data, "--variant", "chess", "--trace", "cmd="+self+",arg=-tracer",
		"--workers", fmt.Sprint(tracers), "--out", filepath.Join(b.scratch, "traced.h"))
	return tuning{
		seconds: result.wallSeconds, passSeconds: result.PassSeconds,
		bytesPerPosition: result.peakBytes / result.Positions,
	}, err
}

// tracerSeconds is how long as many tracers take for the same positions, without Spar.
func (b *bench) tracerSeconds(ctx context.Context) (float64, error) {
	data, self, err := b.traceInputs(ctx)
	if err != nil {
		return 0, err
	}
	text, err := os.ReadFile(data)
	if err != nil {
		return 0, err
	}
	var group errgroup.Group
	var shares [][]byte
	for lines := range slices.Chunk(slices.Collect(bytes.Lines(text)), tunerPositions/tracers) {
		shares = append(shares, bytes.Join(lines, nil))
	}
	began := time.Now()
	for _, share := range shares {
		cmd := onCores(ctx, tracers, self, "-tracer")
		cmd.Stdin = bytes.NewReader(share)
		group.Go(cmd.Run)
	}
	err = group.Wait()
	return time.Since(began).Seconds(), err
}

func (b *bench) traceInputs(ctx context.Context) (data, tracer string, err error) {
	tracer, err = os.Executable()
	if err == nil {
		data, err = b.labelledFile(ctx)
	}
	return data, tracer, err
}
