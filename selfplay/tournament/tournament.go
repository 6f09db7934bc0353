// Package tournament plays engines against each other and rates them.
//
// Every pairing meets the same openings, each from both sides, and games count
// in the order of the schedule however they finish. So, clocks and outside
// engines apart, a seed gives the same result on any number of workers and
// through any number of interruptions. A pair of games that repeats earlier ones
// counts once, and play ends when the openings give no new game.
package tournament

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/splitmix"
	"github.com/sparchess/spar/selfplay/internal/engine"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/internal/opening"
	"github.com/sparchess/spar/selfplay/rating"
)

// Run plays a tournament, or what is left of the one in options.Dir. If it is
// interrupted, the result covers the games that were counted.
func Run(ctx context.Context, settings Settings, options Options) (Result, error) {
	t, err := prepare(ctx, settings, options)
	if err != nil {
		return Result{}, err
	}
	defer t.bench.Close()
	if options.Runner == nil {
		if err := t.bench.Check(ctx, t.plan, options.Workers); err != nil {
			return Result{}, err
		}
	}
	if options.Dir != "" {
		err = t.open(ctx)
	} else {
		err = t.fitOpenings(ctx, nil)
	}
	if err != nil {
		return Result{}, err
	}
	err = t.play(ctx)
	result := t.state.result()
	t.sumUp(result)
	if t.folder != nil {
		err = cmp.Or(t.folder.close(), err)
	}
	return result, err
}

// tournament is one call of Run.
type tournament struct {
	options    Options
	plan       *job.Plan
	state      *state
	bench      *engine.Bench
	warnings   *jobfolder.Warnings
	folder     *folder           // nil if nothing is kept
	identities map[string]string // by name, for PGN
	// repeatable is set if the same opening is sure to give the same games.
	repeatable bool

	lastTick time.Time // when state.Seconds was brought up to date
	reported time.Time
	// standings are those last shown, and are kept until rateAgain.
	standings Result
	rateAgain time.Time
}

func prepare(ctx context.Context, settings Settings, options Options) (*tournament, error) {
	if err := settings.Validate(); err != nil {
		return nil, err
	}
	if options.Variant == nil || len(options.Engines) < 2 {
		return nil, errors.New("a tournament needs a variant and at least two engines")
	}
	if len(options.Engines) > maxEngines {
		return nil, fmt.Errorf("a tournament takes at most %d engines, not %d", maxEngines, len(options.Engines))
	}
	var err error
	if options.Engines, err = named(options.Engines); err != nil {
		return nil, err
	}
	warnings := jobfolder.NewWarnings(options.Warn, options.Caveats...)
	plan := &job.Plan{
		Variant: options.Variant, Seed: *cmp.Or(options.Seed, new(jobfolder.DrawSeed())),
		Adjudication: settings.Adjudication, Pin: new(jobfolder.Folder).Pinner(),
	}
	if plan.Openings, err = opening.Load(ctx, settings.Openings, options.Variant, warnings.Add); err != nil {
		return nil, err
	}
	var identities []Identity
	for _, spec := range options.Engines {
		identity, entrant, err := engine.Enter(ctx, spec, settings.Conditions, options.Runner != nil, warnings.Add)
		if err != nil {
			return nil, err
		}
		identities, plan.Entrants = append(identities, identity), append(plan.Entrants, entrant)
	}
	state, err := newState(setup{
		Variant: plan.Variant.String(), Definition: plan.Variant.Definition(),
		Seed: plan.Seed, Engines: identities, Settings: settings, Deal: plan.Openings,
	})
	if err != nil {
		return nil, err
	}
	plan.Round = state.round
	if err := plan.Validate(); err != nil {
		return nil, err
	}
	mayVary := func(e job.Entrant) bool { return e.Outside() || e.Limit.Timed() }
	return &tournament{
		options: options, plan: plan, state: state, bench: engine.NewBench(options.Log), warnings: warnings,
		identities: identityTags(identities), repeatable: !slices.ContainsFunc(plan.Entrants, mayVary),
	}, nil
}

// fitOpenings settles their length. Saved is nil for a new tournament.
func (t *tournament) fitOpenings(ctx context.Context, saved *opening.Spec) error {
	const longTest = 20_000 // pairs
	return t.plan.Openings.Fit(ctx, t.plan.Variant, cmp.Or(t.state.pairs(), longTest), saved)
}

// named gives every engine a name of its own. Names that were made up get a
// number where they clash; names that the user chose must differ.
func named(engines []Engine) ([]Engine, error) {
	taken := map[string]bool{}
	for _, e := range engines {
		if e.Name != "" && taken[e.Name] {
			return nil, fmt.Errorf("two engines are named %q", e.Name)
		}
		taken[e.Name] = true
	}
	renamed := make([]Engine, len(engines))
	for i, e := range engines {
		for label, n := e.Label(), 1; e.Name == ""; n++ {
			name := label
			if n > 1 {
				name = fmt.Sprintf("%s-%d", label, n)
			}
			if !taken[name] {
				e.Name, taken[name] = name, true
			}
		}
		renamed[i] = e
	}
	return renamed, nil
}

func (t *tournament) play(ctx context.Context) error {
	if err := t.checkStrict(t.options.Dir + " holds a forfeited game"); err != nil {
		return err
	}
	if t.state.finished() {
		return nil
	}
	if asked := t.state.Games; asked%2 == 1 {
		t.warnings.Add(fmt.Sprintf("each opening is played from both sides, so %d games a pairing become %d", asked, asked+1))
	}
	games := job.Range{First: t.state.Played, End: cmp.Or(t.state.planned(), job.Endless)}
	t.warnings.Set(aboutOpenings, t.plan.Openings.RepeatWarning(games.End/int64(len(t.plan.Round))))
	runner := t.options.Runner
	if runner == nil {
		runner = job.Pool{Workers: t.options.Workers, Launch: t.bench.Launch}
	}
	t.lastTick = time.Now()
	t.report()
	return runner.Run(ctx, t.plan, games, t.count)
}

// count takes the next game of the schedule.
func (t *tournament) count(record *game.Record) error {
	_, seats := t.plan.Schedule(record.Index)
	var fault string
	if forfeit := record.Forfeit; forfeit != nil {
		name := t.plan.Entrants[seats[forfeit.Side]].Name
		fault = fmt.Sprintf("game %d: %s forfeits (%s): %s", record.Index+1, name, forfeit.Cause, forfeit.Detail)
		if !t.options.Strict {
			t.warnings.Add(fault)
		}
	}
	// The same moves by other players are another game.
	fingerprint := record.Fingerprint() ^ splitmix.Mix(uint64(record.Index%int64(len(t.plan.Round))))
	text, now := gameText(t.plan, t.identities, record), time.Now()
	update := func() {
		if _, verdict := t.state.add(outcomeOf(text, fingerprint)); verdict.Decided() {
			text.Tags.Set(rating.VerdictTag, string(verdict))
		}
		t.state.Seconds += now.Sub(t.lastTick).Seconds()
		t.state.checkOpenings(t.repeatable)
	}
	if t.folder == nil {
		update()
	} else if err := t.folder.add(text, fingerprint, update); err != nil {
		return err
	}
	t.lastTick = now
	t.report()
	if err := t.checkStrict(fault); err != nil {
		return err
	}
	if t.state.finished() {
		return job.Stop
	}
	return nil
}

// checkStrict fails a strict tournament that has counted a forfeit, in this run or an earlier one.
func (t *tournament) checkStrict(cause string) error {
	if t.options.Strict && t.state.forfeits > 0 {
		return fmt.Errorf("--strict allows no forfeit: %s", cause)
	}
	return nil
}

// report tells of progress. Rating a field costs more the larger it is, so that
// is done at most once a second, and in at most a hundredth of the time.
func (t *tournament) report() {
	const interval, restForWork = 100 * time.Millisecond, 100
	now := time.Now()
	if t.options.Progress == nil || now.Sub(t.reported) < interval {
		return
	}
	t.reported = now
	if t.standings.Ratings == nil || now.After(t.rateAgain) {
		t.standings = t.state.result()
		t.rateAgain = now.Add(max(time.Second, restForWork*time.Since(now)))
	}
	t.standings.Games, t.standings.Seconds = t.state.Played, t.state.Seconds
	t.options.Progress(t.standings)
}

// sumUp warns of what the whole result holds, in place of what earlier runs said.
func (t *tournament) sumUp(result Result) {
	t.warnings.Set(aboutOpenings, result.openingsWarning())
	t.warnings.Set(aboutRepeats, result.repeatsWarning())
	if !t.options.Strict {
		t.warnings.Set(aboutForfeits, result.forfeitsWarning())
	}
	for i, m := range t.state.matches {
		if m.decided() && m.course.note != "" {
			t.warnings.Add(fmt.Sprintf("%s against %s: %s", result.Pairings[i].A, result.Pairings[i].B, m.course.note))
		}
	}
}
