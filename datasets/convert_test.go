package datasets

import (
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

func importInto(t *testing.T, dir string, options ReadOptions, paths ...string) (ImportResult, error) {
	t.Helper()
	return Import(t.Context(), open(t, options, paths...), dir, JobOptions{})
}

func TestExportThenImportRoundTrips(t *testing.T) {
	// What each format cannot hold.
	withoutMoves := func(row *Row) {
		row.Move, row.Termination = rules.NoMove, rules.Unknown
		row.Quiet = !row.Position.Forced()
	}
	losses := map[ExportFormat]func(*Row){
		CSV: func(*Row) {}, PGN: func(*Row) {}, Text: withoutMoves,
		EPD: func(row *Row) { withoutMoves(row); row.Score, row.HasScore = 0, false },
	}
	games := []string{"princes+sixpoint", "quangtrung", "princes", "chess"}
	if testing.Short() {
		games = games[:1]
	}
	for _, name := range games {
		played := newDataset(t, variantNamed(name), 4)
		for format, lose := range losses {
			t.Run(name+" "+string(format), func(t *testing.T) {
				file, imported := filepath.Join(t.TempDir(), "out.zst"), t.TempDir()
				must(ExportFile(t.Context(), open(t, ReadOptions{}, played), file, ExportSettings{Format: format}, JobOptions{}))
				result := must(importInto(t, imported, ReadOptions{}, file))

				want := readRows(t, played)
				for i := range want {
					lose(&want[i])
				}
				wantRows(t, readRows(t, imported), want)
				if sound, err := verify(t, imported); err != nil || sound.Games != 4 || sound.Positions != result.Positions {
					t.Errorf("verify: %+v, %v after %+v", sound, err, result)
				}
				if exported(t, ExportSettings{Format: format}, imported) != exported(t, ExportSettings{Format: format}, played) {
					t.Error("the second export differs from the first")
				}
			})
		}
	}
}

func TestImportIsAllOrNothing(t *testing.T) {
	text, lines := manyLines(t)
	dir := filepath.Join(t.TempDir(), "data")
	path := writeFile(t, "a.txt", text+"oops\n")
	_, err := importInto(t, dir, ReadOptions{}, path)
	wantError(t, err, "oops")
	if _, err := os.Stat(dir); err == nil {
		t.Error("the failed import left its folder")
	}

	// A killed import leaves shards under a manifest that is not finished.
	folder := must(store.Lock(dir))
	folder.Manifest = &store.Manifest{Variant: "chess", Imported: true}
	stale := randomShard(chess, store.Range{Count: 1})
	stale.File = store.ShardName(5)
	check(folder.Save())
	check(folder.Add(stale))
	folder.Unlock()
	_, err = tryRows(t, ReadOptions{}, dir)
	wantError(t, err, "did not finish")

	result := must(importInto(t, dir, ReadOptions{SkipInvalid: true}, path))
	if result.Positions != int64(lines) || result.Skipped != 1 || must(verify(t, dir)).Positions != int64(lines) {
		t.Errorf("got %+v, want %d positions and 1 skipped", result, lines)
	}
}

func TestImportNeverReplacesADataset(t *testing.T) {
	path, dir := writeFile(t, "a.txt", secondFEN+" 0-1"), t.TempDir()
	must(importInto(t, dir, asChess, path))
	before := visibleFiles(dir)

	_, err := importInto(t, dir, asChess, writeFile(t, "a.txt", secondFEN+" 1-0"))
	wantError(t, err, "other positions")
	_, err = importInto(t, dir, ReadOptions{Variant: chess, SideToMove: true}, path)
	wantError(t, err, "side_to_move = false, not true")
	_, err = importInto(t, newDataset(t, chess, 1), asChess, path)
	wantError(t, err, "games of self-play")
	_, err = openWriter(t.Context(), dir, testRecipe(chess), 1, nil)
	wantError(t, err, "imported positions")

	flipBit(filepath.Join(dir, store.ShardName(0)), 100)
	must(importInto(t, dir, asChess, path))
	if !maps.Equal(visibleFiles(dir), before) {
		t.Error("the dataset is not as it was")
	}
}

func TestImportCutsShardsBetweenGames(t *testing.T) {
	testenv.Slow(t)
	skipIfShort(t)
	text, lines := manyLines(t)
	copies := importShardRows/lines + 1
	dir := t.TempDir()
	result := must(importInto(t, dir, ReadOptions{Stdin: strings.NewReader(strings.Repeat(text, copies))}, "-"))
	if sound, err := verify(t, dir); err != nil || sound.Shards != 2 || sound.Games != result.Games || sound.Positions != int64(copies*lines) {
		t.Errorf("got %+v, %v after %+v", sound, err, result)
	}
}

func TestExportFilters(t *testing.T) {
	dir := newDataset(t, quangTrung, 6)
	all := readRows(t, dir)
	for name, c := range map[string]struct {
		settings ExportSettings
		keeps    func(Row) bool
	}{
		"quiet": {ExportSettings{Quiet: true}, func(r Row) bool { return r.Quiet }},
		"plies": {ExportSettings{MinPly: 10, MaxPly: new(12)}, func(r Row) bool { return 10 <= r.Ply && r.Ply <= 12 }},
		"lead":  {ExportSettings{MinScore: 90}, func(r Row) bool { return r.Score <= -90 || 90 <= r.Score }},
		"score": {ExportSettings{MaxScore: new(eval.Score(90))}, func(r Row) bool { return -90 <= r.Score && r.Score <= 90 }},
	} {
		for _, c.settings.Format = range []ExportFormat{CSV, PGN} {
			t.Run(name+" "+string(c.settings.Format), func(t *testing.T) {
				got := readRows(t, writeFile(t, "out", exported(t, c.settings, dir)))
				want := slices.DeleteFunc(slices.Clone(all), func(r Row) bool { return !c.keeps(r) })
				for i := range min(len(got), len(want)) {
					got[i].Game = want[i].Game // PGN makes a game of each unbroken run
				}
				wantRows(t, got, want)
			})
		}
	}

	sample := func(seed uint64) string {
		return exported(t, ExportSettings{Format: EPD, Sample: 0.25, Seed: seed}, dir)
	}
	first, again := sample(1), sample(1)
	if share := float64(strings.Count(first, "\n")) / float64(len(all)); math.Abs(share-0.25) > 0.06 || first != again || first == sample(2) {
		t.Errorf("a sample of 0.25 keeps %.2f, or does not follow its seed", share)
	}
	for _, format := range []ExportFormat{EPD, PGN} {
		settings := ExportSettings{Format: format, NoDuplicates: true}
		if exported(t, settings, dir, newDataset(t, quangTrung, 6)) != exported(t, settings, dir) {
			t.Errorf("%s: a second copy adds to an export without duplicates", format)
		}
	}
}

func TestFailedExportKeepsTheOldFile(t *testing.T) {
	dir, out := newDataset(t, chess, 1), writeFile(t, "out.epd", trapFEN+" 0.25")
	export := func(from, to string, settings ExportSettings) error {
		_, err := ExportFile(t.Context(), open(t, asChess, from), to, settings, JobOptions{})
		return err
	}
	wantError(t, export(dir, out, ExportSettings{Format: EPD, MinPly: 1000}), "no position passes the filters")
	wantError(t, export(out, out, ExportSettings{Format: EPD}), "also an input")
	wantError(t, export(dir, filepath.Join(dir, "out.epd"), ExportSettings{Format: EPD}), "inside a dataset")
	wantRows(t, must(tryRows(t, asChess, out)), []Row{rowOf(trapFEN, 0.25)})

	_, err := Export(t.Context(), open(t, asChess, out), io.Discard, ExportSettings{Format: PGN}, JobOptions{})
	wantError(t, err, "0.25, which PGN cannot hold")
}
