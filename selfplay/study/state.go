package study

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/selfplay/internal/job"
)

const stateFile = "_study-state.json"

// state is all that a study needs in order to resume.
type state struct {
	Recipe  recipe       `json:"recipe"`
	Tallies []setupTally `json:"tallies"` // by set-up
}

// recipe is what a resumed study must not change, but for playing more games.
type recipe struct {
	Settings
	Seed   uint64         `json:"seed"`
	Search map[string]int `json:"search,omitempty"`
	Setups []setupRecipe  `json:"setups"`
}

type setupRecipe struct {
	Variant string `json:"variant"`
	FEN     string `json:"fen"`
	Weights string `json:"weights"` // their hash
}

type setupTally struct {
	Budgets    []*balanceTally `json:"budgets"`
	FirstMoves moveTally       `json:"first_moves"`
	Odds       *oddsTally      `json:"odds"`
}

func newState(settings Settings, options Options, setups []setup) *state {
	s := &state{Recipe: recipe{Settings: settings, Seed: job.DrawSeed(), Search: options.Search}}
	if options.Seed != nil {
		s.Recipe.Seed = *options.Seed
	}
	for _, setup := range setups {
		s.Recipe.Setups = append(s.Recipe.Setups, setupRecipe{setup.weights.Variant.String(), setup.start.FEN(), setup.weights.Hash()})
		tally := setupTally{FirstMoves: moveTally{}, Odds: &oddsTally{}}
		for range settings.Nodes {
			tally.Budgets = append(tally.Budgets, newBalanceTally())
		}
		s.Tallies = append(s.Tallies, tally)
	}
	return s
}

// resume takes over the work saved in dir, if there is any.
func (s *state) resume(dir string, seedGiven bool) error {
	var saved state
	err := safefile.LoadState(filepath.Join(dir, stateFile), format, &saved)
	if errors.Is(err, os.ErrNotExist) {
		return safefile.RequireEmpty(dir, "study")
	}
	if err != nil {
		return err
	}
	was, now := &saved.Recipe, &s.Recipe
	if !seedGiven {
		now.Seed = was.Seed
	}
	was.Games = max(was.Games, now.Games)
	was.FirstMoveGames = max(was.FirstMoveGames, now.FirstMoveGames)
	was.OddsGames = max(was.OddsGames, now.OddsGames)
	s.Tallies = saved.Tallies
	return safefile.CheckSettings(dir, was, now)
}

// save does nothing for a study without a folder.
func (s *state) save(dir string) error {
	if dir == "" {
		return nil
	}
	return safefile.SaveState(filepath.Join(dir, stateFile), format, s)
}
