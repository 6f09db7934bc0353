package selfplay

import (
	"cmp"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/search"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/internal/opening"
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
	maxGames      = 1_000_000_000_000
	maxNodes      = 1_000_000_000_000
	maxShardGames = 10_000
)

// DefaultSettings returns a thousand games at 5,000 nodes a move.
func DefaultSettings() Settings {
	return Settings{Games: 1000, Openings: opening.DefaultSettings(), Adjudication: game.DefaultAdjudication()}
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

func (s Settings) conditions() job.Conditions {
	conditions := job.DefaultConditions()
	conditions.Limit = engine.Limit{Nodes: s.Nodes, Depth: s.Depth}
	conditions.Openings, conditions.Adjudication = s.Openings, s.Adjudication
	return conditions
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
