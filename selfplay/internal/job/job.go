// Package job is what every command that plays games has in common.
//
// [Open] takes up a job's folder and keeps its warnings. [Job.Plan] turns its settings
// into a [Plan], which defines every game. A [Runner] plays a range of those: the local
// cores and a cluster both hand them to a [Worker], and both deliver records in index
// order, so what a job sees does not depend on who played.
package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/ordered"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

// A Job is one run of a command.
type Job struct {
	Options
	Folder   *jobfolder.Folder
	Warnings *jobfolder.Warnings
	Pool     *engine.Pool

	recorded bool // the folder knows of this build
}

// Open locks a job's folder, and reads the state that it holds into saved, unless
// that is nil. Once the job has accepted that state it calls [Job.Begin].
func Open(kind *jobfolder.Kind, options Options, saved any) (*Job, error) {
	folder, err := kind.Open(options.Dir, saved)
	if err != nil {
		return nil, err
	}
	j := &Job{Options: options.settled(), Folder: folder, Pool: new(engine.Pool)}
	j.Warnings = jobfolder.NewWarnings(j.Warn, j.Caveats...)
	if j.Log != nil {
		j.Pool.Log = log.New(j.Log, "", log.Lmicroseconds)
	}
	if !folder.Resumed {
		err = j.RecordBuild()
	}
	if err != nil {
		j.Close()
		return nil, err
	}
	return j, nil
}

// Begin stores the job's warnings from now on. Until then a refused command changes nothing.
func (j *Job) Begin() error { return j.Warnings.KeepIn(j.Dir) }

// RecordBuild notes that this build of Spar adds to the folder. [Job.Run] does so itself.
func (j *Job) RecordBuild() error {
	if j.recorded || j.Dir == "" {
		return nil
	}
	j.recorded = true
	build := ThisBuild()
	return j.Folder.Record(jobfolder.Build{Version: build.Version, Signature: build.Signature}, j.Warnings.Add)
}

// Close ends the job's engines and unlocks its folder.
func (j *Job) Close() {
	j.Pool.Close()
	j.Folder.Close()
}

// Step returns the options of a job within this one, which plays where it does.
func (j *Job) Step(dir string, seed uint64, warn func(string)) Options {
	return Options{
		Variant: j.Variant, Dir: dir, Seed: &seed, Workers: j.Workers, Runner: j.Runner, Log: j.Log, Warn: warn,
	}
}

// A Deal is the chance in a job's games. A resumed job keeps what it was dealt.
type Deal struct {
	Seed     uint64
	Openings *opening.Spec
}

// Plan returns the games of some engines under the conditions, from about so many
// openings. The first engine plays itself until the caller sets another Round.
func (j *Job) Plan(
	ctx context.Context, conditions Conditions, openings int64, saved Deal, engines ...engine.Spec,
) (*Plan, error) {
	plan, err := j.Enter(ctx, conditions, engines...)
	if err != nil {
		return nil, err
	}
	plan.Seed = j.Folder.Seed(j.Seed, saved.Seed)
	plan.Openings, err = opening.Load(ctx, conditions.Openings, j.Variant, j.Warnings.Add)
	if err != nil {
		return nil, err
	}
	return plan, plan.Openings.Fit(ctx, j.Variant, openings, saved.Openings)
}

// Enter returns a plan without openings, whose engines are built and known to start.
func (j *Job) Enter(ctx context.Context, conditions Conditions, engines ...engine.Spec) (*Plan, error) {
	if j.Variant == nil {
		return nil, errors.New("a job needs weights, or an engine and a variant")
	}
	plan := &Plan{
		Variant: j.Variant, Round: [][2]int{{0, 0}}, Adjudication: conditions.Adjudication, Pin: j.Folder.Pinner(),
	}
	for _, spec := range engines {
		spec.Name = spec.Label()
		spec.Limit = cmp.Or(spec.Limit, conditions.Limit, engine.Limit{Nodes: defaultNodes})
		spec.Margin = cmp.Or(spec.Margin, time.Duration(conditions.Margin))
		spec.Timeout = cmp.Or(spec.Timeout, time.Duration(conditions.Timeout))
		if err := j.ready(ctx, &spec); err != nil {
			return nil, err
		}
		plan.Engines = append(plan.Engines, spec)
	}
	if err := plan.Validate(); err != nil || j.Runner != nil {
		return plan, err
	}
	if err := plan.checkMemory(j.Workers); err != nil {
		return nil, err
	}
	return plan, j.startPrograms(ctx, plan)
}

// ready builds and pins a program, unless a cluster's workers run their own of that name.
func (j *Job) ready(ctx context.Context, spec *engine.Spec) (err error) {
	switch {
	case j.Runner == nil:
		*spec, err = spec.Ready(ctx, j.Warn)
		if err != nil {
			return err
		}
		spec.Pin(ctx)
	case spec.Git != "":
		return fmt.Errorf("engine %s: workers build nothing, so git= needs a run on this machine; "+
			"or build it, and list it in their configs", spec.Name)
	case spec.Outside():
		j.Warnings.Add(fmt.Sprintf("engine %s: each worker runs the program that it lists under that name; "+
			"cmd, arg and dir are not used", spec.Name))
	}
	return ctx.Err()
}

// startPrograms reports the first outside engine that cannot play the plan.
func (j *Job) startPrograms(ctx context.Context, plan *Plan) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2 * ordered.Workers(j.Workers))
	for _, spec := range plan.Engines {
		if !spec.Outside() {
			continue
		}
		group.Go(func() error {
			started, err := j.Pool.Borrow(ctx, plan.Variant, spec)
			if err == nil {
				started.Close()
			}
			return err
		})
	}
	return group.Wait()
}

// Run implements [Runner], by the job's own or else by the local cores.
func (j *Job) Run(ctx context.Context, plan *Plan, games Range, deliver func(*game.Record) error) error {
	if games.Len() <= 0 {
		return nil
	}
	if err := j.RecordBuild(); err != nil {
		return err
	}
	runner := j.Runner
	if runner == nil {
		runner = Cores{Workers: j.Workers, Borrow: j.Pool.Borrow}
	}
	watch := newScoreWatch(plan, j.Runner == nil)
	return runner.Run(ctx, plan, games, func(record *game.Record) error {
		if err := watch.see(ctx, record); err != nil {
			return err
		}
		return deliver(record)
	})
}
