package train

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/opening"
	"github.com/sparchess/spar/selfplay/rating"
	"github.com/sparchess/spar/tune"
)

// format is the version of a generation's tune.json.
const format = 1

// folder is the path of a run, and names what is in it.
type folder string

func (f folder) path(names ...string) string {
	return filepath.Join(append([]string{string(f)}, names...)...)
}

func (f folder) in(generation int64, name string) string {
	return f.path(fmt.Sprintf("gen-%03d", generation), name)
}

func (f folder) best(extension string) string { return f.path("best" + extension) }
func (f folder) data(generation int64) string { return f.in(generation, "data") }
func (f folder) fit(generation int64) string  { return f.in(generation, "tune.json") }
func (f folder) gate(generation int64) string { return f.in(generation, "match") }

// final is named after the last generation, so that an extended run plays a new match.
func (f folder) final(generations int64) string {
	return f.path(fmt.Sprintf("final-%03d", generations))
}

// weights names a generation's candidate, and for generation 0 the start.
func (f folder) weights(generation int64, extension string) string {
	if generation == 0 {
		return f.path("start" + extension)
	}
	return f.in(generation, "candidate"+extension)
}

func (f folder) checkpoint(generation int64) string { return f.in(generation, "candidate.checkpoint") }

// state is all that a run needs in order to resume.
type state struct {
	Recipe       recipe           `json:"recipe"`
	History      []Generation     `json:"history"`
	Final        *rating.Pairing  `json:"final"` // played after all of History
	Rivals       []rating.Pairing `json:"rivals,omitempty"`
	FinalSeconds float64          `json:"final_seconds"`
	// StoppedSeconds is what the next generation took before it was interrupted.
	StoppedSeconds float64 `json:"stopped_seconds,omitempty"`
}

// recipe is what a resumed run must not change, but for its number of generations.
type recipe struct {
	Variant string `json:"variant"`
	rules.Definition
	Seed            uint64        `json:"seed"`
	Weights         string        `json:"weights"`        // the hash of the start
	Book            *opening.Book `json:"book,omitempty"` // by its hash, so that the file may move
	StartsAsNetwork bool          `json:"starts_as_network,omitempty"`
	Untested        bool          `json:"untested,omitempty"`
	Plan
}

// bestAfter returns the generation whose weights were the best once the given
// number had ended, or 0 for the start.
func (s *state) bestAfter(generations int64) int64 {
	for generations > 0 && !s.History[generations-1].Accepted {
		generations--
	}
	return generations
}

func (s *state) generations() int64 { return int64(len(s.History)) }

// extension returns that of the weights that a generation made.
func (s *state) extension(generation int64) string {
	if generation == 0 && s.Recipe.StartsAsNetwork || generation > 0 && s.History[generation-1].Network {
		return eval.NetworkExtension
	}
	return eval.LinearExtension
}

func (s *state) result(f folder) Result {
	best := s.bestAfter(s.generations())
	r := Result{
		Variant: s.Recipe.Variant, Seed: s.Recipe.Seed,
		Weights: f.best(s.extension(best)), Best: best, Network: s.extension(best) == eval.NetworkExtension,
		Generations: s.generations(), Final: s.Final, Rivals: s.Rivals, Seconds: s.FinalSeconds,
	}
	if s.Final != nil {
		r.Elo, r.Elo95 = s.Final.Elo, s.Final.Elo95
	}
	for _, g := range s.History {
		g.Pieces = g.truePieces(s.Recipe.Tune.Lambda)
		r.History = append(r.History, g)
		r.Games, r.Positions, r.Seconds = r.Games+g.Games, r.Positions+g.Positions, r.Seconds+g.Seconds
	}
	return r
}

// loadWeights reads the weights that a generation made, and checks that they are still those.
func (s *state) loadWeights(f folder, generation int64) (*eval.Weights, error) {
	want := s.Recipe.Weights
	if generation > 0 {
		want = s.History[generation-1].Candidate
	}
	w, err := eval.Load(f.weights(generation, s.extension(generation)))
	if err == nil && w.Hash() != want {
		return nil, fmt.Errorf("%s has changed since this run wrote it", f.weights(generation, s.extension(generation)))
	}
	return w, err
}

// Summary is a run as its folder holds it.
type Summary struct {
	Plan   Plan
	Result Result
	Start  *eval.Weights
	// Best is the best weights, and Fit the tuning that made them, or nil if they
	// are the start. A network has Training in place of Fit.
	Best     *eval.Weights
	Fit      *tune.Result
	Training *tune.NetworkResult
	// Datasets lists the folders of the generations that have ended. FinalMatch is
	// the closing match's folder, or empty if Result.Final is nil.
	Datasets   []string
	FinalMatch string
	// LegacyWarnings are those that an earlier release kept with each tuning.
	LegacyWarnings []string
}

// Load reads and checks the run in dir, finished or not, and changes nothing.
func Load(dir string) (*Summary, error) {
	f := folder(dir)
	var s state
	err := jobfolder.Run.Load(dir, &s)
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%s holds no run: %w", dir, err)
	}
	if err != nil {
		return nil, err
	}
	summary := &Summary{Plan: s.Recipe.Plan, Result: s.result(f)}
	if s.Final != nil {
		summary.FinalMatch = f.final(s.generations())
	}
	summary.Start, err = s.loadWeights(f, 0)
	if err != nil {
		return nil, err
	}
	summary.Best = summary.Start
	for _, g := range s.History {
		if err := summary.read(f, &s, g); err != nil {
			return nil, err
		}
		summary.Datasets = append(summary.Datasets, f.data(g.Number))
	}
	return summary, nil
}

// read checks a generation's files, and takes them in if its candidate became the best.
func (summary *Summary) read(f folder, s *state, g Generation) error {
	if g.NoCandidate != "" {
		return nil
	}
	candidate, err := s.loadWeights(f, g.Number)
	if err != nil {
		return err
	}
	var fit *tune.Result
	var training *tune.NetworkResult
	var warnings []string
	if g.Network {
		training = &tune.NetworkResult{Weights: candidate}
		err = safefile.LoadState(f.fit(g.Number), format, training)
		warnings = training.Warnings
	} else {
		fit = &tune.Result{Weights: candidate}
		err = safefile.LoadState(f.fit(g.Number), format, fit)
		warnings, fit.Pieces = fit.Warnings, g.truePieces(s.Recipe.Tune.Lambda)
	}
	if g.isLegacy() {
		for _, warning := range warnings {
			summary.LegacyWarnings = append(summary.LegacyWarnings, inGeneration(g.Number, warning))
		}
	}
	if g.Accepted {
		summary.Best, summary.Fit, summary.Training = candidate, fit, training
	}
	return err
}
