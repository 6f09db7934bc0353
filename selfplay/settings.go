package selfplay

import (
	"cmp"
	"io"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// Settings say what games to play.
type Settings struct {
	Games int64 `toml:"games" json:"games"`
	// Nodes is about how many are searched for a move, and Depth how many plies
	// deep. Zero sets no limit, but with both zero Nodes is 5,000.
	Nodes        int64        `toml:"nodes" json:"nodes"`
	Depth        int          `toml:"depth" json:"depth"`
	Openings     Openings     `toml:"openings" json:"openings"`
	Adjudication Adjudication `toml:"adjudication" json:"adjudication"`
	// ShardGames is the number of games in each file of a new dataset. Zero
	// means as many as one core plays in about a minute, up to 1,000.
	ShardGames int64 `toml:"shard_games" json:"shard_games"`
}

const (
	defaultNodes = 5000

	maxGames      = 1_000_000_000_000
	maxNodes      = 1_000_000_000_000
	maxShardGames = 10_000
)

// DefaultSettings returns a thousand games at 5,000 nodes a move.
func DefaultSettings() Settings {
	return Settings{Games: 1000, Openings: DefaultOpenings(), Adjudication: DefaultAdjudication()}
}

// Validate reports the first impossible value, by its key.
func (s Settings) Validate() error {
	return cmp.Or(
		setting.Between("games", s.Games, 1, maxGames),
		setting.Between("nodes", s.Nodes, 0, maxNodes),
		setting.Between("depth", s.Depth, 0, search.MaxDepth),
		setting.Between("shard_games", s.ShardGames, 0, maxShardGames),
		setting.Under("openings", s.Openings.Validate()),
		setting.Under("adjudication", s.Adjudication.Validate()),
	)
}

// Options say who plays, and where.
type Options struct {
	// Dir is the dataset's folder. A dataset there is resumed, mended or extended.
	Dir string
	// Weights play both sides, and their Variant is the game.
	Weights *eval.Weights
	// Search sets search parameters by name; the others keep their defaults.
	Search map[string]int
	// Engine, unless nil, plays the game Variant in place of Weights and Search,
	// and under its own Limit if it has one. Timeout bounds an outside engine's
	// silence, and zero means a minute. Log receives the dialogue with it.
	Engine  *Engine
	Variant *rules.Variant
	Timeout time.Duration
	Log     io.Writer
	// Seed is nil to take the dataset's, or else to draw one.
	Seed *uint64
	// Workers is the number of local cores to use; zero means all.
	Workers int
	// Runner, unless nil, plays the games in place of those cores.
	Runner Runner
	// Progress and Warn may be nil.
	Progress func(done, total int64)
	Warn     func(string)
	// Caveats are warnings that the user has had already, to be kept with the dataset's own.
	Caveats []string
}

// Result describes a finished dataset and the run that finished it.
type Result struct {
	// These count the whole dataset. Forfeits are the games that were left out
	// of it, and MissingScores the positions for which the engine gave no score.
	Games         int64 `json:"games"`
	DistinctGames int64 `json:"distinct_games"`
	Positions     int64 `json:"positions"`
	Forfeits      int64 `json:"forfeits"`
	MissingScores int64 `json:"missing_scores"`
	// Played, Nodes and Seconds count this run alone.
	Played  int64   `json:"played"`
	Nodes   int64   `json:"nodes"`
	Seconds float64 `json:"seconds"`
	Seed    uint64  `json:"seed"`
	Variant string  `json:"variant"`
}
