package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path/filepath"
	"sync"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/rules"
)

// Recipe is all that decides the games of a dataset. A folder is resumed only
// with the recipe that it was started with.
type Recipe struct {
	Variant *rules.Variant
	Seed    uint64
	// Weights identifies the evaluation, as by a hash, and is empty for an outside
	// engine. WeightsFile, if set, is kept beside the manifest.
	Weights     string
	WeightsFile []byte
	// Settings is stored and compared as JSON.
	Settings any
	// ShardGames is the number of games in a shard of a new folder.
	ShardGames int64
}

// Writer adds shards to a dataset of self-play.
// Its methods may be called from any goroutine.
type Writer struct {
	mu sync.Mutex
	*Folder
}

// NewWriter returns a writer for a folder that the caller holds. Call [Writer.Start] next.
func NewWriter(home *jobfolder.Folder) (*Writer, error) {
	f, err := ReadFolder(home)
	return &Writer{Folder: f}, err
}

// Start begins a dataset of so many games, or resumes or extends the one that is there.
// A shard that is missing or damaged is reported to warn, which may be nil, and becomes pending again.
func (w *Writer) Start(ctx context.Context, recipe Recipe, games int64, warn func(string)) error {
	if games < 1 || recipe.ShardGames < 1 {
		return errors.New("a dataset and its shards need at least one game")
	}
	settings, err := json.Marshal(recipe.Settings)
	if err != nil {
		return err
	}
	wanted := &Manifest{
		Variant: recipe.Variant.String(), Definition: recipe.Variant.Definition(),
		Seed: recipe.Seed, Weights: recipe.Weights, Settings: settings,
		Games: games, ShardGames: recipe.ShardGames,
	}
	return w.start(ctx, wanted, recipe.WeightsFile, warn)
}

func (w *Writer) start(ctx context.Context, wanted *Manifest, weightsFile []byte, warn func(string)) error {
	// An outside engine that has played nothing may be mended, and so change.
	if m := w.Manifest; m == nil || !m.Imported && m.Weights == "" && len(m.Shards) == 0 {
		w.Manifest = wanted
	} else {
		if err := w.checkResumes(wanted); err != nil {
			return err
		}
		if err := w.dropLostShards(ctx, warn); err != nil {
			return err
		}
		w.Manifest.Games, w.Manifest.Settings = wanted.Games, wanted.Settings
	}
	if err := w.Save(); err != nil || weightsFile == nil {
		return err
	}
	name := weightsName + eval.LinearExtension
	if weights, err := eval.Parse(name, weightsFile); err == nil {
		name = weightsName + weights.Extension()
	}
	return safefile.WriteFile(filepath.Join(w.Dir, name), weightsFile)
}

func (w *Writer) checkResumes(wanted *Manifest) error {
	saved := w.Manifest
	if saved.Imported || saved.ShardGames < 1 {
		return fmt.Errorf("%s holds imported positions; choose another folder", w.Dir)
	}
	identity := func(m *Manifest) any {
		return map[string]any{"variant": m.Variant, "rules_hash": m.RulesHash, "seed": m.Seed, "weights": m.Weights}
	}
	if err := w.home.Compare(identity(saved), identity(wanted)); err != nil {
		return err
	}
	if err := w.home.Compare(saved.Settings, wanted.Settings); err != nil {
		return err
	}
	if n := len(saved.Shards); n > 0 && saved.Shards[n-1].End() > wanted.Games {
		const fault = "%s already runs to games = %d, and cannot shrink to %d; ask for more, or choose another folder"
		return fmt.Errorf(fault, w.Dir, saved.Shards[n-1].End(), wanted.Games)
	}
	return nil
}

// dropLostShards deletes and unlists the shards that do not match their hash.
func (w *Writer) dropLostShards(ctx context.Context, warn func(string)) error {
	var sound []ShardInfo
	for _, shard := range w.Manifest.Shards {
		_, err := ReadShard(w.Dir, shard)
		if lost, ok := errors.AsType[*lostShardError](err); ok {
			if warn != nil {
				warn(lost.describe() + "; playing it again")
			}
			err = removeIfThere(lost.path)
		} else {
			sound = append(sound, shard)
		}
		if err != nil {
			return err
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	w.Manifest.Shards = sound
	return nil
}

// Pending yields the games of each shard that is still to be played, in order.
// When a dataset is extended, a short last shard is played again in full, so that
// the files are those of an unbroken run.
func (w *Writer) Pending() iter.Seq[Range] {
	return func(yield func(Range) bool) {
		for games := w.shardAt(0); games.Count > 0; games = w.shardAt(games.End()) {
			if !w.holds(games) && !yield(games) {
				return
			}
		}
	}
}

func (w *Writer) shardAt(first int64) Range {
	return Range{First: first, Count: min(w.Manifest.ShardGames, w.Manifest.Games-first)}
}

func (w *Writer) holds(games Range) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	place, found := w.Manifest.find(games.First)
	return found && w.Manifest.Shards[place].Range == games
}

// Commit puts a shard with one of the pending ranges safely on disk. Shards may
// come in any order. After an error the Writer takes no more.
func (w *Writer) Commit(shard *Shard) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	size := w.Manifest.ShardGames
	if shard.First < 0 || shard.First%size != 0 || shard.Range != w.shardAt(shard.First) {
		return fmt.Errorf("games %d to %d are not a shard of %s", shard.First, shard.End()-1, w.Dir)
	}
	named := *shard
	named.File = ShardName(shard.First / size)
	return w.Add(&named)
}

// Totals sums up the committed shards, those of earlier runs included.
func (w *Writer) Totals() Totals {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.Manifest.Totals()
}

// Close brings the manifest up to date. Committed shards
// are safe even if it fails or is never called.
func (w *Writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if errors.Is(w.broken, fs.ErrClosed) {
		return nil
	}
	w.broken = fmt.Errorf("%s: %w", w.Dir, fs.ErrClosed)
	return w.Save()
}

// MissingScores counts the committed positions that have no score, those of earlier runs included.
func (w *Writer) MissingScores() (int64, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.Folder.MissingScores()
}
