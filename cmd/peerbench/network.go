package main

import (
	"context"
	"path/filepath"
	"strconv"
)

func (b *bench) networkRows() (rows []row) {
	for _, game := range games {
		rows = append(rows, row{
			work: "Search by network, " + game, unit: "nodes/s", peer: "Spar's tuned",
			ours:   b.sparRate("bench", "--variant", game, "--weights", "network"),
			theirs: b.sparRate("bench", "--variant", game, "--weights", "tuned"),
		})
	}
	return append(rows, row{
		work: "Train a network of 64, two cores", unit: "positions/s", peer: "one core",
		ours: b.trainingRate(2), theirs: b.trainingRate(1),
	})
}

// trainingRate leaves out the time that loading takes.
func (b *bench) trainingRate(cores int) probe {
	return func(ctx context.Context) (float64, error) {
		data, err := b.labelledFile(ctx)
		if err != nil {
			return 0, err
		}
		result, err := b.runSpar(ctx, cores, "tune", data, "--variant", "chess",
			"--network", "--hidden", "64", "--epochs", "3",
			"--workers", strconv.Itoa(cores), "--out", filepath.Join(b.scratch, "trained.net"))
		return result.PositionsPerSecond, err
	}
}
