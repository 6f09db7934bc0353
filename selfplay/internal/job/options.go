package job

import (
	"io"
	"slices"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/rating"
)

// Options say who plays in a job, where, and who is told. Every job takes the same.
type Options struct {
	// Variant is the game. Nil stands for that of the first weights.
	Variant *rules.Variant
	// Engine is the player of a job that has one, and Engines are those of a tournament.
	Engine  engine.Spec
	Engines []engine.Spec
	// Weights play for any of them that names neither weights nor a program.
	Weights *eval.Weights

	// Dir is the folder that keeps the job. One that is there already is resumed.
	Dir string
	// Seed is nil to take the folder's, or else to draw one.
	Seed *uint64
	// Workers is the number of local cores to use; zero means all.
	Workers int
	// Runner, unless nil, plays the games in place of those cores.
	Runner Runner

	// Progress, Warn and Log may be nil. Log receives the dialogue with outside engines.
	Progress func(Progress)
	Warn     func(string)
	Log      io.Writer
	// Caveats are warnings that the user has had already. The folder keeps them with its own.
	Caveats []string
}

// Progress is how far a part of a job has come.
type Progress struct {
	// Task names the part, such as "Playing", and Unit what it counts, such as "games".
	Task, Unit string
	// Total is 0 if it is not known.
	Done, Total int64
	// Detail is a running figure in words, or empty.
	Detail string
	// Pairings and Ratings are a match's standings so far.
	Pairings []rating.Pairing
	Ratings  *rating.List
}

// Played is the progress of games.
func Played(done, total int64) Progress {
	return Progress{Task: "Playing", Unit: "games", Done: done, Total: total}
}

// settled returns the options with every default filled in.
func (o Options) settled() Options {
	o.Engines = slices.Clone(o.Engines)
	o.equip(&o.Engine)
	for i := range o.Engines {
		o.equip(&o.Engines[i])
	}
	if o.Progress == nil {
		o.Progress = func(Progress) {}
	}
	if o.Warn == nil {
		o.Warn = func(string) {}
	}
	return o
}

func (o *Options) equip(spec *engine.Spec) {
	if !spec.Outside() && spec.Weights == nil {
		spec.Weights = o.Weights
	}
	if o.Variant == nil && spec.Weights != nil {
		o.Variant = spec.Weights.Variant
	}
}
