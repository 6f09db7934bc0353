package train

import (
	"cmp"
	"fmt"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/search"
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/rating"
	"github.com/sparchess/spar/tune"
)

// Settings say how the generations follow each other.
type Settings struct {
	Generations int64 `toml:"generations" json:"generations"`
	// Hours, unless it is 0, takes the place of Generations: they go on until they have taken about so long.
	Hours float64 `toml:"hours" json:"hours,omitempty"`
	// Window is how many generations' games each candidate is tuned on.
	Window int64 `toml:"window" json:"window"`
	// GateGames is the length of each candidate's match against the best, and
	// FinalGames that of the closing match. Both are played at MatchNodes a move.
	GateGames  int64 `toml:"gate_games" json:"gate_games"`
	FinalGames int64 `toml:"final_games" json:"final_games"`
	MatchNodes int64 `toml:"match_nodes" json:"match_nodes"`
	// GateSPRT holds the Elo bounds of a sequential test, such as "0,30", which may
	// end a gating match early. A candidate must then pass it, or be ahead with 95%
	// confidence after GateGames. If it is empty, any lead will do.
	GateSPRT string `toml:"gate_sprt" json:"gate_sprt,omitempty"`

	// Growth is by what share each generation plays more games than the last, up to
	// MaxGames unless that is 0. Weak early players then cost little.
	Growth   float64 `toml:"growth" json:"growth,omitempty"`
	MaxGames int64   `toml:"max_games" json:"max_games,omitempty"`
	// Deepening is by what share each generation after the linear ones searches more nodes than the last.
	Deepening float64 `toml:"deepening" json:"deepening,omitempty"`

	// Network makes each candidate a network, except in the first LinearGenerations
	// of a run that starts from linear weights.
	Network           bool  `toml:"network" json:"network,omitempty"`
	LinearGenerations int64 `toml:"linear_generations" json:"linear_generations,omitempty"`
}

// MaxGenerations is the most that a run can have.
const MaxGenerations = 999

const mostGames, mostNodes = 1_000_000_000, 1_000_000_000

// DefaultSettings returns a short run.
func DefaultSettings() Settings {
	return Settings{Generations: 4, Window: 3, GateGames: 200, FinalGames: 400, MatchNodes: 1000}
}

// Validate reports the first impossible value, by its key.
func (s Settings) Validate() error {
	const mostGrowth, mostHours = 9, 10_000
	if s.Hours > 0 && !s.Network {
		return setting.Invalid("hours", "needs --network, since linear weights stop gaining within minutes")
	}
	if _, err := rating.ParseSPRT(s.GateSPRT); err != nil && s.GateSPRT != "" {
		return setting.Invalid("gate_sprt", "cannot be used: %v", err)
	}
	return cmp.Or(
		setting.Between("generations", s.Generations, 1, MaxGenerations),
		setting.Between("hours", s.Hours, 0, mostHours),
		setting.Between("growth", s.Growth, 0, mostGrowth),
		setting.Between("deepening", s.Deepening, 0, mostGrowth),
		setting.Between("window", s.Window, 1, MaxGenerations),
		setting.Between("gate_games", s.GateGames, 2, mostGames),
		setting.Between("final_games", s.FinalGames, 2, mostGames),
		setting.Between("match_nodes", s.MatchNodes, 1, mostNodes),
		setting.Between("max_games", s.MaxGames, 0, mostGames),
		setting.Between("linear_generations", s.LinearGenerations, 0, MaxGenerations),
	)
}

// Plan is every setting that shapes a run.
type Plan struct {
	Train Settings `json:"train"`
	// Selfplay is one generation's games. The matches take its openings and
	// adjudication too.
	Selfplay selfplay.Settings `json:"selfplay"`
	Tune     tune.Settings     `json:"tune"`
	// Network counts only if Train.Network is set.
	Network tune.NetworkSettings `json:"network,omitzero"`
	// Search sets search parameters by name, for all games.
	Search map[string]int `json:"search,omitempty"`
}

// Validate reports the first impossible value, by its table and key.
func (p Plan) Validate() error {
	if err := p.Network.Validate(); err != nil && p.Train.Network {
		return setting.Under("network", err)
	}
	return cmp.Or(
		setting.Under("train", p.Train.Validate()),
		setting.Under("selfplay", p.Selfplay.Validate()),
		setting.Under("tune", p.Tune.Validate()),
	)
}

// check finds, before any work or folder, what would otherwise stop a run midway.
func (p Plan) check(start *eval.Weights) error {
	if err := p.Validate(); err != nil {
		return err
	}
	if _, err := search.ParseOptions(engine.OptionsOf(p.Search)); err != nil {
		return err
	}
	if p.trainsNetwork(start, 1) {
		return nil
	}
	return setting.Under("tune", p.Tune.Check(start))
}

// trainsNetwork reports whether a generation's candidate is a network.
func (p Plan) trainsNetwork(start *eval.Weights, generation int64) bool {
	return p.Train.Network && (start.Network != nil || generation > p.Train.LinearGenerations)
}

// lackOfNetwork says why a run of networks would train none, or is empty.
func (p Plan) lackOfNetwork(start *eval.Weights) string {
	if !p.Train.Network || p.Train.Hours > 0 || p.trainsNetwork(start, p.Train.Generations) {
		return ""
	}
	return fmt.Sprintf("this run trains no network, as its first %d generations tune linear weights; "+
		"raise --generations to %d or more, or set linear_generations in [train] for a new run",
		p.Train.LinearGenerations, p.Train.LinearGenerations+1)
}

// Options say where a run starts from, where it is kept, and who is told.
type Options struct {
	// Options need a Dir, and Weights for the first generation, whose Variant is the game.
	selfplay.Options
	// Rivals are weights, by name, that the best also meets at the close. A name
	// becomes part of a folder's.
	Rivals map[string]*eval.Weights
	// Untested accepts every candidate, plays no gating or closing match, and finds no
	// piece values. It is for a caller that needs many runs to end alike.
	Untested bool
	// Finished, unless nil, is told of each generation as it ends.
	Finished func(Generation)
}
