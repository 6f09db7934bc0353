package datasets

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/internal/testenv"
)

func sortedLines(text string) []string { return slices.Sorted(strings.Lines(text)) }

func TestAShuffleMixesItsInputsByItsSeedAlone(t *testing.T) {
	testenv.Slow(t)
	lines, _ := manyLines(t)
	inputs := []string{newDataset(t, chess, 4), writeFile(t, "a.txt", lines)}
	export := func(seed uint64, workers int) string {
		var text strings.Builder
		settings := ExportSettings{Format: CSV, Shuffle: true, Seed: seed}
		must(Export(t.Context(), open(t, ReadOptions{}, inputs...), &text, settings, JobOptions{Workers: workers}))
		return text.String()
	}
	got, inOrder := export(1, 1), exported(t, ExportSettings{Format: CSV}, inputs...)
	if got != export(1, 5) || got == export(2, 1) {
		t.Error("the order does not follow from the seed alone")
	}
	if !strings.HasPrefix(got, csvHeader) || !slices.Equal(sortedLines(got), sortedLines(inOrder)) {
		t.Error("the shuffle has other lines, or has moved the header")
	}
	// The dataset's rows are a few in a hundred, and should reach the last tenth.
	if !strings.Contains(got[len(got)*9/10:], "\nchess,0,") {
		t.Error("the inputs are not mixed")
	}
}

func TestAShuffleKeepsGamesWhole(t *testing.T) {
	const games = 8
	dir := newDataset(t, chess, games)
	for _, format := range []ExportFormat{PGN, Viri, Binpack} {
		plain := writeFile(t, nameFor(format), exported(t, ExportSettings{Format: format}, dir))
		mixed := writeFile(t, nameFor(format), exported(t, ExportSettings{Format: format, Shuffle: true, Seed: 1}, dir))
		got, want := exported(t, ExportSettings{Format: Text}, mixed), exported(t, ExportSettings{Format: Text}, plain)
		if got == want || !slices.Equal(sortedLines(got), sortedLines(want)) || must(verify(t, mixed)).Games != games {
			t.Errorf("%s: want the same %d games in another order", format, games)
		}
	}
}

func TestAStoppedShuffleLeavesNothing(t *testing.T) {
	testenv.Slow(t)
	src, out := open(t, ReadOptions{}, newDataset(t, chess, 4)), writeFile(t, "out.bullet", "old")
	settings := ExportSettings{Format: Bullet, Shuffle: true}
	for name, stopsAt := range map[string]func(done, total int64) bool{
		"while reading":    func(done, total int64) bool { return done < total },
		"once all is read": func(done, total int64) bool { return done == total },
	} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := ExportFile(ctx, src, out, settings, JobOptions{Progress: func(done, total int64) {
			if stopsAt(done, total) {
				cancel()
			}
		}})
		cancel()
		left := must(os.ReadDir(filepath.Dir(out)))
		if !errors.Is(err, context.Canceled) || len(left) != 1 || string(must(os.ReadFile(out))) != "old" {
			t.Errorf("stopped %s: got %v, and the folder holds %v", name, err, left)
		}
	}
}

// BenchmarkShuffle writes 50 million positions as bulletformat, or a million under -short.
// It needs 3.3 GB of disk. Its memory is all that the process has taken from the system.
func BenchmarkShuffle(b *testing.B) {
	positions := int64(50e6)
	if testing.Short() {
		positions = 1e6
	}
	src := open(b, ReadOptions{}, repeatedShard(b, positions))
	for _, order := range []string{"plain", "shuffled"} {
		b.Run(order, func(b *testing.B) {
			out := filepath.Join(b.TempDir(), "out.bullet")
			settings := ExportSettings{Format: Bullet, Shuffle: order == "shuffled"}
			var result ExportResult
			for b.Loop() {
				result = must(ExportFile(b.Context(), src, out, settings, JobOptions{}))
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			reportPerRow(b, result.Positions)
			b.ReportMetric(float64(result.Positions), "rows")
			b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
		})
	}
}

// repeatedShard makes a dataset of at least so many positions, whose shards are links to one.
func repeatedShard(b *testing.B, positions int64) string {
	b.Helper()
	shard := randomShard(chess, store.Range{Count: benchGames})
	original := writeFile(b, "shard", string(shard.Data))
	folder := must(store.Lock(b.TempDir()))
	defer folder.Unlock()
	manifest := &store.Manifest{Variant: chess.String(), Weights: "material", Settings: []byte("{}")}
	for number := int64(0); number*shard.Positions < positions; number++ {
		shard.File, shard.First = store.ShardName(number), manifest.Games
		check(os.Link(original, filepath.Join(folder.Dir, shard.File)))
		manifest.Shards, manifest.Games = append(manifest.Shards, shard.ShardInfo), shard.End()
	}
	folder.Manifest = manifest
	check(folder.Save())
	return folder.Dir
}
