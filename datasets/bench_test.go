package datasets

import (
	"io"
	"iter"
	"path/filepath"
	"testing"

	"github.com/sparchess/spar/internal/data/store"
)

const benchGames = 300

func reportPerRow(b *testing.B, rows int64) {
	b.Helper()
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(int64(b.N)*rows), "ns/row")
}

func BenchmarkEncodeShard(b *testing.B) {
	games := randomGames(chess, store.Range{First: 0, Count: benchGames})
	var shard *store.Shard
	for b.Loop() {
		shard = must(store.EncodeShard(0, games))
	}
	reportPerRow(b, shard.Positions)
}

func BenchmarkRead(b *testing.B) {
	shard := randomShard(chess, store.Range{First: 0, Count: benchGames})
	dir, oneCore := datasetOf(b, shard), JobOptions{Workers: 1}
	run := func(name, path string, job func(*Source)) {
		b.Run(name, func(b *testing.B) {
			src := open(b, asChess, path)
			b.ReportAllocs()
			for b.Loop() {
				job(src)
			}
			reportPerRow(b, shard.Positions)
		})
	}
	scan := func(src *Source) {
		count := func(rows iter.Seq[*Row]) (n int, _ error) {
			for range rows {
				n++
			}
			return n, nil
		}
		must(Scan(b.Context(), src, ScanOptions{Workers: 1}, count, func(int) error { return nil }))
	}

	run("scan/dataset", dir, scan)
	run("scan/parquet", filepath.Join(dir, store.ShardName(0)), scan)
	for _, format := range []ExportFormat{EPD, Text, CSV, PGN, Viri, Bullet, Plain, Binpack} {
		run("scan/"+string(format), writeFile(b, nameFor(format), exported(b, ExportSettings{Format: format}, dir)), scan)
	}
	run("verify", dir, func(src *Source) { must(Verify(b.Context(), src, oneCore)) })
	run("stats", dir, func(src *Source) { must(Summarize(b.Context(), src, oneCore)) })
	for _, format := range []ExportFormat{Text, Viri, Bullet, Binpack} {
		run("export/"+string(format), dir, func(src *Source) { must(Export(b.Context(), src, io.Discard, ExportSettings{Format: format}, oneCore)) })
	}
}
