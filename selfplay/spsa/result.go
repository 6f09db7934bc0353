package spsa

import (
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/rating"
)

// Result is a finished run.
type Result struct {
	Variant  string  `json:"variant"`
	Seed     uint64  `json:"seed"`
	Games    int64   `json:"games"`
	Seconds  float64 `json:"seconds"`
	Forfeits int     `json:"forfeits"`
	Params   []Tuned `json:"params"`
	// Terms are those of the tuning games.
	Terms selfplay.Terms `json:"conditions"`
	// Repeats counts the games that moved no value, since their pair had been played before.
	Repeats int64 `json:"repeated_games"`
	// Exhausted is set if tuning ended early because the openings gave no new game.
	Exhausted bool `json:"openings_exhausted"`
	// Commit is the hash of an engine that was built from git.
	Commit string `json:"commit,omitempty"`
	// Match is the closing match, for the tuned values, or nil if none was asked for.
	Match *rating.Pairing `json:"match"`
	// File is the path of the tuned values, and History that of their course.
	// Both are empty without a folder.
	File    string `json:"file,omitempty"`
	History string `json:"history,omitempty"`
}

// Tuned is a parameter and where it ended.
type Tuned struct {
	Param
	Value float64 `json:"value"`
}
