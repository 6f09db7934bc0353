package page

import (
	"cmp"
	"maps"
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/rules"
)

// This file has the cards that describe many games, whatever played them.

func resultsCard(variant *rules.Variant, firstWins, draws, secondWins int64) card {
	first, second := variant.Info().Sides[rules.First], variant.Info().Sides[rules.Second]
	return card{
		Title:   "Results by side",
		Shares:  shares([]string{first + " wins", "Draws", second + " wins"}, []int64{firstWins, draws, secondWins}),
		Caption: first + " moves first.",
	}
}

// endingsCard lists the ways in which games ended, commonest first.
func endingsCard[Ending ~string](games map[Ending]int64) card {
	endings := slices.SortedFunc(maps.Keys(games), func(a, b Ending) int {
		return cmp.Or(cmp.Compare(games[b], games[a]), cmp.Compare(a, b))
	})
	labels, counts := make([]string, len(endings)), make([]int64, len(endings))
	for i, ending := range endings {
		labels[i], counts[i] = string(ending), games[ending]
	}
	return card{Title: "Endings", Shares: shares(labels, counts)}
}

// shares returns each count's part of their sum, or nil if that is zero.
func shares(labels []string, counts []int64) []share {
	var total int64
	for _, count := range counts {
		total += count
	}
	if total == 0 {
		return nil
	}
	list := make([]share, len(counts))
	for i, count := range counts {
		list[i] = share{Label: labels[i], Count: units.Count(count), Percent: 100 * float64(count) / float64(total)}
	}
	return list
}

// lengthsCard draws a histogram of games, given by the first ply of their bin.
func lengthsCard(games map[int]int64, binPlies int) card {
	if len(games) == 0 {
		return card{}
	}
	width := float64(binPlies)
	bars := &plotter.Histogram{Width: width, FillColor: seriesInk(0)}
	for _, from := range slices.Sorted(maps.Keys(games)) {
		x := float64(from)
		bar := plotter.HistogramBin{Min: x + 0.06*width, Max: x + 0.94*width, Weight: float64(games[from])}
		bars.Bins = append(bars.Bins, bar)
	}
	c := newChart("Plies, opening included", "Games").counted()
	c.plot.Y.Tick.Marker = roundTicks{least: 1}
	c.plot.Add(bars)
	return card{Title: "Game lengths", Chart: c.draw()}
}
