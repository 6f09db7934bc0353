package selfplay

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
)

const (
	// shardBudget is a shard's games times their nodes a move. One core plays
	// that in at most about a minute, which is then all that a kill can cost.
	shardBudget = 250_000
	// usualShardGames is enough for a shard's fixed costs to vanish.
	usualShardGames = 1000
	// maxEncoders bounds the shards in memory.
	maxEncoders = 8
)

// shardGamesFor sizes shards from the settings and not from the clock, so that
// the same run gives the same files.
func shardGamesFor(ctx context.Context, player job.Entrant) int64 {
	nodes := player.Limit.Nodes
	if nodes == 0 {
		// A move in the middlegame costs a few times what the first one does.
		const middlegame = 3
		limits := search.Limits{Depth: player.Limit.Depth, HardNodes: shardBudget}
		searcher := search.New(player.Weights, search.Options{TableBytes: search.TableBytesFor(limits)})
		start := rules.NewGame(player.Weights.Variant.Start())
		nodes = middlegame * searcher.Search(context.WithoutCancel(ctx), start, limits, nil).Nodes
	}
	return min(max(shardBudget/max(nodes, 1), 1), usualShardGames)
}

// shardWriter gathers a range of games into shards. It encodes them in the
// background, so that play goes on, and commits them in order.
type shardWriter struct {
	writer     *datasets.Writer
	end        int64
	shardGames int64

	games []datasets.Game // of the shard being gathered
	nodes int64

	encoders *errgroup.Group
	turn     chan struct{} // closed once the latest shard is dealt with
	saved    atomic.Int64  // the first game that is not on disk
}

// newShardWriter also returns a context that ends when a write fails.
func newShardWriter(ctx context.Context, writer *datasets.Writer, games job.Range, shardGames int64) (*shardWriter, context.Context) {
	w := &shardWriter{writer: writer, end: games.End, shardGames: shardGames, turn: make(chan struct{})}
	close(w.turn)
	// Working out the build now keeps it from the end of the run, when cores idle.
	go job.ThisBuild()
	w.saved.Store(games.First)
	w.encoders, ctx = errgroup.WithContext(ctx)
	w.encoders.SetLimit(min(runtime.GOMAXPROCS(0), maxEncoders))
	return w, ctx
}

// add takes the next game. With the last one it waits until all are on disk.
func (w *shardWriter) add(record *game.Record) {
	w.games, w.nodes = append(w.games, datasetGame(record)), w.nodes+record.Nodes()
	next := record.Index + 1
	if next%w.shardGames == 0 || next == w.end {
		w.flush(next)
	}
	if next == w.end {
		<-w.turn
	}
}

func (w *shardWriter) flush(end int64) {
	games, nodes, myTurn, done := w.games, w.nodes, w.turn, make(chan struct{})
	w.games, w.nodes, w.turn = nil, 0, done
	w.encoders.Go(func() error {
		defer close(done)
		first := end - int64(len(games))
		shard, err := datasets.EncodeShard(first, games)
		<-myTurn
		if err != nil {
			return err
		}
		shard.Nodes, shard.Engine = nodes, job.ThisBuild().String()
		if err := w.writer.Commit(shard); err != nil {
			return err
		}
		w.saved.CompareAndSwap(first, end)
		return nil
	})
}

// wait returns once every finished shard is on disk, or with the first failure.
func (w *shardWriter) wait() error { return w.encoders.Wait() }

func datasetGame(record *game.Record) datasets.Game {
	turns := make([]datasets.Turn, len(record.Plies))
	for i, score := range record.FirstPlayerScores() {
		turns[i] = datasets.Turn{Move: record.Plies[i].Move, Score: score}
	}
	return datasets.Game{Start: record.Opening.End(), FirstPly: len(record.Opening.Moves), Turns: turns, Outcome: record.Outcome}
}
