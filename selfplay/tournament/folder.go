package tournament

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/rules/pgn"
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

// files keeps a tournament's games and state in step on disk.
type files struct {
	home  *jobfolder.Folder
	saved atomic.Int64 // games on disk

	mu                  sync.Mutex // guards the rest, and changes to state
	state               *state
	games, fingerprints *journal
	timer               *time.Timer // of the next save; nil if all is saved
	err                 error       // of the first save that failed
}

// resume takes over the tournament that the folder saved, or begins one there.
func (t *tournament) resume(ctx context.Context, saved checkpoint) error {
	s := t.state
	// The dealt openings stand for the openings, so a book may move but not change.
	if err := t.Folder.Compare(saved.Setup, s.setup, "games", "openings"); err != nil {
		return err
	}
	if s.planned() != 0 && s.planned() < saved.Tally.Played {
		return fmt.Errorf("%s already has %d games, and games = %d asks for only %d in all; "+
			"a tournament can be extended but not cut", t.Dir, saved.Tally.Played, 2*s.pairs(), s.planned())
	}
	if _, err := s.recount(ctx, t.Dir, saved); err != nil {
		return err
	}
	s.checkOpenings(t.repeatable)
	for _, caveat := range saved.Caveats {
		t.Warnings.Add(caveat)
	}
	if !t.Folder.Resumed || s.Exhausted != saved.Tally.Exhausted {
		saved.Setup, saved.Tally = s.setup, s.tally
		if err := t.Folder.Save(saved); err != nil {
			return err
		}
	}
	if err := t.Begin(); err != nil {
		return err
	}
	return t.openFiles(saved)
}

func (t *tournament) openFiles(saved checkpoint) error {
	games, err := openJournal(t.Folder.Path(gamesFile), saved.Games)
	if err != nil {
		return err
	}
	fingerprints, err := openJournal(t.Folder.Path(fingerprintsFile), saved.Fingerprints)
	if err != nil {
		return errors.Join(err, games.close())
	}
	t.files = &files{home: t.Folder, state: t.state, games: games, fingerprints: fingerprints}
	t.files.saved.Store(t.state.Played)
	t.plan.Saved = t.files.saved.Load
	return nil
}

// add calls count, which may add tags to the game, and appends the game with no save in between.
func (f *files) add(text *pgn.Game, fingerprint uint64, count func()) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.err != nil {
		return f.err
	}
	count()
	f.err = pgn.Write(&f.games.pending, text)
	if f.err != nil {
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
func (f *files) save() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.timer == nil || f.err != nil {
		return
	}
	f.timer.Stop()
	f.timer = nil

	next := checkpoint{Setup: f.state.setup, Tally: f.state.tally}
	next.Fingerprints, f.err = f.fingerprints.write()
	if f.err == nil {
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

func (f *files) close() error {
	f.save()
	return errors.Join(f.err, f.games.close(), f.fingerprints.close())
}
