package tournament

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/rules/pgn"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/rating"
)

// The files of a tournament's folder.
const (
	stateFile        = "tournament.json"
	gamesFile        = "games.pgn"
	fingerprintsFile = "fingerprints.bin" // eight bytes a game, to count repeats
)

const (
	folderFormat     = 1
	fingerprintBytes = 8
	// saveInterval is the most work that a kill can cost, games in play apart.
	saveInterval = 500 * time.Millisecond
)

// checkpoint is the content of stateFile. It vouches for the first bytes of
// the other files, which are on disk before it is.
type checkpoint struct {
	Setup        setup `json:"setup"`
	Tally        tally `json:"tally"`
	Games        mark  `json:"games_pgn"`
	Fingerprints mark  `json:"fingerprints_bin"`
}

// folder keeps a tournament's games and state in step on disk.
type folder struct {
	dir    string
	unlock func()
	saved  atomic.Int64 // games on disk

	mu                  sync.Mutex // guards the rest, and changes to state
	state               *state
	games, fingerprints *journal
	timer               *time.Timer // of the next save; nil if all is saved
	err                 error       // of the first save that failed
}

// openFolder starts a folder for the state, or loads into the state the
// tournament that the folder holds, passing its games' fingerprints to seen.
func openFolder(dir string, s *state, anySeed bool, seen func(uint64)) (_ *folder, err error) {
	unlock, err := safefile.Lock(dir)
	if err != nil {
		return nil, err
	}
	f := &folder{dir: dir, unlock: unlock, state: s}
	defer func() {
		if err != nil {
			err = errors.Join(err, f.close())
		}
	}()

	saved, err := loadCheckpoint(dir)
	if errors.Is(err, os.ErrNotExist) {
		err = f.begin()
	} else if err == nil {
		err = f.resume(saved, anySeed)
	}
	if err != nil {
		return nil, err
	}
	if f.games, err = openJournal(filepath.Join(dir, gamesFile), saved.Games); err != nil {
		return nil, err
	}
	if f.fingerprints, err = openJournal(filepath.Join(dir, fingerprintsFile), saved.Fingerprints); err != nil {
		return nil, err
	}
	f.saved.Store(s.Played)
	return f, readFingerprints(dir, saved.Fingerprints, seen)
}

func loadCheckpoint(dir string) (saved checkpoint, err error) {
	err = safefile.LoadState(filepath.Join(dir, stateFile), folderFormat, &saved)
	return saved, err
}

func (f *folder) begin() error {
	for _, name := range []string{gamesFile, fingerprintsFile} {
		if _, err := os.Lstat(filepath.Join(f.dir, name)); err == nil {
			return fmt.Errorf("%s has a %s but no %s, so it cannot be resumed; choose another folder", f.dir, name, stateFile)
		}
	}
	return safefile.SaveState(filepath.Join(f.dir, stateFile), folderFormat, checkpoint{Setup: f.state.setup, Tally: f.state.tally})
}

func (f *folder) resume(saved checkpoint, anySeed bool) error {
	if anySeed {
		f.state.Seed = saved.Setup.Seed
	}
	// A cause is named before its effects: another variant changes the weights
	// too. The dealt openings stand for the openings, so a book may move but not change.
	was, now := saved.Setup, f.state.setup
	if err := cmp.Or(
		safefile.CheckSettings(f.dir, setup{Variant: was.Variant}, setup{Variant: now.Variant}),
		safefile.CheckSettings(f.dir, was.Settings, now.Settings, "games", "openings"),
		safefile.CheckSettings(f.dir, was, now, "games", "openings"),
	); err != nil {
		return err
	}
	if planned := f.state.planned(); planned != 0 && planned < saved.Tally.Played {
		return fmt.Errorf("%s already has %d games, and games = %d asks for only %d in all; a tournament can be extended but not cut",
			f.dir, saved.Tally.Played, 2*f.state.pairs(), planned)
	}
	f.state.tally = saved.Tally
	return nil
}

func readFingerprints(dir string, upTo mark, seen func(uint64)) error {
	return upTo.read(filepath.Join(dir, fingerprintsFile), func(r io.Reader) error {
		var cell [fingerprintBytes]byte
		for range upTo.Bytes / fingerprintBytes {
			if _, err := io.ReadFull(r, cell[:]); err != nil {
				return err
			}
			seen(binary.LittleEndian.Uint64(cell[:]))
		}
		return nil
	})
}

// add appends a game and calls update to count it, with no save in between.
func (f *folder) add(text *pgn.Game, fingerprint uint64, update func()) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.err != nil {
		return f.err
	}
	if err := pgn.Write(&f.games.pending, text); err != nil {
		return err
	}
	f.fingerprints.pending.Write(binary.LittleEndian.AppendUint64(nil, fingerprint))
	update()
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
	if f.timer == nil {
		return
	}
	f.timer.Stop()
	f.timer = nil

	next := checkpoint{Setup: f.state.setup, Tally: f.state.tally}
	if next.Fingerprints, f.err = f.fingerprints.write(); f.err == nil {
		next.Games, f.err = f.games.write()
	}
	if f.err == nil {
		f.err = safefile.SaveState(filepath.Join(f.dir, stateFile), folderFormat, next)
	}
	if f.err != nil {
		f.err = errors.Join(f.err, f.games.rollBack(), f.fingerprints.rollBack())
		return
	}
	f.games.saved, f.fingerprints.saved = next.Games, next.Fingerprints
	f.saved.Store(next.Tally.Played)
}

func (f *folder) close() error {
	defer f.unlock()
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
	// PGN is the path of the games.
	PGN string
}

// IsFolder reports whether dir holds a tournament.
func IsFolder(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, stateFile))
	return err == nil
}

// Load reads and checks the tournament in dir, finished or not, and changes nothing.
func Load(dir string) (*Summary, error) {
	saved, err := loadCheckpoint(dir)
	if err != nil {
		return nil, err
	}
	s := &state{setup: saved.Setup, tally: saved.Tally}
	if s.test, err = s.Test(); err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	summary := &Summary{Settings: s.Settings, Engines: s.Engines, Result: s.result(), Test: s.test, PGN: filepath.Join(dir, gamesFile)}
	for _, m := range s.Matches {
		summary.Paths = append(summary.Paths, m.fullPath())
	}
	var distinct game.Distinct
	if err := errors.Join(saved.Games.check(summary.PGN), readFingerprints(dir, saved.Fingerprints, distinct.Add)); err != nil {
		return nil, err
	}
	summary.Result.DistinctGames = distinct.Count()
	return summary, nil
}
