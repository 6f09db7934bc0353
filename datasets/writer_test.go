package datasets

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/rules"
)

func TestRowsAreTheGamesThatWereWritten(t *testing.T) {
	for _, variant := range rules.Variants() {
		t.Run(variant.String(), func(t *testing.T) {
			var want []Row
			for index, game := range randomGames(variant, Range{0, 3}) {
				position := game.Start
				for i, turn := range game.Turns {
					want = append(want, Row{
						Game: int64(index), Ply: game.FirstPly + i, Position: position, Move: turn.Move,
						Score: turn.Score, HasScore: true, Result: float32(game.Outcome.Result.Score()),
						Termination: game.Outcome.Termination,
						Quiet:       !position.Forced() && !turn.Move.IsCapture() && turn.Move.Promotion() == rules.NoKind,
					})
					position.Play(turn.Move)
				}
			}
			dir := newDataset(t, variant, 3)
			wantRows(t, readRows(t, dir), want)
			wantRows(t, readRows(t, filepath.Join(dir, shardName(0))), want[:slices.IndexFunc(want, func(r Row) bool { return r.Game == 2 })])
		})
	}
}

func wantSameFiles(t *testing.T, dir, reference string) {
	t.Helper()
	if got, want := visibleFiles(dir), visibleFiles(reference); !maps.Equal(got, want) {
		t.Errorf("files are %v, want %v", got, want)
	}
}

func TestExtendingGivesTheFilesOfOneRun(t *testing.T) {
	dir := newDataset(t, quangTrung, 3)
	generate(t, dir, quangTrung, 7)
	wantSameFiles(t, dir, newDataset(t, quangTrung, 7))
}

// Each case leaves a folder as a kill at one step of a commit would.
func TestCrashAtAnyStepOfACommit(t *testing.T) {
	unbroken := newDataset(t, quangTrung, 6)
	late := randomShard(quangTrung, Range{4, 2})
	late.File = shardName(2)
	tearJournal := func(dir string) {
		path := filepath.Join(dir, journalName)
		check(os.Truncate(path, must(os.Stat(path)).Size()-20))
	}
	for name, c := range map[string]struct {
		crash func(w *Writer)
		games int64
	}{
		"torn journal line":  {func(w *Writer) { check(appendToJournal(w.dir, late.ShardInfo)); tearJournal(w.dir) }, 2},
		"shard not renamed":  {func(w *Writer) { check(appendToJournal(w.dir, late.ShardInfo)) }, 2},
		"manifest not saved": {func(w *Writer) { check(w.Commit(late)) }, 4},
		"journal not removed": {func(w *Writer) {
			check(w.Commit(late))
			check(safefile.SaveState(filepath.Join(w.dir, manifestName), Format, w.manifest))
		}, 4},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			w := must(OpenWriter(t.Context(), dir, testRecipe(quangTrung), 6, nil))
			check(w.Commit(randomShard(quangTrung, Range{0, 2})))
			c.crash(w.Writer)
			w.unlock()

			if sound, err := verify(t, dir); err != nil || sound.Games != c.games || sound.Complete {
				t.Errorf("after the crash: %+v, %v; want %d games", sound, err, c.games)
			}
			if warnings := generate(t, dir, quangTrung, 6); warnings != nil {
				t.Errorf("warnings: %q", warnings)
			}
			wantSameFiles(t, dir, unbroken)
		})
	}
}

func TestFailedCommitLosesOnlyItsShard(t *testing.T) {
	dir := t.TempDir()
	w := must(OpenWriter(t.Context(), dir, testRecipe(quangTrung), 6, nil))
	check(w.Commit(randomShard(quangTrung, Range{0, 2})))
	obstacle := filepath.Join(dir, shardName(1))
	check(os.Mkdir(obstacle, 0o700))
	wantError(t, w.Commit(randomShard(quangTrung, Range{2, 2})), "cannot write", shardName(1))
	wantError(t, w.Commit(randomShard(quangTrung, Range{4, 2})), "cannot write", shardName(1))
	w.unlock()

	check(os.Remove(obstacle))
	if games := must(ReadManifest(dir)).Totals().Games; games != 2 {
		t.Errorf("%d games survive, want 2", games)
	}
	generate(t, dir, quangTrung, 6)
	wantSameFiles(t, dir, newDataset(t, quangTrung, 6))
}

func TestLostShardsArePlayedAgain(t *testing.T) {
	dir := newDataset(t, quangTrung, 6)
	check(os.Remove(filepath.Join(dir, shardName(0))))
	flipBit(filepath.Join(dir, shardName(2)), 1000)

	_, err := verify(t, dir)
	wantError(t, err, shardName(0), "games 0 to 1, is missing", shardName(2))
	_, err = tryRows(t, ReadOptions{}, dir)
	wantError(t, err, shardName(0))

	warnings := generate(t, dir, quangTrung, 6)
	if len(warnings) != 2 || !strings.Contains(warnings[1], "games 4 to 5, is damaged") {
		t.Errorf("warnings: %q", warnings)
	}
	wantSameFiles(t, dir, newDataset(t, quangTrung, 6))
}

func TestResumeRefusesAnotherRecipe(t *testing.T) {
	dir := newDataset(t, quangTrung, 4)
	before := visibleFiles(dir)
	for want, change := range map[string]func(*Recipe, *int64){
		`variant = "quangtrung", not "chess"`: func(r *Recipe, _ *int64) { r.Variant, r.Weights = chess, "other" },
		"seed = 1, not 2":                     func(r *Recipe, _ *int64) { r.Seed = 2 },
		`weights = "material", not "tuned"`:   func(r *Recipe, _ *int64) { r.Weights = "tuned" },
		"nodes = 100, not 200":                func(r *Recipe, _ *int64) { r.Settings = map[string]int{"nodes": 200} },
		"games = 4, and cannot shrink to 3":   func(_ *Recipe, games *int64) { *games = 3 },
	} {
		recipe, games := testRecipe(quangTrung), int64(4)
		change(&recipe, &games)
		_, err := OpenWriter(t.Context(), dir, recipe, games, nil)
		wantError(t, err, want)
	}
	if !maps.Equal(visibleFiles(dir), before) {
		t.Error("a refused run changed the folder")
	}
}

func TestFolderIsGuarded(t *testing.T) {
	dir := t.TempDir()
	w := must(OpenWriter(t.Context(), dir, testRecipe(quangTrung), 1e12, nil))
	defer w.Close()
	if _, err := OpenWriter(t.Context(), dir, testRecipe(quangTrung), 1e12, nil); !errors.Is(err, safefile.ErrLocked) {
		t.Errorf("a second writer: %v", err)
	}
	wantError(t, w.Commit(randomShard(quangTrung, Range{1, 2})), "games 1 to 2 are not a shard")

	occupied := filepath.Dir(writeFile(t, "thesis.tex", "mine"))
	_, err := OpenWriter(t.Context(), occupied, testRecipe(quangTrung), 2, nil)
	wantError(t, err, "thesis.tex", "no dataset to resume")
}

func TestManifestWritesAreLinear(t *testing.T) {
	const shards = 150
	dir := t.TempDir()
	w := must(OpenWriter(t.Context(), dir, testRecipe(quangTrung), 2*shards, nil))
	defer w.Close()
	entriesWritten, previous := 0, ""
	for games := range w.Pending() {
		check(w.Commit(&Shard{ShardInfo: ShardInfo{Range: games, SHA256: hashOf(nil)}}))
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

func TestDistinctGames(t *testing.T) {
	dir := t.TempDir()
	w := must(OpenWriter(t.Context(), dir, testRecipe(chess), 12, nil))
	defer w.Close()
	for games := range w.Pending() {
		check(w.Commit(must(EncodeShard(games.First, randomGames(chess, Range{games.First % 8, 2})))))
	}
	if got := must(w.DistinctGames(t.Context())); got != 8 {
		t.Errorf("%d distinct games, want 8", got)
	}
	if got := must(countDistinctGames(t.Context(), dir, w.manifest, 3)); got != 8 {
		t.Errorf("%d distinct games in several passes, want 8", got)
	}
}

// lockedWriter is a writer that holds its own folder.
type lockedWriter struct{ *Writer }

func (w lockedWriter) Close() error {
	defer w.unlock()
	return w.Writer.Close()
}

func OpenWriter(ctx context.Context, dir string, recipe Recipe, games int64, warn func(string)) (lockedWriter, error) {
	f, err := lockFolder(dir)
	if err != nil {
		return lockedWriter{}, err
	}
	w := &Writer{folder: f}
	if err = w.Start(ctx, recipe, games, warn); err != nil {
		f.unlock()
	}
	return lockedWriter{w}, err
}

// held locks a folder until the test ends.
func held(t *testing.T, dir string) *jobfolder.Folder {
	home := must(jobfolder.Dataset.Open(dir, nil))
	t.Cleanup(home.Close)
	return home
}
