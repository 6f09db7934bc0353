package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/internal/report"
	"github.com/sparchess/spar/rules"
)

func newDatasetStatsCommand(con *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stats DATA...",
		Short: "Count results, endings, game lengths, duplicates and bytes",
	}
	runOnData(cmd, con, "Reading", func(ctx context.Context, src *datasets.Source, options datasets.JobOptions) error {
		stats, err := datasets.Summarize(ctx, src, options)
		if err != nil {
			return err
		}
		return con.print(stats, func(w io.Writer) {
			datasetOverview(src.Variant(), stats).Print(w)
			fmt.Fprintln(w)
			datasetEndings(stats).Print(w)
		})
	})
	return cmd
}

func datasetOverview(variant *rules.Variant, stats *datasets.Stats) *report.Table {
	first, second := variant.SideName(rules.First), variant.SideName(rules.Second)
	table := report.NewTable()
	table.Add("Variant", stats.Variant)
	table.Add("Games", report.Count(stats.Games))
	table.Add("Positions", fmt.Sprintf("%s (%s quiet, %s duplicates)",
		report.Count(stats.Positions), report.Percent(stats.QuietShare), report.Percent(stats.DuplicateShare)))
	table.Add("First player's score", report.Percent(stats.FirstPlayerScore))
	table.Add("Results", fmt.Sprintf("%s won by %s, %s drawn, %s won by %s",
		report.Count(stats.FirstWins), first, report.Count(stats.Draws), report.Count(stats.SecondWins), second))
	if lengths := stats.Lengths; lengths != nil {
		table.Add("Plies a game", fmt.Sprintf("%.1f on average, median %d, from %d to %d",
			lengths.Mean, lengths.Median, lengths.Min, lengths.Max))
	}
	if stats.Bytes != nil {
		table.Add("Bytes", fmt.Sprintf("%s (%.1f a position)", report.Count(*stats.Bytes), *stats.BytesPerPosition))
	}
	return table
}

// datasetEndings lists the commonest ending first.
func datasetEndings(stats *datasets.Stats) *report.Table {
	games := stats.Terminations
	table := report.NewTable("Ending", "Games", "Share")
	for _, ending := range slices.SortedFunc(maps.Keys(games), func(a, b rules.Termination) int {
		return cmp.Or(cmp.Compare(games[b], games[a]), cmp.Compare(a, b))
	}) {
		table.Add(string(ending), report.Count(games[ending]), report.Percent(float64(games[ending])/float64(stats.Games)))
	}
	return table
}
