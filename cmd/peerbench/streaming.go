package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/sparchess/spar/internal/units"
)

// streamingRows train on more positions than fit in the memory that Spar is given.
func (b *bench) streamingRows() []row {
	// That is 1 GB for 100 million positions. A small trial still needs room for the trainer.
	const bytesEach, leastBytes = 10, 250e6
	limit := max(bytesEach*b.positions, leastBytes)
	train := func(limit int64) *tunings {
		return &tunings{run: func(ctx context.Context) (tuning, error) { return b.trainWithin(ctx, limit) }}
	}
	rate := func(t tuning) float64 { return t.positionsPerSecond }
	peak := func(t tuning) float64 { return t.peakBytes / 1e6 }
	streamed, held, given := train(limit), train(0), ""
	if b.positions > 0 {
		given = "yes"
	}
	work := fmt.Sprintf("Train on %s positions streamed in %d MB", units.Rate(float64(b.positions)), limit/1e6)
	return []row{
		row{
			work: work, unit: "positions/s", peer: "in memory", ours: streamed.probe(rate), theirs: held.probe(rate),
		}.needs("positions", given),
		row{
			work: work + ", peak memory", unit: "MB", peer: "in memory", lessIsBetter: true,
			ours: streamed.probe(peak), theirs: held.probe(peak),
		}.needs("positions", given),
	}
}

// trainWithin trains for an epoch on two cores, within some bytes of memory unless that is 0.
func (b *bench) trainWithin(ctx context.Context, limit int64) (tuning, error) {
	data, err := b.manyGames(ctx)
	if err != nil {
		return tuning{}, err
	}
	cmd := onCores(ctx, 2, b.spar, "tune", data, "--network", "--epochs", "1", "--workers", "2", "--json",
		"--max-positions", strconv.FormatInt(b.positions, 10), "--out", filepath.Join(b.scratch, "streamed.net"))
	if limit > 0 {
		cmd.Env = append(cmd.Env, fmt.Sprint("GOMEMLIMIT=", limit))
	}
	result, err := readSpar(cmd)
	switch {
	case err != nil:
		return tuning{}, err
	case result.Positions < 0.95*float64(b.positions):
		return tuning{}, fmt.Errorf("%s has only %.0f quiet positions", data, result.Positions)
	case limit == 0 && result.StreamedBytes > 0:
		return tuning{}, fmt.Errorf("this machine cannot hold %d positions in memory", b.positions)
	case limit > 0 && result.StreamedBytes == 0:
		return tuning{}, fmt.Errorf("%d positions are too few to be streamed", b.positions)
	}
	return tuning{positionsPerSecond: result.PositionsPerSecond, peakBytes: result.peakBytes}, nil
}

// manyGames returns a dataset of enough quiet positions: the given one, or one from the quickest self-play.
func (b *bench) manyGames(ctx context.Context) (string, error) {
	const quietEach = 47 // positions in a game, at least
	if b.data != "" {
		return b.data, nil
	}
	dir := filepath.Join(b.scratch, "many")
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	_, err := b.runSpar(ctx, 2, "selfplay", "--variant", "chess", "--weights", "network", "--depth", "1",
		"--games", strconv.FormatInt(max(b.positions, tunerPositions)/quietEach+1, 10),
		"--max-imbalance", "0", "--win-score", "1000", "--seed", "1", "--out", dir)
	return dir, err
}
