package datasets

import (
	"os"
	"testing"

	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/data/store"
)

// Every release must open this dataset, so it is never made again.
const frozenDir = "testdata/format1"

func TestFrozenFormat1Reads(t *testing.T) {
	want := Verification{Variant: "quangtrung", Games: 5, Positions: 811, Shards: 2, Complete: true}
	if got, err := verify(t, frozenDir); err != nil || got != want {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	// The hash is that of DuckDB's CSV of the same files.
	const rowsHash = "608b9c8bae1ddd79ac0d6200aba58f6eab0008b9d2e34841674bee728bb75c51"
	if got := hashOf([]byte(exported(t, ExportSettings{Format: CSV}, frozenDir))); got != rowsHash {
		t.Errorf("the rows hash to %s", got)
	}
}

func TestFrozenFormat1Extends(t *testing.T) {
	dir := t.TempDir()
	check(os.CopyFS(dir, os.DirFS(frozenDir)))
	saved := must(store.ReadManifest(dir))
	recipe := store.Recipe{Variant: quangTrung, Seed: saved.Seed, Weights: saved.Weights, Settings: saved.Settings, ShardGames: 100}
	w := must(openWriter(t.Context(), dir, recipe, 9, nil))
	defer w.Close()
	for games := range w.Pending() {
		check(w.Commit(randomShard(quangTrung, games)))
	}
	if sound := must(verify(t, dir)); sound.Shards != 3 || must(w.DistinctGames(t.Context())) != 9 {
		t.Errorf("got %+v, want 9 distinct games in 3 shards", sound)
	}
}

// A shard of only five games spends over 2 of these bytes on its footer.
func TestShardsAreCompact(t *testing.T) {
	var games []store.Game
	for _, row := range readRows(t, frozenDir) {
		if int(row.Game) == len(games) {
			result, _ := labelled.Outcome(row.Result)
			games = append(games, store.Game{Start: row.Position, FirstPly: row.Ply})
			games[row.Game].Outcome.Result, games[row.Game].Outcome.Termination = result, row.Termination
		}
		games[row.Game].Turns = append(games[row.Game].Turns, store.Turn{Move: row.Move, Score: row.Score})
	}
	shard := must(store.EncodeShard(0, games))
	if size := float64(len(shard.Data)) / float64(shard.Positions); size > 15 {
		t.Errorf("%.1f bytes a position", size)
	}
}
