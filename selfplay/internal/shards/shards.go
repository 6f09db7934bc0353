// Package shards plays games into a dataset, a shard at a time.
package shards

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"sync/atomic"

	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/internal/ordered"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

// maxEncoders bounds the shards in memory.
const maxEncoders = 8

// A Dataset is the folder of a job of self-play.
type Dataset struct {
	*store.Writer
	job *job.Job
}

// Open reads what a job's folder holds.
func Open(j *job.Job) (Dataset, error) {
	writer, err := store.NewWriter(j.Folder)
	return Dataset{writer, j}, err
}

// Deal returns what the dataset was dealt, if it has begun.
func (d Dataset) Deal() job.Deal {
	manifest := d.Manifest
	if manifest == nil {
		return job.Deal{}
	}
	var saved struct {
		Openings *opening.Spec `json:"openings"`
	}
	_ = json.Unmarshal(manifest.Settings, &saved) // Play refuses a dataset of another kind.
	return job.Deal{Seed: manifest.Seed, Openings: saved.Openings}
}

// worthPlaying cuts the games that are asked for to those that can differ, and warns of any that repeat.
func (d Dataset) worthPlaying(plan *job.Plan, asked int64) (games int64, warning string) {
	games = asked
	if plan.Openings.RandomPlies == 0 && !plan.Engines[0].Outside() {
		var stored int64 // An earlier release played on.
		if manifest := d.Manifest; manifest != nil {
			stored = manifest.Games
		}
		games = min(asked, max(plan.Openings.Lines(), stored))
	}
	if games == asked {
		return games, plan.Openings.RepeatWarning(games)
	}
	return games, fmt.Sprintf("play ends after %d of %d games, since the openings give no new game; "+
		"use a larger --book or more --random-plies", games, asked)
}

// missing joins the pending shards into the longest possible ranges.
func (d Dataset) missing() []job.Range {
	var missing []job.Range
	manifest := d.Manifest
	for shard := range d.Pending() {
		if len(missing) == 0 || missing[len(missing)-1].End != shard.First {
			missing = append(missing, job.Range{First: shard.First})
		}
		last := &missing[len(missing)-1]
		last.End = shard.First + shard.Count
		// All that follows the last finished shard is missing, however much that is.
		if n := len(manifest.Shards); n == 0 || shard.First >= manifest.Shards[n-1].First {
			last.End = manifest.Games
			break
		}
	}
	return missing
}

// Play brings the dataset up to so many of a plan's games, and tells played of each in
// order. In a new dataset a shard has shardGames, or for 0 the usual number.
func (d Dataset) Play(
	ctx context.Context, plan *job.Plan, games, shardGames int64, played func(*game.Record) error,
) (err error) {
	games, aboutOpenings := d.worthPlaying(plan, games)
	// A lost shard is played again, so the warning of it is not kept.
	if err := d.Start(ctx, recipeOf(ctx, plan, shardGames), games, d.job.Warn); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, d.Close()) }()
	if err := d.job.Begin(); err != nil {
		return err
	}
	d.job.Warnings.Set("openings", aboutOpenings)

	missing, done := d.missing(), games
	for _, lacking := range missing {
		done -= lacking.Len()
	}
	d.job.Progress(job.Played(done, games))
	count := func(record *game.Record) error {
		if err := played(record); err != nil {
			return err
		}
		done++
		d.job.Progress(job.Played(done, games))
		return nil
	}
	for _, lacking := range missing {
		w := shardWriter{
			writer: d.Writer, games: lacking, shardGames: d.Manifest.ShardGames,
			played: count, warn: d.job.Warnings.Add,
		}
		if err := w.run(ctx, d.job, plan); err != nil {
			return err
		}
	}
	return nil
}

// A draft is the games of a shard that is not yet encoded.
type draft struct {
	games      []store.Game
	end, nodes int64
}

// A shardWriter plays a range of games into shards. It encodes them in the
// background, so that play goes on, and commits them in order.
type shardWriter struct {
	writer     *store.Writer
	games      job.Range
	shardGames int64
	played     func(*game.Record) error
	warn       func(string)

	saved    atomic.Int64 // the first game that is not on disk
	allSaved chan struct{}
}

// run saves every shard that is whole, even once ctx has ended.
func (w *shardWriter) run(ctx context.Context, runner job.Runner, plan *job.Plan) error {
	w.saved.Store(w.games.First)
	w.allSaved, plan.Saved = make(chan struct{}), w.saved.Load
	return ordered.Pipeline[draft, *store.Shard]{
		Workers: min(runtime.GOMAXPROCS(0), maxEncoders), Ahead: 1, Merge: w.commit,
		NewWorker: func(context.Context) (func(draft) (*store.Shard, error), func()) {
			return draft.encode, nil
		},
		Produce: func(writing context.Context, emit func(draft) error) error {
			ctx, stop := context.WithCancel(ctx)
			defer stop()
			context.AfterFunc(writing, stop)
			filter := forfeitFilter{
				name: plan.Engines[0].Name, end: w.games.End, sound: w.writer.Totals().Games > 0,
				warn: w.warn, accept: w.gather(writing, emit),
			}
			return runner.Run(ctx, plan, w.games, filter.take)
		},
	}.Run(context.WithoutCancel(ctx))
}

// gather returns what takes each game. With the last one it waits until all are
// on disk, since a runner may then drop its copies.
func (w *shardWriter) gather(writing context.Context, emit func(draft) error) func(*game.Record) error {
	var open draft
	return func(record *game.Record) (err error) {
		if err := w.played(record); err != nil {
			return err
		}
		open = draft{append(open.games, datasetGame(record)), record.Index + 1, open.nodes + record.Nodes()}
		last := open.end == w.games.End
		if last || open.end%w.shardGames == 0 {
			err, open = emit(open), draft{}
		}
		if last {
			select {
			case <-w.allSaved:
			case <-writing.Done():
				return writing.Err()
			}
		}
		return err
	}
}

func (d draft) encode() (*store.Shard, error) {
	shard, err := store.EncodeShard(d.end-int64(len(d.games)), d.games)
	if err == nil {
		shard.Nodes, shard.Engine = d.nodes, job.ThisBuild().String()
	}
	return shard, err
}

func (w *shardWriter) commit(shard *store.Shard) error {
	if err := w.writer.Commit(shard); err != nil {
		return err
	}
	if w.saved.Add(shard.Count) == w.games.End {
		close(w.allSaved)
	}
	return nil
}

func datasetGame(record *game.Record) store.Game {
	if record.Forfeit != nil {
		return store.Game{Forfeited: true}
	}
	turns, unscored := make([]store.Turn, len(record.Plies)), make([]bool, len(record.Plies))
	for i, score := range record.FirstPlayerScores() {
		turns[i], unscored[i] = store.Turn{Move: record.Plies[i].Move, Score: score}, !record.Plies[i].Scored
	}
	return store.Game{
		Start: record.Opening.End(), FirstPly: len(record.Opening.Moves),
		Turns: turns, Unscored: unscored, Outcome: record.Outcome,
	}
}
