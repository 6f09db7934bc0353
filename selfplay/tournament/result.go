package tournament

import (
	"context"
	"fmt"
	"maps"

	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/rating"
)

// Result is how a tournament stands. A pair of games that repeats earlier games
// of its pairing is in no figure but Games, Repeats and Forfeits.
type Result struct {
	Variant string `json:"variant"`
	rules.Definition
	Seed  uint64         `json:"seed"`
	Terms selfplay.Terms `json:"conditions"`
	// Games counts all that were played, and Planned is their limit, or 0.
	Games   int64 `json:"games"`
	Planned int64 `json:"planned_games"`
	// DistinctGames leaves out those that repeat another move for move, and
	// Repeats counts those whose whole pair does.
	DistinctGames int64 `json:"distinct_games"`
	Repeats       int64 `json:"repeated_games"`
	// Exhausted is set if play ended early because the openings gave no new game.
	Exhausted bool `json:"openings_exhausted"`
	// Seconds is the time spent playing, summed over interruptions.
	Seconds  float64          `json:"seconds"`
	Pairings []rating.Pairing `json:"pairings"`
	Engines  []Conduct        `json:"engines"`
	// Commits has, by name, the hash of each engine that was built from git.
	Commits map[string]string `json:"commits,omitempty"`
	// Ratings is nil with only two engines.
	Ratings  *rating.List `json:"ratings"`
	Forfeits int          `json:"forfeits"`
	// FirstPlayerScore is the share of the points that went to the side that
	// moves first in the game.
	FirstPlayerScore float64 `json:"first_player_score"`
	// Terminations counts the games by how they ended. A forfeit counts under
	// "forfeit-" and its cause.
	Terminations map[string]int64 `json:"terminations"`
}

// The topics of the warnings that sum up a run.
const (
	aboutOpenings = "openings"
	aboutRepeats  = "repeats"
	aboutForfeits = "forfeits"
)

// warnings sums up what a reader of the result should know.
func (r Result) warnings() (warnings []string) {
	for _, text := range []string{r.openingsWarning(), r.repeatsWarning(), r.forfeitsWarning()} {
		if text != "" {
			warnings = append(warnings, text)
		}
	}
	return warnings
}

func (r Result) openingsWarning() string {
	if !r.Exhausted {
		return ""
	}
	return fmt.Sprintf("play ended after %s games, since the openings give no new game; "+
		"use a larger --book or more --random-plies", units.Count(r.Games))
}

func (r Result) repeatsWarning() string {
	if r.Repeats == 0 {
		return ""
	}
	return fmt.Sprintf("%s of %s games repeat earlier ones move for move, and are not counted again",
		units.Count(r.Repeats), units.Count(r.Games))
}

func (r Result) forfeitsWarning() string {
	if r.Forfeits == 0 {
		return ""
	}
	return fmt.Sprintf("%s of %s games were forfeited, and count as losses",
		units.Count(r.Forfeits), units.Count(r.Games))
}

func (s *state) result() Result {
	result := Result{
		Variant: s.Variant, Definition: s.Definition, Seed: s.Seed,
		Terms: job.TermsOf(s.Conditions, s.Deal, s.Engines...),
		Games: s.Played, Planned: s.planned(), DistinctGames: int64(len(s.seen)), Exhausted: s.Exhausted,
		Seconds: s.Seconds, Forfeits: s.forfeits, Pairings: make([]rating.Pairing, len(s.matches)),
	}
	for i := range s.matches {
		seats := s.round[2*i]
		result.Pairings[i] = s.matches[i].pairing(s.Engines[seats[0]].Name, s.Engines[seats[1]].Name, s.test)
	}
	counted := s.counted
	counted.terminations = maps.Clone(counted.terminations)
	if first := s.unpaired; first != nil {
		pairing := &result.Pairings[s.pairingOf(s.Played-1)]
		if first.isNew {
			pairing.AddGame(first.result.Score())
			counted.add(*first)
		} else {
			pairing.Repeats++
		}
	}
	result.Repeats, result.Terminations = s.Played-counted.games, counted.terminations
	result.FirstPlayerScore = counted.firstPlayerPoints / float64(max(counted.games, 1))

	for i, e := range s.Engines {
		result.Engines = append(result.Engines, s.Logbooks[i].conduct(e.Name))
		if e.Commit != "" {
			if result.Commits == nil {
				result.Commits = map[string]string{}
			}
			result.Commits[e.Name] = e.Commit
		}
	}
	if len(s.Engines) > 2 {
		// An interrupted tournament is still rated, and only its context can fail a list.
		list, _ := rating.NewList(context.Background(), result.Pairings, s.pairScores)
		result.Ratings = &list
	}
	return result
}
