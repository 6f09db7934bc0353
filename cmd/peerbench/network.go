package main

import (
	"context"
	"os"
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
		work: "Search by network with buckets, chess", unit: "nodes/s", peer: "without",
		ours: b.bucketedRate, theirs: b.sparRate("bench", "--variant", "chess", "--weights", "network"),
	}, row{
		work: "Train a network of 64, two cores", unit: "positions/s", peer: "one core",
		ours: b.trainingRate(2), theirs: b.trainingRate(1),
	})
}

// bucketedRate searches by the shipped network, trained a little further with the buckets of bullet's example.
func (b *bench) bucketedRate(ctx context.Context) (float64, error) {
	const list = "0,1,2,3,4,4,5,5,6,6,6,6,7,7,7,7,8,8,8,8,8,8,8,8,9,9,9,9,9,9,9,9"
	path := filepath.Join(b.scratch, "buckets.net")
	if _, err := os.Stat(path); err != nil {
		data, err := b.labelledFile(ctx)
		if err != nil {
			return 0, err
		}
		_, err = b.runSpar(ctx, 2, "tune", data, "--variant", "chess", "--network", "--weights", "network",
			"--royal-buckets", list, "--output-buckets", "8", "--epochs", "1", "--rate", "0.001", "--out", path)
		if err != nil {
			return 0, err
		}
	}
	return b.sparRate("bench", "--weights", path)(ctx)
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
