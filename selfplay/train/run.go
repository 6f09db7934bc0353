package train

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/internal/opening"
	"github.com/sparchess/spar/selfplay/rating"
	"github.com/sparchess/spar/tune"
)

// run is a run in progress.
type run struct {
	*job.Job
	state
	folder  folder
	options Options
	checked map[int64]bool // the generations whose datasets are known to be whole
	general []string       // the warnings that concern the whole run
}

// Run trains, or goes on with the run in options.Dir.
func Run(ctx context.Context, plan Plan, options Options) (Result, error) {
	if options.Dir == "" || options.Weights == nil {
		return Result{}, errors.New("training needs a folder and weights to start from")
	}
	if err := plan.check(options.Weights); err != nil {
		return Result{}, err
	}
	r := &run{folder: folder(options.Dir), options: options, checked: map[int64]bool{}}
	var err error
	r.Job, err = job.Open(jobfolder.Run, options.Options, &r.state)
	if err != nil {
		return Result{}, err
	}
	defer r.Close()
	openings, err := opening.Load(ctx, plan.Selfplay.Openings, r.Variant, r.warnOfRun)
	if err != nil {
		return Result{}, err
	}
	if !plan.Train.Network {
		plan.Network = tune.NetworkSettings{}
	}
	if err := r.open(plan, openings.Book); err != nil {
		return Result{}, err
	}
	for games := plan.nextGames(r.History); games > 0; games = plan.nextGames(r.History) {
		if err := r.advance(ctx, games); err != nil {
			return Result{}, fmt.Errorf("generation %d: %w", r.generations()+1, err)
		}
	}
	if err := r.playClosing(ctx); err != nil {
		return Result{}, fmt.Errorf("closing match: %w", err)
	}
	result := r.result(r.folder)
	result.Warnings = r.Warnings.List()
	return result, nil
}

// open takes over the state in the folder, or begins one.
func (r *run) open(plan Plan, book *opening.Book) error {
	start := r.Weights
	seed := r.Folder.Seed(r.Seed, r.Recipe.Seed)
	wanted := recipe{
		Variant: start.Variant.String(), Definition: start.Variant.Definition(),
		Seed: seed, Weights: start.Hash(), Book: book, StartsAsNetwork: start.Network != nil,
		Untested: r.options.Untested, Plan: plan,
	}
	if err := r.compare(wanted); err != nil {
		return err
	}
	for _, extension := range []string{eval.LinearExtension, eval.NetworkExtension} {
		if err := r.checkBestIsOurs(extension); err != nil {
			return err
		}
	}
	r.Recipe = wanted
	if r.Final == nil && !wanted.Untested || plan.nextGames(r.History) > 0 {
		if err := r.RecordBuild(); err != nil {
			return err
		}
	}
	// The state comes first, since it is what marks the folder as a run.
	if err := r.Folder.Save(&r.state); err != nil {
		return err
	}
	r.Warnings.Set("network", plan.lackOfNetwork(start))
	if err := r.Begin(); err != nil {
		return err
	}
	if err := start.Save(r.folder.weights(0, start.Extension())); err != nil {
		return err
	}
	return r.publishBest()
}

// remedies are the settings that a failed tuning may advise changing. They shape only the candidates to come.
var remedies = []string{
	"tune.max_positions", "tune.max_passes", "tune.ridge", "network.max_positions", "network.rate", "network.decay",
}

// compare refuses a recipe that is not the folder's, but for the changes that a run can take.
func (r *run) compare(wanted recipe) error {
	free := []string{"train.generations", "train.hours", "selfplay.openings.book"}
	if r.generations() == 0 && wanted.Selfplay.Games > r.Recipe.Selfplay.Games {
		free = append(free, "selfplay.games")
	}
	if err := r.Folder.Compare(r.Recipe, wanted, slices.Concat(free, remedies)...); err != nil {
		return err
	}
	if r.generations() == 0 {
		return nil
	}
	changed := r.Folder.Compare(r.Recipe, wanted, free...)
	if changed == nil || wanted.nextGames(r.History) == 0 {
		return changed // With no candidate to come, a change would only falsify the record.
	}
	const changes = "the settings of the tuning differ from those of the generations before"
	r.Warnings.Add(inGeneration(r.generations()+1, changes))
	return nil
}

// checkBestIsOurs refuses to go on if that would overwrite somebody's changes.
// After a crash the file may be missing, or an earlier best.
func (r *run) checkBestIsOurs(extension string) error {
	best, err := eval.Load(r.folder.best(extension))
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err == nil {
		hash := best.Hash()
		madeIt := func(g Generation) bool { return g.Candidate == hash }
		if hash == r.Recipe.Weights || slices.ContainsFunc(r.History, madeIt) {
			return nil
		}
	}
	return fmt.Errorf("%s has changed since this run wrote it; move or delete it, and the run writes it again",
		r.folder.best(extension))
}

// save records the state, and then brings the copy of the best weights up to date.
func (r *run) save() error {
	if err := r.Folder.Save(&r.state); err != nil {
		return err
	}
	return r.publishBest()
}

// keepTime adds the time of an interrupted step to seconds, so that it counts when the run goes on.
func (r *run) keepTime(ctx context.Context, outcome error, began time.Time, seconds *float64) {
	if outcome != nil && ctx.Err() != nil {
		*seconds += time.Since(began).Seconds()
		_ = r.Folder.Save(&r.state) // The interruption is what to report.
	}
}

func (r *run) publishBest() error {
	best, err := r.loadWeights(r.folder, r.bestAfter(r.generations()))
	if err != nil {
		return err
	}
	return best.Save(r.folder.best(best.Extension()))
}

// playClosing plays the best against the start and the rivals, on openings that no gate has used.
func (r *run) playClosing(ctx context.Context) (err error) {
	if r.Final != nil || r.Recipe.Untested {
		return nil
	}
	began, last := time.Now(), r.generations()
	defer func() { r.keepTime(ctx, err, began, &r.FinalSeconds) }()
	best, err := r.loadWeights(r.folder, r.bestAfter(last))
	if err != nil {
		return err
	}
	m := match{step: closing, generation: last, games: r.Recipe.Train.FinalGames, dir: r.folder.final(last)}
	challenger := player(r.bestAfter(last), "best", best)
	final, err := r.playMatch(ctx, m, challenger, player(0, "start", r.Weights))
	if err != nil {
		return err
	}
	var rivals []rating.Pairing
	for _, name := range slices.Sorted(maps.Keys(r.options.Rivals)) {
		rival := r.options.Rivals[name]
		// The hash keeps a match apart from one against an earlier release's weights of that name.
		m.dir = fmt.Sprintf("%s-%s-%.8s", r.folder.final(last), name, rival.Hash())
		pairing, err := r.playMatch(ctx, m, challenger, player(0, name, rival))
		if err != nil {
			return err
		}
		rivals = append(rivals, pairing)
	}
	r.Final, r.Rivals, r.FinalSeconds = &final, rivals, r.FinalSeconds+time.Since(began).Seconds()
	return r.save()
}
