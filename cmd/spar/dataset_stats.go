package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/rules"
)

func newDatasetStatsCommand(con *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stats DATA...",
		Short: "Count results, endings, game lengths, duplicates and bytes",
	}
	runOnData(cmd, con, "Reading", func(ctx context.Context, src *datasets.Source, options datasets.JobOptions) error {
		stats, err := datasets.Summarize(ctx, src, options)
		if err != nil {
			return err
		}
		return con.Print(stats, func(w io.Writer) {
			fmt.Fprintln(w, datasetOverview(src.Variant(), stats))
			fmt.Fprint(w, datasetEndings(stats))
		})
	})
	return cmd
}

func datasetOverview(variant *rules.Variant, stats *datasets.Stats) *report.Table {
	first, second := variant.Info().Sides[rules.First], variant.Info().Sides[rules.Second]
	table := report.NewTable()
	table.Add("Variant", stats.Variant)
	games := units.Count(stats.Games)
	if stats.GamesUnknown {
		games = fmt.Sprintf("unknown; results and endings count %s stretches of positions", games)
	}
	table.Add("Games", games)
	table.Add("Positions", fmt.Sprintf("%s (%s quiet, %s duplicates)",
		units.Count(stats.Positions), units.Percent(stats.QuietShare), units.Percent(stats.DuplicateShare)))
	table.Add("Missing scores", units.Count(stats.MissingScores))
	table.Add("First player's score", units.Percent(stats.FirstPlayerScore))
	table.Add("Results", fmt.Sprintf("%s won by %s, %s drawn, %s won by %s",
		units.Count(stats.FirstWins), first, units.Count(stats.Draws), units.Count(stats.SecondWins), second))
	if lengths := stats.Lengths; lengths != nil {
		table.Add("Plies a game", fmt.Sprintf("%.1f on average, median %d, from %d to %d",
			lengths.Mean, lengths.Median, lengths.Min, lengths.Max))
	}
	if stats.Bytes != nil {
		table.Add("Bytes", fmt.Sprintf("%s (%.1f a position)", units.Count(*stats.Bytes), *stats.BytesPerPosition))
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
		share := float64(games[ending]) / float64(stats.Games)
		table.Add(string(ending), units.Count(games[ending]), units.Percent(share))
	}
	return table
}
