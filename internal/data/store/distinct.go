package store

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"path/filepath"

	"github.com/sparchess/spar/internal/data/table"
	"github.com/sparchess/spar/internal/distinct"
)

// A shard of self-play keeps a 64-bit fingerprint of each game in its footer, so
// that repeated games can be counted without reading any rows.
const (
	fingerprintsKey  = "spar.games"
	fingerprintBytes = 8
)

func encodeFingerprints(games []Game) string {
	var all []byte
	for _, game := range games {
		if game.Forfeited {
			continue
		}
		hash := fnv.New64a()
		_, _ = io.WriteString(hash, game.Start.FEN())
		position := game.Start
		for _, turn := range game.Turns {
			becomes := position.Promotion(turn.Move)
			if turn.Move.IsDrop() {
				becomes = position.Mover(turn.Move).Kind()
			}
			hash.Write([]byte{byte(turn.Move.From()), byte(turn.Move.To()), byte(becomes)})
			position.Play(turn.Move)
		}
		all = hash.Sum(all)
	}
	return base64.StdEncoding.EncodeToString(all)
}

// DistinctGames counts the committed games that differ in their first searched
// position or in a move, those of earlier runs included. Past a million
// different games, the repeats among them are estimated.
func (w *Writer) DistinctGames(ctx context.Context) (int64, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var games distinct.Counter
	for _, shard := range w.Manifest.Shards {
		if ctx.Err() != nil {
			return 0, ctx.Err()
		}
		path := filepath.Join(w.Dir, shard.File)
		all, err := readFingerprints(path)
		if err != nil {
			return 0, fmt.Errorf("%s: %w", path, err)
		}
		for ; len(all) >= fingerprintBytes; all = all[fingerprintBytes:] {
			games.Add(binary.BigEndian.Uint64(all))
		}
	}
	return games.Count(), nil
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
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	shard, err := table.Open(file, info.Size())
	if err == nil {
		use(shard)
	}
	return err
}
