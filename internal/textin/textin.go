// Package textin reads text files as people really save them: compressed or not,
// in UTF-8 or UTF-16, with or without a byte-order mark, with any line ending.
// Compression and encoding are told from the content, never from the name.
package textin

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
)

// bufferBytes is the size of a read, and the most that Text.Peek can show.
const bufferBytes = 64 << 10

// A Text is one unpacked file, as UTF-8 without a byte-order mark.
type Text struct {
	// Name is what messages call it: its path, or "books.zip/a.epd" for one of
	// several files in an archive.
	Name string
	// Ext is the lower-case extension under any compression: ".pgn" for a.PGN.gz.
	Ext string

	*bufio.Reader
}

// Read calls use with the text of the file at path, or with each file in turn
// if it is a zip archive. A Text is valid only during its call.
func Read(path string, use func(*Text) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return fmt.Errorf("%s: is a folder, want a file", path)
	}
	return ReadFrom(path, file, use)
}

// ReadFrom is Read for a stream, such as standard input, that messages call name.
func ReadFrom(name string, r io.Reader, use func(*Text) error) error {
	buffered := bufio.NewReaderSize(r, bufferBytes)
	if startsWith(buffered, "PK\x03\x04") || startsWith(buffered, "PK\x05\x06") {
		return readZip(name, r, buffered, use)
	}
	return readStream(name, extension(name), buffered, use)
}

// readStream reads one file, compressed or not.
func readStream(name, ext string, r *bufio.Reader, use func(*Text) error) error {
	var plain io.Reader = r
	switch {
	case startsWith(r, "\x1f\x8b"):
		unpacked, err := gzip.NewReader(r)
		if err != nil {
			return fmt.Errorf("%s: damaged gzip file: %w", name, err)
		}
		plain = unpacked
	case startsWith(r, "\x28\xb5\x2f\xfd"), startsWith(r, "\x50\x2a\x4d\x18"): // the second is pzstd's
		unpacked, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return fmt.Errorf("%s: damaged zstd file: %w", name, err)
		}
		defer unpacked.Close()
		plain = unpacked
	case startsWith(r, "BZh"):
		plain = bzip2.NewReader(r)
	case startsWith(r, "\xfd7zXZ"), startsWith(r, "7z\xbc\xaf"), startsWith(r, "Rar!\x1a"):
		return fmt.Errorf("%s: unpack it first; only gzip, zstd, bzip2 and zip are read directly", name)
	}
	return use(&Text{Name: name, Ext: ext, Reader: decode(plain)})
}

// readZip reads the files of an archive. A zip's index is at its end, so one that
// arrives through a pipe is held in memory.
func readZip(name string, raw, buffered io.Reader, use func(*Text) error) error {
	source, size, err := randomAccess(raw, buffered)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	archive, err := zip.NewReader(source, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is extracted
		return fmt.Errorf("%s: damaged zip file: %w", name, err)
	}
	var members []*zip.File
	for _, member := range archive.File {
		if !isClutter(member.Name) {
			members = append(members, member)
		}
	}
	if len(members) == 0 {
		return fmt.Errorf("%s: the archive holds no files to read", name)
	}
	for _, member := range members {
		memberName := name
		if len(members) > 1 {
			memberName += "/" + member.Name
		}
		if err := readMember(memberName, member, use); err != nil {
			return err
		}
	}
	return nil
}

func randomAccess(raw, buffered io.Reader) (io.ReaderAt, int64, error) {
	if file, ok := raw.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return file, info.Size(), nil
		}
	}
	content, err := io.ReadAll(buffered)
	return bytes.NewReader(content), int64(len(content)), err
}

func readMember(name string, member *zip.File, use func(*Text) error) error {
	r, err := member.Open()
	if err != nil {
		return fmt.Errorf("%s: damaged zip file: %w", name, err)
	}
	defer r.Close()
	return readStream(name, extension(member.Name), bufio.NewReaderSize(r, bufferBytes), use)
}

// isClutter reports whether an archive's entry is one that came along with the
// data: a folder, a desktop's hidden file, a read-me or a licence.
func isClutter(name string) bool {
	base := strings.ToLower(path.Base(name))
	stem, _, _ := strings.Cut(base, ".")
	switch stem {
	case "", "readme", "license", "licence", "copying", "thumbs", "desktop":
		return true
	}
	return strings.HasSuffix(name, "/") || strings.HasPrefix(name, "__MACOSX/")
}

func extension(name string) string {
	name = strings.ToLower(name)
	for _, packed := range []string{".gz", ".zst", ".bz2"} {
		name = strings.TrimSuffix(name, packed)
	}
	return filepath.Ext(name)
}

// decode returns r as UTF-8 without a byte-order mark.
func decode(r io.Reader) *bufio.Reader {
	if text, ok := r.(*Text); ok {
		return text.Reader
	}
	buffered := bufio.NewReaderSize(&stickyReader{r: r}, bufferBytes)
	head, _ := buffered.Peek(2)
	// Without a mark, UTF-16 shows in the zero byte of its first, ASCII, character.
	var order unicode.Endianness
	switch {
	case len(head) < 2:
		return buffered
	case string(head) == "\xff\xfe", head[0] != 0 && head[1] == 0:
		order = unicode.LittleEndian
	case string(head) == "\xfe\xff", head[0] == 0 && head[1] != 0:
		order = unicode.BigEndian
	default:
		if startsWith(buffered, byteOrderMark) {
			_, _ = buffered.Discard(len(byteOrderMark))
		}
		return buffered
	}
	return bufio.NewReaderSize(unicode.UTF16(order, unicode.UseBOM).NewDecoder().Reader(buffered), bufferBytes)
}

// stickyReader repeats its first error, which a Peek would otherwise swallow.
type stickyReader struct {
	r   io.Reader
	err error
}

func (s *stickyReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.r.Read(p)
	}
	return n, s.err
}

func startsWith(r *bufio.Reader, prefix string) bool {
	head, _ := r.Peek(len(prefix))
	return string(head) == prefix
}
