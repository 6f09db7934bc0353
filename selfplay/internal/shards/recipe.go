package shards

import (
	"context"

	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

const (
	// shardBudget is a shard's games times their nodes a move. One core plays
	// that in at most about a minute, which is then all that a kill can cost.
	shardBudget = 250_000
	// usualShardGames is enough for a shard's fixed costs to vanish.
	usualShardGames = 1000
	// timedShardGames is for games on a clock, which take seconds or minutes each.
	timedShardGames = 10
)

// recordedSettings are those that change a game, as the manifest keeps them.
type recordedSettings struct {
	Nodes        int64             `json:"nodes"`
	Depth        int               `json:"depth"`
	Openings     *opening.Spec     `json:"openings"`
	Adjudication game.Adjudication `json:"adjudication"`
	Search       map[string]string `json:"search,omitempty"`
	Engine       *engine.Identity  `json:"engine,omitempty"`
}

// recipeOf describes a plan of self-play.
func recipeOf(ctx context.Context, plan *job.Plan, shardGames int64) store.Recipe {
	player := plan.Engines[0]
	recipe := store.Recipe{Variant: plan.Variant, Seed: plan.Seed, ShardGames: shardGames}
	recorded := recordedSettings{
		Nodes: player.Limit.Nodes, Depth: player.Limit.Depth, Openings: plan.Openings, Adjudication: plan.Adjudication,
	}
	if player.Outside() {
		recorded.Engine = new(player.Identity())
	} else {
		recipe.Weights, recipe.WeightsFile = player.Weights.Hash(), player.Weights.Marshal()
		recorded.Search = player.Options
	}
	recipe.Settings = recorded
	if recipe.ShardGames == 0 {
		recipe.ShardGames = shardGamesFor(ctx, player)
	}
	return recipe
}

// shardGamesFor sizes shards from the settings and not from the clock, so that
// the same run gives the same files.
func shardGamesFor(ctx context.Context, player engine.Spec) int64 {
	nodes := player.Limit.Nodes
	switch {
	case nodes > 0:
	case player.Limit.Timed():
		return timedShardGames
	case player.Outside():
		nodes = 8 << min(player.Limit.Depth, 30) // Each ply about doubles the tree.
	default:
		// A move in the middlegame costs a few times what the first one does.
		const middlegame = 3
		limits := search.Limits{Depth: player.Limit.Depth, HardNodes: shardBudget}
		searcher := search.New(player.Weights, search.Options{TableBytes: search.TableBytesFor(limits)})
		start := rules.NewGame(player.Weights.Variant.Start())
		nodes = middlegame * searcher.Search(context.WithoutCancel(ctx), start, limits, nil).Nodes
	}
	return min(max(shardBudget/max(nodes, 1), 1), usualShardGames)
}
