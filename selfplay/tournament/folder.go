package tournament

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/rules/pgn"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/rating"
)

// The files of a tournament's folder, beside its state.
const (
	gamesFile        = "games.pgn"
	fingerprintsFile = "fingerprints.bin" // eight bytes a game, to count repeats
)

const (
	fingerprintBytes = 8
	// saveInterval is the most work that a kill can cost, games in play apart.
	saveInterval = 500 * time.Millisecond
)

// checkpoint is the saved state. It vouches for the first bytes of
// the other files, which are on disk before it is.
type checkpoint struct {
	Setup        setup `json:"setup"`
	Tally        tally `json:"tally"`
	Games        mark  `json:"games_pgn"`
	Fingerprints mark  `json:"fingerprints_bin"`
	// Caveats are the warnings of an earlier release, which kept them here.
	Caveats []string `json:"caveats,omitempty"`
}

// folder keeps a tournament's games and state in step on disk.
type folder struct {
	home  *jobfolder.Folder
	saved atomic.Int64 // games on disk

	mu                  sync.Mutex // guards the rest, and changes to state
	state               *state
	games, fingerprints *journal
	timer               *time.Timer // of the next save; nil if all is saved
	err                 error       // of the first save that failed
}

// open takes up the folder, and the tournament in it if there is one.
func (t *tournament) open(ctx context.Context) (err error) {
	var saved checkpoint
	s, dir := t.state, t.options.Dir
	home, err := jobfolder.Tournament.Open(dir, &saved)
	if err != nil {
		return err
	}
	f := &folder{home: home, state: s}
	defer func() {
		if err != nil {
			err = errors.Join(err, f.close())
		}
	}()
	s.Seed = home.Seed(t.options.Seed, saved.Setup.Seed)
	t.folder, t.plan.Seed, t.plan.Saved, t.plan.Pin = f, s.Seed, f.saved.Load, home.Pinner()
	if err := t.fitOpenings(ctx, saved.Setup.Deal); err != nil {
		return err
	}
	// The dealt openings stand for the openings, so a book may move but not change.
	if err := home.Compare(saved.Setup, s.setup, "games", "openings"); err != nil {
		return err
	}
	if planned := s.planned(); planned != 0 && planned < saved.Tally.Played {
		return fmt.Errorf("%s already has %d games, and games = %d asks for only %d in all; "+
			"a tournament can be extended but not cut", dir, saved.Tally.Played, 2*s.pairs(), planned)
	}
	if _, err := s.recount(ctx, dir, saved); err != nil {
		return err
	}
	s.checkOpenings(t.repeatable)
	for _, caveat := range saved.Caveats {
		t.warnings.Add(caveat)
	}
	if !s.finished() {
		if err := home.Record(job.BuildOf(), t.warnings.Add); err != nil {
			return err
		}
	}
	if !home.Resumed || s.Exhausted != saved.Tally.Exhausted {
		saved.Setup, saved.Tally = s.setup, s.tally
		if err := home.Save(saved); err != nil {
			return err
		}
	}
	if f.games, err = openJournal(filepath.Join(dir, gamesFile), saved.Games); err != nil {
		return err
	}
	if f.fingerprints, err = openJournal(filepath.Join(dir, fingerprintsFile), saved.Fingerprints); err != nil {
		return err
	}
	f.saved.Store(s.Played)
	return t.warnings.KeepIn(dir)
}

// add calls count, which may add tags to the game, and appends the game with no save in between.
func (f *folder) add(text *pgn.Game, fingerprint uint64, count func()) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.err != nil {
		return f.err
	}
	count()
	if f.err = pgn.Write(&f.games.pending, text); f.err != nil {
		return f.err
	}
	f.fingerprints.pending.Write(binary.LittleEndian.AppendUint64(nil, fingerprint))
	if f.timer == nil {
		f.timer = time.AfterFunc(saveInterval, f.save)
	}
	return nil
}

// save puts on disk the games added since the last time. If that fails, the
// files go back to the last checkpoint and nothing more is saved.
func (f *folder) save() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.timer == nil || f.err != nil {
		return
	}
	f.timer.Stop()
	f.timer = nil

	next := checkpoint{Setup: f.state.setup, Tally: f.state.tally}
	if next.Fingerprints, f.err = f.fingerprints.write(); f.err == nil {
		next.Games, f.err = f.games.write()
	}
	if f.err == nil {
		f.err = f.home.Save(next)
	}
	if f.err != nil {
		f.err = errors.Join(f.err, f.games.rollBack(), f.fingerprints.rollBack())
		return
	}
	f.games.saved, f.fingerprints.saved = next.Games, next.Fingerprints
	f.saved.Store(next.Tally.Played)
}

func (f *folder) close() error {
	defer f.home.Close()
	f.save()
	return errors.Join(f.err, f.games.close(), f.fingerprints.close())
}

// Summary is a tournament as its folder holds it.
type Summary struct {
	Settings Settings
	Engines  []Identity
	Result   Result
	// Test is the SPRT, or nil. Paths has its course in each pairing, in at most
	// 512 points.
	Test  *rating.SPRT
	Paths [][]LLRPoint
	// Caveats are the warnings of a folder from an earlier release, which has no others.
	Caveats []string
	// Repeats has the numbers, from zero and in order, of the games whose pair only repeats.
	Repeats []int64
	// PGN is the path of the games.
	PGN string
}

// IsFolder reports whether dir holds a tournament.
func IsFolder(dir string) bool { return jobfolder.Tournament.In(dir) }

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
		Caveats: saved.Caveats, Repeats: repeats, PGN: filepath.Join(dir, gamesFile),
	}
	for _, m := range s.matches {
		summary.Paths = append(summary.Paths, m.fullPath())
	}
	return summary, nil
}

// AddTo counts the games of the tournament in dir in a ledger. The folder says
// who played, even where its games are too old to.
func AddTo(ctx context.Context, ledger *rating.Ledger, dir string) error {
	var saved checkpoint
	if err := jobfolder.Tournament.Load(dir, &saved); err != nil {
		return err
	}
	return ledger.ReadFileOf(ctx, filepath.Join(dir, gamesFile), identityTags(saved.Setup.Engines))
}
