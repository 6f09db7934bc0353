package page

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/rules"
)

func datasetPage(ctx context.Context, path string, options Options) (*Page, error) {
	reading := datasets.ReadOptions{Variant: options.Variant, Warn: options.Warn}
	source, err := datasets.Open(ctx, []string{path}, reading)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	job := datasets.JobOptions{Workers: options.Workers, Progress: options.Progress}
	stats, err := datasets.Summarize(ctx, source, job)
	if err != nil {
		return nil, err
	}
	samples, err := datasetSamples(ctx, source)
	if err != nil {
		return nil, err
	}

	variant := source.Variant()
	p := &Page{Kind: DatasetKind, Title: "A dataset of " + gameTitle(variant), Subtitle: baseName(path)}
	p.Answer = fmt.Sprintf("It holds %s positions from %s games, in which the first player scores %s.",
		units.Count(stats.Positions), units.Count(stats.Games), units.Percent(stats.FirstPlayerScore))
	if stats.GamesUnknown {
		p.Answer = fmt.Sprintf("It holds %s positions, and does not show which of them share a game. "+
			"The first player scores %s.", units.Count(stats.Positions), units.Percent(stats.FirstPlayerScore))
	}
	if manifest, err := store.ReadManifest(path); err == nil {
		totals := manifest.Totals()
		if totals.Forfeits > 0 {
			p.Answer += fmt.Sprintf(" Games left out as forfeits: %s.", units.Count(totals.Forfeits))
		}
		if manifest.Games > totals.Games+totals.Forfeits {
			planned := units.Count(manifest.Games)
			p.Answer = fmt.Sprintf("The dataset is unfinished: it is to have %s games. %s", planned, p.Answer)
		}
	}
	quiet := units.Percent(stats.QuietShare) + " are quiet, with no check or capture, and serve for tuning"
	p.headline("Positions", units.Count(stats.Positions), quiet)
	if stats.Lengths != nil {
		p.headline("Games", units.Count(stats.Games), fmt.Sprintf("median %d plies", stats.Lengths.Median))
	}
	p.headline("First player's score", units.Percent(stats.FirstPlayerScore), "a draw counts half")
	p.headline("Duplicates", units.Percent(stats.DuplicateShare), "positions seen before")
	if stats.Bytes != nil {
		size := fmt.Sprintf("%.2f MB", float64(*stats.Bytes)/1e6)
		p.headline("Size", size, fmt.Sprintf("%.1f bytes a position", *stats.BytesPerPosition))
	}
	cards := []card{resultsCard(variant, stats.FirstWins, stats.Draws, stats.SecondWins)}
	if stats.Terminations[rules.Unknown] < stats.Games {
		cards = append(cards, endingsCard(stats.Terminations))
	}
	if stats.Lengths != nil {
		games, binPlies := map[int]int64{}, 0
		for _, bin := range stats.Lengths.Bins {
			games[bin.From], binPlies = bin.Games, bin.To-bin.From+1
		}
		cards = append(cards, lengthsCard(games, binPlies))
	}
	counted := ""
	if stats.GamesUnknown {
		counted = "The games are unknown, so these figures count stretches of consecutive positions."
	}
	p.add("How games go", counted, cards...)
	caption := ""
	if start := variant.Start(); slices.ContainsFunc(samples, func(s sample) bool { return s.start != start }) {
		caption = "Each begins at its first recorded position."
	}
	p.add("Sample games", caption, gamesCard(samples))
	return p, nil
}

// datasetSamples returns the first games of a source that records moves.
func datasetSamples(ctx context.Context, source *datasets.Source) ([]sample, error) {
	var samples []sample
	_, err := datasets.Scan(ctx, source, datasets.ScanOptions{Workers: 1, Details: true},
		func(rows iter.Seq[*datasets.Row]) ([]sample, error) { return gatherSamples(rows), nil },
		func(first []sample) error {
			samples = first
			return errEnough
		})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return samples, err
}

// errEnough stops a scan after its first batch.
var errEnough = errors.New("enough")

// gatherSamples joins rows into games. A game stops where a row is missing, as in
// data that has been filtered.
func gatherSamples(rows iter.Seq[*datasets.Row]) (samples []sample) {
	var game uint64
	var next rules.Hash
	for row := range rows {
		if row.Move == rules.NoMove {
			continue
		}
		if len(samples) == 0 || row.GameKey() != game {
			if len(samples) == sampleGames {
				break
			}
			game, next = row.GameKey(), row.Position.Hash()
			termination := rules.Termination(strings.Clone(string(row.Termination))) // the row's text is reused
			samples = append(samples, sample{
				title: fmt.Sprintf("Game %d", row.Game), start: row.Position, scores: map[int]eval.Score{},
				outcome: rules.Outcome{Result: nearestResult(row.Result), Termination: termination},
			})
		}
		if row.Position.Hash() != next {
			continue
		}
		s := &samples[len(samples)-1]
		if row.HasScore {
			s.scores[len(s.moves)] = row.Score
		}
		s.moves = append(s.moves, row.Move)
		after := row.Position
		after.Play(row.Move)
		next = after.Hash()
	}
	return samples
}

func nearestResult(label float32) rules.Result {
	switch {
	case label > 0.75:
		return rules.FirstWins
	case label < 0.25:
		return rules.SecondWins
	default:
		return rules.Draw
	}
}
