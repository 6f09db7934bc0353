package selfplay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/ordered"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/engine"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
)

// RescoreOptions say who scores positions, and where they go.
type RescoreOptions struct {
	// Dir is the new dataset's folder. A rescoring there is resumed or mended.
	Dir string
	// Engine searches each position under its own Limit, or for 5,000 nodes.
	Engine Engine
	// Timeout bounds an outside engine's silence; zero means a minute. Log
	// receives the dialogue with it.
	Timeout time.Duration
	Log     io.Writer
	// Workers is the number of searches at once; zero means one a core.
	Workers int
	// Progress and Warn may be nil. The total is 0 if it is not known.
	Progress func(done, total int64)
	Warn     func(string)
	// Caveats are warnings that the user has had already, to be kept with the dataset's own.
	Caveats []string
}

// RescoreResult describes a rescored dataset and the run that finished it.
type RescoreResult struct {
	datasets.ImportResult
	// Searched counts the positions of this run alone. Unscored counts those of the
	// whole dataset for which the engine gave no score.
	Searched int64   `json:"searched"`
	Unscored int64   `json:"unscored"`
	Seconds  float64 `json:"seconds"`
}

// Rescore writes the rows of a source to a new dataset, with an engine's scores.
// A position is searched without the moves that led to it. However Rescore is
// stopped, the finished shards stay, and the same call goes on from them.
func Rescore(ctx context.Context, src *datasets.Source, options RescoreOptions) (result RescoreResult, err error) {
	began := time.Now()
	if options.Engine.Limit.TC != "" {
		return result, errors.New("a position has no clock; limit its search by nodes, depth or movetime")
	}
	warnings := jobfolder.NewWarnings(options.Warn, options.Caveats...)
	r := &rescorer{options: options, bench: engine.NewBench(options.Log), warnings: warnings}
	defer r.bench.Close()
	identity, entrant, err := engine.Enter(ctx, options.Engine, conditionsWith(engine.Limit{}, options.Timeout), false, warnings.Add)
	if err != nil {
		return result, err
	}
	r.plan = &job.Plan{Variant: src.Variant(), Entrants: []job.Entrant{entrant}, Round: [][2]int{{0, 0}}}
	if err := r.plan.Validate(); err != nil {
		return result, err
	}
	if err := r.bench.Check(ctx, r.plan, options.Workers); err != nil {
		return result, err
	}
	scorer := datasets.Scorer{Settings: identity, ShardRows: shardRowsFor(entrant.Limit), Score: r.score}
	scorer.Opened = func() error { return warnings.KeepIn(options.Dir) }
	r.untried = entrant.Outside()
	if result.ImportResult, err = datasets.Rescore(ctx, src, options.Dir, scorer, datasets.JobOptions{Progress: options.Progress}); err != nil {
		return RescoreResult{}, err
	}
	result.Searched, result.Unscored = r.searched, result.MissingScores
	unscored := "positions have no score"
	if r.firstMiss != nil {
		unscored += fmt.Sprintf(", one because %v", r.firstMiss)
	}
	warnings.Set("scores", share(result.Unscored, result.Positions, unscored))
	// Reading has told the user of these, so they are only kept.
	if err := jobfolder.NewWarnings(nil, src.Warnings()...).KeepIn(options.Dir); err != nil {
		return RescoreResult{}, err
	}
	result.Seconds = time.Since(began).Seconds()
	return result, nil
}

// shardRowsFor makes a shard some tens of seconds of one core's work.
func shardRowsFor(limit game.Limit) int {
	const budget, fewest, most, nodesPerMillisecond = 20_000_000, 256, 1 << 15, 1000
	nodes := cmp.Or(limit.Nodes, limit.MoveTime.Milliseconds()*nodesPerMillisecond, 64<<min(limit.Depth, 30))
	return int(min(max(budget/nodes, fewest), most))
}

type rescorer struct {
	options  RescoreOptions
	plan     *job.Plan
	bench    *engine.Bench
	warnings *jobfolder.Warnings

	untried bool // the engine is an outside one, and its scores have not been tried
	view    datasets.ViewCheck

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
	entrant, before := r.plan.Entrants[0], r.searched
	if before == 0 {
		folder := jobfolder.Folder{Dir: r.options.Dir} // The caller has locked it.
		if err := folder.Record(job.BuildOf(), r.warnings.Add); err != nil {
			return err
		}
	}
	err := ordered.Pipeline[[]datasets.Row, stretch]{
		Workers: min(ordered.Workers(r.options.Workers), len(rows)/stretchRows+1), Ahead: 8,
		Produce: func(_ context.Context, emit func([]datasets.Row) error) error {
			return ordered.EmitAll(slices.Chunk(rows, stretchRows), emit)
		},
		NewWorker: func(ctx context.Context) (func([]datasets.Row) (stretch, error), func()) {
			player, err := entrant.NewPlayer(ctx, r.plan.Variant, r.bench.Launch)
			if err != nil {
				return func([]datasets.Row) (stretch, error) { return stretch{}, err }, nil
			}
			return func(rows []datasets.Row) (stretch, error) {
				misses, err := scoreStretch(ctx, player, entrant, rows)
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
	entrant := r.plan.Entrants[0]
	if !entrant.Outside() || r.missed == r.searched {
		return nil
	}
	if r.untried {
		r.untried = false
		if err := entrant.TryScores(ctx, r.plan.Variant, engine.Launch); err != nil {
			return err
		}
	}
	for i := range rows {
		r.view.Add(&rows[i])
	}
	return entrant.ViewError(&r.view)
}

// resumed reports whether an earlier run has scored some positions.
func (r *rescorer) resumed() bool {
	manifest, err := datasets.ReadManifest(r.options.Dir)
	return err == nil && len(manifest.Shards) > 0
}

// scoreStretch returns, for each row, nil or the reason why it has no score. It
// gives up early on an engine that keeps failing.
func scoreStretch(ctx context.Context, player game.Player, entrant job.Entrant, rows []datasets.Row) (misses []error, _ error) {
	seat, streak := game.Seat{Player: player, Limit: entrant.Limit}, 0
	for i := 0; i < len(rows) && streak < engine.MaxFailuresInARow; i++ {
		row := &rows[i]
		ply, err := searchPosition(ctx, seat, row.Position, i == 0 || streak > 0 || !entrant.Outside())
		fault, failed := errors.AsType[*game.Fault](err)
		if failed && (fault.Cause == game.OverNodes || fault.Cause == game.OverDepth) {
			return nil, fmt.Errorf("engine %s %s", entrant.Name, fault.Detail)
		}
		if failed && ctx.Err() == nil {
			ply, err = searchPosition(ctx, seat, row.Position, true)
		}
		_, failed = errors.AsType[*game.Fault](err)
		if streak++; !failed {
			streak = 0
		}
		switch {
		case ctx.Err() != nil || err != nil && !failed:
			return nil, cmp.Or(ctx.Err(), err)
		case err == nil && !ply.Scored:
			err = errNoScore
		case err == nil && row.Position.Turn() == rules.Second:
			row.Score, row.HasScore = -ply.Score, true
		case err == nil:
			row.Score, row.HasScore = ply.Score, true
		}
		if err != nil {
			err = fmt.Errorf("engine %s failed in %s: %w", entrant.Name, row.Position.FEN(), err)
		}
		misses = append(misses, err)
	}
	return misses, nil
}

// searchPosition scores a finished game by its result, since engines need not answer there.
func searchPosition(ctx context.Context, seat game.Seat, position rules.Position, afresh bool) (game.Ply, error) {
	if afresh {
		if err := seat.Player.NewGame(ctx); err != nil {
			return game.Ply{}, err
		}
	}
	alone := rules.NewGame(position)
	switch alone.Outcome().Result {
	case rules.InPlay:
		return seat.Move(ctx, &game.Turn{Game: alone}, position.Turn())
	case rules.Draw:
		return game.Ply{Scored: true}, nil
	case rules.WinFor(position.Turn()):
		return game.Ply{Score: eval.WinIn(0), Scored: true}, nil
	}
	return game.Ply{Score: eval.LossIn(0), Scored: true}, nil
}
