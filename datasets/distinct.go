package datasets

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/sparchess/spar/datasets/internal/table"
	"github.com/sparchess/spar/internal/splitmix"
)

// A shard of self-play keeps a 64-bit fingerprint of each game in its footer, so
// that repeated games can be counted without reading any rows.
const (
	fingerprintsKey  = "spar.games"
	fingerprintBytes = 8
)

// fingerprintsAtOnce bounds the memory that counting takes to 32 MiB.
const fingerprintsAtOnce = 4 << 20

func encodeFingerprints(games []Game) string {
	var all []byte
	for _, game := range games {
		if game.Forfeited {
			continue
		}
		hash := fnv.New64a()
		_, _ = io.WriteString(hash, game.Start.FEN())
		for _, turn := range game.Turns {
			hash.Write([]byte{byte(turn.Move.From()), byte(turn.Move.To()), byte(turn.Move.Promotion())})
		}
		all = hash.Sum(all)
	}
	return base64.StdEncoding.EncodeToString(all)
}

// DistinctGames counts the committed games that differ in their first searched
// position or in a move, those of earlier runs included.
func (w *Writer) DistinctGames(ctx context.Context) (int64, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return countDistinctGames(ctx, w.dir, w.manifest, fingerprintsAtOnce)
}

// countDistinctGames deals the fingerprints into as many heaps as keeps each
// near atOnce, and counts one heap a pass.
func countDistinctGames(ctx context.Context, dir string, manifest *Manifest, atOnce int64) (distinct int64, err error) {
	heaps := uint64(manifest.Totals().Games/atOnce + 1)
	var heap []uint64
	for pass := range heaps {
		heap = heap[:0]
		for _, shard := range manifest.Shards {
			if ctx.Err() != nil {
				return 0, ctx.Err()
			}
			path := filepath.Join(dir, shard.File)
			all, err := readFingerprints(path)
			if err != nil {
				return 0, fmt.Errorf("%s: %w", path, err)
			}
			for ; len(all) >= fingerprintBytes; all = all[fingerprintBytes:] {
				if fingerprint := binary.BigEndian.Uint64(all); splitmix.Mix(fingerprint)%heaps == pass {
					heap = append(heap, fingerprint)
				}
			}
		}
		slices.Sort(heap)
		distinct += int64(len(slices.Compact(heap)))
	}
	return distinct, nil
}

func readFingerprints(path string) ([]byte, error) {
	var encoded string
	if err := readFooter(path, func(shard *table.File) { encoded, _ = shard.Lookup(fingerprintsKey) }); err != nil {
		return nil, err
	}
	return base64.StdEncoding.DecodeString(encoded)
}

// readFooter lends use a shard of which only the footer has been read.
func readFooter(path string, use func(*table.File)) error {
	file, size, err := openSized(path)
	if err != nil {
		return err
	}
	defer file.Close()
	shard, err := table.Open(file, size)
	if err == nil {
		use(shard)
	}
	return err
}

func openSized(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	file, err := os.Open(path)
	return file, info.Size(), err
}
