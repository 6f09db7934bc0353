package tournament

import (
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/rating"
)

type (
	// Engine describes one player: Weights searched in this process, or the
	// Command of an outside UCI program, or the Git commit to build one from, with
	// its Name, Dir, Options and own Limit.
	Engine = engine.Spec
	// Limit bounds each move by Nodes, Depth, MoveTime or a clock, TC.
	Limit = engine.Limit
	// Options say who plays, where, and who is told. Only Engines is required.
	Options = selfplay.Options
)

const (
	defaultGames = 100
	maxEngines   = 500
	maxGames     = 1_000_000_000
)

// Settings say what is played and when it stops.
type Settings struct {
	// Games is the number of games in each pairing, rounded up to whole pairs.
	// Zero means 100 or, under an SPRT, as many as its verdict takes.
	Games int64 `toml:"games" json:"games"`
	// Gauntlet pairs the first engine with each other, instead of all with all.
	Gauntlet bool `toml:"gauntlet" json:"gauntlet"`
	// SPRT holds the two Elo bounds of a sequential test, such as "0,5", or is
	// empty for none. Alpha, Beta and Model complete the test.
	SPRT  string       `toml:"sprt" json:"sprt"`
	Alpha float64      `toml:"alpha" json:"alpha"`
	Beta  float64      `toml:"beta" json:"beta"`
	Model rating.Model `toml:"model" json:"model"`
	// Strict ends the tournament with an error at the first fault of an engine.
	Strict bool `toml:"-" json:"-"`
	// CheckBench first holds each engine from git to the "Bench:" line of its commit.
	CheckBench bool `toml:"-" json:"-"`

	selfplay.Conditions
}

// DefaultSettings returns a round robin of 100 games a pairing at 5,000 nodes.
func DefaultSettings() Settings {
	usual := rating.NewSPRT(0, 0)
	return Settings{Alpha: usual.Alpha, Beta: usual.Beta, Model: usual.Model, Conditions: job.DefaultConditions()}
}

// Validate reports the first impossible value.
func (s Settings) Validate() error {
	if s.Games < 0 || s.Games > maxGames {
		return setting.Invalid("games", "must be between 1 and %d, not %d", maxGames, s.Games)
	}
	if _, err := s.Test(); err != nil {
		return err
	}
	return s.Conditions.Validate()
}

// Test returns the sequential test that the settings ask for, or nil.
func (s Settings) Test() (*rating.SPRT, error) {
	isRate := func(x float64) bool { return x > 0 && x < 0.5 }
	switch {
	case s.Model != rating.Normalized && s.Model != rating.Logistic:
		return nil, setting.Invalid("model", "must be %s or %s, not %q", rating.Normalized, rating.Logistic, s.Model)
	case !isRate(s.Alpha):
		return nil, setting.Invalid("alpha", "must be above 0 and below 0.5, not %g", s.Alpha)
	case !isRate(s.Beta):
		return nil, setting.Invalid("beta", "must be above 0 and below 0.5, not %g", s.Beta)
	case s.SPRT == "":
		return nil, nil
	}
	test, err := rating.ParseSPRT(s.SPRT)
	if err == nil {
		test.Alpha, test.Beta, test.Model = s.Alpha, s.Beta, s.Model
		err = test.Validate()
	}
	if err != nil {
		return nil, setting.Invalid("sprt", "cannot be used: %v", err)
	}
	return &test, nil
}

// pairs returns the pairs of games in each pairing, or 0 for no limit.
func (s Settings) pairs() int64 {
	if s.Games == 0 && s.SPRT == "" {
		return defaultGames / 2
	}
	return (s.Games + 1) / 2
}
