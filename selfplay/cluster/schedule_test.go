package cluster

import (
	"slices"
	"testing"
	"time"

	"github.com/sparchess/spar/selfplay/internal/job"
)

func TestJobsGrowWithEvidenceAndShrinkAtTheEnd(t *testing.T) {
	s := schedule{end: 100}
	var sizes []int64
	for s.next < s.end {
		games, _ := s.cut(1)
		s.observe(games, time.Duration(games.Len())*jobTime/20)
		sizes = append(sizes, games.Len())
	}
	if want := []int64{1, 1, 2, 4, 8, 16, 20, 20, 14, 7, 3, 2, 1, 1}; !slices.Equal(sizes, want) {
		t.Errorf("job sizes: %v, want %v", sizes, want)
	}
}

func TestNewJobsFitAroundStoredResults(t *testing.T) {
	s := schedule{next: 10, end: job.Endless, gameTime: jobTime / 50, timed: 1000}
	s.stored = []job.Range{{First: 30, End: 40}, {First: 0, End: 5}, {First: 5, End: 12}}
	for _, want := range []job.Range{{First: 5, End: 12}, {First: 12, End: 30}, {First: 30, End: 40}, {First: 40, End: 90}} {
		if games, stored := s.cut(1); games != want || stored != slices.Contains(s.stored, want) {
			t.Errorf("got %v, stored: %t; want %v", games, stored, want)
		}
	}
}
