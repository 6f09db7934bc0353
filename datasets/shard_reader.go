package datasets

import (
	"bytes"
	"fmt"
	"path/filepath"

	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/internal/data/table"
)

// shardBatch is a shard of a dataset. Its worker does all the reading.
type shardBatch struct {
	dir      string
	manifest *store.Manifest
	shard    store.ShardInfo
}

func (b *shardBatch) path() string { return filepath.Join(b.dir, b.shard.File) }
func (b *shardBatch) size() Size {
	return Size{Games: b.shard.Count - b.shard.Forfeits, Positions: b.shard.Positions}
}

func (b *shardBatch) decode(d *decoder) error {
	file, err := b.open()
	if err != nil {
		return err
	}
	return b.decodeFile(file, d)
}

func (b *shardBatch) open() (*table.File, error) {
	data, err := store.ReadShard(b.dir, b.shard)
	if err != nil {
		return nil, err
	}
	file, err := table.Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", b.path(), err)
	}
	return file, nil
}

func (b *shardBatch) decodeFile(file *table.File, d *decoder) error {
	names := make([]string, record.Width)
	for column := range record.Column(record.Stored) {
		if d.details || column != record.Variant && column != record.Move && column != record.Termination {
			names[column] = column.String()
		}
	}
	reader, err := file.NewReader(names)
	if err != nil {
		return fmt.Errorf("%s: %w", b.path(), err)
	}
	defer reader.Close()

	const blockRows = 256 // stays in the cache between the reader and the decoder
	block := make([]table.Cell, blockRows*record.Width)
	for {
		rows, err := reader.Read(block)
		if err != nil {
			return fmt.Errorf("%s: %w", b.path(), err)
		}
		if rows == 0 {
			return nil
		}
		for i := range rows {
			rec := record.At(block, i)
			if err := d.stored(rec); err != nil {
				return fmt.Errorf("%s: game %s, ply %s: %w", b.path(), rec[record.Game], rec[record.Ply], err)
			}
		}
	}
}
