// Package textin reads text files as people really save them: compressed or not,
// in UTF-8, or UTF-16 with its byte-order mark, and with any line ending.
// Compression is told from the content, never from the name.
package textin

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sparchess/spar/internal/sniff"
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
	return Unpack(name, r, func(raw *Text) error {
		text, err := raw.Decoded()
		if err != nil {
			return err
		}
		return use(text)
	})
}

// Unpack is ReadFrom for files that may be binary: it leaves their bytes as they are.
func Unpack(name string, r io.Reader, use func(*Text) error) error {
	buffered := bufio.NewReaderSize(r, bufferBytes)
	if markOf(buffered) == sniff.Zip {
		return readZip(name, r, buffered, use)
	}
	return readStream(name, sniff.Ending(name), buffered, use)
}

// Raw is a file that is known not to be packed, whatever its first bytes are.
func Raw(name string, r io.Reader) *Text {
	return &Text{Name: name, Ext: sniff.Ending(name), Reader: bufio.NewReaderSize(r, bufferBytes)}
}

// readStream reads one file, compressed or not.
func readStream(name, ext string, r *bufio.Reader, use func(*Text) error) error {
	var plain io.Reader = r
	switch markOf(r) {
	case sniff.Gzip:
		unpacked, err := gzip.NewReader(r)
		if err != nil {
			return fmt.Errorf("%s: damaged gzip file: %w", name, err)
		}
		plain = unpacked
	case sniff.Zstd:
		unpacked, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return fmt.Errorf("%s: damaged zstd file: %w", name, err)
		}
		defer unpacked.Close()
		plain = unpacked
	case sniff.Bzip2:
		plain = bzip2.NewReader(r)
	}
	return use(&Text{Name: name, Ext: ext, Reader: bufio.NewReaderSize(plain, bufferBytes)})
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
		if member.Name == "[Content_Types].xml" || member.Name == "mimetype" {
			return fmt.Errorf("%s %s", name, sniff.OfficeRefusal)
		}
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
	return readStream(name, sniff.Ending(member.Name), bufio.NewReaderSize(r, bufferBytes), use)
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

// Head returns the start of the file, or all of a short one, without using it up.
func (t *Text) Head() []byte {
	head, _ := t.Peek(t.Size())
	return head
}

// Format returns the format that the file's content shows.
func (t *Text) Format() sniff.Format { return sniff.ByContent(t.Head(), t.Ext) }

// Mark returns the format whose mark the file begins with, if any.
func (t *Text) Mark() sniff.Format { return markOf(t.Reader) }

// Decoded returns the text of a file that [Unpack] gave, unless it is in a format
// that is known to be no text for Spar.
func (t *Text) Decoded() (*Text, error) {
	const headBytes = 512
	text := &Text{Name: t.Name, Ext: t.Ext, Reader: decode(t.Reader)}
	head, err := text.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, readFault(t.Name, err)
	}
	if refusal := sniff.ByContent(head, t.Ext).Refusal(); refusal != "" {
		return nil, fmt.Errorf("%s %s", t.Name, refusal)
	}
	return text, nil
}

func readFault(name string, err error) error {
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		const advice = "unpack it first, with zstd -d --long=31"
		return fmt.Errorf("%s is packed with a zstd window above 512 MiB; %s", name, advice)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("%s: the file is cut short: %w", name, err)
	}
	return fmt.Errorf("%s: %w", name, err)
}

// Until returns the same text, whose reads fail once ctx has ended. A small packed
// file can hold minutes of blank lines, so checking between records is not enough.
func (t *Text) Until(ctx context.Context) *Text {
	r := interruptible{ctx.Err, t.Reader}
	return &Text{Name: t.Name, Ext: t.Ext, Reader: bufio.NewReaderSize(r, bufferBytes)}
}

type interruptible struct {
	stopped func() error
	r       io.Reader
}

func (i interruptible) Read(p []byte) (int, error) {
	if err := i.stopped(); err != nil {
		return 0, err
	}
	return i.r.Read(p)
}

// decode is where bytes become text: UTF-8, unless a byte-order mark says UTF-16.
// Bytes that are not UTF-8, as in a name in Latin-1, pass as they are.
func decode(r io.Reader) *bufio.Reader {
	if text, ok := r.(*Text); ok {
		return text.Reader
	}
	return bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), bufferBytes)
}

func markOf(r *bufio.Reader) sniff.Format {
	head, _ := r.Peek(sniff.MagicBytes)
	return sniff.ByContent(head, "")
}
