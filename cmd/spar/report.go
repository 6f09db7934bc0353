package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/report/page"
)

func init() { register(groupLook, newReportCommand) }

type reportCommand struct {
	con          *console.Console
	out, variant string
	anchor       string
	workers      int
}

func newReportCommand(con *console.Console) *cobra.Command {
	r := &reportCommand{con: con, out: "report.html"}
	cmd := &cobra.Command{
		Use:   "report PATH...",
		Short: "Turn a run, dataset, weights file, study or tournaments into an HTML page",
		Long: `Write one HTML file, which needs no network, about what is at PATH: the --out folder
of train, selfplay, tournament, spsa or study, a file of positions or games, or weights
(a file, network, tuned or material). Several tournaments make one page, with one rating
list and the strength of each commit.`,
		Example: `  spar report runs/quangtrung --out run.html
  spar report tests/* --out history.html
  spar report tuned --variant princes --out princes.html`,
		Args: cobra.MinimumNArgs(1),
		RunE: r.run,
	}
	cmd.Flags().Var(outputFile(&r.out).only(".html", ".htm"), "out", "write the page to `FILE`")
	addAnchorFlag(cmd, &r.anchor)
	addVariantFlag(cmd, &r.variant)
	addWorkersFlag(cmd, &r.workers)
	return cmd
}

func (r *reportCommand) load(ctx context.Context, paths []string) (*page.Page, error) {
	variant, err := optionalVariant(r.variant)
	if err != nil {
		return nil, err
	}
	anchor, err := optionalAnchor(r.anchor)
	if err != nil {
		return nil, err
	}
	if len(paths) > 1 || anchor != nil {
		return page.History(ctx, paths, anchor, r.con.Warn)
	}
	progress := r.con.Start("Reading", "positions")
	return page.Load(ctx, paths[0], page.Options{
		Variant: variant, Workers: r.workers, Progress: progress.Update, Warn: r.con.Warn,
	})
}

func (r *reportCommand) run(cmd *cobra.Command, paths []string) error {
	loaded, err := r.load(cmd.Context(), paths)
	if err != nil {
		return err
	}
	if err := loaded.Save(r.out); err != nil {
		return err
	}
	result := struct {
		Kind page.Kind `json:"kind"`
		Out  string    `json:"out"`
	}{loaded.Kind, r.out}
	return r.con.Print(result, func(w io.Writer) { fmt.Fprintf(w, "Wrote the %s report to %s\n", result.Kind, r.out) })
}
