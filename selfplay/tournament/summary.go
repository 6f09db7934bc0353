package tournament

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/selfplay/rating"
)

// Summary is a tournament as its folder holds it.
type Summary struct {
	Settings Settings
	Engines  []engine.Identity
	Result   Result
	// Test is the SPRT, or nil. Paths has its course in each pairing, in at most
	// 512 points.
	Test  *rating.SPRT
	Paths [][]LLRPoint
	// Caveats are what a reader of the result should know. A folder from an earlier release has no other warnings.
	Caveats []string
	// Repeats has the numbers, from zero and in order, of the games whose pair only repeats.
	Repeats []int64
	// PGN is the path of the games. Players has, by name, what their identity tags say,
	// even where the games are too old to have any.
	PGN     string
	Players map[string]string
}

// Load reads and checks the tournament in dir, finished or not, and changes nothing.
func Load(dir string) (*Summary, error) {
	var saved checkpoint
	err := jobfolder.Tournament.Load(dir, &saved)
	if err != nil {
		return nil, err
	}
	s, err := newState(saved.Setup)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	repeats, err := s.recount(context.Background(), dir, saved)
	if err != nil {
		return nil, err
	}
	summary := &Summary{
		Settings: s.Settings, Engines: s.Engines, Result: s.result(), Test: s.test,
		Caveats: saved.Caveats, Repeats: repeats, PGN: filepath.Join(dir, gamesFile), Players: identityTags(s.Engines),
	}
	summary.Caveats = append(summary.Caveats, summary.Result.warnings()...)
	for _, m := range s.matches {
		summary.Paths = append(summary.Paths, m.fullPath())
	}
	return summary, nil
}
