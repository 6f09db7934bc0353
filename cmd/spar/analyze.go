package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/analysis"
	"github.com/sparchess/spar/cmd/spar/internal/report"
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

	// A call's files hold games or positions, so one of these stays nil.
	annotator *analysis.Annotator
	analyst   *analysis.Analyst
	found     analyzedPositions
	analysts  map[*rules.Variant]*analysis.Analyst // all that are to be closed
}

type analyzedPositions struct {
	Positions int64                `json:"positions"`
	Results   []*analysis.Position `json:"results"`
	Out       string               `json:"out,omitempty"`
}

func newAnalyzeCommand(con *console) *cobra.Command {
	a := &analyzeCommand{analysts: map[*rules.Variant]*analysis.Analyst{}}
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
	flags.StringVar(&a.out, "out", "", "write the annotated games or positions to `FILE` (default: stdout)")
	return cmd
}

func (a *analyzeCommand) run(cmd *cobra.Command, paths []string) error {
	if err := a.load(cmd, a.position.variant); err != nil {
		return err
	}
	switch given := cmd.Flags().Changed; {
	case a.lines < 1:
		return usagef("--lines must be at least 1")
	case a.explain && a.isOutside():
		return usagef("--explain shows Spar's own terms, which an outside engine does not have")
	case len(paths) == 0 && given("out"):
		return usagef("--out is for a file's games or positions; name a PGN or EPD file too")
	case len(paths) == 0:
		return a.analyzePosition(cmd.Context())
	case given("fen"), given("moves"), given("explain"):
		return usagef("--fen, --moves and --explain are for one position, not a file")
	case strings.Count(paths[0], "/") >= 7 && strings.Contains(paths[0], " "):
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

	progress := a.con.startProgress("Searching", "nodes")
	result, err := analyst.Search(ctx, game, func(so search.Result) {
		progress.describe(fmt.Sprintf("depth %d, %s", so.Depth, game.Position().SAN(so.Move)))
		progress.update(so.Nodes, 0)
	})
	if err != nil {
		return err
	}
	if a.explain {
		result.Explain = analysis.Explain(game.Position(), analyst.Engine.Weights)
	}
	return a.con.print(result, func(w io.Writer) { result.Print(w, report.Board{Color: useColor(a.con.stdout)}) })
}

func (a *analyzeCommand) analyzeFiles(ctx context.Context, paths []string) (err error) {
	bar := a.con.startProgress("Searching", "positions")
	defer func() {
		for _, analyst := range a.analysts {
			if analyst != nil {
				analyst.Close()
			}
		}
	}()
	write := func(out io.Writer) error {
		for _, path := range paths {
			if err := a.con.readText(path, func(text *textin.Text) error { return a.analyzeFile(ctx, text, out, bar) }); err != nil {
				return err
			}
		}
		return nil
	}
	var written strings.Builder
	switch {
	case a.out != "":
		err = safefile.Write(a.out, write)
	case a.con.json:
		err = write(&written)
	default:
		return write(a.con)
	}
	if err != nil {
		return err
	}
	if a.annotator == nil {
		a.found.Out = a.out
		return a.con.print(a.found, func(w io.Writer) { fmt.Fprintf(w, "Wrote %s. Positions: %d.\n", a.out, a.found.Positions) })
	}
	result := struct {
		analysis.Summary
		Out string `json:"out,omitempty"`
		PGN string `json:"pgn,omitempty"`
	}{a.annotator.Summary, a.out, written.String()}
	return a.con.print(result, func(w io.Writer) {
		fmt.Fprintf(w, "Wrote %s. Games: %d, moves: %d, inaccuracies: %d, mistakes: %d, blunders: %d.\n",
			a.out, result.Games, result.Moves, result.Inaccuracies, result.Mistakes, result.Blunders)
	})
}

func (a *analyzeCommand) analyzeFile(ctx context.Context, text *textin.Text, out io.Writer, bar *progress) (err error) {
	switch positions := analysis.HoldsPositions(text); {
	case positions && a.annotator != nil, !positions && a.analyst != nil:
		return fmt.Errorf("%s: games and positions cannot share one output; analyze them apart", text.Name)
	case !positions:
		return a.annotateGames(ctx, text, out, bar)
	case a.analyst == nil:
		if a.analyst, err = a.analystFor(ctx, text, fileNodes); err != nil {
			return err
		}
		a.analyst.Lines, a.analysts[a.analyst.Variant] = a.lines, a.analyst
	}
	return a.analyst.SearchFile(ctx, text, a.workers, func(found *analysis.Position, line string) error {
		if a.found.Positions++; a.con.json {
			a.found.Results = append(a.found.Results, found)
		}
		bar.update(a.found.Positions, 0)
		_, err := fmt.Fprintln(out, line)
		return err
	})
}

func (a *analyzeCommand) annotateGames(ctx context.Context, text *textin.Text, out io.Writer, bar *progress) error {
	if a.lines > 0 {
		return usagef("--lines is for one position or a file of them, not for games")
	}
	if a.annotator == nil {
		variant, err := optionalVariant(a.config.Variant)
		if err != nil {
			return err
		}
		a.annotator = &analysis.Annotator{
			Variant: variant, Workers: a.workers, Progress: bar.update, Out: out,
			Analyst: func(v *rules.Variant) (_ *analysis.Analyst, err error) {
				if a.analysts[v] == nil {
					a.analysts[v], err = a.newAnalyst(ctx, v, fileNodes)
				}
				return a.analysts[v], err
			},
		}
	}
	return a.annotator.Annotate(ctx, text)
}
