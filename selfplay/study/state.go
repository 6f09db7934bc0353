package study

import (
	"context"
	"maps"

	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

// state is all that a study needs in order to resume. A seat is one player of one
// set-up, and seats are numbered set-up by set-up.
type state struct {
	Recipe   recipe      `json:"recipe"`
	Trained  []string    `json:"trained,omitempty"`   // the hashes of the weights so far, by seat
	Tallies  []seatTally `json:"tallies"`             // by seat
	LongOdds []bool      `json:"long_odds,omitempty"` // by set-up, once that is known
	// Logs has, by set-up, the log of each experiment by its name.
	Logs []map[string]*gameLog `json:"logs"`
}

// recipe is what a resumed study must not change, but for playing more games.
type recipe struct {
	Settings
	Seed   uint64         `json:"seed"`
	Search map[string]int `json:"search,omitempty"`
	Setups []setupRecipe  `json:"setups"`
}

// isNeutral is false only for a study that an earlier release began.
func (r recipe) isNeutral() bool { return r.Search[search.Neutral] != 0 }

const trainedWeights = "trained"

type setupRecipe struct {
	Variant string `json:"variant"`
	rules.Definition
	FEN     string `json:"fen"`
	Weights string `json:"weights"` // their hash, or trainedWeights
}

type seatTally struct {
	Budgets    []*balanceTally `json:"budgets"`
	FirstMoves moveTally       `json:"first_moves"`
	Odds       *oddsTally      `json:"odds"`
}

func newSeatTally(budgets int) seatTally {
	tally := seatTally{FirstMoves: moveTally{}, Odds: &oddsTally{}}
	for range budgets {
		tally.Budgets = append(tally.Budgets, &balanceTally{Endings: map[rules.Termination]int64{}})
	}
	return tally
}

func (s *study) playersEach() int { return max(s.Players, 1) }

func (s *study) seat(setup, player int) int { return setup*s.playersEach() + player }

// talliesOf returns a set-up's tallies, by player.
func (s *study) talliesOf(setup int) []seatTally {
	return s.state.Tallies[s.seat(setup, 0):s.seat(setup+1, 0)]
}

// begin settles what the settings leave open, and takes over the work that the folder saved.
func (s *study) begin(ctx context.Context, saved state) error {
	was := saved.Recipe
	if err := s.settle(ctx, was.Settings); err != nil {
		return err
	}
	now := recipe{Settings: s.Settings, Seed: s.Folder.Seed(s.Seed, was.Seed), Search: map[string]int{}}
	maps.Copy(now.Search, s.options.Search)
	if !s.Folder.Resumed || was.isNeutral() {
		now.Search[search.Neutral] = 1
	}
	for _, setup := range s.setups {
		variant, weights := setup.start.Variant(), trainedWeights
		if s.Players == 0 {
			weights = setup.players[0].Hash()
		}
		now.Setups = append(now.Setups, setupRecipe{variant.String(), variant.Definition(), setup.start.FEN(), weights})
	}
	was.Games = max(was.Games, now.Games)
	was.FirstMoveGames = max(was.FirstMoveGames, now.FirstMoveGames)
	was.OddsGames = max(was.OddsGames, now.OddsGames)
	if err := s.Folder.Compare(was, now); err != nil {
		return err
	}
	s.state, s.state.Recipe = saved, now
	if !s.Folder.Resumed {
		for range len(s.setups) * s.playersEach() {
			s.state.Tallies = append(s.state.Tallies, newSeatTally(len(s.Nodes)))
		}
	}
	if s.state.Logs == nil {
		s.beginLogs()
	}
	return s.Begin()
}

// settle fills in the amount of training and the length of the openings. An extended study keeps both.
func (s *study) settle(ctx context.Context, saved Settings) error {
	switch trains := s.setups[0].players == nil; {
	case !trains:
		s.Players, s.TrainGames = 0, 0
	case s.TrainGames == 0 && s.Folder.Resumed:
		s.TrainGames = saved.TrainGames
	case s.TrainGames == 0:
		s.TrainGames = s.proportionateTraining()
	}
	if s.RandomPlies == nil {
		s.RandomPlies = saved.RandomPlies
	}
	if s.RandomPlies != nil {
		return nil
	}
	// All set-ups are compared at one length, with room for a small study to be extended.
	const leastPlies, leastGames = 4, 1000
	s.RandomPlies = new(leastPlies)
	for _, setup := range s.setups {
		spec, err := s.openings(opening.Line{Start: setup.start})
		if err != nil {
			return err
		}
		*s.RandomPlies, err = spec.PliesToDiffer(ctx, setup.start.Variant(), max(s.Games, s.FirstMoveGames, leastGames))
		if err != nil {
			return err
		}
	}
	return nil
}

// save records the build only once it has played, since a finished study may be run again.
func (s *study) save() error {
	if err := s.RecordBuild(); err != nil {
		return err
	}
	return s.Folder.Save(s.state)
}
