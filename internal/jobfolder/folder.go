// Package jobfolder is the folder in which a long job keeps its work.
//
// One process works in a folder at a time. A job never begins on top of other
// files, resumes only with the settings that it began with, and records each
// build that has played its games, and its [Warnings]. [Guard] keeps all other
// output off its files.
package jobfolder

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/sparchess/spar/internal/safefile"
)

// Folder is a job's folder, locked.
type Folder struct {
	// Dir is empty for a job that keeps nothing.
	Dir string
	// Resumed is set if the folder already held the job.
	Resumed bool

	kind   *Kind
	made   bool // Open made the folder
	unlock func()
}

// Open locks dir, creating it if need be, and reads the job that it holds into
// saved, unless that is nil. An empty dir gives a folder that keeps nothing.
func (k *Kind) Open(dir string, saved any) (*Folder, error) {
	f := &Folder{Dir: dir, kind: k, unlock: func() {}}
	if dir == "" {
		return f, nil
	}
	_, err := os.Stat(dir)
	f.made = errors.Is(err, os.ErrNotExist)
	err = k.refuseStrays(dir)
	if err == nil {
		f.unlock, err = safefile.Lock(dir)
	}
	if err != nil {
		return nil, err
	}
	f.Resumed = k.In(dir)
	if !f.Resumed {
		err = f.forget()
	} else if saved != nil {
		err = k.Load(dir, saved)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// forget removes the records of a job that was deleted, which say nothing of a new one.
func (f *Folder) forget() error {
	for _, name := range []string{buildsFile, warningsFile} {
		if err := os.Remove(f.Path(name)); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Close unlocks the folder. A job that was refused before it saved anything leaves no trace.
func (f *Folder) Close() {
	unused := f.Dir != "" && !f.kind.In(f.Dir)
	if unused {
		_ = f.forget()
	}
	f.unlock()
	if unused && f.made {
		_ = os.Remove(f.Path(safefile.LockName))
		_ = os.Remove(f.Dir) // It stays if anything else is in it.
	}
}

// Path returns the path of a file in the folder.
func (f *Folder) Path(name string) string { return filepath.Join(f.Dir, name) }

// Save replaces the job's state.
func (f *Folder) Save(state any) error {
	if f.Dir == "" {
		return nil
	}
	return safefile.SaveState(f.Path(f.kind.State), f.kind.format, state)
}

// Seed returns the seed that the user gave, or else the one that a resumed job
// saved, or else a new one.
func (f *Folder) Seed(given *uint64, saved uint64) uint64 {
	switch {
	case given != nil:
		return *given
	case f.Resumed:
		return saved
	}
	return DrawSeed()
}

// MaxSeed bounds the seeds that Spar chooses, so that any JSON reader holds them exactly.
const MaxSeed = 1 << 48

// DrawSeed returns a fresh seed.
func DrawSeed() uint64 { return 1 + rand.Uint64N(MaxSeed) }
