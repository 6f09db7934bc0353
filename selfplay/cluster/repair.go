package cluster

import (
	"context"
	"fmt"
	"time"
)

// maxStoreFailures in a row, of a store that the server says is there, have it replaced.
const maxStoreFailures = 2

// onStore calls try until it succeeds. After a failure the store and its inputs
// are made again, in case the server came back without them.
//
// A stream that has once failed to write, as on a full disk, drops all that it
// is sent from then on, in silence. So a store that keeps failing is replaced,
// and the games that it held are played again.
func (s *submission) onStore(ctx context.Context, try func(context.Context) error) error {
	failures, replaced := 0, false
	err := s.persist(ctx, func(ctx context.Context) (err error) {
		if failures >= maxStoreFailures {
			if err := s.deleteStore(ctx, s.notice.ID, false); err != nil {
				return err
			}
			failures, replaced, s.schedule.stored = 0, true, nil
		}
		if s.store == nil {
			s.store, err = s.createStore(ctx, s.notice.ID, s.notice.Lease, s.inputs.bytes())
			if err != nil {
				return err
			}
			err = s.sendInputs(ctx)
		}
		if err == nil {
			err = try(ctx)
		}
		if err != nil {
			s.store = nil
		}
		if err != nil && ctx.Err() == nil {
			failures++
			if failures == maxStoreFailures && !replaced {
				s.notify(fmt.Sprintf("the server does not keep what it is sent (%v); "+
					"is its disk full? Making the run's store again", err))
			}
		}
		return err
	})
	switch {
	case err == nil || ctx.Err() != nil:
		return err
	case replaced || isTimeout(err):
		return fmt.Errorf("server: %w; is its disk full, or are most of its nodes down? Its log will say", err)
	}
	return fmt.Errorf("server: %w", err)
}

func (s *submission) sendInputs(ctx context.Context) error {
	for hash, data := range s.inputs {
		if err := s.store.putOnce(ctx, inputPrefix+hash, data); err != nil {
			return err
		}
	}
	return nil
}

// probe writes to the store if no result has come for a while, which tells slow
// games from a store that takes none.
func (s *submission) probe(ctx context.Context) error {
	if time.Since(s.answered) < s.timeout {
		return nil
	}
	err := s.store.put(ctx, probeName, []byte(probeName))
	if err == nil {
		s.answered = time.Now()
	}
	return err
}
