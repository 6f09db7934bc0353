package store

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

// The tests of datasets read real shards back. These need only their names and hashes.

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func standIn(games Range) *Shard {
	data := fmt.Append(nil, games)
	return &Shard{ShardInfo: ShardInfo{Range: games, SHA256: hashOf(data)}, Data: data}
}

// openWriter starts or resumes a dataset with two games in a shard, and allows no warning.
func openWriter(t *testing.T, dir string, games int64) *Writer {
	t.Helper()
	recipe := Recipe{Variant: rules.Variants()[0], Weights: "material", ShardGames: 2}
	w := &Writer{Folder: must(Lock(dir))}
	check(w.Start(t.Context(), recipe, games, func(warning string) { t.Error(warning) }))
	return w
}

func finish(t *testing.T, dir string, games int64) *Manifest {
	t.Helper()
	w := openWriter(t, dir, games)
	for pending := range w.Pending() {
		check(w.Commit(standIn(pending)))
	}
	check(w.Close())
	w.Unlock()
	return must(ReadManifest(dir))
}

// Each case leaves a folder as a kill at one step of a commit would.
func TestCrashAtAnyStepOfACommit(t *testing.T) {
	unbroken := finish(t, t.TempDir(), 6)
	late := standIn(Range{4, 2})
	late.File = ShardName(2)
	for name, c := range map[string]struct {
		crash func(w *Writer)
		games int64
	}{
		"torn journal line": {func(w *Writer) {
			check(appendToJournal(w.Dir, late.ShardInfo))
			path := filepath.Join(w.Dir, journalName)
			check(os.Truncate(path, must(os.Stat(path)).Size()-20))
		}, 2},
		"shard not renamed":  {func(w *Writer) { check(appendToJournal(w.Dir, late.ShardInfo)) }, 2},
		"manifest not saved": {func(w *Writer) { check(w.Commit(late)) }, 4},
		"journal not removed": {func(w *Writer) {
			check(w.Commit(late))
			check(safefile.SaveState(filepath.Join(w.Dir, manifestName), Format, w.Manifest))
		}, 4},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			w := openWriter(t, dir, 6)
			check(w.Commit(standIn(Range{0, 2})))
			c.crash(w)
			w.Unlock()

			crashed := must(ReadManifest(dir))
			if games := crashed.Totals().Games; games != c.games || crashed.IsComplete() {
				t.Errorf("after the crash there are %d games, want %d", games, c.games)
			}
			wantListedFiles(t, dir, crashed)
			if resumed := finish(t, dir, 6); !reflect.DeepEqual(resumed, unbroken) {
				t.Errorf("resumed, the manifest is %+v, want %+v", resumed, unbroken)
			}
			wantListedFiles(t, dir, unbroken)
		})
	}
}

// wantListedFiles checks that the folder has the manifest's shards, whole, and no others.
func wantListedFiles(t *testing.T, dir string, manifest *Manifest) {
	t.Helper()
	var listed []string
	for _, shard := range manifest.Shards {
		must(ReadShard(dir, shard))
		listed = append(listed, shard.File)
	}
	if files := must(ShardFiles(dir)); !slices.Equal(files, listed) {
		t.Errorf("the folder has %q, and lists %q", files, listed)
	}
}

func TestManifestWritesAreLinear(t *testing.T) {
	testenv.Slow(t)
	const shards = 150
	dir := t.TempDir()
	w := openWriter(t, dir, 2*shards)
	defer w.Unlock()
	entriesWritten, previous := 0, ""
	for games := range w.Pending() {
		check(w.Commit(standIn(games)))
		if manifest := string(must(os.ReadFile(filepath.Join(dir, manifestName)))); manifest != previous {
			entriesWritten, previous = entriesWritten+strings.Count(manifest, "sha256"), manifest
		}
	}
	if entriesWritten > 2*shards {
		t.Errorf("%d entries written for %d shards", entriesWritten, shards)
	}
	if got := len(must(ReadManifest(dir)).Shards); got != shards {
		t.Errorf("a reader sees %d shards, want %d", got, shards)
	}
}
