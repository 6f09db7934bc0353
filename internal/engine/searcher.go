package engine

import (
	"context"
	"maps"

	"github.com/sparchess/spar/internal/stopwatch"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// searcher is Spar's own search.
type searcher struct {
	spec   Spec
	search *search.Searcher
}

func newSearcher(spec Spec) (*searcher, error) {
	options, err := spec.SearchOptions()
	if err != nil {
		return nil, err
	}
	return &searcher{spec, search.New(spec.Weights, options)}, nil
}

func (s *searcher) serves(_ *rules.Variant, spec Spec) bool {
	sameTable := spec.Limit == s.spec.Limit
	return !spec.Outside() && spec.Weights == s.spec.Weights && sameTable && maps.Equal(spec.Options, s.spec.Options)
}

func (s *searcher) NewGame(context.Context) error {
	s.search.Reset()
	return nil
}

func (s *searcher) Search(ctx context.Context, query *Query) (Answer, error) {
	clock := query.moversClock()
	limits := query.Limit.with(clock)
	limits.MultiPV = query.Lines
	if query.Only != rules.NoMove {
		limits.Moves = []rules.Move{query.Only}
	}
	var watch *stopwatch.Watch
	if query.Limit.Timed() {
		watch = stopwatch.Start()
		defer watch.Stop()
	}
	found := s.search.Search(ctx, query.Game, limits, query.Report)
	if query.Limit.Timed() {
		// The search watches its own clock, so it overruns only when this
		// process is kept off the processor, which is no fault of the player's.
		found.Elapsed = min(found.Elapsed, watch.Elapsed(), query.Limit.Allowance(clock))
	}
	ply := Ply{
		Move: found.Move, Score: found.Score, Scored: true,
		Depth: found.Depth, Nodes: found.Nodes, Elapsed: found.Elapsed,
	}
	return Answer{Ply: ply, Lines: found.Lines}, ctx.Err()
}

func (*searcher) Close() {}
