package datasets

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"

	"github.com/sparchess/spar/datasets/internal/table"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
)

// batchRows is the size of a batch that is not a shard. It is small enough for
// a worker's cache, and fixed so that nothing depends on the number of workers.
const batchRows = 4096

// input is one dataset, file or pipe.
type input struct {
	name     string
	info     fs.FileInfo // nil for a pipe
	manifest *Manifest   // set for a dataset
	stream   *stream     // set for a pipe
	size     *Size       // nil until known
}

// batch is a piece of an input, cut off cheaply for a worker to decode.
type batch interface {
	// size counts the batch's positions, and its games if they are plain to see.
	size() Size
	// variant is the game that the batch's own rows name, or nil.
	variant() *rules.Variant
	decode(d *decoder) error
}

// pass is what an input is being read for.
type pass int

const (
	scanning pass = iota // the last use of a pipe
	probing              // for the first batch
	counting             // for the sizes of batches, which are not decoded
)

// splitter cuts one input into batches.
type splitter struct {
	options *ReadOptions
	pass    pass
	emit    func(batch) error
	next    int64 // numbers the records, or games of PGN, through all of an archive
}

// read hands emit the input's batches in order.
func (in *input) read(options *ReadOptions, pass pass, emit func(batch) error) error {
	s := &splitter{options: options, pass: pass, emit: emit}
	switch {
	case in.manifest != nil:
		return s.splitDataset(in.name, in.manifest)
	case in.stream != nil:
		r, err := in.stream.reader(pass != scanning)
		if err != nil {
			return fmt.Errorf("%s: %w", in.name, err)
		}
		return textin.ReadFrom(in.name, r, s.splitText)
	}

	file, size, err := openSized(in.name)
	if err != nil {
		return err
	}
	defer file.Close()
	if !isParquet(file, size) {
		return textin.ReadFrom(in.name, file, s.splitText)
	}
	parquet, err := openParquet(file, size)
	if err != nil {
		return fmt.Errorf("%s: %w", in.name, err)
	}
	if in.size == nil {
		in.size = &Size{Positions: parquet.Rows()}
	}
	return s.splitParquet(in.name, parquet)
}

// isParquet looks at both ends, so that damage to one is reported as damage.
func isParquet(file io.ReaderAt, size int64) bool {
	var head, tail [len(table.Magic)]byte
	_, _ = file.ReadAt(head[:], 0)
	_, _ = file.ReadAt(tail[:], size-int64(len(tail)))
	return string(head[:]) == table.Magic || string(tail[:]) == table.Magic
}

// splitText tells by its content what an unpacked file is.
func (s *splitter) splitText(text *textin.Text) error {
	head, _ := text.Peek(text.Size())
	switch {
	case bytes.HasPrefix(head, []byte(table.Magic)):
		return s.splitPackedParquet(text)
	case text.Ext == ".pgn" || pgnTag.Match(head):
		return s.splitPGN(text)
	default:
		return s.splitLabelled(textin.NewLines(text.Name, text))
	}
}
