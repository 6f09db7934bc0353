package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// engine is a UCI peer. The dialogue is kept bare, so that none of Spar's own
// code stands between the peer and the clock.
type engine struct {
	input  io.Writer
	output *bufio.Scanner
}

// withEngine starts a peer on one core with its classical evaluation, and lets use measure it.
func withEngine(ctx context.Context, program string, use func(engine) (float64, error)) (float64, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	cmd := onCores(ctx, 1, program)
	input, err := cmd.StdinPipe()
	if err != nil {
		return 0, err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return 0, err
	}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	defer func() {
		cancel()
		_ = cmd.Wait() // it was killed
	}()
	e := engine{input, bufio.NewScanner(output)}
	const setUp = "uci\nsetoption name Use NNUE value false\nsetoption name Hash value 16\nisready"
	if _, _, err := e.ask(setUp, "readyok"); err != nil {
		return 0, err
	}
	return use(e)
}

var nodeCount = regexp.MustCompile(`(?: nodes|^Nodes searched:) (\d+)`)

// ask sends commands and reads up to the line that starts with until. It returns
// the last count of nodes on the way, and the seconds that it took.
func (e engine) ask(commands, until string) (nodes, seconds float64, err error) {
	began := time.Now()
	if _, err := fmt.Fprintln(e.input, commands); err != nil {
		return 0, 0, err
	}
	for e.output.Scan() {
		if count := nodeCount.FindStringSubmatch(e.output.Text()); count != nil {
			nodes, _ = strconv.ParseFloat(count[1], 64) // digits always parse
		}
		if strings.HasPrefix(e.output.Text(), until) {
			return nodes, time.Since(began).Seconds(), nil
		}
	}
	return 0, 0, fmt.Errorf("the engine never said %q", until)
}

// engineRate has a peer search the positions of Spar's benchmark for a game, to the
// same depth and each from empty tables.
func (b *bench) engineRate(program, game string) probe {
	return func(ctx context.Context) (float64, error) {
		fens, err := b.benchPositions(ctx, game)
		if err != nil {
			return 0, err
		}
		return withEngine(ctx, program, func(e engine) (float64, error) {
			var variant string
			if game != "chess" {
				variant = "setoption name UCI_Variant value " + game + "\n"
			}
			var allNodes, allSeconds float64
			for _, fen := range fens {
				if _, _, err := e.ask(variant+"ucinewgame\nposition fen "+fen+"\nisready", "readyok"); err != nil {
					return 0, err
				}
				nodes, seconds, err := e.ask("go depth 12", "bestmove")
				if err != nil {
					return 0, err
				}
				allNodes, allSeconds = allNodes+nodes, allSeconds+seconds
			}
			return allNodes / allSeconds, nil
		})
	}
}

func (b *bench) stockfishPerftRate(ctx context.Context) (float64, error) {
	return withEngine(ctx, b.stockfish, func(e engine) (float64, error) {
		nodes, seconds, err := e.ask("position startpos\ngo perft 6", "Nodes searched")
		return nodes / seconds, err
	})
}
