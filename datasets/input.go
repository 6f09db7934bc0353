package datasets

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/sparchess/spar/datasets/internal/foreign"
	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/internal/data/table"
	"github.com/sparchess/spar/internal/ordered"
	"github.com/sparchess/spar/internal/sniff"
	"github.com/sparchess/spar/internal/textin"
)

// input is one dataset, file, pipe, or table of files.
type input struct {
	name     string
	info     fs.FileInfo     // nil for a pipe
	manifest *store.Manifest // set for a dataset
	stream   *stream         // set for a pipe
	size     *Size           // nil until known

	folder     string   // of a table
	parts      []*input // set for a table
	namesGames bool     // it is a table, or a part of one, with a column of games
	order      rowOrder
	constants  []foreign.Constant // of a table's part
}

// rowOrder is what is known of the order of a table's games.
type rowOrder int

const (
	unchecked rowOrder = iota
	inOrder
	needsSorting
)

// batch is a piece of an input, cut off cheaply for a worker to decode.
type batch interface {
	size() Size
	decode(d *decoder) error
}

// foreignBatch is a batch of anything but a dataset.
type foreignBatch struct{ foreign.Batch }

func (b foreignBatch) decode(d *decoder) error {
	if err := b.Decode(d.variant, d); err != nil {
		return err
	}
	return d.scales.fault()
}

func (b foreignBatch) size() (size Size) {
	size.Games, size.Positions = b.Size()
	return size
}

// pass is what an input is being read for.
type pass int

const (
	scanning pass = iota // the last use of a pipe
	probing              // for the first batch
	counting             // for the sizes of batches, which are not decoded
	ordering             // for the numbers of a table's games and plies
	grouping             // for the numbers of its games alone
)

// read hands emit the input's batches in order.
func (in *input) read(ctx context.Context, options *ReadOptions, pass pass, emit func(batch) error) error {
	if in.manifest != nil {
		return ordered.EmitAll(slices.Values(in.manifest.Shards), func(shard store.ShardInfo) error {
			return emit(&shardBatch{in.name, in.manifest, shard})
		})
	}
	emitForeign := func(b foreign.Batch) error { return emit(foreignBatch{b}) }
	if pass == scanning && len(in.parts) > 1 {
		in.checkOrder(ctx, options, &foreign.GameOrder{})
	}
	if pass == scanning && in.order == needsSorting {
		return in.splitSorted(ctx, options, emitForeign)
	}
	return in.split(ctx, options, pass, emitForeign)
}

// checkOrder finds out, once, whether a table keeps an order. A fault of the
// table is left for the scan, which reports it after the rows before it.
func (in *input) checkOrder(ctx context.Context, options *ReadOptions, order *foreign.GameOrder) {
	if in.order != unchecked {
		return
	}
	pass := ordering
	if order.Together {
		pass = grouping
	}
	err := in.split(ctx, options, pass, func(b foreign.Batch) error {
		if !order.Holds(b) {
			return errStop
		}
		return nil
	})
	switch {
	case errors.Is(err, errStop):
		in.order = needsSorting
	case err == nil:
		in.order = inOrder
	}
}

// splitSorted splits a table whose games lie scattered.
func (in *input) splitSorted(ctx context.Context, options *ReadOptions, emit func(foreign.Batch) error) error {
	temp, err := newTempFile("")
	if err != nil {
		return err
	}
	defer temp.close()
	sorter := foreign.NewSorter(temp)
	err = in.split(ctx, options, scanning, func(b foreign.Batch) error {
		rest, err := sorter.Add(b)
		if err != nil || rest == nil {
			return err
		}
		return emit(rest)
	})
	if err != nil {
		return err
	}
	return sorter.Finish(emit)
}

func (in *input) split(ctx context.Context, options *ReadOptions, pass pass, emit func(foreign.Batch) error) error {
	s := &foreign.Splitter{
		Variant: options.Variant, Format: sniff.Format(options.Format),
		ScoresOnly: options.ScoresOnly, ScoresFirstPlayer: options.ScoresFirstPlayer,
		SizesOnly: pass == counting || pass == ordering || pass == grouping,
		OrderOnly: pass == ordering || pass == grouping, GamesOnly: pass == grouping,
		Emit: func(b foreign.Batch) error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return emit(b)
		},
	}
	if in.parts == nil {
		return in.splitFile(ctx, s, pass)
	}
	for _, part := range in.parts {
		if err := part.splitFile(ctx, s, pass); err != nil {
			return err
		}
	}
	return nil
}

func (in *input) splitFile(ctx context.Context, s *foreign.Splitter, pass pass) error {
	s.Constants = in.constants
	bare := foreign.HasNoMark(s.Stated(sniff.Ending(in.name))) && !sniff.ByEnding(filepath.Ext(in.name)).IsPacked()
	unpack := func(r io.Reader) error {
		if bare {
			return s.Split(textin.Raw(in.name, r))
		}
		return textin.Unpack(in.name, r, func(raw *textin.Text) error { return splitUnpacked(s, raw.Until(ctx)) })
	}
	if in.stream != nil {
		r, err := in.stream.reader(pass != scanning)
		if err != nil {
			return fmt.Errorf("%s: %w", in.name, err)
		}
		return unpack(r)
	}

	file, size, err := openSized(in.name)
	if err != nil {
		return err
	}
	defer file.Close()
	if bare || !isParquet(file, size) {
		return unpack(file)
	}
	parquet, err := openParquet(file, size)
	if err != nil {
		return fmt.Errorf("%s: %w", in.name, err)
	}
	if in.size == nil {
		in.size = &Size{Positions: parquet.Rows()}
	}
	return s.Parquet(in.name, parquet)
}

func openSized(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	file, err := os.Open(path)
	return file, info.Size(), err
}

// isParquet looks at both ends, so that damage to one is reported as damage.
func isParquet(file io.ReaderAt, size int64) bool {
	var head, tail [len(table.Magic)]byte
	_, _ = file.ReadAt(head[:], 0)
	_, _ = file.ReadAt(tail[:], size-int64(len(tail)))
	return sniff.ByContent(head[:], "") == sniff.Parquet || string(tail[:]) == table.Magic
}

// openParquet opens a file that no manifest vouches for.
func openParquet(file io.ReaderAt, size int64) (*table.File, error) {
	if err := store.CheckSeal(file, size); err != nil {
		return nil, err
	}
	return table.Open(file, size)
}

// splitUnpacked splits a file that has come out of any compression. Parquet takes
// a copy, since its index is at the end.
func splitUnpacked(s *foreign.Splitter, raw *textin.Text) error {
	if raw.Mark() != sniff.Parquet {
		return s.Split(raw)
	}
	temp, err := newTempFile("")
	if err != nil {
		return err
	}
	defer temp.close()
	if _, err := io.Copy(temp, raw); err != nil {
		return fmt.Errorf("%s: %w", raw.Name, err)
	}
	file, err := openParquet(temp, temp.size)
	if err != nil {
		return fmt.Errorf("%s: %w", raw.Name, err)
	}
	return s.Parquet(raw.Name, file)
}
