package table

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// Limits on what a file may ask of memory. Writers cut pages at about 1 MiB,
// or DuckDB at 100 MB.
const (
	MaxPageBytes   = 256 << 20
	MaxPageValues  = 16 << 20
	MaxFooterBytes = 64 << 20

	tailBytes      = 8 // the footer's length, then Magic
	maxHeaderBytes = 16 << 10
	maxNesting     = 32
)

// vetFooter checks that the footer's lists and strings are as long as it says,
// since the library allocates them before it reads them.
func vetFooter(data io.ReaderAt, size int64) error {
	var tail [tailBytes]byte
	if _, err := data.ReadAt(tail[:], size-tailBytes); err != nil || string(tail[4:]) != Magic {
		return damaged("its end is missing; was it cut short?")
	}
	length := int64(binary.LittleEndian.Uint32(tail[:]))
	switch {
	case length > size-tailBytes:
		return damaged("its footer is longer than the file")
	case length > MaxFooterBytes:
		return fmt.Errorf("its footer takes %d bytes, and the limit is %d MiB", length, MaxFooterBytes>>20)
	}
	footer := make([]byte, length)
	if _, err := data.ReadAt(footer, size-tailBytes-length); err != nil {
		return err
	}
	if _, ok := measureStruct(footer); !ok {
		return damaged("its footer is garbled")
	}
	return nil
}

// vetPages checks the size of every page of a column chunk, and that together
// they hold a value for each row.
func vetPages(data io.ReaderAt, chunk *format.ColumnMetaData, codec format.CompressionCodec, rows int64) error {
	if chunk.Codec == format.Lz4 || chunk.Codec == format.LZO {
		const fault = "it is compressed with Hadoop's %s, which is not read; write it with zstd, snappy or lz4_raw"
		return fmt.Errorf(fault, strings.ToLower(chunk.Codec.String()))
	}
	start := chunk.DataPageOffset
	if chunk.DictionaryPageOffset != 0 {
		start = chunk.DictionaryPageOffset
	}
	pages := io.NewSectionReader(data, start, chunk.TotalCompressedSize)
	window := make([]byte, max(0, min(maxHeaderBytes, pages.Size())))
	for offset := int64(0); offset < pages.Size(); {
		n, _ := pages.ReadAt(window, offset)
		length, ok := measureStruct(window[:n])
		var header format.PageHeader
		if !ok || thrift.Unmarshal(new(thrift.CompactProtocol), window[:length], &header) != nil {
			return damaged("a page header is garbled")
		}
		body := io.NewSectionReader(pages, offset+int64(length), int64(header.CompressedPageSize))
		if err := vetPage(&header, body, codec); err != nil {
			return err
		}
		offset += int64(length) + body.Size()
		rows -= int64(header.DataPageHeader.V.NumValues) + int64(header.DataPageHeaderV2.V.NumValues)
	}
	if rows != 0 {
		return damaged("its pages do not add up to its row group")
	}
	return nil
}

func vetPage(header *format.PageHeader, body *io.SectionReader, codec format.CompressionCodec) error {
	v2 := header.DataPageHeaderV2.V
	size := max(header.CompressedPageSize, header.UncompressedPageSize)
	values := max(header.DataPageHeader.V.NumValues, header.DictionaryPageHeader.V.NumValues, v2.NumValues)
	levels := int64(v2.DefinitionLevelsByteLength) + int64(v2.RepetitionLevelsByteLength)
	smallest := min(header.CompressedPageSize, header.UncompressedPageSize, v2.NumNulls)
	const advice = "write it with smaller pages"
	switch {
	case smallest < 0 || levels < 0 || levels > body.Size():
		return damaged("a page has a negative size")
	case size > MaxPageBytes:
		return fmt.Errorf("a page takes %d bytes, and the limit is %d MiB; %s", size, MaxPageBytes>>20, advice)
	case values > MaxPageValues:
		return fmt.Errorf("a page holds %d values, and the limit is %d; %s", values, MaxPageValues, advice)
	case v2.IsCompressed.Valid && !v2.IsCompressed.V:
		return nil
	}
	compressed := io.NewSectionReader(body, levels, body.Size()-levels)
	if !expandsWithin(compressed, codec, int(header.UncompressedPageSize)) {
		return damaged("a page does not expand to the size that it states")
	}
	return nil
}

// expandsWithin guards the codecs that take their buffer's size from the data.
func expandsWithin(compressed *io.SectionReader, codec format.CompressionCodec, limit int) bool {
	prefix := func(n int64) []byte {
		data, _ := io.ReadAll(io.LimitReader(compressed, n))
		return data
	}
	if compressed.Size() == 0 {
		return true
	}
	switch codec {
	case format.Snappy:
		n, err := snappy.DecodedLen(prefix(binary.MaxVarintLen32))
		return err == nil && n <= limit
	case format.Zstd:
		var frame zstd.Header
		return frame.Decode(prefix(zstd.HeaderMaxSize)) == nil && frame.FrameContentSize <= uint64(limit)
	case format.Lz4Raw:
		// On a bad block the library doubles its buffer until memory runs out.
		_, err := lz4.UncompressBlock(prefix(compressed.Size()), make([]byte, limit))
		return err == nil
	default:
		return true
	}
}

// measureStruct gives the length of the compact Thrift struct at the start of
// data, if it lies wholly within.
func measureStruct(data []byte) (length int, ok bool) {
	r := bytes.NewReader(data)
	err := skipValue(r, thrift.STRUCT, maxNesting)
	return len(data) - r.Len(), err == nil
}

var errGarbled = errors.New("garbled")

func skipValue(r *bytes.Reader, kind thrift.Type, depth int) error {
	if depth == 0 {
		return errGarbled
	}
	switch kind {
	case thrift.TRUE, thrift.FALSE, thrift.I8:
		return skipBytes(r, 1)
	case thrift.I16, thrift.I32, thrift.I64:
		_, err := binary.ReadUvarint(r)
		return err
	case thrift.DOUBLE:
		return skipBytes(r, 8)
	case thrift.BINARY:
		n, err := binary.ReadUvarint(r)
		return errors.Join(err, skipBytes(r, n))
	case thrift.LIST:
		return skipList(r, depth-1)
	case thrift.STRUCT:
		return skipFields(r, depth-1)
	default:
		return errGarbled
	}
}

func skipBytes(r *bytes.Reader, n uint64) error {
	if n > uint64(r.Len()) {
		return errGarbled
	}
	_, err := r.Seek(int64(n), io.SeekCurrent)
	return err
}

// A list starts with its length and the type of its items in one byte. The
// length 15 means that the real one follows.
func skipList(r *bytes.Reader, depth int) error {
	head, err := r.ReadByte()
	n := uint64(head >> 4)
	if n == 15 {
		n, err = binary.ReadUvarint(r)
	}
	for ; n > 0 && err == nil; n-- {
		err = skipValue(r, thrift.Type(head&15), depth)
	}
	return err
}

// A field starts with its number and type in one byte. The number 0 means that
// the real one follows, and a boolean's type is also its value.
func skipFields(r *bytes.Reader, depth int) error {
	for {
		head, err := r.ReadByte()
		if err != nil || head == 0 {
			return err
		}
		if head>>4 == 0 {
			_, err = binary.ReadUvarint(r)
		}
		if kind := thrift.Type(head & 15); err == nil && kind != thrift.TRUE && kind != thrift.FALSE {
			err = skipValue(r, kind, depth)
		}
		if err != nil {
			return err
		}
	}
}
