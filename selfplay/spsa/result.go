package spsa

import (
	"encoding/json"
	"math"

	"github.com/sparchess/spar/selfplay/rating"
	"github.com/sparchess/spar/selfplay/tournament"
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
	Terms tournament.Terms `json:"conditions"`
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
	Value int `json:"value"`
	// Float is set for a parameter that takes fractions, which the other fields round.
	Float *Float `json:"-"`
}

// Float is the figures of a parameter that takes fractions.
type Float struct {
	Start float64 `json:"start"`
	Min   float64 `json:"min"`
	Max   float64 `json:"max"`
	Value float64 `json:"value"`
}

func newTuned(p param, value float64) Tuned {
	whole := func(x float64) int { return int(math.Round(x)) }
	t := Tuned{Param: Param{p.Name, whole(p.Start), whole(p.Min), whole(p.Max), p.Step}, Value: whole(value)}
	if p.Float {
		t.Float = &Float{p.Start, p.Min, p.Max, value}
	}
	return t
}

type tunedJSON struct {
	param
	Value float64 `json:"value"`
}

// MarshalJSON gives a float's own figures under the usual keys, with "float": true.
func (t Tuned) MarshalJSON() ([]byte, error) {
	type whole Tuned
	if t.Float == nil {
		return json.Marshal(whole(t))
	}
	return json.Marshal(tunedJSON{param{Name: t.Name, Start: t.Float.Start, Min: t.Float.Min, Max: t.Float.Max, Step: t.Step, Float: true}, t.Float.Value})
}

// UnmarshalJSON reads what MarshalJSON writes.
func (t *Tuned) UnmarshalJSON(data []byte) error {
	var read tunedJSON
	err := json.Unmarshal(data, &read)
	*t = newTuned(read.param, read.Value)
	return err
}
