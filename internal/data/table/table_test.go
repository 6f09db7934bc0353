package table

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/sparchess/spar/internal/testenv"
)

type sample struct {
	Name  string `parquet:"name"`
	Count *int32 `parquet:"count,optional,dict"`
}

// sampleFile has several row groups of several pages.
func sampleFile(t *testing.T, rows int, codec compress.Codec) (data []byte, want []Cell) {
	t.Helper()
	var file bytes.Buffer
	w := parquet.NewGenericWriter[sample](&file, parquet.Compression(codec), parquet.MaxRowsPerRowGroup(50), parquet.PageBufferSize(128))
	for i := range rows {
		row, count := sample{Name: fmt.Sprint("row ", i)}, Cell{}
		if i%3 > 0 {
			row.Count, count = new(int32(-i)), Cell{Kind: Integer, Integer: int64(-i)}
		}
		want = append(want, count, Cell{Kind: Text, Text: row.Name})
		if _, err := w.Write([]sample{row}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes(), want
}

func readAll(data []byte) (all []Cell, err error) {
	file, err := Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	reader, err := file.NewReader([]string{"count", "name"})
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	for block := make([]Cell, 2*7); ; {
		rows, err := reader.Read(block)
		if rows == 0 {
			return all, err
		}
		all = append(all, block[:2*rows]...)
	}
}

func TestReadAcrossPagesAndRowGroups(t *testing.T) {
	for _, codec := range []compress.Codec{&parquet.Uncompressed, &parquet.Snappy, &parquet.Gzip, &parquet.Zstd, &parquet.Lz4Raw} {
		data, want := sampleFile(t, 130, codec)
		if got, err := readAll(data); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: %d cells, %v; want the %d written", codec, len(got), err, len(want))
		}
	}
}

func TestNoBitFlipPanicsOrLosesRows(t *testing.T) {
	testenv.Slow(t)
	data, want := sampleFile(t, 5, &parquet.Snappy)
	for bit := range 8 * len(data) {
		flipped := bytes.Clone(data)
		flipped[bit/8] ^= 1 << (bit % 8)
		if got, err := readAll(flipped); err == nil && len(got) != len(want) {
			t.Fatalf("with bit %d flipped it reads %d cells of %d", bit, len(got), len(want))
		}
	}
}

func TestOversizedClaimsAreRefusedBeforeAllocating(t *testing.T) {
	manyValues := format.PageHeader{DataPageHeader: thrift.New(format.DataPageHeader{NumValues: MaxPageValues + 1})}
	for _, c := range []struct {
		header format.PageHeader
		body   string
		codec  format.CompressionCodec
		want   string
	}{
		{format.PageHeader{UncompressedPageSize: MaxPageBytes + 1}, "", format.Gzip, "the limit is 256 MiB"},
		{manyValues, "", format.Gzip, "16777217 values"},
		{format.PageHeader{UncompressedPageSize: 9}, "\xff\xff\xff\xff\x07", format.Snappy, "does not expand"},
		{format.PageHeader{UncompressedPageSize: 9}, "\x28\xb5\x2f\xfd\xa0\xff\xff\xff\xff\x01\x00\x00", format.Zstd, "does not expand"},
		{format.PageHeader{UncompressedPageSize: 9}, "\x1fa\xff\xff", format.Lz4Raw, "does not expand"},
	} {
		c.header.CompressedPageSize = int32(len(c.body))
		page, err := thrift.Marshal(new(thrift.CompactProtocol), &c.header)
		if err != nil {
			t.Fatal(err)
		}
		page = append(page, c.body...)
		err = vetPages(bytes.NewReader(page), &format.ColumnMetaData{TotalCompressedSize: int64(len(page))}, c.codec, 0)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.codec, err, c.want)
		}
	}

	// The footer is one field: a list of two thousand million structs.
	if _, err := readAll([]byte("PAR1\x29\xfc\xff\xff\xff\xff\x07\x00\x08\x00\x00\x00PAR1")); err == nil || !strings.Contains(err.Error(), "garbled") {
		t.Errorf("an endless list: %v", err)
	}
}
