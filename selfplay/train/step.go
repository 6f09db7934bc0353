package train

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/tune"
)

// A step is a part of a run. Its name also seeds it.
type step string

// The steps of each generation, and the last one of the run.
const (
	playing step = "playing"
	tuning  step = "tuning"
	gating  step = "testing"
	closing step = "closing match"
)

// seedFor gives each step of each generation its own seed, short enough for JSON.
func (r *run) seedFor(step step, generation int64) uint64 {
	sum := sha256.Sum256(fmt.Append(nil, r.Recipe.Seed, step, generation))
	return binary.BigEndian.Uint64(sum[:]) >> 16
}

// optionsOf returns the options of a step's own job.
func (r *run) optionsOf(step step, generation int64, dir string) selfplay.Options {
	options := r.Step(dir, r.seedFor(step, generation), r.warnIn(step, generation))
	options.Progress = func(p job.Progress) {
		r.Progress(job.Progress{Task: r.task(step, generation), Unit: p.Unit, Done: p.Done, Total: p.Total})
	}
	return options
}

func (r *run) task(step step, generation int64) string {
	if step == closing {
		return "Closing match"
	}
	if r.Recipe.Train.Hours > 0 {
		return fmt.Sprintf("Generation %d, %s", generation, step)
	}
	return fmt.Sprintf("Generation %d/%d, %s", generation, r.Recipe.Train.Generations, step)
}

// showTuning returns the callback for the progress of a generation's tuning.
func (r *run) showTuning(generation int64) func(tune.Progress) {
	return func(p tune.Progress) {
		progress := job.Progress{Unit: "passes", Done: p.Done, Total: p.Total}
		progress.Task = fmt.Sprintf("%s (%s)", r.task(tuning, generation), p.Stage)
		if p.Stage == tune.Sampling || p.Stage == tune.Loading || p.Stage == tune.Training {
			progress.Unit = "positions"
		}
		if p.Stage == tune.Training {
			progress.Detail = fmt.Sprintf("loss %.6f", p.Loss)
		}
		r.Progress(progress)
	}
}

// warnOfRun warns of something that concerns the whole run, such as its book.
// The steps that notice it again do not repeat it.
func (r *run) warnOfRun(text string) {
	r.general = append(r.general, text)
	r.Warnings.Add(text)
}

// warnIn returns the callback for the warnings of a step, which then say where they arose.
func (r *run) warnIn(step step, generation int64) func(string) {
	return func(text string) {
		switch {
		case text == "" || slices.Contains(r.general, text):
		case step == closing:
			r.Warnings.Add(fmt.Sprintf("%s: %s", closing, text))
		default:
			r.Warnings.Add(inGeneration(generation, text))
		}
	}
}

func inGeneration(number int64, text string) string {
	return fmt.Sprintf("generation %d: %s", number, text)
}
