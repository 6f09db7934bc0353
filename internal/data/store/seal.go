package store

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"regexp"
	"strconv"
)

// A shard's seal is a checksum of the whole file, which protects it when it is
// copied away from its manifest: Parquet's own checksums leave out the footer.
// The seal poses as the build in the footer's created_by, the one field that
// another tool is sure to replace when it rewrites the file.
var (
	blankSeal   = fmt.Sprintf("spar-dataset version %d (build 00000000)", Format)
	sealPattern = regexp.MustCompile(`spar-dataset version (\d+) \(build ([0-9a-f]{8})\)`)
	castagnoli  = crc32.MakeTable(crc32.Castagnoli)
)

// sealWindow is how near the end of a file its seal lies.
const sealWindow = 256

// seal fills in the blank seal of a new shard.
func seal(file []byte) {
	at := bytes.LastIndex(file, []byte(blankSeal))
	digits := file[at+sealPattern.FindSubmatchIndex(file[at:])[4]:]
	copy(digits, fmt.Sprintf("%08x", crc32.Checksum(file, castagnoli)))
}

// CheckSeal checks a file's seal, if it has one.
func CheckSeal(file io.ReaderAt, size int64) error {
	tail := make([]byte, min(size, sealWindow))
	tailStart := size - int64(len(tail))
	if _, err := file.ReadAt(tail, tailStart); err != nil {
		return err
	}
	match := sealPattern.FindSubmatch(tail)
	if match == nil {
		return nil
	}
	if format, _ := strconv.Atoi(string(match[1])); format > Format {
		return fmt.Errorf("it has format %d, and this spar reads up to format %d; use a newer spar", format, Format)
	}
	stated := string(match[2])
	copy(match[2], "00000000")

	sum := crc32.New(castagnoli)
	blanked := io.MultiReader(io.NewSectionReader(file, 0, tailStart), bytes.NewReader(tail))
	if _, err := io.Copy(sum, blanked); err != nil {
		return err
	}
	if fmt.Sprintf("%08x", sum.Sum32()) != stated {
		return errors.New("damaged shard: its contents do not match its checksum")
	}
	return nil
}
