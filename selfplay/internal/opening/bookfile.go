package opening

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// mostBadInARow is how many invalid openings show that a file is no book, however long it goes on.
const mostBadInARow = 10_000

// readBook reads a file of EPD positions or PGN games, compressed or not. Every
// opening must be legal in the variant and leave its game in play, or else be
// skipped, of which warn is told.
func readBook(ctx context.Context, settings Settings, variant *rules.Variant, warn func(string)) (*Book, error) {
	var (
		text          []byte
		read, skipped int
		badInARow     int
		firstBad      error
	)
	err := readOpenings(ctx, settings.Book, variant, func(line Line, bad error) error {
		read++
		if bad == nil {
			text, badInARow = appendLine(text, line), 0
			return nil
		}
		skipped, badInARow, firstBad = skipped+1, badInARow+1, cmp.Or(firstBad, bad)
		switch {
		case !settings.SkipInvalid:
			return fmt.Errorf("%w; --skip-invalid leaves such openings out", bad)
		case badInARow == mostBadInARow:
			return fmt.Errorf("%w (not skipped, since %d openings in a row are invalid)", bad, badInARow)
		}
		return nil
	})
	// Skipping must not hide a fault of the whole book.
	switch other := likelierVariant(ctx, settings.Book, variant, firstBad); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case other != nil:
		cause, _, _ := strings.Cut(firstBad.Error(), "; is this a ") // One guess is enough.
		return nil, fmt.Errorf("%s; is this a --variant %v book?", cause, other)
	case err != nil:
		return nil, err
	case read == 0:
		return nil, fmt.Errorf("%s:1: the book has no openings", settings.Book)
	case 10*skipped >= 9*read:
		return nil, fmt.Errorf("%w (not skipped, since %d of the %d openings are invalid)", firstBad, skipped, read)
	case skipped > 0 && warn != nil:
		warn(fmt.Sprintf("skipped %d invalid of the book's openings, the first at %v", skipped, firstBad))
	}
	return ParseBook(text)
}

// likelierVariant gives the game, if there is one, that clearly more of the first openings
// of a book with a bad one fit.
func likelierVariant(ctx context.Context, path string, chosen *rules.Variant, bad error) *rules.Variant {
	if info, err := os.Stat(path); bad == nil || err != nil || !info.Mode().IsRegular() {
		return nil // A pipe cannot be read again.
	}
	fit := func(variant *rules.Variant) (valid int) {
		left := 200
		_ = readOpenings(ctx, path, variant, func(_ Line, bad error) error { // Only the count matters.
			if bad == nil {
				valid++
			}
			if left--; left == 0 {
				return io.EOF
			}
			return nil
		})
		return valid
	}
	var sample string
	_ = textin.Read(path, func(file *textin.Text) error { // An unreadable file fits nothing.
		head, _ := file.Peek(file.Size())
		sample = string(head)
		return nil
	})
	if likeliest, _ := rules.Guess(fit, sample); likeliest != nil && 9*fit(likeliest) > 10*fit(chosen) {
		return likeliest
	}
	return nil
}

// readOpenings calls use with each opening of a file, or with what is wrong with it.
func readOpenings(ctx context.Context, path string, variant *rules.Variant, use func(line Line, bad error) error) error {
	return textin.Read(path, func(file *textin.Text) error {
		file = file.Until(ctx)
		next := epdOpenings(file, variant)
		if head, _ := file.Peek(file.Size()); pgn.Detect(head, file.Ext) {
			next = pgnOpenings(file, variant)
		}
		for {
			line, lineNumber, err := next()
			switch _, justThisOne := errors.AsType[*pgn.Error](err); {
			case errors.Is(err, io.EOF):
				return nil
			case err != nil && !justThisOne:
				return err
			case err == nil:
				if bad := line.playable(variant); bad != nil {
					err = &pgn.Error{File: file.Name, Line: lineNumber, Err: bad}
				}
			}
			if err := use(line, err); err != nil {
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
	reader := pgn.NewReader(file.Name, file, pgn.Options{Variant: variant, SkipVariations: true})
	return func() (Line, int, error) {
		game, err := reader.Read()
		if err != nil {
			return Line{}, 0, err
		}
		if len(game.Moves) == 0 && game.Tags.Get("FEN") == "" {
			return Line{}, 0, &pgn.Error{File: file.Name, Line: game.Line, Err: errors.New("the game has neither moves nor a FEN tag")}
		}
		line := Line{Start: game.Start}
		for _, move := range game.Moves {
			line.Moves = append(line.Moves, move.Move)
		}
		return line, game.Line, nil
	}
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
