package main

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// The probes of searching and playing.

func nodesPerSecond(r sparResult) float64 { return r.Nodes / r.Seconds }
func gamesPerHour(r sparResult) float64   { return r.Games / r.Seconds * 3600 }

func (b *bench) sparRate(args ...string) probe {
	return func(ctx context.Context) (float64, error) {
		result, err := b.runSpar(ctx, 1, args...)
		return nodesPerSecond(result), err
	}
}

func (b *bench) searchRate(game string) probe {
	return b.sparRate("bench", "--variant", game, "--weights", "material")
}

func (b *bench) perftRate(game string) probe {
	depth := map[string]string{"chess": "6", "quangtrung": "6", "princes": "5"}[game]
	return b.sparRate("perft", "--variant", game, "--depth", depth)
}

type selfplayRun struct {
	game, weights         string
	nodes, games, workers int
}

func (b *bench) selfplayRate(run selfplayRun, rate func(sparResult) float64) probe {
	return func(ctx context.Context) (float64, error) {
		dir := filepath.Join(b.scratch, "selfplay")
		defer os.RemoveAll(dir)
		result, err := b.runSpar(ctx, run.workers, "selfplay", "--variant", run.game, "--weights", run.weights,
			"--nodes", strconv.Itoa(run.nodes), "--games", strconv.Itoa(run.games), "--seed", "1",
			"--workers", strconv.Itoa(run.workers), "--out", dir)
		return rate(result), err
	}
}

// runnerGames is the length of the runner row's match. Both runners play the same
// openings to the end, and write them as PGN.
const runnerGames = 24

// openingBook writes the benchmark's earliest positions as a book.
func (b *bench) openingBook(ctx context.Context, lines int) (string, error) {
	fens, err := b.benchPositions(ctx, "chess")
	if err != nil {
		return "", err
	}
	path := filepath.Join(b.scratch, "book.epd")
	return path, os.WriteFile(path, []byte(strings.Join(fens[:lines], "\n")+"\n"), 0o600)
}

// refereeRate runs a command that plays runnerGames to the end, from so many openings.
func (b *bench) refereeRate(ctx context.Context, openings int, command ...string) (float64, error) {
	book, err := b.openingBook(ctx, openings)
	if err != nil {
		return 0, err
	}
	dir := filepath.Join(b.scratch, command[0])
	defer os.RemoveAll(dir)
	result, err := b.runSpar(ctx, 1, append(command, "--variant", "chess",
		"--nodes", "1000", "--games", strconv.Itoa(runnerGames), "--book", book, "--book-order", "sequential",
		"--win-plies", "0", "--draw-plies", "0", "--max-plies", "0", "--workers", "1", "--out", dir)...)
	return result.Games / result.wallSeconds, err
}

func (b *bench) runnerRate(ctx context.Context) (float64, error) {
	engine := "cmd=" + b.stockfish + ",option.Use NNUE=false"
	return b.refereeRate(ctx, runnerGames/2, "tournament", "--engine", "name=a,"+engine, "--engine", "name=b,"+engine)
}

// fastchessRate has Stockfish play itself, so many times from each of so many openings.
func (b *bench) fastchessRate(openings, each int) probe {
	return func(ctx context.Context) (float64, error) {
		book, err := b.openingBook(ctx, openings)
		if err != nil {
			return 0, err
		}
		cmd := onCores(ctx, 1, b.fastchess,
			"-engine", "name=a", "cmd="+b.stockfish, "-engine", "name=b", "cmd="+b.stockfish,
			"-each", "nodes=1000", "option.Use NNUE=false", "-openings", "file="+book, "format=epd", "order=sequential",
			"-rounds", strconv.Itoa(openings), "-games", strconv.Itoa(each),
			"-concurrency", "1", "-pgnout", "file=fastchess.pgn")
		cmd.Dir = b.scratch
		_, used, err := timed(cmd)
		return float64(openings*each) / used.wallSeconds, err
	}
}

// outsideSelfplayRate plays each opening once and to the end, and writes every score.
func (b *bench) outsideSelfplayRate(ctx context.Context) (float64, error) {
	return b.refereeRate(ctx, runnerGames, "selfplay", "--engine", "cmd="+b.stockfish+",option.Use NNUE=false")
}

func (b *bench) benchPositions(ctx context.Context, game string) ([]string, error) {
	result, err := b.runSpar(ctx, 1, "bench", "--variant", game, "--weights", "material", "--depth", "1")
	return result.FENs, err
}
