package selfplay

import (
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

// Options say who plays in a job, where, and who is told. The jobs of the packages
// below this one take the same. The fields are:
//
//	Variant  *rules.Variant      // the game; nil stands for that of the first weights
//	Engine   tournament.Engine   // the player of a job that has one
//	Engines  []tournament.Engine // those of a tournament
//	Weights  *eval.Weights       // play for any of them that names neither weights nor a program
//	Dir      string              // the folder that keeps the job, from which it is resumed
//	Seed     *uint64             // nil takes the folder's, or else draws one
//	Workers  int                 // local cores; zero means all
//	Runner                       // from package cluster, to play on other machines
//	Progress func(Progress)
//	Warn     func(string)
//	Log      io.Writer           // receives the dialogue with outside engines
//	Caveats  []string            // earlier warnings, which the folder keeps with its own
type Options = job.Options

// Progress is how far a part of a job has come: Done of a Total, which is 0 if it is
// not known, in the Unit of a Task. A match adds its Pairings and Ratings so far.
type Progress = job.Progress

// Openings says how games begin. Its fields are the keys of [selfplay.openings] in a configuration.
type Openings = opening.Settings

// Adjudication says when a game is stopped before its rules end it. Its fields are
// the keys of [selfplay.adjudication].
type Adjudication = game.Adjudication

// Conditions are what every game of a match is played under: the Limit of an engine that has
// none, the Margin on time, the Timeout on silence, the Openings and the Adjudication.
type Conditions = job.Conditions

// Terms are the Conditions under which games were played, with every default filled in.
type Terms = job.Terms
