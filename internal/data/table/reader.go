package table

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/parquet-go/parquet-go"
)

// Reader streams some of a file's columns, holding one page of each.
type Reader struct {
	columns []*cursor // nil where the caller asked for none
	left    int64
}

// NewReader reads the named columns. An empty name stands for a column that is
// left out.
func (f *File) NewReader(names []string) (_ *Reader, err error) {
	defer catch(&err)
	r := &Reader{columns: make([]*cursor, len(names)), left: f.Rows()}
	for i, name := range names {
		if name == "" {
			continue
		}
		column := f.parquet.Root().Column(name)
		if column == nil {
			return nil, fmt.Errorf("no column %q", name)
		}
		convert, err := converterFor(column)
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", name, err)
		}
		r.columns[i] = &cursor{file: f, column: column, convert: convert}
	}
	return r, nil
}

// Read fills cells with whole rows, one cell for each name given to
// [File.NewReader], and returns the number of rows, which is 0 at the end. It
// does not touch the cells of columns that were left out.
func (r *Reader) Read(cells []Cell) (_ int, err error) {
	defer catch(&err)
	width := len(r.columns)
	rows := int(min(r.left, int64(len(cells)/width)))
	for i, column := range r.columns {
		if column == nil || rows == 0 {
			continue
		}
		if err := column.read(cells[i:], width, rows); err != nil {
			return 0, fmt.Errorf("column %q: %w", column.column.Name(), err)
		}
	}
	r.left -= int64(rows)
	return rows, nil
}

// Close returns the reader's buffers to the library.
func (r *Reader) Close() {
	for _, column := range r.columns {
		if column != nil {
			column.closeChunk()
		}
	}
}

// cursor walks one column through row groups and pages.
type cursor struct {
	file    *File
	column  *parquet.Column
	convert converter // nil for text

	nextGroup int
	pages     parquet.Pages
	groupLeft int64 // values that the row group still owes
	page      parquet.Page
	pageLeft  int
	values    parquet.ValueReader

	buffer []parquet.Value
}

// read stores the next rows values in every stride-th cell.
func (c *cursor) read(cells []Cell, stride, rows int) error {
	if len(c.buffer) < rows {
		c.buffer = make([]parquet.Value, rows)
	}
	for done := 0; done < rows; {
		for c.pageLeft == 0 {
			if err := c.nextPage(); err != nil {
				return err
			}
		}
		n, err := c.values.ReadValues(c.buffer[:min(rows-done, c.pageLeft)])
		if n == 0 || err != nil && !errors.Is(err, io.EOF) {
			return damaged("a page has fewer values than it states")
		}
		c.store(c.buffer[:n], cells[done*stride:], stride)
		c.pageLeft -= n
		done += n
	}
	return nil
}

func (c *cursor) store(values []parquet.Value, cells []Cell, stride int) {
	if c.convert == nil {
		c.storeText(values, cells, stride)
		return
	}
	for i := range values {
		cell := &cells[i*stride]
		*cell = Cell{}
		if !values[i].IsNull() {
			c.convert(cell, &values[i])
		}
	}
}

// storeText copies the values out of the page into one string, which the cells
// share: one allocation, however many rows.
func (c *cursor) storeText(values []parquet.Value, cells []Cell, stride int) {
	size := 0
	for i := range values {
		size += len(values[i].ByteArray())
	}
	var text strings.Builder
	text.Grow(size)
	for i := range values {
		cell, start := &cells[i*stride], text.Len()
		*cell = Cell{}
		if !values[i].IsNull() {
			text.Write(values[i].ByteArray())
			cell.Kind, cell.Text = Text, text.String()[start:]
		}
	}
}

func (c *cursor) nextPage() error {
	for c.groupLeft == 0 {
		if err := c.nextChunk(); err != nil {
			return err
		}
	}
	parquet.Release(c.page)
	c.page = nil
	page, err := c.pages.ReadPage()
	if err != nil {
		return damaged(err)
	}
	c.page, c.values, c.pageLeft = page, page.Values(), int(page.NumValues())
	c.groupLeft -= page.NumValues()
	return nil
}

func (c *cursor) nextChunk() error {
	c.closeChunk()
	group, index := c.file.parquet.RowGroups()[c.nextGroup], c.column.Index()
	metadata := &c.file.parquet.Metadata().RowGroups[c.nextGroup].Columns[index].MetaData
	c.nextGroup++
	if group.NumRows() == 0 {
		return nil
	}
	if err := vetPages(c.file.data, metadata, c.column.Compression().CompressionCodec(), group.NumRows()); err != nil {
		return err
	}
	c.pages, c.groupLeft = group.ColumnChunks()[index].Pages(), group.NumRows()
	return nil
}

func (c *cursor) closeChunk() {
	parquet.Release(c.page)
	if c.pages != nil {
		_ = c.pages.Close()
	}
	c.page, c.pages = nil, nil
}
