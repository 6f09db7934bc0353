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

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/ledger"
	"github.com/sparchess/spar/internal/splitmix"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
)

// ErrStrict ends a tournament under [Settings.Strict]. Its result then has the fault.
var ErrStrict = errors.New("--strict allows no fault")

// Run plays a tournament, or what is left of the one in options.Dir. If it is
// interrupted, the result covers the games that were counted.
func Run(ctx context.Context, settings Settings, options Options) (Result, error) {
	if err := settings.Validate(); err != nil {
		return Result{}, err
	}
	var saved checkpoint
	j, err := job.Open(jobfolder.Tournament, options, &saved)
	if err != nil {
		return Result{}, err
	}
	defer j.Close()
	t, err := prepare(ctx, j, settings, job.Deal{Seed: saved.Setup.Seed, Openings: saved.Setup.Deal})
	if err != nil {
		return Result{}, err
	}
	if j.Dir != "" {
		if err := t.resume(ctx, saved); err != nil {
			return Result{}, err
		}
	}
	err = t.play(ctx)
	result := t.state.result()
	t.sumUp(result)
	if t.files != nil {
		err = cmp.Or(t.files.close(), err)
	}
	return result, err
}

// tournament is one call of Run.
type tournament struct {
	*job.Job
	plan       *job.Plan
	state      *state
	files      *files            // nil if nothing is kept
	identities map[string]string // by name, for PGN
	// repeatable is set if the same opening is sure to give the same games.
	repeatable bool

	lastTick time.Time // when state.Seconds was brought up to date
	reported time.Time
	// standings are those last shown, and are kept until rateAgain.
	standings Result
	rateAgain time.Time
}

func prepare(ctx context.Context, j *job.Job, settings Settings, saved job.Deal) (*tournament, error) {
	if len(j.Engines) < 2 {
		return nil, errors.New("a tournament needs a variant and at least two engines")
	}
	if len(j.Engines) > maxEngines {
		return nil, fmt.Errorf("a tournament takes at most %d engines, not %d", maxEngines, len(j.Engines))
	}
	engines, err := named(j.Engines)
	if err != nil {
		return nil, err
	}
	const longTest = 20_000 // pairs
	plan, err := j.Plan(ctx, settings.Conditions, cmp.Or(settings.pairs(), longTest), saved, engines...)
	if err != nil {
		return nil, err
	}
	if settings.CheckBench {
		if err := checkBenches(ctx, j, plan.Engines); err != nil {
			return nil, err
		}
	}
	t := &tournament{Job: j, plan: plan, repeatable: true}
	var identities []engine.Identity
	for _, spec := range plan.Engines {
		identities = append(identities, spec.Identity())
		t.repeatable = t.repeatable && spec.Repeatable()
	}
	t.identities = identityTags(identities)
	t.state, err = newState(setup{
		Variant: plan.Variant.String(), Definition: plan.Variant.Definition(),
		Seed: plan.Seed, Engines: identities, Settings: settings, Deal: plan.Openings,
	})
	plan.Round = t.state.round
	return t, err
}

// checkBenches holds each engine that was built from git to the bench that its commit states.
func checkBenches(ctx context.Context, j *job.Job, engines []engine.Spec) error {
	built := slices.DeleteFunc(slices.Clone(engines), func(spec engine.Spec) bool { return spec.Commit == "" })
	if len(built) == 0 {
		return errors.New("--check-bench reads a commit's message, and no engine has git=")
	}
	for i, spec := range built {
		j.Progress(job.Progress{Task: "Checking benches", Unit: "engines", Done: int64(i), Total: int64(len(built))})
		if err := spec.CheckBench(ctx); err != nil {
			return fmt.Errorf("engine %s: %w", spec.Name, err)
		}
	}
	return nil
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
	if err := t.checkStrict(); err != nil {
		return err
	}
	if t.state.finished() {
		return nil
	}
	if t.state.Games%2 == 1 {
		t.Warnings.Add(fmt.Sprintf("each opening is played from both sides, so %d games a pairing become %d",
			t.state.Games, t.state.Games+1))
	}
	games := job.Range{First: t.state.Played, End: cmp.Or(t.state.planned(), job.Endless)}
	t.Warnings.Set(aboutOpenings, t.plan.Openings.RepeatWarning(games.End/int64(len(t.plan.Round))))
	t.lastTick = time.Now()
	t.report()
	return t.Run(ctx, t.plan, games, t.count)
}

// count takes the next game of the schedule.
func (t *tournament) count(record *game.Record) error {
	_, seats := t.plan.Schedule(record.Index)
	if forfeit := record.Forfeit; forfeit != nil && !t.state.Strict {
		name := t.plan.Engines[seats[forfeit.Side]].Name
		t.Warnings.Add(incident{record.Index + 1, true, forfeit.Fault}.describe(name))
	}
	// The same moves by other players are another game.
	fingerprint := record.Fingerprint() ^ splitmix.Mix(uint64(record.Index%int64(len(t.plan.Round))))
	text, now := gameText(t.plan, t.identities, record), time.Now()
	var fresh []string
	update := func() {
		fresh = t.logConduct(record, seats)
		_, verdict := t.state.add(outcomeOf(text, fingerprint))
		if verdict.Decided() {
			text.Tags.Set(ledger.VerdictTag, string(verdict))
		}
		t.state.Seconds += now.Sub(t.lastTick).Seconds()
		t.state.checkOpenings(t.repeatable)
	}
	if t.files == nil {
		update()
	} else if err := t.files.add(text, fingerprint, update); err != nil {
		return err
	}
	t.lastTick = now
	t.report()
	for _, text := range fresh {
		t.Warnings.Add(text)
	}
	if err := t.checkStrict(); err != nil {
		return err
	}
	if t.state.finished() {
		return job.Stop
	}
	return nil
}

// logConduct enters a game in its players' logbooks. It returns the warnings of
// faults that are the first of their kind, and have cost no game.
func (t *tournament) logConduct(record *game.Record, seats [2]int) (warnings []string) {
	for side, place := range seats {
		spec := t.plan.Engines[place]
		for _, first := range t.state.Logbooks[place].addGame(record, rules.Side(side), spec.Limit) {
			if !first.Forfeited && !t.state.Strict {
				warnings = append(warnings, first.describe(spec.Name))
			}
		}
	}
	return warnings
}

// checkStrict fails a strict tournament that has counted a fault, in this run or an earlier one.
func (t *tournament) checkStrict() error {
	if !t.state.Strict {
		return nil
	}
	for place, log := range t.state.Logbooks {
		if len(log.FirstFaults) > 0 {
			return fmt.Errorf("%w: %s", ErrStrict, log.FirstFaults[0].describe(t.plan.Engines[place].Name))
		}
	}
	if t.state.forfeits > 0 {
		return fmt.Errorf("%w: %s holds a forfeited game", ErrStrict, t.Dir)
	}
	return nil
}

// report tells of progress. Rating a field costs more the larger it is, so that
// is done at most once a second, and in at most a hundredth of the time.
func (t *tournament) report() {
	const interval, restForWork = 100 * time.Millisecond, 100
	now := time.Now()
	if now.Sub(t.reported) < interval {
		return
	}
	t.reported = now
	if t.standings.Ratings == nil || now.After(t.rateAgain) {
		t.standings = t.state.result()
		t.rateAgain = now.Add(max(time.Second, restForWork*time.Since(now)))
	}
	progress := job.Played(t.state.Played, t.standings.Planned)
	progress.Pairings, progress.Ratings = t.standings.Pairings, t.standings.Ratings
	t.Progress(progress)
}

// sumUp warns of what the whole result holds, in place of what earlier runs said.
func (t *tournament) sumUp(result Result) {
	t.Warnings.Set(aboutOpenings, result.openingsWarning())
	t.Warnings.Set(aboutRepeats, result.repeatsWarning())
	if !t.state.Strict {
		t.Warnings.Set(aboutForfeits, result.forfeitsWarning())
	}
	for i, m := range t.state.matches {
		if m.decided() && m.course.note != "" {
			pairing := result.Pairings[i]
			t.Warnings.Add(fmt.Sprintf("%s against %s: %s", pairing.A, pairing.B, m.course.note))
		}
	}
}
