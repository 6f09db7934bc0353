package search

import (
	"context"
	"sync"

	"github.com/sparchess/spar/rules"
)

// Several threads search one position by sharing nothing but the table. Each fills it with
// what the others then need not search, and the first thread alone reports and decides.

const (
	// MaxThreads is the most that one search may use.
	MaxThreads = 256
	// leastSharedNodes is the smallest budget that repays starting other threads.
	leastSharedNodes = 10_000
)

// startHelpers sets the other threads searching until the function that it returns is called.
func (s *Searcher) startHelpers(ctx context.Context, game *rules.Game) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	for _, helper := range s.helpers {
		helper.table = s.table
		helper.begin(ctx, game.Position(), game.History(), game.Checks(), Limits{Moves: s.limits.Moves})
		running.Go(func() {
			helper.deepen(nil)
			helper.published.Store(helper.nodes)
		})
	}
	return func() {
		cancel()
		running.Wait()
	}
}

// allNodes counts those of every thread, the others' as of their last look at the clock.
func (s *Searcher) allNodes() int64 {
	nodes := s.nodes
	for _, helper := range s.helpers {
		nodes += helper.published.Load()
	}
	return nodes
}
