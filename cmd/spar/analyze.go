package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/analysis"
	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

func init() { register(groupLook, newAnalyzeCommand) }

// The node budgets of an analysis that is given no limit.
const (
	positionNodes = 2_000_000
	fileNodes     = 100_000 // for each move or position
)

type analyzeCommand struct {
	analystFlags
	position positionFlags
	out      string
	explain  bool
	lines    int
}

func newAnalyzeCommand(con *console.Console) *cobra.Command {
	a := new(analyzeCommand)
	cmd := &cobra.Command{
		Use:     "analyze [FILE...]",
		Aliases: []string{"analyse"},
		Short:   "Print the best lines of positions, or annotate games",
		Long: `Without a file, print the best lines of a position. With PGN files ("-" is stdin),
write their games again with a score for every move, and a mark and the better
line for each inaccuracy, mistake and blunder. With files of EPD or FEN lines,
write each as EPD with its best move, score and line.`,
		Example: `  spar analyze --moves "c3d4 f6e5" --lines 5
  spar analyze --variant chess --fen "6k1/5ppp/8/8/8/8/8/R3K3 w Q - 0 1" --explain
  spar analyze game.pgn --out annotated.pgn
  spar analyze positions.epd --engine cmd=stockfish --depth 12 --out scored.epd`,
		RunE: a.run,
	}
	a.position.add(cmd)
	a.add(cmd, con, fmt.Sprintf("%d, or %d for each move or position of a file", positionNodes, fileNodes))
	flags := cmd.Flags()
	flags.IntVar(&a.lines, "lines", 3, "show the best `N` lines of a position; for a file of them, 1 unless given")
	flags.BoolVar(&a.explain, "explain", false, "break the position's static score into its terms")
	out := outputFile(&a.out).only(".pgn", ".epd").replacing(func(flag string) bool { return flag == "" })
	flags.Var(out, "out", "write the annotated games or positions to `FILE` (default: stdout)")
	return cmd
}

func (a *analyzeCommand) run(cmd *cobra.Command, paths []string) error {
	if err := a.load(cmd, a.position.variant); err != nil {
		return err
	}
	switch given := cmd.Flags().Changed; {
	case a.lines < 1:
		return usagef("--lines must be at least 1")
	case a.explain && a.engine.Outside():
		return usagef("--explain shows Spar's own terms, which an outside engine does not have")
	case len(paths) == 0 && given("out"):
		return usagef("--out is for a file's games or positions; name a PGN or EPD file too")
	case len(paths) == 0:
		if given("workers") { // Several threads give another answer each time, so they are asked for.
			a.engine = a.engine.OnThreads(a.workers)
		}
		return a.analyzePosition(cmd.Context())
	case given("fen"), given("moves"), given("explain"):
		return usagef("--fen, --moves and --explain are for one position, not a file")
	case strings.Count(paths[0], "/") >= 3 && strings.Contains(paths[0], " "):
		if _, err := os.Stat(paths[0]); err != nil {
			return usagef("give a position with --fen")
		}
	}
	if !cmd.Flags().Changed("lines") {
		a.lines = 0
	}
	return a.analyzeFiles(cmd.Context(), paths)
}

func (a *analyzeCommand) analyzePosition(ctx context.Context) error {
	analyst, err := a.newAnalyst(ctx, nil, positionNodes)
	if err != nil {
		return err
	}
	defer analyst.Close()
	game, err := a.position.gameOf(analyst.Variant)
	if err != nil {
		return err
	}
	analyst.Lines = a.lines

	progress := a.con.Start("Searching", "nodes")
	result, err := analyst.Search(ctx, game, func(so search.Result) {
		progress.Describe(fmt.Sprintf("depth %d, %s", so.Depth, game.Position().SAN(so.Move)))
		progress.Update(so.Nodes, 0)
	})
	if err != nil {
		return err
	}
	if a.explain {
		result.Explain = analysis.Explain(game.Position(), analyst.Engine.Weights)
	}
	board := words.Board{Color: console.UseColor(a.con.Stdout)}
	return a.con.Print(result, func(w io.Writer) { result.Print(w, board) })
}

func (a *analyzeCommand) analyzeFiles(ctx context.Context, paths []string) error {
	variant, err := optionalVariant(a.config.Variant)
	if err != nil {
		return err
	}
	batch := &analysis.Batch{
		Variant: variant, Lines: a.lines, Workers: a.workers, Keep: a.con.JSON,
		ForGame:      func(v *rules.Variant) (*analysis.Analyst, error) { return a.newAnalyst(ctx, v, fileNodes) },
		ForPositions: func(text *textin.Text) (*analysis.Analyst, error) { return a.analystFor(ctx, text, fileNodes) },
		Progress:     a.con.Start("Searching", "positions").Update,
	}
	defer batch.Close()
	write := func(out io.Writer) error {
		for _, path := range paths {
			err := a.con.ReadText(path, func(text *textin.Text) error { return batch.Add(ctx, text, out) })
			if errors.Is(err, analysis.ErrLinesOfGames) {
				return usagef("--lines is for one position or a file of them, not for games")
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	var written strings.Builder
	switch {
	case a.out != "":
		err = safefile.Write(a.out, write)
	case a.con.JSON:
		err = write(&written)
	default:
		return write(a.con)
	}
	if err != nil {
		return err
	}
	return a.printBatch(batch, written.String())
}

func (a *analyzeCommand) printBatch(batch *analysis.Batch, written string) error {
	games := batch.Games()
	if games == nil {
		result := struct {
			Positions int64                `json:"positions"`
			Results   []*analysis.Position `json:"results"`
			Out       string               `json:"out,omitempty"`
		}{batch.Positions, batch.Results, a.out}
		return a.con.Print(result, func(w io.Writer) {
			fmt.Fprintf(w, "Wrote %s. Positions: %d.\n", a.out, batch.Positions)
		})
	}
	result := struct {
		analysis.Summary
		Out string `json:"out,omitempty"`
		PGN string `json:"pgn,omitempty"`
	}{*games, a.out, written}
	return a.con.Print(result, func(w io.Writer) {
		fmt.Fprintf(w, "Wrote %s. Games: %d, moves: %d, inaccuracies: %d, mistakes: %d, blunders: %d.\n",
			a.out, games.Games, games.Moves, games.Inaccuracies, games.Mistakes, games.Blunders)
	})
}
