package textin

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
)

const sample = "first\n\n½-½\n"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pack(text string, open func(io.Writer) io.WriteCloser) string {
	var packed bytes.Buffer
	w := open(&packed)
	must(io.WriteString(w, text))
	must(0, w.Close())
	return packed.String()
}

func gzipped(text string) string {
	return pack(text, func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })
}

// zipped takes names and contents in turn.
func zipped(files ...string) string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for file := range slices.Chunk(files, 2) {
		must(io.WriteString(must(archive.Create(file[0])), file[1]))
	}
	must(0, archive.Close())
	return packed.String()
}

// listing returns a function for Read that lists every line with its place.
func listing(into *[]string) func(*Text) error {
	return func(text *Text) error {
		lines := NewLines(text.Name, text)
		for lines.Scan() {
			*into = append(*into, fmt.Sprintf("%s:%d:%s", filepath.Base(lines.Name()), lines.Number(), lines.Text()))
		}
		return lines.Err()
	}
}

func TestEverySavedFormReadsLikeTheCleanFile(t *testing.T) {
	utf16 := func(order unicode.Endianness) string {
		return must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(sample))
	}
	want := []string{"f:1:first", "f:2:", "f:3:½-½"}
	for name, content := range map[string]string{
		"clean":            sample,
		"no final newline": strings.TrimSuffix(sample, "\n"),
		"CRLF":             strings.ReplaceAll(sample, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(sample, "\n", "\r"),
		"BOM":              "\uFEFF" + sample,
		"joined BOMs":      "\uFEFFfirst\n\n\uFEFF½-½\n",
		"UTF-16LE":         utf16(unicode.LittleEndian),
		"UTF-16BE":         utf16(unicode.BigEndian),
		"gzip":             gzipped("\uFEFF" + sample),
		"joined gzips":     gzipped("first\n") + gzipped("\n½-½\n"),
		"zstd":             pack(sample, func(w io.Writer) io.WriteCloser { return must(zstd.NewWriter(w)) }),
		"zip":              zipped("d/", "", "README.md", "x", "__MACOSX/._a", "x", "d/a.epd", sample),
	} {
		path := filepath.Join(t.TempDir(), "f")
		must(0, os.WriteFile(path, []byte(content), 0o600))
		var fromFile, fromPipe []string
		if err := Read(path, listing(&fromFile)); err != nil || !slices.Equal(fromFile, want) {
			t.Errorf("%s: got %q, %v", name, fromFile, err)
		}
		pipe := iotest.OneByteReader(strings.NewReader(content))
		if err := ReadFrom("f", pipe, listing(&fromPipe)); err != nil || !slices.Equal(fromPipe, want) {
			t.Errorf("%s through a pipe: got %q, %v", name, fromPipe, err)
		}
	}
}

func TestOtherEncodingsLoseNoBytes(t *testing.T) {
	var got []string
	err := ReadFrom("f", strings.NewReader("M\xfcller\nM\xf6ller\n"), listing(&got))
	if want := []string{"f:1:M\xfcller", "f:2:M\xf6ller"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestArchiveNamesEachFile(t *testing.T) {
	var got []string
	archive := zipped("a.EPD", "x", "c.pgn.gz", gzipped("y"))
	err := ReadFrom("b.zip", strings.NewReader(archive), func(text *Text) error {
		got = append(got, text.Name, text.Ext, string(must(io.ReadAll(text))))
		return nil
	})
	want := []string{"b.zip/a.EPD", ".epd", "x", "b.zip/c.pgn.gz", ".pgn", "y"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestBadFilesAreRefusedByName(t *testing.T) {
	packed := gzipped(sample)
	for want, content := range map[string]string{
		"f:2: line is longer":            "ok\n" + strings.Repeat("x", MaxLineBytes+10),
		"f:1: holds a zero byte":         "PAR1\x00\x00x",
		"f: the file is cut short":       packed[:len(packed)-12],
		"f: damaged zip file":            zipped("a", sample)[:40],
		"f: the archive holds no":        zipped(),
		"f is packed with xz":            "\xfd7zXZ\x00",
		"f is packed with lz4":           "\x04\x22\x4d\x18",
		"f is a Stockfish binpack":       gzipped("BINP\x00"),
		"f is a spreadsheet":             zipped("[Content_Types].xml", "x"),
		"f is packed with a zstd window": "\x28\xb5\x2f\xfd\x00\xa8\x11\x00\x00ok",
		"f is JSON":                      "[\n  {\"fen\": 1}]",
	} {
		var lines []string
		err := ReadFrom("f", strings.NewReader(content), listing(&lines))
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
