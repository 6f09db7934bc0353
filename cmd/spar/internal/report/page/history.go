package page

import (
	"context"
	"fmt"
	"os"

	"gonum.org/v1/plot"

	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/cmd/spar/internal/standings"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/selfplay/tournament"
)

// History makes one page of many tournaments' folders and PGN files. The anchor may be nil.
func History(ctx context.Context, paths []string, anchor *standings.Anchor, warn func(string)) (*Page, error) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil && info.IsDir() && !jobfolder.Tournament.In(path) {
			return nil, fmt.Errorf("%s holds no tournament, and only tournaments can share a page", path)
		}
	}
	field, err := standings.Rate(ctx, paths, standings.Options{Anchor: anchor})
	if err != nil {
		return nil, err
	}
	p := &Page{Kind: HistoryKind, Title: "A history of tournaments", Subtitle: words.And(baseNames(paths))}
	p.addHistoryAnswer(field)
	if len(field.Commits) > 0 {
		p.add("Commits", "Each commit's strength by all the games, with its 95% interval.", commitCards(field)...)
	}
	rated := tournament.Result{Pairings: field.Pairings, Ratings: field.Ratings}
	p.add("Standings", "A player is known by what played, whatever it was called.", standingsCards(rated)...)
	var conditions []card
	for _, group := range field.Conditions {
		table := report.Terms(group.Terms)
		table.Add("Game", group.Variant)
		conditions = append(conditions, card{Title: words.And(baseNames(group.Folders)), Size: wholeRow, Table: table})
	}
	p.add("Conditions", "", conditions...)

	for _, warning := range field.Warnings {
		warn(warning)
	}
	p.warn(field.Warnings)
	return p, p.addFolderWarnings(paths)
}

func baseNames(paths []string) (names []string) {
	for _, path := range paths {
		names = append(names, baseName(path))
	}
	return names
}

// addFolderWarnings lists the warnings that each tournament has kept at the end of the page, since they may be many.
func (p *Page) addFolderWarnings(paths []string) error {
	var cards []card
	var names []string
	for _, path := range paths {
		if !jobfolder.Tournament.In(path) {
			continue
		}
		kept, err := jobfolder.ReadWarnings(path)
		if err != nil {
			return err
		}
		if len(kept) == 0 {
			continue
		}
		table := report.NewTable()
		for _, warning := range kept {
			table.Add(folders.ReplaceAllString(warning, "$1"))
		}
		cards = append(cards, card{Title: baseName(path), Size: wholeRow, Table: table})
		names = append(names, baseName(path))
	}
	if len(cards) > 0 {
		p.warn([]string{"The end of this page has the warnings of " + words.And(names) + "."})
		p.add("Warnings", "What each tournament warned of as it ran.", cards...)
	}
	return nil
}

func (p *Page) addHistoryAnswer(field *standings.Standings) {
	switch commits := field.Commits; {
	case len(commits) > 0:
		p.Answer = report.Falls(commits)
		last := commits[len(commits)-1]
		p.headline("Latest commit", report.Elo(last.Elo, last.Elo95), "Elo of "+report.ShortHash(last.Hash))
		p.headline("Commits", units.Count(len(commits)), "from "+report.ShortHash(commits[0].Hash))
	case field.Ratings != nil:
		p.Answer = report.Field(*field.Ratings)
		p.addLeaders(*field.Ratings, nil)
	default:
		p.Answer = report.Match(field.Pairings[0])
	}
	p.headline("Games", units.Count(field.Games), "repeats left out: "+units.Count(field.Repeats))
}

func commitCards(field *standings.Standings) []card {
	const mostLabels = 6
	c := newChart("Commit", "Elo")
	var all, steady, fallen []point
	var ticks plot.ConstantTicks
	var steps []namedPoint
	stride := (len(field.Commits)-1)/mostLabels + 1
	for i, commit := range field.Commits {
		at := eloPoint(commit.Elo, commit.Elo95)
		at.x = float64(i)
		all = append(all, at)
		if commit.Fell {
			fallen = append(fallen, at)
		} else {
			steady = append(steady, at)
		}
		if i%stride == 0 {
			ticks = append(ticks, plot.Tick{Value: at.x, Label: report.ShortHash(commit.Hash)})
		}
		if commit.Base != "" {
			text := report.Elo(commit.Step, commit.Step95)
			steps = append(steps, namedPoint{report.ShortHash(commit.Hash), text, eloPoint(commit.Step, commit.Step95)})
		}
	}
	c.line(0, all)
	c.dots(0, steady)
	c.dots(1, fallen)
	if fallen != nil {
		c.legend = []string{"Commit", "Strength fell"}
	}
	c.plot.X.Tick.Marker = ticks
	c.plot.X.Min, c.plot.X.Max = -0.5, float64(len(all))-0.5

	scale := "Elo above the first commit that has a rating."
	if field.Ratings != nil && field.Ratings.Anchor != "" {
		scale = "Elo " + scaleOf(*field.Ratings) + "."
	}
	return []card{
		{
			Title: "Strength", Size: halfRow, Chart: c.draw(),
			Caption: scale + " Errors add up from commit to commit, so judge a change by its step.",
		},
		{
			Title: "Steps", Size: halfRow, Ranges: newRangeChart(steps, new(0.0)),
			Caption: "Elo over the commit's latest ancestor here. The line is no change.",
		},
		{Title: "Oldest first", Size: wholeRow, Stacked: true, Table: report.Commits(field.Commits)},
	}
}
