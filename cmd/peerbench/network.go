package main

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
)

// tenBuckets is the list of bullet's example.
const tenBuckets = "0,1,2,3,4,4,5,5,6,6,6,6,7,7,7,7,8,8,8,8,8,8,8,8,9,9,9,9,9,9,9,9"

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
		ours:   b.trainedRate("buckets.net", "--royal-buckets", tenBuckets, "--output-buckets", "8"),
		theirs: b.trainedRate("plain.net"),
	}, row{
		work: "Train a network of 64, two cores", unit: "positions/s", peer: "one core",
		ours: b.trainingRate(2), theirs: b.trainingRate(1),
	})
}

// trainedRate searches by a network that it trains the first time, with some flags.
func (b *bench) trainedRate(name string, flags ...string) probe {
	return func(ctx context.Context) (float64, error) {
		path := filepath.Join(b.scratch, name)
		if _, err := os.Stat(path); err != nil {
			data, err := b.manyGames(ctx)
			if err != nil {
				return 0, err
			}
			args := []string{"tune", data, "--network", "--max-positions", "2000000", "--epochs", "3", "--out", path}
			if _, err := b.runSpar(ctx, 2, append(args, flags...)...); err != nil {
				return 0, err
			}
		}
		return b.sparRate("bench", "--weights", path)(ctx)
	}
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
