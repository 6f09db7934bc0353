package train

import (
	"context"
	"fmt"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/selfplay/rating"
	"github.com/sparchess/spar/selfplay/tournament"
)

// match is a gating or closing match.
type match struct {
	step       step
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
	m := match{gating, generation, r.Recipe.Train.GateGames, r.Recipe.Train.GateSPRT, r.folder.gate(generation)}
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
func (r *run) playMatch(ctx context.Context, m match, challenger, defender engine.Spec) (rating.Pairing, error) {
	settings := tournament.DefaultSettings()
	settings.Games, settings.SPRT, settings.Nodes = m.games, m.sprt, r.Recipe.Train.MatchNodes
	settings.Openings, settings.Adjudication = r.Recipe.Selfplay.Openings, r.Recipe.Selfplay.Adjudication
	challenger.Options = engine.OptionsOf(r.Recipe.Search)
	defender.Options = challenger.Options
	options := r.optionsOf(m.step, m.generation, m.dir)
	options.Engines = []engine.Spec{challenger, defender}
	result, err := tournament.Run(ctx, settings, options)
	if err != nil {
		return rating.Pairing{}, err
	}
	return result.Pairings[0], nil
}

// player is named after the generation that made its weights, or for 0 as given.
func player(generation int64, name string, weights *eval.Weights) engine.Spec {
	if generation > 0 {
		name = fmt.Sprintf("gen-%03d", generation)
	}
	return engine.Spec{Name: name, Weights: weights}
}
