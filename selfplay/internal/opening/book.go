package opening

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/sparchess/spar/rules"
)

// Book is a list of openings in a canonical text, which is compact, is the same
// however the file was written, and can be sent to other machines. A line of it
// is a FEN (empty for the game's start position), a tab, and coordinate moves.
type Book struct {
	text   []byte
	ends   []int // of each line in text, after its newline
	digest string
}

// NewBook returns a book of the given lines, of which there must be at least one.
func NewBook(lines ...Line) (*Book, error) {
	var text []byte
	for _, line := range lines {
		text = appendLine(text, line)
	}
	return ParseBook(text)
}

// ParseBook returns the book whose Bytes are text.
func ParseBook(text []byte) (*Book, error) {
	if len(text) == 0 {
		return nil, errors.New("the book has no openings")
	}
	book := &Book{text: text, digest: fmt.Sprintf("%x", sha256.Sum256(text))}
	book.ends = make([]int, 0, bytes.Count(text, []byte{'\n'}))
	end := 0
	for line := range bytes.Lines(text) {
		end += len(line)
		book.ends = append(book.ends, end)
	}
	return book, nil
}

func appendLine(text []byte, line Line) []byte {
	if line.Start != line.Start.Variant().Start() {
		text = line.Start.AppendFEN(text)
	}
	separator := byte('\t')
	for _, move := range line.Moves {
		text = append(append(text, separator), move.String()...)
		separator = ' '
	}
	return append(text, '\n')
}

// Len returns the number of openings.
func (b *Book) Len() int { return len(b.ends) }

// Bytes returns the book's canonical text.
func (b *Book) Bytes() []byte { return b.text }

// Digest returns the SHA-256 of Bytes, in hexadecimal.
func (b *Book) Digest() string { return b.digest }

// MarshalText names the book by its digest.
func (b *Book) MarshalText() ([]byte, error) { return []byte(b.digest), nil }

// UnmarshalText restores the digest alone: such a book can be compared or
// looked up, but has no openings.
func (b *Book) UnmarshalText(digest []byte) error {
	*b = Book{digest: string(digest)}
	return nil
}

func (b *Book) line(variant *rules.Variant, i int) (Line, error) {
	begin := 0
	if i > 0 {
		begin = b.ends[i-1]
	}
	fen, moves, _ := strings.Cut(strings.TrimSuffix(string(b.text[begin:b.ends[i]]), "\n"), "\t")
	line := Line{Start: variant.Start()}
	if fen != "" {
		var err error
		line.Start, err = variant.ParseFEN(fen)
		if err != nil {
			return Line{}, fmt.Errorf("book opening %d: %w", i+1, err)
		}
	}
	position := line.Start
	for text := range strings.FieldsSeq(moves) {
		move, err := position.ParseMove(text)
		if err != nil {
			return Line{}, fmt.Errorf("book opening %d: %w", i+1, err)
		}
		position.Play(move)
		line.Moves = append(line.Moves, move)
	}
	return line, nil
}
