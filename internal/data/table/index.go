package table

import (
	"encoding/binary"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// WithoutPageIndex returns a copy of a file that parquet-go has just written, less
// its page index. The library writes one even for columns whose bounds it was told
// to skip, with bounds of zero, and Spark trusts them.
func WithoutPageIndex(file []byte) ([]byte, error) {
	footerEnd := len(file) - tailBytes
	dataEnd := int64(footerEnd) - int64(binary.LittleEndian.Uint32(file[footerEnd:]))
	var metadata format.FileMetaData
	if err := thrift.Unmarshal(new(thrift.CompactProtocol), file[dataEnd:footerEnd], &metadata); err != nil {
		return nil, err
	}
	for _, group := range metadata.RowGroups {
		for i := range group.Columns {
			chunk := &group.Columns[i]
			dataEnd = min(dataEnd, chunk.ColumnIndexOffset)
			chunk.ColumnIndexOffset, chunk.ColumnIndexLength = 0, 0
			chunk.OffsetIndexOffset, chunk.OffsetIndexLength = 0, 0
		}
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &metadata)
	footerLength := binary.LittleEndian.AppendUint32(nil, uint32(len(footer)))
	return slices.Concat(file[:dataEnd], footer, footerLength, []byte(Magic)), err
}

// HasPageIndex reports whether the file has a page index.
func (f *File) HasPageIndex() bool {
	groups := f.parquet.Metadata().RowGroups
	return len(groups) > 0 && len(groups[0].Columns) > 0 && groups[0].Columns[0].ColumnIndexLength > 0
}
