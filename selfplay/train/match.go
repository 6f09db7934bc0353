package train

import (
	"context"
	"fmt"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/rating"
	"github.com/sparchess/spar/selfplay/tournament"
)

// match is a gating or closing match.
type match struct {
	step       Step
	generation int64
	games      int64
	sprt       string
	dir        string
}

// gate plays a candidate against the best so far, and reports whether it replaces that.
func (r *run) gate(ctx context.Context, generation int64, candidate *eval.Weights) (rating.Pairing, bool, error) {
	if r.Recipe.Untested {
		return rating.Pairing{}, true, nil
	}
	best, err := r.playerOf(generation)
	if err != nil {
		return rating.Pairing{}, false, err
	}
	m := match{Gating, generation, r.Recipe.Train.GateGames, r.Recipe.Train.GateSPRT, r.folder.gate(generation)}
	p, err := r.playMatch(ctx, m, player(generation, "", candidate), player(r.bestAfter(generation-1), "start", best))
	return p, passes(p, m.sprt != ""), err
}

// passes reports whether a candidate's match, under a sequential test or not, is good enough.
func passes(p rating.Pairing, tested bool) bool {
	const confidence = 0.95
	switch {
	case p.Verdict.Decided():
		return p.Verdict == rating.H1
	case tested && p.LOS != nil:
		return *p.LOS >= confidence
	default: // Under a test, only a match without spread, such as a clean sweep, has no LOS.
		return p.Wins > p.Losses
	}
}

// playMatch returns the challenger's record.
func (r *run) playMatch(ctx context.Context, m match, challenger, defender tournament.Engine) (rating.Pairing, error) {
	settings := tournament.DefaultSettings()
	settings.Games, settings.SPRT, settings.Nodes = m.games, m.sprt, r.Recipe.Train.MatchNodes
	settings.Openings, settings.Adjudication = r.Recipe.Selfplay.Openings, r.Recipe.Selfplay.Adjudication
	challenger.Options, defender.Options = job.SearchOptions(r.Recipe.Search), job.SearchOptions(r.Recipe.Search)
	result, err := tournament.Run(ctx, settings, tournament.Options{
		Variant: challenger.Weights.Variant, Engines: []tournament.Engine{challenger, defender},
		Seed: r.seedFor(m.step, m.generation), Dir: m.dir,
		Workers: r.options.Workers, Runner: r.options.Runner, Warn: r.warnIn(m.step, m.generation),
		Progress: func(so tournament.Result) {
			r.report(Progress{Generation: m.generation, Step: m.step, Done: so.Games, Total: so.Planned})
		},
	})
	if err != nil {
		return rating.Pairing{}, err
	}
	return result.Pairings[0], nil
}

// player is named after the generation that made its weights, or for 0 as given.
func player(generation int64, name string, weights *eval.Weights) tournament.Engine {
	if generation > 0 {
		name = fmt.Sprintf("gen-%03d", generation)
	}
	return tournament.Engine{Name: name, Weights: weights}
}
