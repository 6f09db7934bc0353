package store

import (
	"bytes"
	"fmt"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/data/table"
	"github.com/sparchess/spar/rules"
)

// Record is a row as it is stored: the schema of format 1.
type Record struct {
	Variant     string  `parquet:"variant,dict"`
	Game        int64   `parquet:"game,delta"`
	Ply         int32   `parquet:"ply,delta"`
	FEN         string  `parquet:"fen"`
	Move        string  `parquet:"move,optional"`
	Score       *int32  `parquet:"score,optional"`
	Result      float32 `parquet:"result,dict"`
	Termination string  `parquet:"termination,dict"`
	Quiet       bool    `parquet:"quiet"`
}

// storedRow is what the writer takes, since a shard's footer holds the name of the type.
type storedRow Record

// Schema describes the columns of a shard.
var Schema = parquet.SchemaOf(storedRow{})

// The codecs are shared because they pool their compressors, which are large.
var (
	// tightCodec saves a tenth on games, and costs little beside their search.
	tightCodec = &keptCodec{Codec: zstd.Codec{Level: zstd.SpeedBestCompression}}
	// quickCodec is twice as fast, for imports, which have nothing else to do.
	quickCodec = &keptCodec{Codec: zstd.Codec{Level: zstd.SpeedBetterCompression}}
)

const (
	// pageBytes is large because a FEN compresses against those before it.
	pageBytes = 1 << 20
	// writeRows is fixed because the library cuts pages only between writes, so
	// its bytes repeat only if the writes do.
	writeRows = 256
)

// RecordOf returns a row as it is stored.
func RecordOf(row *labelled.Row) Record {
	stored := Record{
		Variant: row.Position.Variant().ID(), Game: row.Game, Ply: int32(row.Ply), FEN: row.Position.FEN(),
		Result: row.Result, Termination: string(row.Termination), Quiet: row.Quiet,
	}
	if row.Move != rules.NoMove {
		stored.Move = row.Move.String()
	}
	if row.HasScore {
		stored.Score = new(int32(row.Score))
	}
	return stored
}

// shardEncoder builds one shard in memory from rows in game order.
type shardEncoder struct {
	info    ShardInfo
	file    bytes.Buffer
	writer  *parquet.GenericWriter[storedRow]
	pending []storedRow
	err     error
}

func newShardEncoder(firstGame int64, codec *keptCodec) *shardEncoder {
	e := &shardEncoder{pending: make([]storedRow, 0, writeRows)}
	e.info.First = firstGame
	options := []parquet.WriterOption{
		&parquet.WriterConfig{CreatedBy: blankSeal},
		parquet.Compression(codec),
		parquet.PageBufferSize(pageBytes),
		parquet.WriteBufferSize(0),
		parquet.DataPageStatistics(false),
	}
	// Only the range of games lets a query skip a shard, and in a small shard
	// the other columns' bounds add up.
	for _, column := range Schema.Fields() {
		if column.Name() != "game" {
			options = append(options, parquet.SkipPageBounds(column.Name()))
		}
	}
	e.writer = parquet.NewGenericWriter[storedRow](&e.file, options...)
	return e
}

func (e *shardEncoder) add(row *labelled.Row) {
	// A shard of a game from a file opens on its own, too.
	if variant := row.Position.Variant(); e.info.Positions == 0 && !variant.Info().BuiltIn {
		e.writer.SetKeyValueMetadata(RulesKey, variant.Definition().Rules)
	}
	e.info.Count = row.Game - e.info.First + 1
	e.info.Positions++
	e.pending = append(e.pending, storedRow(RecordOf(row)))
	if len(e.pending) == writeRows {
		e.flush()
	}
}

func (e *shardEncoder) flush() {
	if e.err == nil {
		_, e.err = e.writer.Write(e.pending)
	}
	e.pending = e.pending[:0]
}

func (e *shardEncoder) finish() (*Shard, error) {
	e.flush()
	if e.err == nil {
		e.err = e.writer.Close()
	}
	if e.err != nil {
		return nil, fmt.Errorf("encoding a shard: %w", e.err)
	}
	data, err := table.WithoutPageIndex(e.file.Bytes())
	if err != nil {
		return nil, fmt.Errorf("encoding a shard: %w", err)
	}
	return e.shardOf(data), nil
}

func (e *shardEncoder) shardOf(data []byte) *Shard {
	seal(data)
	e.info.SHA256 = hashOf(data)
	return &Shard{ShardInfo: e.info, Data: data}
}

func encodeRows(rows []labelled.Row, codec *keptCodec) *shardEncoder {
	encoder := newShardEncoder(rows[0].Game, codec)
	for i := range rows {
		encoder.add(&rows[i])
	}
	return encoder
}

// EncodeRescored encodes the rows of whole games, whose numbers run on.
func EncodeRescored(rows []labelled.Row) (*Shard, error) {
	return encodeRows(rows, tightCodec).finish()
}

// EncodeImported is a quicker [EncodeRescored]. If the shard has been made before, earlier
// is its SHA-256, so that it can be restored as the first release wrote it, with a page index.
func EncodeImported(rows []labelled.Row, earlier string) (*Shard, error) {
	encoder := encodeRows(rows, quickCodec)
	shard, err := encoder.finish()
	if err == nil && earlier != "" && earlier != shard.SHA256 {
		shard = encoder.shardOf(encoder.file.Bytes())
	}
	return shard, err
}
