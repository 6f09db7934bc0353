package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
)

// maxFailures of one job end the run.
const maxFailures = 3

// submission is one run, as its submitter sees it. Results wait on the server
// until their turn, so it holds only one at a time.
type submission struct {
	*Client
	plan   *job.Plan
	inputs inputs
	notice runNotice

	store     *runStore // nil when it must be made again
	answered  time.Time // when the store last showed that it takes writes
	schedule  schedule
	inFlight  []ticket    // in index order
	unsaved   []job.Range // delivered, but not yet on the caller's disk
	delivered atomic.Int64

	roster  *roster
	notes   chan note
	waiting bool // the operator has been told that there are no workers
}

type ticket struct {
	games    job.Range
	failures int
}

func (s *submission) run(ctx context.Context, deliver func(*game.Record) error) error {
	stopWorkers, err := listen(s.Client, workersSubject, s.roster.hear)
	if err != nil {
		return err
	}
	defer stopWorkers()
	stopNotes, err := listen(s.Client, notesPrefix+s.notice.ID, func(n note) { offer(s.notes, n) })
	if err != nil {
		return err
	}
	defer stopNotes()
	s.callRoll()
	if err := s.open(ctx); err != nil {
		return err
	}
	// Withdrawing the notice makes workers abandon the run's jobs.
	notice := s.notice
	var games meter
	withdraw, err := s.announce(runsSubject, func(last bool) any {
		notice.Games, notice.Ended = s.delivered.Load(), last
		notice.GamesPerSecond = games.rate(notice.Games)
		return notice
	})
	if err != nil {
		return err
	}
	defer withdraw()

	for review := time.Tick(s.tick); s.delivered.Load() < s.schedule.end; {
		if err := s.issue(ctx); err != nil {
			return err
		}
		records, err := s.collect(ctx)
		if err == nil && records != nil {
			err = s.accept(ctx, records, deliver)
		} else if err == nil {
			err = s.wait(ctx, review)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// open drops the jobs of an earlier submitter of this run, and keeps its results.
func (s *submission) open(ctx context.Context) error {
	// Sweeping is a courtesy, and may not be permitted on a shared server.
	_ = sweep(ctx, s.js, abandonedAfter)
	remove := func(ctx context.Context) error { return s.deleteStore(ctx, s.notice.ID, true) }
	if err := s.persist(ctx, remove); err != nil {
		return err
	}
	err := s.onStore(ctx, func(ctx context.Context) (err error) {
		s.schedule.stored, err = s.store.results(ctx)
		return err
	})
	if err == nil {
		err = s.issue(ctx)
	}
	return err
}

// issue fills the window of jobs in flight.
func (s *submission) issue(ctx context.Context) error {
	cores := s.roster.cores()
	for len(s.inFlight) < s.schedule.window(cores) && s.schedule.next < s.schedule.end {
		games, stored := s.schedule.cut(cores)
		s.inFlight = append(s.inFlight, ticket{games: games})
		if stored {
			continue
		}
		if err := s.enqueue(ctx, games); err != nil {
			return err
		}
	}
	return nil
}

func (s *submission) enqueue(ctx context.Context, games job.Range) error {
	return s.onStore(ctx, func(ctx context.Context) error { return s.store.enqueue(ctx, games) })
}

func (s *submission) discard(ctx context.Context, games job.Range) error {
	return s.onStore(ctx, func(ctx context.Context) error { return s.store.remove(ctx, resultName(games)) })
}

// collect returns the checked games of the oldest job, or nil if they are not to be had yet.
func (s *submission) collect(ctx context.Context) ([]game.Record, error) {
	oldest := &s.inFlight[0]
	var data []byte
	var flaw error
	err := s.onStore(ctx, func(ctx context.Context) error {
		data, flaw = s.store.get(ctx, resultName(oldest.games))
		if errors.Is(flaw, jetstream.ErrObjectNotFound) || errors.Is(flaw, errUnreadable) {
			return ctx.Err()
		}
		return flaw
	})
	if err != nil || errors.Is(flaw, jetstream.ErrObjectNotFound) {
		return nil, err
	}
	var records []game.Record
	if flaw == nil {
		records, flaw = s.check(data, oldest.games)
		if flaw == nil {
			return records, nil
		}
	}
	if err := s.discard(ctx, oldest.games); err != nil {
		return nil, err
	}
	return nil, s.retry(ctx, oldest, "bad result: "+flaw.Error())
}

func (s *submission) check(data []byte, games job.Range) ([]game.Record, error) {
	result, err := decodeResult(data)
	if err != nil {
		return nil, err
	}
	records, err := result.records(s.plan, s.notice.Plan, games)
	if err != nil {
		return nil, fmt.Errorf("from worker %s: %w", result.Worker, err)
	}
	s.schedule.observe(games, result.Elapsed)
	return records, nil
}

// retry queues a failed job again, unless it has failed too often.
func (s *submission) retry(ctx context.Context, failed *ticket, cause string) error {
	name := fmt.Sprintf("the job of games %d to %d", failed.games.First, failed.games.End-1)
	failed.failures++
	if failed.failures >= maxFailures {
		return fmt.Errorf("%s failed %d times: %s", name, failed.failures, cause)
	}
	s.notify(fmt.Sprintf("%s failed and will be played again: %s", name, cause))
	return s.enqueue(ctx, failed.games)
}

// accept delivers the oldest job's games, and deletes the results that the
// caller has saved.
func (s *submission) accept(ctx context.Context, records []game.Record, deliver func(*game.Record) error) error {
	s.answered = time.Now()
	s.unsaved = append(s.unsaved, s.inFlight[0].games)
	s.inFlight = s.inFlight[1:]
	for i := range records {
		if index := records[i].Index; index == s.delivered.Load() && index < s.schedule.end {
			if err := deliver(&records[i]); err != nil {
				return err
			}
			s.delivered.Add(1)
		}
	}
	saved := s.delivered.Load()
	if s.plan.Saved != nil {
		saved = s.plan.Saved()
	}
	for ; len(s.unsaved) > 0 && s.unsaved[0].End <= saved; s.unsaved = s.unsaved[1:] {
		if err := s.discard(ctx, s.unsaved[0]); err != nil {
			return err
		}
	}
	return nil
}

// wait returns when something may have changed.
func (s *submission) wait(ctx context.Context, review <-chan time.Time) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-review:
			return s.review(ctx)
		case n := <-s.notes:
			if err := s.hear(ctx, n); err != nil || n.Games == s.inFlight[0].games {
				return err
			}
		}
	}
}

func (s *submission) hear(ctx context.Context, n note) error {
	i := slices.IndexFunc(s.inFlight, func(t ticket) bool { return t.games == n.Games })
	switch {
	case i >= 0 && n.Failure != "":
		return s.retry(ctx, &s.inFlight[i], fmt.Sprintf("worker %s: %s", n.Worker, n.Failure))
	case i < 0 && !slices.Contains(s.unsaved, n.Games) && !slices.Contains(s.schedule.stored, n.Games):
		// A duplicate, from a worker whose job had been handed on.
		return s.discard(ctx, n.Games)
	}
	return nil
}

// review says when there are no workers, and queues again the jobs that the
// server has lost. A lost job holds up the window, so the queue soon runs dry.
func (s *submission) review(ctx context.Context) error {
	s.roster.forgetSilent()
	alone := s.roster.cores() == 0 && s.conn.IsConnected()
	if alone && !s.waiting {
		s.notify("waiting for workers; start them with: spar worker --server " + s.conn.ConnectedUrlRedacted())
	}
	s.waiting = alone

	return s.onStore(ctx, func(ctx context.Context) error {
		if err := s.probe(ctx); err != nil {
			return err
		}
		if idle, err := s.store.idle(ctx); !idle {
			return err
		}
		for _, t := range s.inFlight {
			found, err := s.store.has(ctx, resultName(t.games))
			if err == nil && !found {
				err = s.store.enqueue(ctx, t.games)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
