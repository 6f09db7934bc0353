package study

import (
	"cmp"
	"slices"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

// Settings say how much to play, for each set-up.
type Settings struct {
	// Nodes are the search budgets. First moves and odds use the smallest.
	Nodes []int64 `toml:"nodes" json:"nodes"`
	// Games are played at each budget.
	Games int64 `toml:"games" json:"games"`
	// FirstMoveGames are played after each legal first move; zero plays none.
	FirstMoveGames int64 `toml:"first_move_games" json:"first_move_games"`
	// OddsGames are played from unequal armies; zero plays none.
	OddsGames int64 `toml:"odds_games" json:"odds_games"`
	// Players are trained for each set-up that has no weights, independently, and
	// share its games. Each learns from TrainGames games; zero is in proportion to the study.
	Players    int   `toml:"players" json:"players,omitempty"`
	TrainGames int64 `toml:"train_games" json:"train_games,omitempty"`
	// RandomPlies make the games differ, and each one blurs the set-up. Nil is as few as will do.
	RandomPlies *int `toml:"random_plies" json:"random_plies"`
	// MaxImbalance is how far, in centipawns, they may shift the score; zero is any.
	MaxImbalance int                   `toml:"max_imbalance" json:"max_imbalance"`
	Adjudication selfplay.Adjudication `toml:"adjudication" json:"adjudication"`
}

// DefaultSettings returns a study of a few minutes. It adjudicates only for
// length, since how games end is one of its questions.
func DefaultSettings() Settings {
	adjudication := game.DefaultAdjudication()
	adjudication.WinPlies, adjudication.DrawPlies = 0, 0
	return Settings{
		Nodes: []int64{200, 800}, Games: 1000, FirstMoveGames: 100, OddsGames: 4000,
		Players: 6, MaxImbalance: 100, Adjudication: adjudication,
	}
}

const (
	maxGames = 1_000_000_000
	maxNodes = 1_000_000_000
	// Fewer players than leastPlayers say too little about how they differ.
	leastPlayers, maxPlayers = 3, 1000
	leastTrainGames          = 20
)

// Validate reports the first impossible value.
func (s Settings) Validate() error {
	switch budgets := s.budgets(); {
	case len(budgets) == 0 || budgets[0] < 1 || budgets[len(budgets)-1] > maxNodes:
		return setting.Invalid("nodes", "must list budgets between 1 and %d, not %v", maxNodes, s.Nodes)
	case s.RandomPlies != nil && *s.RandomPlies < 1:
		return setting.Invalid("random_plies", "must be at least 1, not %d, or every game would be the same",
			*s.RandomPlies)
	case s.TrainGames != 0 && (s.TrainGames < leastTrainGames || s.TrainGames > maxGames):
		return setting.Invalid("train_games", "must be between %d and %d, or 0 to suit the study, not %d",
			leastTrainGames, maxGames, s.TrainGames)
	}
	return cmp.Or(
		setting.Between("games", s.Games, 2, maxGames),
		setting.Between("first_move_games", s.FirstMoveGames, 0, maxGames),
		setting.Between("odds_games", s.OddsGames, 0, maxGames),
		setting.Between("players", s.Players, leastPlayers, maxPlayers),
		opening.Settings{RandomPlies: s.RandomPlies, MaxImbalance: s.MaxImbalance}.Validate(),
		setting.Under("adjudication", s.Adjudication.Validate()),
	)
}

func (s Settings) budgets() []int64 { return slices.Compact(slices.Sorted(slices.Values(s.Nodes))) }

// Setup is a game and a position to study.
type Setup struct {
	// Weights play both sides, and their Variant is the game. Source names them for reports.
	Weights *eval.Weights
	Source  string
	// Variant is the game if Weights is nil. Players are then trained for the set-up.
	// Either all set-ups have Weights or none has.
	Variant *rules.Variant
	// FEN is the position, or empty for the game's own start.
	FEN string
}

// Options say what to study, and where.
type Options struct {
	// Options name no player, since the set-ups do.
	selfplay.Options
	Setups []Setup
	// Search sets search parameters by name; the others keep their defaults.
	Search map[string]int
	// KeepGames writes each run of games as a dataset, in Dir/games/SETUP/RUN, or
	// under that one for each trained player.
	KeepGames bool
}
