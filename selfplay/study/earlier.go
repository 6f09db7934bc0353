package study

import (
	"errors"
	"os"
	"slices"

	"github.com/sparchess/spar/internal/jobfolder"
)

// This file reads the work of earlier releases. They counted a repeated game again,
// kept no logs, and did not search neutrally.

// An Origin is how the study in a folder began.
type Origin struct {
	Nodes   []int64 // nil if there is no study
	Earlier bool    // it was in a release that trained no players
	Trained bool    // it trained its players
}

// OriginOf reads the study in dir, which may be empty.
func OriginOf(dir string) (Origin, error) {
	if dir == "" {
		return Origin{}, nil
	}
	var saved struct {
		Recipe recipe `json:"recipe"`
	}
	err := jobfolder.Study.Load(dir, &saved)
	if errors.Is(err, os.ErrNotExist) {
		return Origin{}, nil
	}
	trained := slices.ContainsFunc(saved.Recipe.Setups, func(s setupRecipe) bool { return s.Weights == trainedWeights })
	return Origin{saved.Recipe.Nodes, !saved.Recipe.isNeutral(), trained}, err
}

// beginLogs gives each set-up its logs, with the games that its tallies hold. A
// repeat cannot be taken out of a tally, so a set-up that has one starts again.
func (s *study) beginLogs() {
	hasRepeats := func(t *balanceTally) bool { return t.Distinct != nil && t.Distinct.Count() < t.Points.games() }
	for i, setup := range s.setups {
		tally := &s.talliesOf(i)[0]
		if slices.ContainsFunc(tally.Budgets, hasRepeats) {
			s.Warnings.Add(setup.name + ": an earlier release counted repeated games, so its games were played again")
			*tally = newSeatTally(len(s.Nodes))
		}
		logs := map[string]*gameLog{
			firstMovesRun: newGameLog(s.playersEach(), tally.FirstMoves.games()),
			oddsRun:       newGameLog(s.playersEach(), tally.Odds.games()),
		}
		for j, budget := range tally.Budgets {
			log := newGameLog(s.playersEach(), budget.Points.games())
			if budget.Distinct != nil {
				for key := range budget.Distinct.Repeats {
					log.Seen[key] = true
				}
			}
			logs[budgetRun(s.Nodes[j])], budget.Distinct = log, nil
		}
		s.state.Logs = append(s.state.Logs, logs)
	}
}

// judgeEarlier renews the differences of a study that an earlier release began, or
// says why it supports no verdict.
func (r *Result) judgeEarlier() {
	const tolerableRepeats = 0.05
	countedRepeats := func(b Balance) bool {
		return float64(b.DistinctGames) < (1-tolerableRepeats)*float64(b.Wins+b.Draws+b.Losses)
	}
	for _, setup := range r.Setups {
		switch {
		case len(r.Setups) > 1 && setup.Rules != "":
			r.NoVerdict = "the set-ups cannot be compared: an earlier release began this study, and its search " +
				"played a game from a file differently even where no rule differed; study them in a new folder"
		case r.NoVerdict == "" && slices.ContainsFunc(setup.Budgets, countedRepeats):
			r.NoVerdict = "too many games repeat for these intervals to hold; " +
				"run the study's command again, which now counts each game once"
		}
	}
	r.Differences = []Difference{}
	if r.NoVerdict == "" {
		r.Differences = differences(r.Setups)
	}
}
