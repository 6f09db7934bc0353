package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"
)

const (
	tunerPositions = 1_000_000
	// peerPatience is how long texel-tuner runs. Its loss by then stands for its final one.
	peerPatience  = 40 * time.Second
	lossTolerance = 1e-5
)

// tuning is one tuner's run.
type tuning struct{ seconds, passSeconds, bytesPerPosition, positionsPerSecond, peakBytes float64 }

// tunings shares slow runs between the rows that read different figures from them.
type tunings struct {
	run  func(context.Context) (tuning, error)
	done []tuning
}

func (t *tunings) probe(figure func(tuning) float64) probe {
	round := 0
	return func(ctx context.Context) (float64, error) {
		round++
		if round > len(t.done) {
			result, err := t.run(ctx)
			if err != nil {
				return 0, err
			}
			t.done = append(t.done, result)
		}
		return figure(t.done[round-1]), nil
	}
}

func (b *bench) tunerRows() []row {
	seconds := func(t tuning) float64 { return t.seconds }
	pass := func(t tuning) float64 { return 1000 * t.passSeconds }
	ours, peer := &tunings{run: b.runSparTuner}, &tunings{run: b.runTexelTuner}
	return []row{
		row{
			work: "Tune 1M positions, load included", unit: "s", peer: "texel-tuner", lessIsBetter: true,
			ours: ours.probe(seconds), theirs: peer.probe(seconds),
		}.needs("texel-tuner", b.texelTuner),
		row{
			work: "Tune 1M positions, one pass", unit: "ms", peer: "texel-tuner", lessIsBetter: true,
			ours: ours.probe(pass), theirs: peer.probe(pass),
		}.needs("texel-tuner", b.texelTuner),
		{work: "Tune 1M positions, peak memory", unit: "bytes each",
			ours: ours.probe(func(t tuning) float64 { return t.bytesPerPosition })},
	}
}

// labelledFile returns a file of a million quiet chess positions from quick self-play.
// None is there twice, since Spar would drop a repeated game and its peer would not.
func (b *bench) labelledFile(ctx context.Context) (string, error) {
	path := filepath.Join(b.scratch, "million.epd")
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	games, all := filepath.Join(b.scratch, "games"), filepath.Join(b.scratch, "all.epd")
	for _, args := range [][]string{
		{"selfplay", "--variant", "chess", "--depth", "1", "--games", "21000", "--max-imbalance", "0",
			"--win-score", "1000", "--seed", "1", "--out", games},
		{"dataset", "export", games, "--format", "epd", "--quiet", "--out", all},
	} {
		if _, err := b.runSpar(ctx, 2, args...); err != nil {
			return "", err
		}
	}
	text, err := os.ReadFile(all)
	if err != nil {
		return "", err
	}
	lines := slices.Collect(bytes.Lines(text))
	if len(lines) < tunerPositions {
		return "", fmt.Errorf("self-play gave only %d quiet positions", len(lines))
	}
	return path, os.WriteFile(path, bytes.Join(lines[:tunerPositions], nil), 0o600)
}

func (b *bench) runSparTuner(ctx context.Context) (tuning, error) {
	data, err := b.labelledFile(ctx)
	if err != nil {
		return tuning{}, err
	}
	result, err := b.runSpar(ctx, 1, "tune", data, "--variant", "chess", "--weights", "material",
		"--terms", "pieces,squares", "--workers", "1", "--out", filepath.Join(b.scratch, "tuned.toml"))
	return tuning{
		seconds: result.wallSeconds, passSeconds: result.PassSeconds,
		bytesPerPosition: result.peakBytes / result.Positions,
	}, err
}

var epochLine = regexp.MustCompile(`Epoch \d+ \(([\d.]+) eps\), error ([\d.e-]+)`)

func (b *bench) runTexelTuner(ctx context.Context) (tuning, error) {
	data, err := b.labelledFile(ctx)
	if err != nil {
		return tuning{}, err
	}
	sources := filepath.Join(b.scratch, "sources.csv")
	if err := os.WriteFile(sources, []byte(data+",0,0\n"), 0o600); err != nil {
		return tuning{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, peerPatience)
	defer cancel()
	cmd, began := onCores(ctx, 1, b.texelTuner, sources), time.Now()
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return tuning{}, err
	}
	var times, losses []float64
	var passesPerSecond float64
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if epoch := epochLine.FindStringSubmatch(lines.Text()); epoch != nil {
			loss, _ := strconv.ParseFloat(epoch[2], 64) // the pattern admits little but numbers
			passesPerSecond, _ = strconv.ParseFloat(epoch[1], 64)
			times, losses = append(times, time.Since(began).Seconds()), append(losses, loss)
		}
	}
	_ = cmd.Wait() // it runs until it is killed
	if len(losses) == 0 {
		return tuning{}, errors.New("texel-tuner reported no epoch")
	}
	final := slices.Min(losses)
	near := slices.IndexFunc(losses, func(loss float64) bool { return loss-final <= lossTolerance })
	return tuning{seconds: times[near], passSeconds: 1 / passesPerSecond}, nil
}
