package spsa

import (
	"cmp"
	"math"

	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/internal/job"
)

const (
	maxGames = 1_000_000_000
	maxPairs = 4096
)

// Settings say what is tuned and for how long.
type Settings struct {
	// Params names the parameters, each as NAME or NAME=START, and then any of
	// ",min=N", ",max=N" and ",step=X". In process, none stands for all.
	Params []string `toml:"params" json:"params"`
	// ParamsFile names more of them in OpenBench's lines: name, int or float, value,
	// min, max, c_end, r_end. The last is that parameter's own learning rate.
	ParamsFile string `toml:"params_file" json:"params_file,omitempty"`
	// Games is the number of tuning games, rounded up to whole iterations.
	Games int64 `toml:"games" json:"games"`
	// Pairs is the number of pairs of games in one iteration.
	Pairs int `toml:"pairs" json:"pairs"`
	// LearningRate is how many steps a parameter moves for one net win, at the
	// end of the run. Zero chooses it from the number of games.
	LearningRate float64 `toml:"learning_rate" json:"learning_rate"`
	// MatchGames is the length of the closing match; zero plays none.
	MatchGames int64 `toml:"match_games" json:"match_games"`
	selfplay.Conditions
}

// DefaultSettings returns a run of 4,000 games at 5,000 nodes.
func DefaultSettings() Settings {
	return Settings{Games: 4000, Pairs: 8, MatchGames: 1000, Conditions: job.DefaultConditions()}
}

// Validate reports the first impossible value.
func (s Settings) Validate() error {
	const maxRate = 10
	if rateFits := s.LearningRate >= 0 && s.LearningRate <= maxRate; !rateFits {
		return setting.Invalid("learning_rate", "must be between 0 and %d, not %g", maxRate, s.LearningRate)
	}
	for _, text := range s.Params {
		if _, err := parseRequest(text); err != nil {
			return setting.Invalid("params", "holds %q: %v", text, err)
		}
	}
	return cmp.Or(
		setting.Between("games", s.Games, 1, maxGames),
		setting.Between("match_games", s.MatchGames, 0, maxGames),
		setting.Between("pairs", s.Pairs, 1, maxPairs),
		s.Conditions.Validate(),
	)
}

func (s Settings) gamesPerIteration() int64 { return 2 * int64(s.Pairs) }

func (s Settings) iterations() int64 {
	return (s.Games + s.gamesPerIteration() - 1) / s.gamesPerIteration()
}

// learningRate shrinks with the root of the run's length, so that in a run of
// any length luck alone moves a parameter by about one step.
func (s Settings) learningRate() float64 {
	const scale = 0.7
	return cmp.Or(s.LearningRate, scale/math.Sqrt(float64(s.iterations()*s.gamesPerIteration())))
}

// Options say who is tuned, where, and who is told. Only Engine is required, and a Runner is refused.
type Options = selfplay.Options
