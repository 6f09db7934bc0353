package datasets

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

func TestRowsAreTheGamesThatWereWritten(t *testing.T) {
	testenv.Slow(t)
	for _, variant := range rules.Variants() {
		t.Run(variant.String(), func(t *testing.T) {
			var want []Row
			for index, game := range randomGames(variant, store.Range{First: 0, Count: 3}) {
				position := game.Start
				for i, turn := range game.Turns {
					want = append(want, Row{
						Game: int64(index), Ply: game.FirstPly + i, Position: position, Move: turn.Move,
						Score: turn.Score, HasScore: true, Result: float32(game.Outcome.Result.Score()),
						Termination: game.Outcome.Termination,
						Quiet:       !position.Forced() && !turn.Move.IsCapture() && !turn.Move.IsPromotion(),
					})
					position.Play(turn.Move)
				}
			}
			dir := newDataset(t, variant, 3)
			wantRows(t, readRows(t, dir), want)
			wantRows(t, readRows(t, filepath.Join(dir, store.ShardName(0))), want[:slices.IndexFunc(want, func(r Row) bool { return r.Game == 2 })])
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

func TestFailedCommitLosesOnlyItsShard(t *testing.T) {
	dir := t.TempDir()
	w := must(openWriter(t.Context(), dir, testRecipe(quangTrung), 6, nil))
	check(w.Commit(randomShard(quangTrung, store.Range{First: 0, Count: 2})))
	obstacle := filepath.Join(dir, store.ShardName(1))
	check(os.Mkdir(obstacle, 0o700))
	wantError(t, w.Commit(randomShard(quangTrung, store.Range{First: 2, Count: 2})), "cannot write", store.ShardName(1))
	wantError(t, w.Commit(randomShard(quangTrung, store.Range{First: 4, Count: 2})), "cannot write", store.ShardName(1))
	w.Unlock()

	check(os.Remove(obstacle))
	if games := must(store.ReadManifest(dir)).Totals().Games; games != 2 {
		t.Errorf("%d games survive, want 2", games)
	}
	generate(t, dir, quangTrung, 6)
	wantSameFiles(t, dir, newDataset(t, quangTrung, 6))
}

func TestLostShardsArePlayedAgain(t *testing.T) {
	dir := newDataset(t, quangTrung, 6)
	check(os.Remove(filepath.Join(dir, store.ShardName(0))))
	flipBit(filepath.Join(dir, store.ShardName(2)), 1000)

	_, err := verify(t, dir)
	wantError(t, err, store.ShardName(0), "games 0 to 1, is missing", store.ShardName(2))
	_, err = tryRows(t, ReadOptions{}, dir)
	wantError(t, err, store.ShardName(0))

	warnings := generate(t, dir, quangTrung, 6)
	if len(warnings) != 2 || !strings.Contains(warnings[1], "games 4 to 5, is damaged") {
		t.Errorf("warnings: %q", warnings)
	}
	wantSameFiles(t, dir, newDataset(t, quangTrung, 6))
}

func TestResumeRefusesAnotherRecipe(t *testing.T) {
	dir := newDataset(t, quangTrung, 4)
	before := visibleFiles(dir)
	for want, change := range map[string]func(*store.Recipe, *int64){
		`variant = "quangtrung", not "chess"`: func(r *store.Recipe, _ *int64) { r.Variant, r.Weights = chess, "other" },
		"seed = 1, not 2":                     func(r *store.Recipe, _ *int64) { r.Seed = 2 },
		`weights = "material", not "tuned"`:   func(r *store.Recipe, _ *int64) { r.Weights = "tuned" },
		"nodes = 100, not 200":                func(r *store.Recipe, _ *int64) { r.Settings = map[string]int{"nodes": 200} },
		"games = 4, and cannot shrink to 3":   func(_ *store.Recipe, games *int64) { *games = 3 },
	} {
		recipe, games := testRecipe(quangTrung), int64(4)
		change(&recipe, &games)
		_, err := openWriter(t.Context(), dir, recipe, games, nil)
		wantError(t, err, want)
	}
	if !maps.Equal(visibleFiles(dir), before) {
		t.Error("a refused run changed the folder")
	}
}

func TestFolderIsGuarded(t *testing.T) {
	dir := t.TempDir()
	w := must(openWriter(t.Context(), dir, testRecipe(quangTrung), 1e12, nil))
	defer w.Close()
	if _, err := openWriter(t.Context(), dir, testRecipe(quangTrung), 1e12, nil); !errors.Is(err, safefile.ErrLocked) {
		t.Errorf("a second writer: %v", err)
	}
	wantError(t, w.Commit(randomShard(quangTrung, store.Range{First: 1, Count: 2})), "games 1 to 2 are not a shard")

	occupied := filepath.Dir(writeFile(t, "thesis.tex", "mine"))
	_, err := openWriter(t.Context(), occupied, testRecipe(quangTrung), 2, nil)
	wantError(t, err, "thesis.tex", "no dataset to resume")
}

func TestDistinctGames(t *testing.T) {
	dir := t.TempDir()
	w := must(openWriter(t.Context(), dir, testRecipe(chess), 12, nil))
	defer w.Close()
	for games := range w.Pending() {
		check(w.Commit(must(store.EncodeShard(games.First, randomGames(chess, store.Range{First: games.First % 8, Count: 2})))))
	}
	if got := must(w.DistinctGames(t.Context())); got != 8 {
		t.Errorf("%d distinct games, want 8", got)
	}
}
