// Peerbench measures Spar beside its peers and prints the table of
// docs/performance.md. Run it from the repository's root on an idle machine:
//
//	go run ./cmd/peerbench
//
// It finds both Stockfishes by itself. Rows for other peers appear when their programs
// are named; see -help. Every program runs as a process of its own, the two sides
// of a row take turns, and each figure is a median.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
)

// bench holds the programs under test.
type bench struct {
	spar, stockfish, fairy, engine, fastchess, texelTuner string

	positions int64 // for the streaming rows
	data      string

	scratch string
	rounds  int
	only    *regexp.Regexp
}

func main() {
	var b bench
	flag.StringVar(&b.spar, "spar", "", "Spar's `binary` (default: built from this tree)")
	flag.StringVar(&b.stockfish, "stockfish", findProgram("stockfish"), "Stockfish's `binary`")
	flag.StringVar(&b.fairy, "fairy-stockfish", findProgram("fairy-stockfish"), "Fairy-Stockfish's `binary`")
	flag.StringVar(&b.engine, "engine", "", "another UCI chess engine's `binary`, for a search row")
	flag.StringVar(&b.fastchess, "fastchess", "", "fastchess's `binary`, for the runner row")
	flag.StringVar(&b.texelTuner, "texel-tuner", "",
		"texel-tuner's `binary`, built for material and squares on one thread")
	flag.Int64Var(&b.positions, "positions", 0, "train on `N` positions in the streaming rows, such as 100000000")
	flag.StringVar(&b.data, "data", "", "a chess `dataset` for the streaming and bucket rows (default: played afresh)")
	flag.IntVar(&b.rounds, "rounds", 5, "take the median of `N` rounds")
	only := flag.String("only", "", "measure only the rows that match `REGEXP`")
	tracer := flag.Bool("tracer", false, "act as the tracer of the rows that tune one")
	flag.Parse()
	if *tracer {
		if runTracer(os.Stdin, os.Stdout) != nil {
			os.Exit(1)
		}
		return
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := b.run(ctx, *only)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "peerbench:", err)
		os.Exit(1)
	}
}

func findProgram(program string) string {
	for _, name := range []string{program, "/usr/games/" + program} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

func (b *bench) run(ctx context.Context, only string) (err error) {
	if b.only, err = regexp.Compile("(?i)" + only); err != nil {
		return err
	}
	if b.rounds < 1 {
		return fmt.Errorf("-rounds must be at least 1, not %d", b.rounds)
	}
	if b.scratch, err = os.MkdirTemp("", "peerbench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if b.spar == "" {
		b.spar = filepath.Join(b.scratch, "spar.exe")
		build := exec.CommandContext(ctx, "go", "build", "-o", b.spar, "./cmd/spar")
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("building Spar: %w: %s", err, output)
		}
	}

	fmt.Println("| Work | Unit | Spar | Against | Its figure | Ratio |")
	fmt.Println("|---|---|--:|---|--:|--:|")
	for _, r := range b.rows() {
		if !b.only.MatchString(r.work) {
			continue
		}
		if r.missing != "" {
			fmt.Fprintf(os.Stderr, "skipping %q: it needs -%s\n", r.work, r.missing)
			continue
		}
		line, err := r.measure(ctx, b.rounds)
		if err != nil {
			return fmt.Errorf("%s: %w", r.work, err)
		}
		fmt.Println(line)
	}
	return nil
}
