package selfplay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/ordered"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/job"
)

// RescoreResult describes a rescored dataset and the run that finished it.
type RescoreResult struct {
	datasets.ImportResult
	// Searched counts the positions of this run alone. Unscored counts those of the
	// whole dataset for which the engine gave no score.
	Searched int64   `json:"searched"`
	Unscored int64   `json:"unscored"`
	Seconds  float64 `json:"seconds"`
}

// Rescore writes the rows of a source to a new dataset, with the scores of options.Engine.
// A position is searched without the moves that led to it, for 5,000 nodes by default. However Rescore is
// stopped, the finished shards stay, and the same call goes on from them.
func Rescore(ctx context.Context, src *datasets.Source, options Options) (result RescoreResult, err error) {
	began := time.Now()
	if options.Engine.Limit.TC != "" {
		return result, errors.New("a position has no clock; limit its search by nodes, depth or movetime")
	}
	options.Variant, options.Runner = src.Variant(), nil
	j, err := job.Open(jobfolder.Dataset, options, nil)
	if err != nil {
		return result, err
	}
	defer j.Close()
	plan, err := j.Enter(ctx, job.DefaultConditions(), j.Engine)
	if err != nil {
		return result, err
	}
	r := &rescorer{Job: j, spec: plan.Engines[0], untried: j.Engine.Outside()}
	scorer := datasets.Scorer{
		Settings: r.spec.Identity(), ShardRows: shardRowsFor(r.spec.Limit), Opened: j.Begin, Score: r.score,
	}
	progress := func(done, total int64) {
		j.Progress(Progress{Task: "Rescoring", Unit: "positions", Done: done, Total: total})
	}
	result.ImportResult, err = datasets.Rescore(ctx, src, j.Folder, scorer, datasets.JobOptions{Progress: progress})
	if err != nil {
		return RescoreResult{}, err
	}
	result.Searched, result.Unscored = r.searched, result.MissingScores
	unscored := "positions have no score"
	if r.firstMiss != nil {
		unscored += fmt.Sprintf(", one because %v", r.firstMiss)
	}
	j.Warnings.Set("scores", share(result.Unscored, result.Positions, unscored))
	// Reading has told the user of these, so they are only kept.
	if err := jobfolder.NewWarnings(nil, result.Warnings...).KeepIn(options.Dir); err != nil {
		return RescoreResult{}, err
	}
	result.Seconds = time.Since(began).Seconds()
	return result, nil
}

// shardRowsFor makes a shard some tens of seconds of one core's work.
func shardRowsFor(limit engine.Limit) int {
	const budget, fewest, most, nodesPerMillisecond = 20_000_000, 256, 1 << 15, 1000
	milliseconds := time.Duration(limit.MoveTime).Milliseconds()
	nodes := cmp.Or(limit.Nodes, milliseconds*nodesPerMillisecond, 64<<min(limit.Depth, 30))
	return int(min(max(budget/nodes, fewest), most))
}

type rescorer struct {
	*job.Job
	spec engine.Spec

	untried bool // the engine is an outside one, and its scores have not been tried
	view    labelled.ViewCheck

	searched, missed    int64 // in this run
	firstMiss, lastMiss error
	streak              int // positions in a row on which the engine has failed
}

// stretchRows is how many rows in a row an outside engine searches without
// clearing its tables, which can take longer than a search. The stretches do not
// depend on the number of workers, so neither do the scores.
const stretchRows = 32

// errNoScore is the miss of an engine that moved, and so has not failed.
var errNoScore = errors.New("it gave a move but no exact score that can be read")

// stretch is rows that have been searched, with nil or the reason for a missing score for each.
type stretch struct {
	rows   []datasets.Row
	misses []error
}

// score fills in one shard.
func (r *rescorer) score(ctx context.Context, rows []datasets.Row, progress func(int)) error {
	if err := r.RecordBuild(); err != nil {
		return err
	}
	before := r.searched
	err := ordered.Pipeline[[]datasets.Row, stretch]{
		Workers: min(ordered.Workers(r.Workers), len(rows)/stretchRows+1), Ahead: 8,
		Produce: func(_ context.Context, emit func([]datasets.Row) error) error {
			return ordered.EmitAll(slices.Chunk(rows, stretchRows), emit)
		},
		NewWorker: func(ctx context.Context) (func([]datasets.Row) (stretch, error), func()) {
			player, err := r.Pool.Borrow(ctx, r.Variant, r.spec)
			if err != nil {
				return func([]datasets.Row) (stretch, error) { return stretch{}, err }, nil
			}
			return func(rows []datasets.Row) (stretch, error) {
				misses, err := scoreStretch(ctx, player, r.spec, rows)
				return stretch{rows, misses}, err
			}, player.Close
		},
		Merge: func(done stretch) error {
			if err := r.count(done.misses); err != nil {
				return err
			}
			progress(int(r.searched - before))
			return r.checkView(ctx, done.rows)
		},
	}.Run(ctx)
	if err == nil && r.missed == r.searched && (len(rows) >= engine.MaxFailuresInARow || !r.resumed()) {
		return fmt.Errorf("no position got a score, the last because %w", r.lastMiss)
	}
	return err
}

// count fails once the engine has failed on many positions in a row.
func (r *rescorer) count(misses []error) error {
	for _, miss := range misses {
		r.searched++
		if miss != nil {
			r.missed++
			r.firstMiss, r.lastMiss = cmp.Or(r.firstMiss, miss), miss
		}
		r.streak++
		if miss == nil || errors.Is(miss, errNoScore) {
			r.streak = 0
		}
		if r.streak == engine.MaxFailuresInARow {
			return fmt.Errorf("%d positions in a row got no score, the last because %w", r.streak, miss)
		}
	}
	return nil
}

// checkView fails if an outside engine's scores are read from the wrong side.
func (r *rescorer) checkView(ctx context.Context, rows []datasets.Row) error {
	if !r.spec.Outside() || r.missed == r.searched {
		return nil
	}
	if r.untried {
		r.untried = false
		if err := r.spec.TryScores(ctx, r.Variant); err != nil {
			return err
		}
	}
	for i := range rows {
		r.view.Add(&rows[i])
	}
	return r.spec.ViewError(&r.view)
}

// resumed reports whether an earlier run has scored some positions.
func (r *rescorer) resumed() bool {
	manifest, err := store.ReadManifest(r.Dir)
	return err == nil && len(manifest.Shards) > 0
}

// scoreStretch returns, for each row, nil or the reason why it has no score. It
// gives up early on an engine that keeps failing.
func scoreStretch(ctx context.Context, player engine.Engine, spec engine.Spec, rows []datasets.Row) ([]error, error) {
	var misses []error
	streak := 0
	for i := 0; i < len(rows) && streak < engine.MaxFailuresInARow; i++ {
		row := &rows[i]
		afresh := i == 0 || streak > 0 || !spec.Outside()
		err := scoreRow(ctx, player, spec.Limit, row, afresh)
		fault, failed := errors.AsType[*engine.Fault](err)
		if failed && (fault.Cause == engine.OverNodes || fault.Cause == engine.OverDepth) {
			return nil, fmt.Errorf("engine %s %s", spec.Name, fault.Detail)
		}
		if failed && ctx.Err() == nil {
			err = scoreRow(ctx, player, spec.Limit, row, true)
			_, failed = errors.AsType[*engine.Fault](err)
		}
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case failed:
			streak++
		case err != nil && !errors.Is(err, errNoScore):
			return nil, err
		default:
			streak = 0
		}
		if err != nil {
			err = fmt.Errorf("engine %s failed in %s: %w", spec.Name, row.Position.FEN(), err)
		}
		misses = append(misses, err)
	}
	return misses, nil
}

func scoreRow(ctx context.Context, player engine.Engine, limit engine.Limit, row *datasets.Row, afresh bool) error {
	if afresh {
		if err := player.NewGame(ctx); err != nil {
			return err
		}
	}
	alone := rules.NewGame(row.Position)
	score := engine.EndScore(alone)
	if alone.Outcome().Result == rules.InPlay {
		answer, err := player.Search(ctx, &engine.Query{Game: alone, Limit: limit})
		if err != nil {
			return err
		}
		if !answer.Scored {
			return errNoScore
		}
		score = answer.Score
	}
	if row.Position.Turn() == rules.Second {
		score = -score
	}
	row.Score, row.HasScore = score, true
	return nil
}
