package table

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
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
	convert func(parquet.Value) Cell // nil for text

	nextGroup int
	pages     parquet.Pages
	groupLeft int64 // values that the row group still owes
	page      parquet.Page
	pageLeft  int
	values    parquet.ValueReader

	buffer []parquet.Value
	text   []byte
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
	for i, value := range values {
		if value.IsNull() {
			cells[i*stride] = Cell{}
		} else {
			cells[i*stride] = c.convert(value)
		}
	}
}

// storeText copies the values out of the page into one string, which the cells
// share: one allocation, however many rows.
func (c *cursor) storeText(values []parquet.Value, cells []Cell, stride int) {
	c.text = c.text[:0]
	for _, value := range values {
		c.text = append(c.text, value.ByteArray()...)
	}
	text := string(c.text)
	for i, value := range values {
		if value.IsNull() {
			cells[i*stride] = Cell{}
			continue
		}
		n := len(value.ByteArray())
		cells[i*stride], text = Cell{Kind: Text, Text: text[:n]}, text[n:]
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

// converterFor gives the function that reads a column's numbers, or nil if it
// holds text.
func converterFor(column *parquet.Column) (func(parquet.Value) Cell, error) {
	if !column.Leaf() || column.Repeated() {
		return nil, errors.New("it is nested, want one value a row")
	}
	if logical := column.Type().LogicalType(); logical != nil {
		switch logical := logical.Value.(type) {
		case *format.DecimalType:
			return func(v parquet.Value) Cell { return decimal(v, int(logical.Scale)) }, nil
		case *format.IntType:
			if !logical.IsSigned {
				return unsigned, nil
			}
		case *format.NullType:
			return number, nil
		}
	}
	switch column.Type().Kind() {
	case parquet.Boolean, parquet.Int32, parquet.Int64, parquet.Float, parquet.Double:
		return number, nil
	case parquet.ByteArray:
		return nil, nil
	default:
		return nil, fmt.Errorf("its type is %s, want text or a number", column.Type())
	}
}

func number(v parquet.Value) Cell {
	switch v.Kind() {
	case parquet.Int32:
		return Cell{Kind: Integer, Integer: int64(v.Int32())}
	case parquet.Float:
		return floating(float64(v.Float()))
	case parquet.Double:
		return floating(v.Double())
	default:
		return Cell{Kind: Integer, Integer: v.Int64()}
	}
}

// floating reads NaN as null, which is what it means to pandas.
func floating(x float64) Cell {
	if math.IsNaN(x) {
		return Cell{}
	}
	return Cell{Kind: Real, Real: x}
}

func unsigned(v parquet.Value) Cell {
	switch {
	case v.Kind() == parquet.Int32:
		return Cell{Kind: Integer, Integer: int64(v.Uint32())}
	case v.Uint64() > math.MaxInt64:
		return floating(float64(v.Uint64()))
	}
	return number(v)
}

// decimal reads an integer, or a big-endian two's complement of any length,
// that is scaled by a power of ten.
func decimal(v parquet.Value, scale int) Cell {
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		return floating(float64(number(v).Integer) / math.Pow10(scale))
	}
	digits := v.ByteArray()
	n := new(big.Int).SetBytes(digits)
	if len(digits) > 0 && digits[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
	}
	x, _ := n.Float64()
	return floating(x / math.Pow10(scale))
}
