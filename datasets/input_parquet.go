package datasets

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"

	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/datasets/internal/table"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
)

// shardBatch is a shard of a dataset. Its worker does all the reading.
type shardBatch struct {
	dir      string
	manifest *Manifest
	shard    ShardInfo
}

func (s *splitter) splitDataset(dir string, manifest *Manifest) error {
	for _, shard := range manifest.Shards {
		if err := s.emit(&shardBatch{dir, manifest, shard}); err != nil {
			return err
		}
	}
	return nil
}

func (b *shardBatch) path() string            { return filepath.Join(b.dir, b.shard.File) }
func (b *shardBatch) size() Size              { return Size{Games: b.shard.Count, Positions: b.shard.Positions} }
func (b *shardBatch) variant() *rules.Variant { return nil }

func (b *shardBatch) decode(d *decoder) error {
	file, err := b.open()
	if err != nil {
		return err
	}
	return b.decodeFile(file, d)
}

func (b *shardBatch) open() (*table.File, error) {
	data, err := readShard(b.dir, b.shard)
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
	for column := range record.Column(record.Width) {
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
			rec := recordAt(block, i)
			if err := d.stored(rec); err != nil {
				return fmt.Errorf("%s: game %s, ply %s: %w", b.path(), rec[record.Game], rec[record.Ply], err)
			}
		}
	}
}

func recordAt(cells []table.Cell, row int) *record.Record {
	return (*record.Record)(cells[row*record.Width:])
}

// openParquet opens a file that no manifest vouches for.
func openParquet(file io.ReaderAt, size int64) (*table.File, error) {
	if err := checkSeal(file, size); err != nil {
		return nil, err
	}
	return table.Open(file, size)
}

// splitParquet reads anybody's Parquet. Its row groups may be of any size, so it
// is cut by rows.
func (s *splitter) splitParquet(name string, file *table.File) error {
	titles := file.Columns()
	header, err := record.ParseHeader(titles)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	names := make([]string, record.Width)
	for column, place := range header {
		if place >= 0 {
			names[column] = titles[place]
		}
	}
	reader, err := file.NewReader(names)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	defer reader.Close()

	for done := int64(0); done < file.Rows(); {
		cells := make([]table.Cell, min(batchRows, file.Rows()-done)*int64(record.Width))
		rows, err := reader.Read(cells)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		rowsBefore := done
		place := func(i int) string { return fmt.Sprintf("%s: row %d", name, rowsBefore+int64(i)+1) }
		if err := s.emit(&tableBatch{first: s.next, cells: cells, place: place}); err != nil {
			return err
		}
		s.next += int64(rows)
		done += int64(rows)
	}
	return nil
}

// splitPackedParquet reads Parquet from a pipe or an archive, which takes a copy:
// its index is at the end.
func (s *splitter) splitPackedParquet(text *textin.Text) error {
	temp, err := newTempFile()
	if err != nil {
		return err
	}
	defer temp.close()
	if _, err := io.Copy(temp, text); err != nil {
		return fmt.Errorf("%s: %w", text.Name, err)
	}
	file, err := openParquet(temp, temp.size)
	if err != nil {
		return fmt.Errorf("%s: %w", text.Name, err)
	}
	return s.splitParquet(text.Name, file)
}

// tableBatch is rows of CSV or of foreign Parquet.
type tableBatch struct {
	first     int64
	cells     []table.Cell
	malformed map[int]error
	place     func(row int) string
}

func (b *tableBatch) rows() int  { return len(b.cells) / record.Width }
func (b *tableBatch) size() Size { return Size{Positions: int64(b.rows())} }

func (b *tableBatch) variant() *rules.Variant {
	for i := range b.rows() {
		if name := recordAt(b.cells, i)[record.Variant].String(); name != "" {
			if variant, err := rules.ParseVariant(name); err == nil {
				return variant
			}
		}
	}
	return nil
}

func (b *tableBatch) decode(d *decoder) error {
	for i := range b.rows() {
		err := b.malformed[i]
		if err == nil {
			err = d.foreign(recordAt(b.cells, i), b.first+int64(i), false)
		}
		if err != nil {
			if err := d.reject(fmt.Errorf("%s: %w", b.place(i), err)); err != nil {
				return err
			}
		}
	}
	return nil
}
