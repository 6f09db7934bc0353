// Package table reads the flat columns of a Parquet file that anybody may have
// written, or damaged.
//
// It stands between Spar and parquet-go, which trusts the sizes that a file
// states, can panic on a bad one, and turns a null or a value of another type
// into zero. Here sizes are checked first, a panic becomes an error, and a cell
// says what it holds.
package table

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"
)

// Magic is how a Parquet file starts and ends.
const Magic = "PAR1"

// Kind says which field of a [Cell] holds its value.
type Kind uint8

// The kinds of cell. A boolean is the Integer 0 or 1.
const (
	Null Kind = iota
	Integer
	Real
	Text
)

// Cell is one value of one row.
type Cell struct {
	Kind    Kind
	Integer int64
	Real    float64
	Text    string
}

// String gives the value as text, and a null as "".
func (c Cell) String() string {
	switch c.Kind {
	case Integer:
		return strconv.FormatInt(c.Integer, 10)
	case Real:
		return strconv.FormatFloat(c.Real, 'g', -1, 64)
	default:
		return c.Text
	}
}

// File is an open Parquet file.
type File struct {
	data    io.ReaderAt
	parquet *parquet.File
}

// Open reads the footer of a file of the given size.
func Open(data io.ReaderAt, size int64) (_ *File, err error) {
	defer catch(&err)
	if err := vetFooter(data, size); err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(data, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, damaged(err)
	}
	var rows int64
	for _, group := range file.RowGroups() {
		if group.NumRows() < 0 {
			return nil, damaged("a row group has a negative size")
		}
		rows += group.NumRows()
	}
	if rows != file.NumRows() {
		return nil, damaged(fmt.Sprintf("it states %d rows and its row groups hold %d", file.NumRows(), rows))
	}
	return &File{data: data, parquet: file}, nil
}

// Rows is the number of rows.
func (f *File) Rows() int64 { return f.parquet.NumRows() }

// Schema is the file's own description of its columns.
func (f *File) Schema() *parquet.Schema { return f.parquet.Schema() }

// Lookup gives a value from the footer's metadata.
func (f *File) Lookup(key string) (string, bool) { return f.parquet.Lookup(key) }

// Nulls counts the nulls of a column, as the footer states them.
func (f *File) Nulls(column string) (nulls int64) {
	for _, group := range f.parquet.Metadata().RowGroups {
		for _, chunk := range group.Columns {
			if slices.Equal(chunk.MetaData.PathInSchema, []string{column}) {
				nulls += chunk.MetaData.Statistics.NullCount
			}
		}
	}
	return nulls
}

// Columns lists the names of the top-level columns.
func (f *File) Columns() []string {
	var names []string
	for _, column := range f.parquet.Root().Columns() {
		names = append(names, column.Name())
	}
	return names
}

func damaged(cause any) error { return fmt.Errorf("damaged Parquet: %v", cause) }

// catch turns a panic of the library into the caller's error.
func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(cause)
	}
}
