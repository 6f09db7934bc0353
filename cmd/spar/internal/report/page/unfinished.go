package page

import (
	"context"
	"fmt"

	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// unfinishedPage shows a PGN file that is no dataset because some of its games
// have no result. It returns nil for any other file.
func unfinishedPage(ctx context.Context, path string, options Options) (*Page, error) {
	r, err := readGames(ctx, path, options.Variant)
	if err != nil || r.results[rules.InPlay] == 0 {
		return nil, ctx.Err()
	}
	variant, unfinished := r.samples[0].start.Variant(), r.results[rules.InPlay]
	p := &Page{Kind: DatasetKind, Title: "Games of " + gameTitle(variant), Subtitle: baseName(path)}
	p.Answer = fmt.Sprintf("%s of %s games have no result, and count in none of the figures.",
		units.Count(unfinished), units.Count(r.games))
	if r.games == 1 {
		p.Title = "A game of " + gameTitle(variant)
		p.Answer = fmt.Sprintf("The game is unfinished, at ply %d.", len(r.samples[0].moves))
	}
	p.add("How games go", "", r.cards(variant, nil)...)
	p.add("Games", "", gamesCard(r.samples))
	return p, nil
}

func readGames(ctx context.Context, path string, variant *rules.Variant) (*record, error) {
	r := newRecord()
	return r, textin.Read(path, func(text *textin.Text) error {
		for game, err := range pgn.Games(text.Name, text.Until(ctx), pgn.Options{Variant: variant}) {
			if err != nil {
				return err
			}
			r.count(game.Result, len(game.Moves))
			if len(r.samples) < sampleGames {
				r.addSample(game)
			}
		}
		return nil
	})
}
