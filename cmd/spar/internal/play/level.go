package play

import (
	"context"
	"maps"
	"math/rand/v2"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
)

// The range of strength levels.
const (
	MinLevel     = 1
	DefaultLevel = 4
	MaxLevel     = 8
)

// A level is a search budget and a readiness to err.
type level struct {
	depth int // 0 leaves it to the nodes
	nodes int64
	// slack is how far short of the best a chosen move may fall. A shallow search
	// alone never leaves a piece hanging, which a beginner finds hard enough.
	slack eval.Score
}

var levels = [MaxLevel + 1]level{
	1: {depth: 1, nodes: 2_000, slack: 400},
	2: {depth: 2, nodes: 5_000, slack: 200},
	3: {depth: 3, nodes: 10_000, slack: 90},
	4: {depth: 4, nodes: 30_000, slack: 40},
	5: {depth: 6, nodes: 100_000, slack: 15},
	6: {nodes: 100_000},
	7: {nodes: 1_000_000},
	8: {nodes: 10_000_000},
}

// HintLevel is strong, and answers at once.
const HintLevel = 7

// candidates is how many of the best moves an erring level chooses among.
const candidates = 6

// Opponent returns the engine that people play against.
func Opponent(weights *eval.Weights, options map[string]string) engine.Spec {
	const hashMegabytes = "32"
	spec := engine.Spec{Name: "Spar", Weights: weights, Options: map[string]string{"Hash": hashMegabytes}}
	maps.Copy(spec.Options, options)
	return spec
}

// Choose returns a move for a game that is in play, at a level that CheckLevel
// accepts. If ctx ends first, it is the best move so far.
func Choose(ctx context.Context, opponent engine.Engine, game *rules.Game, level int, random *rand.Rand) rules.Move {
	strength := levels[level]
	query := engine.Query{Game: game, Limit: engine.Limit{Nodes: strength.nodes, Depth: strength.depth}}
	if strength.slack > 0 {
		query.Lines = candidates
	}
	best, _ := opponent.Search(ctx, &query) // Spar's own search fails only when ctx ends.
	choices := []rules.Move{best.Move}
	mayErr := strength.slack > 0 && !best.Score.IsDecisive()
	for _, line := range best.Lines {
		if mayErr && line.Moves[0] != best.Move && line.Score >= best.Score-strength.slack {
			choices = append(choices, line.Moves[0])
		}
	}
	return choices[random.IntN(len(choices))]
}
