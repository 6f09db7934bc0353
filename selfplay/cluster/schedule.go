package cluster

import (
	"time"

	"github.com/sparchess/spar/selfplay/internal/job"
)

const (
	// jobTime is how long a job should take: long enough to dwarf its traffic,
	// short enough that redoing or abandoning it costs little.
	jobTime = 2 * time.Second
	// jobsPerCore in flight let the others play on for about one default lease
	// while a dead worker holds up the oldest job.
	jobsPerCore     = 8
	maxJobsInFlight = 16384
)

// schedule cuts a run's games into jobs. Where the cuts fall changes no game.
type schedule struct {
	next, end int64
	gameTime  time.Duration // recent mean; zero until a job has come back
	timed     int64         // games that gameTime has learnt from
	stored    []job.Range   // results that an earlier submitter left on the server
}

// window returns how many jobs should be in flight.
func (s *schedule) window(cores int) int {
	if s.gameTime == 0 {
		// Jobs are single games until their cost is known, so issue few.
		return min(2*max(cores, 1), maxJobsInFlight)
	}
	return min(jobsPerCore*max(cores, 1), maxJobsInFlight)
}

// cut returns the next job, and whether its result is stored already. Such a
// job may reach beyond the games that are wanted, at either end.
func (s *schedule) cut(cores int) (games job.Range, stored bool) {
	size := int64(1)
	if s.gameTime > 0 {
		// Jobs shrink toward the end, so that all cores finish together.
		share := (s.end - s.next) / int64(2*max(cores, 1))
		// They grow only with the evidence, since one game may end at its first move.
		size = max(min(int64(jobTime/s.gameTime), share, s.timed, maxJobGames), 1)
	}
	games = job.Range{First: s.next, End: s.next + size}
	for _, old := range s.stored {
		if old.First <= s.next && s.next < old.End {
			s.next = old.End
			return old, true
		}
		if old.First > s.next {
			games.End = min(games.End, old.First)
		}
	}
	s.next = games.End
	return games, false
}

// observe learns from the time that a job took.
func (s *schedule) observe(games job.Range, elapsed time.Duration) {
	gameTime := max(elapsed/time.Duration(games.Len()), time.Microsecond)
	if s.gameTime > 0 {
		gameTime = (3*s.gameTime + gameTime) / 4
	}
	s.gameTime, s.timed = gameTime, s.timed+games.Len()
}
