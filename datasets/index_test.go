package datasets

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/sparchess/spar/internal/data/store"
)

// falseClaims holds every index and statistic of a file against its values.
func falseClaims(data []byte) (claims []string) {
	file := must(parquet.OpenFile(bytes.NewReader(data), int64(len(data))))
	for g, group := range file.RowGroups() {
		for c, chunk := range group.ColumnChunks() {
			stated := &file.Metadata().RowGroups[g].Columns[c]
			name, kind := stated.MetaData.PathInSchema[0], chunk.Type()
			claim := func(what string, holds bool) {
				if !holds {
					claims = append(claims, name+": "+what)
				}
			}
			bounds := func(what string, low, high []byte, values []parquet.Value) {
				claim(what, !slices.ContainsFunc(values, func(v parquet.Value) bool {
					return !v.IsNull() && (low != nil && kind.Compare(v, kind.Kind().Value(low)) < 0 || high != nil && kind.Compare(v, kind.Kind().Value(high)) > 0)
				}))
			}
			statistics := func(what string, s format.Statistics, values []parquet.Value) {
				bounds(what+" bounds", s.MinValue, s.MaxValue, values)
				bounds(what+" old bounds", s.Min, s.Max, values)
				claim(what+" distinct count", s.DistinctCount == 0)
			}

			var all []parquet.Value
			var textBytes int64
			pages := chunk.Pages()
			for i := 0; ; i++ {
				page, err := pages.ReadPage()
				if errors.Is(err, io.EOF) {
					break
				}
				values := make([]parquet.Value, must(page, err).NumValues())
				n, _ := page.Values().ReadValues(values)
				if stated.ColumnIndexOffset != 0 {
					index := file.ColumnIndexes()[g*len(group.ColumnChunks())+c]
					bounds("page index", append([]byte{}, index.MinValues[i]...), append([]byte{}, index.MaxValues[i]...), values[:n])
				}
				for _, v := range values[:n] {
					if all = append(all, v.Clone()); kind.Kind() == parquet.ByteArray {
						textBytes += int64(len(v.ByteArray()))
					}
				}
			}
			check(pages.Close())
			nulls := int64(len(all) - len(slices.DeleteFunc(slices.Clone(all), parquet.Value.IsNull)))
			statistics("chunk", stated.MetaData.Statistics, all)
			claim("null count", stated.MetaData.Statistics.NullCount == nulls)
			claim("value count", stated.MetaData.NumValues == int64(len(all)) && group.NumRows() == int64(len(all)))
			sizes := stated.MetaData.SizeStatistics
			claim("text size", sizes.UnencodedByteArrayDataBytes == 0 || sizes.UnencodedByteArrayDataBytes == textBytes)
			claim("level counts", len(sizes.DefinitionLevelHistogram) == 0 || slices.Equal(sizes.DefinitionLevelHistogram, []int64{nulls, int64(len(all)) - nulls}))
			claim("unchecked index", stated.OffsetIndexOffset == 0 && stated.MetaData.BloomFilterOffset == 0 && len(file.Metadata().RowGroups[g].SortingColumns) == 0)

			start := cmp.Or(stated.MetaData.DictionaryPageOffset, stated.MetaData.DataPageOffset)
			for r, done := bytes.NewReader(data[start:][:stated.MetaData.TotalCompressedSize]), 0; r.Len() > 0; {
				var header format.PageHeader
				check(thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(r)).Decode(&header))
				page := header.DataPageHeaderV2.V
				values := all[done:][:page.NumValues]
				statistics("page", page.Statistics, values)
				claim("page null count", int(page.NumValues-page.NumNulls) == len(slices.DeleteFunc(slices.Clone(values), parquet.Value.IsNull)))
				done += len(values)
				must(r.Seek(int64(header.CompressedPageSize), io.SeekCurrent))
			}
		}
	}
	return claims
}

func TestEveryIndexAndStatisticIsTrue(t *testing.T) {
	text, _ := manyLines(t)
	imported := t.TempDir()
	// Null moves and scores, and several pages of FENs.
	must(importInto(t, imported, asChess, writeFile(t, "a.txt", text+text+secondFEN+" 0.25")))
	for _, dir := range []string{newDataset(t, quangTrung, 2), imported} {
		if claims := falseClaims(must(os.ReadFile(filepath.Join(dir, store.ShardName(0))))); claims != nil {
			t.Errorf("false: %q", claims)
		}
	}
	if claims := falseClaims(must(os.ReadFile(filepath.Join(frozenDir, store.ShardName(0))))); !slices.Contains(claims, "variant: page index") {
		t.Errorf("in the first release's shard, only %q are found false", claims)
	}
}

func TestVerifyWarnsOfAFalseIndex(t *testing.T) {
	rewritten := t.TempDir()
	must(importInto(t, rewritten, ReadOptions{}, frozenDir))
	for dir, want := range map[string]bool{frozenDir: true, rewritten: false} {
		warned := false
		must(Verify(t.Context(), open(t, ReadOptions{Warn: func(string) { warned = true }}, dir), JobOptions{}))
		if warned != want {
			t.Errorf("%s: warned is %t", dir, warned)
		}
	}
}

func TestFrozenImportIsRestored(t *testing.T) {
	const frozen = "testdata/format1-import"
	dir := t.TempDir()
	check(os.CopyFS(dir, os.DirFS(frozen)))
	check(os.Remove(filepath.Join(dir, store.ShardName(0))))
	must(importInto(t, dir, ReadOptions{}, fault("20")))
	if name := store.ShardName(0); visibleFiles(dir)[name] != visibleFiles(frozen)[name] {
		t.Error("the shard is not as it was")
	}
}
