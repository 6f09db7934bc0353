package train

import (
	"context"
	"fmt"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/rating"
	"github.com/sparchess/spar/selfplay/tournament"
)

// match is a gating or closing match. Players are named by the generation that
// made them, and the start by 0.
type match struct {
	step                 Step
	generation           int64
	challenger, defender int64
	games                int64
	dir                  string
}

// playMatch returns the challenger's record.
func (r *run) playMatch(ctx context.Context, m match, challenger *eval.Weights) (rating.Pairing, error) {
	defender, err := r.loadWeights(r.folder, m.defender)
	if err != nil {
		return rating.Pairing{}, err
	}
	settings := tournament.DefaultSettings()
	settings.Games, settings.Nodes = m.games, r.Recipe.Train.MatchNodes
	settings.Openings, settings.Adjudication = r.Recipe.Selfplay.Openings, r.Recipe.Selfplay.Adjudication
	params := job.SearchOptions(r.Recipe.Search)
	result, err := tournament.Run(ctx, settings, tournament.Options{
		Variant: challenger.Variant,
		Engines: []tournament.Engine{
			{Name: playerName(m.challenger, "best"), Weights: challenger, Options: params},
			{Name: playerName(m.defender, "start"), Weights: defender, Options: params},
		},
		Seed: r.seedFor(m.step, m.generation), Dir: m.dir,
		Workers: r.options.Workers, Runner: r.options.Runner, Warn: r.options.Warn,
		Progress: func(so tournament.Result) {
			r.report(Progress{Generation: m.generation, Step: m.step, Done: so.Games, Total: so.Planned})
		},
	})
	if err != nil {
		return rating.Pairing{}, err
	}
	return result.Pairings[0], nil
}

// playerName takes a name for the start, which may have to play itself.
func playerName(generation int64, start string) string {
	if generation == 0 {
		return start
	}
	return fmt.Sprintf("gen-%03d", generation)
}
