package opening

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/sparchess/spar/internal/data/epd"
	"github.com/sparchess/spar/internal/sniff"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// mostBadInARow is how many invalid openings show that a file is no book, however long it goes on.
const mostBadInARow = 10_000

// otherGame is the advice for a book of which little or nothing can be read.
const otherGame = "if the book is of another game, name it with --variant"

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
		skipped++
		badInARow++
		firstBad = cmp.Or(firstBad, bad)
		switch {
		case !settings.SkipInvalid:
			return fmt.Errorf("%w; --skip-invalid leaves such openings out", bad)
		case badInARow == mostBadInARow:
			return fmt.Errorf("%w (not skipped, since %d openings in a row are invalid)", bad, badInARow)
		}
		return nil
	})
	// Skipping must not hide a fault of the whole book.
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && read > 0 && skipped == read:
		return nil, fmt.Errorf("%w; %s", err, otherGame)
	case err != nil:
		return nil, err
	case read == 0:
		return nil, fmt.Errorf("%s:1: the book has no openings", settings.Book)
	case 10*skipped >= 9*read:
		const fault = "%w (not skipped, since %d of the %d openings are invalid); %s"
		return nil, fmt.Errorf(fault, firstBad, skipped, read, otherGame)
	case skipped > 0 && warn != nil:
		warn(fmt.Sprintf("skipped %d invalid of the book's openings, the first at %v", skipped, firstBad))
	}
	return ParseBook(text)
}

// readOpenings calls use with each opening of a file, or with what is wrong with it.
func readOpenings(ctx context.Context, path string, variant *rules.Variant, use func(Line, error) error) error {
	return textin.Read(path, func(file *textin.Text) error {
		file = file.Until(ctx)
		openings := epdOpenings(file, variant)
		if file.Format() == sniff.PGN {
			openings = pgnOpenings(file, variant)
		}
		for line, bad := range openings {
			if bad != nil && !errors.As(bad, new(*pgn.Error)) {
				return bad
			}
			if err := use(line, bad); err != nil {
				return err
			}
		}
		return nil
	})
}

func epdOpenings(file *textin.Text, variant *rules.Variant) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		for record, err := range epd.Records(file.Name, file, variant) {
			line := Line{Start: record.Position}
			if err == nil {
				err = onLine(file, record.Line, line.playable(variant))
			}
			if !yield(line, err) {
				return
			}
		}
	}
}

func pgnOpenings(file *textin.Text, variant *rules.Variant) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		for game, err := range pgn.Games(file.Name, file, pgn.Options{Variant: variant, SkipVariations: true}) {
			var line Line
			if err == nil {
				line, err = lineOf(game, variant)
				err = onLine(file, game.Line, err)
			}
			if !yield(line, err) {
				return
			}
		}
	}
}

func lineOf(game *pgn.Game, variant *rules.Variant) (Line, error) {
	if len(game.Moves) == 0 && game.Tags.Get("FEN") == "" {
		return Line{}, errors.New("the game has neither moves nor a FEN tag")
	}
	line := Line{Start: game.Start}
	for _, move := range game.Moves {
		line.Moves = append(line.Moves, move.Move)
	}
	return line, line.playable(variant)
}

// onLine gives the fault of one opening its place. It keeps nil.
func onLine(file *textin.Text, number int, fault error) error {
	if fault == nil {
		return nil
	}
	return &pgn.Error{File: file.Name, Line: number, Err: fault}
}

func (l Line) playable(variant *rules.Variant) error {
	if got := l.Start.Variant(); got != variant {
		return fmt.Errorf("the opening is for %v, not %v", got, variant)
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
