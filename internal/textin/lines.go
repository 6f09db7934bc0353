package textin

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// MaxLineBytes is the longest line that Lines reads.
const MaxLineBytes = 1 << 20

const (
	maxBlankLines = 2 * MaxLineBytes
	byteOrderMark = "\uFEFF"
	dosEndOfFile  = "\x1a"
)

// Lines reads numbered lines in the manner of bufio.Scanner. A line ends at LF,
// CRLF or CR.
type Lines struct {
	name    string
	scanner *bufio.Scanner
	line    []byte
	number  int
	blanks  int // in a row, up to the current line
	err     error
}

// NewLines returns the lines of r, which messages call name. It may be a Text
// or any uncompressed stream.
func NewLines(name string, r io.Reader) *Lines {
	scanner := bufio.NewScanner(decode(r))
	scanner.Buffer(make([]byte, bufferBytes), MaxLineBytes+len("\r\n"))
	scanner.Split(splitLine)
	return &Lines{name: name, scanner: scanner}
}

// Scan moves to the next line, and reports false at the end or on an error.
func (l *Lines) Scan() bool {
	if l.err != nil {
		return false
	}
	more := l.scanner.Scan()
	// A failed read leaves half a line, which must not pass for a whole one.
	if err := l.scanner.Err(); err != nil {
		l.number++
		l.err = readFault(l.name, err)
		if errors.Is(err, bufio.ErrTooLong) {
			l.err = l.Errorf("line is longer than %d bytes", MaxLineBytes)
		}
		return false
	}
	if !more {
		return false
	}
	l.number++
	l.line = clean(l.scanner.Bytes())
	if bytes.IndexByte(l.line, 0) >= 0 {
		l.err = l.Errorf("holds a zero byte, so it is not text, or is UTF-16 without a byte-order mark; " +
			"save it as UTF-8, or give a trainer's file its ending, .vf or .bullet")
	}
	l.blanks++
	if len(l.line) > 0 {
		l.blanks = 0
	} else if l.blanks > maxBlankLines {
		l.err = l.Errorf("more than %d lines in a row are empty", maxBlankLines)
	}
	return l.err == nil
}

// Bytes returns the current line without its ending, valid until the next Scan.
func (l *Lines) Bytes() []byte { return l.line }

// Text returns the current line without its ending.
func (l *Lines) Text() string { return string(l.line) }

// Name returns what messages call the file.
func (l *Lines) Name() string { return l.name }

// Number returns the number of the current line, from 1.
func (l *Lines) Number() int { return l.number }

// Err returns the error that stopped Scan, which names the file, or nil at its end.
func (l *Lines) Err() error { return l.err }

// Errorf returns an error that starts with the file and the current line.
func (l *Lines) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", l.name, l.number, fmt.Errorf(format, args...))
}

// clean removes the marks that joining or pasting files leaves at the edges of a line.
func clean(line []byte) []byte {
	line = bytes.TrimPrefix(line, []byte(byteOrderMark))
	// A program in C may write each string's closing zero, before or after the line's end.
	line = bytes.TrimSuffix(bytes.Trim(line, "\x00"), []byte(dosEndOfFile))
	if isFence(line) {
		return nil
	}
	return line
}

// isFence reports whether a line opens or closes a block of code in Markdown.
func isFence(line []byte) bool {
	line = bytes.TrimLeft(line, " ")
	fenced := bytes.HasPrefix(line, []byte("```")) || bytes.HasPrefix(line, []byte("~~~"))
	return fenced && bytes.IndexByte(line, '/') < 0
}

// splitLine is a bufio.SplitFunc for all three line endings.
func splitLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexByte(data, '\n')
	if end < 0 {
		end = len(data)
	}
	cr := bytes.IndexByte(data[:end], '\r')
	switch {
	case cr >= 0 && cr < end-1:
		return cr + 1, data[:cr], nil
	case end < len(data):
		return end + 1, bytes.TrimSuffix(data[:end], []byte("\r")), nil
	case atEOF && len(data) > 0:
		return len(data), bytes.TrimSuffix(data, []byte("\r")), nil
	default:
		return 0, nil, nil
	}
}
