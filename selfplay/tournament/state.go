package tournament

import (
	"github.com/sparchess/spar/internal/distinct"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/splitmix"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/opening"
	"github.com/sparchess/spar/selfplay/rating"
)

// setup is everything that decides which games are played.
type setup struct {
	Variant string `json:"variant"`
	rules.Definition
	Seed    uint64            `json:"seed"`
	Engines []engine.Identity `json:"engines"`
	Settings
	// Deal is the openings as they were resolved, with the book named by hash.
	Deal *opening.Spec `json:"dealt_openings"`
}

// tally is how far play has come. The score is not stored, but counted again from the games.
type tally struct {
	Played    int64   `json:"games"`
	Seconds   float64 `json:"seconds"`
	Exhausted bool    `json:"openings_exhausted,omitempty"`
	// Logbooks has one for each engine. They lack the games of releases that kept none.
	Logbooks []logbook `json:"logbooks,omitempty"`
}

// outcome is all that the score needs to know of a game.
type outcome struct {
	// fingerprint is the same for the same moves by the same players.
	fingerprint uint64
	result      rules.Result
	termination string
	forfeited   bool
	isNew       bool // set by state.add
}

// totals describe the games that count.
type totals struct {
	games             int64
	firstPlayerPoints float64
	terminations      map[string]int64
}

func (t *totals) add(game outcome) {
	t.games++
	t.firstPlayerPoints += game.result.Score()
	t.terminations[game.termination]++
}

// state is a tournament and its score.
type state struct {
	setup
	tally
	test  *rating.SPRT
	round [][2]int

	matches    []match  // by pairing
	unpaired   *outcome // the last game, if its return game is still to come
	seen       distinct.Set
	counted    totals
	pairScores []rating.PairScore // kept only for a rating list
	forfeits   int
	verdicts   int
	// usefulOpenings is the number of openings up to the last that gave a new
	// pair to a pairing without a verdict.
	usefulOpenings int64
}

func newState(setup setup) (*state, error) {
	s := &state{setup: setup, round: schedule(len(setup.Engines), setup.Gauntlet), seen: distinct.Set{}}
	s.matches, s.counted.terminations = make([]match, len(s.round)/2), map[string]int64{}
	s.Logbooks = make([]logbook, len(setup.Engines))
	var err error
	s.test, err = setup.Test()
	return s, err
}

// schedule lists the games of one opening. Games 2k and 2k+1 are pairing k's.
func schedule(engines int, gauntlet bool) (round [][2]int) {
	for a := range engines {
		for b := a + 1; b < engines && (a == 0 || !gauntlet); b++ {
			round = append(round, [2]int{a, b}, [2]int{b, a})
		}
	}
	return round
}

func (s *state) pairingOf(game int64) int { return int(game / 2 % int64(len(s.matches))) }

// planned returns the number of games in all, or 0 if there is no limit.
func (s *state) planned() int64 { return s.pairs() * int64(len(s.round)) }

// complete reports whether every pairing has its verdict, or all its games.
func (s *state) complete() bool {
	return s.verdicts == len(s.matches) || s.planned() != 0 && s.Played >= s.planned()
}

func (s *state) finished() bool { return s.complete() || s.Exhausted }

// checkOpenings notes whether the rest of the games would only repeat. The
// players are repeatable if they are known to play an opening the same way each time.
func (s *state) checkOpenings(repeatable bool) {
	dealt, within := s.Played/int64(len(s.round)), s.Played%int64(len(s.round))
	s.Exhausted = within == 0 && !s.complete() && s.Deal.Spent(dealt, dealt-s.usefulOpenings, repeatable)
}

// add counts the next game of the schedule. It reports whether the game completed
// a pair that only repeats, and returns the verdict if the game has just decided a test.
func (s *state) add(game outcome) (repeats bool, verdict rating.Verdict) {
	number, pairing := s.Played/int64(len(s.round)), s.pairingOf(s.Played)
	m := &s.matches[pairing]
	s.Played++
	if game.forfeited {
		m.forfeits++
		s.forfeits++
	}
	// On a clock the same moves may end otherwise.
	game.isNew = s.seen.Add(game.fingerprint ^ splitmix.Mix(uint64(game.result)))
	if s.unpaired == nil {
		s.unpaired = &game
		return false, ""
	}
	first := *s.unpaired
	s.unpaired = nil
	if !first.isNew && !game.isNew {
		m.repeats += 2
		return true, ""
	}
	s.counted.add(first)
	s.counted.add(game)
	if len(s.Engines) > 2 {
		points := float32(first.result.Score() + 1 - game.result.Score())
		score := rating.PairScore{Opening: uint64(number), Pairing: int32(pairing), Points: points}
		s.pairScores = append(s.pairScores, score)
	}
	if !m.decided() {
		s.usefulOpenings = number + 1
	}
	verdict = m.add(first, game, s.test)
	if verdict.Decided() {
		s.verdicts++
	}
	return false, verdict
}
