package opening

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// ReadBook reads a file of EPD positions or PGN games, compressed or not. Every
// opening must be legal in the variant and leave its game in play.
func ReadBook(path string, variant *rules.Variant) (*Book, error) {
	var text []byte
	read := 0
	err := readOpenings(path, variant, func(line Line) error {
		text, read = appendLine(text, line), read+1
		return nil
	})
	if err != nil {
		return nil, suggestVariant(err, path, read)
	}
	if len(text) == 0 {
		return nil, fmt.Errorf("%s:1: the book has no openings", path)
	}
	return ParseBook(text)
}

// suggestVariant adds to the error of a book that failed after some openings
// the game, if there is one, under which it reads further.
func suggestVariant(failure error, path string, read int) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return failure // A pipe cannot be read again.
	}
	// A few openings can be legal in two games, so the one that gets furthest wins.
	const lookAhead = 100
	var likeliest *rules.Variant
	furthest := read
	for _, variant := range rules.Variants() {
		count := 0
		_ = readOpenings(path, variant, func(Line) error { // Only how far it gets matters.
			if count++; count == read+lookAhead {
				return io.EOF
			}
			return nil
		})
		if count > furthest {
			likeliest, furthest = variant, count
		}
	}
	if likeliest == nil {
		return failure
	}
	cause, _, _ := strings.Cut(failure.Error(), "; is this a ") // One guess is enough.
	return fmt.Errorf("%s; is this a --variant %v book?", cause, likeliest)
}

// readOpenings calls use with each opening of a file, until the first error.
func readOpenings(path string, variant *rules.Variant, use func(Line) error) error {
	return textin.Read(path, func(file *textin.Text) error {
		next := epdOpenings(file, variant)
		if isPGN(file) {
			next = pgnOpenings(file, variant)
		}
		for {
			line, lineNumber, err := next()
			if errors.Is(err, io.EOF) {
				return nil
			}
			if err != nil {
				return err
			}
			if err := line.playable(variant); err != nil {
				return fmt.Errorf("%s:%d: %w", file.Name, lineNumber, err)
			}
			if err := use(line); err != nil {
				return err
			}
		}
	})
}

// openingReader returns a file's next opening and where it stands, or io.EOF.
type openingReader func() (line Line, lineNumber int, err error)

func epdOpenings(file *textin.Text, variant *rules.Variant) openingReader {
	reader := pgn.NewEPDReader(file.Name, file, variant)
	return func() (Line, int, error) {
		epd, err := reader.Read()
		return Line{Start: epd.Position}, epd.Line, err
	}
}

func pgnOpenings(file *textin.Text, variant *rules.Variant) openingReader {
	reader := pgn.NewReader(file.Name, file, pgn.Options{Variant: variant})
	return func() (Line, int, error) {
		game, err := reader.Read()
		if err != nil {
			return Line{}, 0, err
		}
		if len(game.Moves) == 0 && game.Tags.Get("FEN") == "" {
			return Line{}, 0, fmt.Errorf("%s:%d: the game has neither moves nor a FEN tag", file.Name, game.Line)
		}
		line := Line{Start: game.Start}
		for _, move := range game.Moves {
			line.Moves = append(line.Moves, move.Move)
		}
		return line, game.Line, nil
	}
}

// isPGN goes by the first line that is not a remark, since books come under
// many names. A FEN's first word has no brackets, braces or dots.
func isPGN(file *textin.Text) bool {
	head, _ := file.Peek(file.Size()) // A short file is no error, and any other recurs on reading.
	for line := range bytes.Lines(head) {
		words := bytes.Fields(line)
		if len(words) > 0 && !bytes.ContainsAny(words[0][:1], "#%;/") {
			return bytes.ContainsAny(words[0], "[{.") || file.Ext == ".pgn" && !bytes.ContainsRune(words[0], '/')
		}
	}
	return file.Ext == ".pgn"
}

func (l Line) playable(variant *rules.Variant) error {
	if got := l.Start.Variant(); got != variant {
		return fmt.Errorf("the opening is for %v, not %v; is this a --variant %v book?", got, variant, got)
	}
	game, err := l.Game()
	if err != nil {
		return err
	}
	if outcome := game.Outcome(); outcome.Result != rules.InPlay {
		return fmt.Errorf("the opening's game is already over (%s)", outcome.Termination)
	}
	return nil
}
