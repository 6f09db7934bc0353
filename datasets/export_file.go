package datasets

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/internal/sniff"
)

// ExportFile is [Export] to a file, which is replaced only by a complete new
// one. A name that ends in .gz or .zst is compressed.
func ExportFile(
	ctx context.Context, src *Source, path string, settings ExportSettings, options JobOptions,
) (result ExportResult, err error) {
	if err := settings.validate(); err != nil {
		return result, err
	}
	// Other tools would take a file among a dataset's shards for one.
	if jobfolder.Dataset.In(filepath.Dir(path)) {
		return result, fmt.Errorf("%s is inside a dataset; write it somewhere else", path)
	}
	for _, in := range src.files() {
		if jobfolder.SameFile(in.name, path) {
			return result, fmt.Errorf("%s is also an input; write to another file", path)
		}
	}
	// The system's temporary folder is often small, or held in memory.
	scratchDir := filepath.Dir(path)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		scratchDir = "" // the path is a device or a pipe
	}
	err = safefile.Write(path, func(file io.Writer) (err error) {
		var packed io.WriteCloser
		switch sniff.ByEnding(filepath.Ext(path)) {
		case sniff.Gzip:
			packed = gzip.NewWriter(file)
		case sniff.Zstd:
			packed, _ = zstd.NewWriter(file) // only an option can fail
		default:
			result, err = export(ctx, src, file, scratchDir, settings, options)
			return err
		}
		result, err = export(ctx, src, packed, scratchDir, settings, options)
		closeErr := packed.Close()
		return cmp.Or(err, closeErr)
	})
	return result, err
}
