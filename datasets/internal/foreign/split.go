package foreign

import (
	"cmp"
	"errors"
	"io"

	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/sniff"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
)

const (
	// BatchRows is small enough for a worker's cache, and fixed so that nothing
	// depends on the number of workers.
	BatchRows = 4096
	// roomyRows leaves a batch room to finish its last game.
	roomyRows = BatchRows + BatchRows/8
	// maxBadGames ends a batch of games that cannot be read.
	maxBadGames = BatchRows / 4
	// maxTitleLines is how many lines of prose may stand above the data.
	maxTitleLines = 20
)

// A Batch is a piece of an input.
type Batch interface {
	// Size counts its positions, and its games if they are plain to see.
	Size() (games, positions int64)
	// Variant is the game that it names, or nil.
	Variant() *rules.Variant
	// FENs lists its positions, unchecked, as they would be cut out for a game.
	FENs(*rules.Variant) []string
	Decode(*rules.Variant, Sink) error
}

// A Sink takes what a batch holds. An error that it returns goes back to Reject.
type Sink interface {
	// Entry takes a position whose labels are still as the file spells them.
	Entry(Entry) error
	// Row takes a row that the format has checked, and works out Quiet.
	Row(*labelled.Row) error
	// Reject returns the error of one bad item, or nil if reading is to go on.
	Reject(error) error
	// Remarks is where a batch of games counts what it notices.
	Remarks() *Remarks
}

// An Entry is one line or row of a file.
type Entry struct {
	*record.Record
	// Position, if set, stands in for the record's FEN.
	Position *rules.Position
	// Number counts the entries of an input.
	Number int64
	// MoverScore and MoverResult say that the format defines them for the side to move.
	MoverScore, MoverResult bool
	// StockfishUnits says that a Pawn is 208, and not 100.
	StockfishUnits bool
}

// A Splitter cuts one input into batches.
type Splitter struct {
	// Variant is that of games that name none.
	Variant *rules.Variant
	// Format, if set, is the input's format.
	Format sniff.Format
	// ScoresOnly says that no result is needed, and ScoresFirstPlayer that scores
	// are the first player's whatever the format says.
	ScoresOnly, ScoresFirstPlayer bool
	// Constants are columns that a table has beside its file's own.
	Constants []Constant
	// SizesOnly and OrderOnly say that the batches will only be measured, or
	// shown to a [GameOrder].
	SizesOnly, OrderOnly bool
	// GamesOnly lets them also lack a row that has the game of the row before.
	GamesOnly bool
	Emit      func(Batch) error

	next int64 // numbers the entries, or the games, through all of an archive
}

// CountValid counts the positions of a batch that are valid in a game.
func CountValid(b Batch, variant *rules.Variant) (valid int) {
	for _, fen := range b.FENs(variant) {
		if _, err := variant.ParseFEN(fen); err == nil {
			valid++
		}
	}
	return valid
}

// Stated gives the format that the user states for a file, or else that its ending does.
func (s *Splitter) Stated(ending string) sniff.Format {
	return cmp.Or(s.Format, sniff.ByEnding(ending))
}

// HasNoMark reports whether a format is binary, and may begin like any other file.
func HasNoMark(format sniff.Format) bool { return format == sniff.Viri || format == sniff.Bullet }

// Split splits an unpacked file other than Parquet. Its content tells its format, if it can.
func (s *Splitter) Split(raw *textin.Text) error {
	format := s.Stated(raw.Ext)
	switch {
	case !HasNoMark(format) && raw.Mark() == sniff.Binpack:
		format = sniff.Binpack
	case format == sniff.Binpack && s.Format == "":
		format = raw.Format()
	}
	switch format {
	case sniff.Binpack:
		return s.splitBinpack(raw)
	case sniff.Viri:
		return s.splitViri(raw)
	case sniff.Bullet:
		return s.splitBullet(raw)
	}
	text, err := raw.Decoded()
	if err != nil {
		return err
	}
	if s.Format != "" {
		text.Ext = "." + string(s.Format) // which settles what the content leaves open
	}
	if text.Format() == sniff.PGN {
		return s.splitPGN(text)
	}
	return s.splitByLines(text)
}

// splitByLines looks under any titles for a header, or the first position.
func (s *Splitter) splitByLines(text *textin.Text) error {
	lines := textin.NewLines(text.Name, text)
	var firstTitle error
	for titles := 0; titles <= maxTitleLines && lines.Scan(); {
		line := lines.Text()
		if header, separator, ok := splitHeader(line); ok {
			return s.splitCSV(lines, header, separator)
		}
		switch {
		case isFiller(line):
		case plainStart.MatchString(line):
			return s.splitPlain(lines)
		case !isTitle(line):
			return s.splitLines(lines)
		default:
			titles++
			firstTitle = cmp.Or(firstTitle,
				lines.Errorf("%s is no labelled position, nor a header with a fen column", record.Quote(line)))
		}
	}
	return cmp.Or(lines.Err(), firstTitle)
}

// endsBefore reports whether a full batch of positions may end between two FENs.
// Games that a file does not name are found within batches, so it should end with
// a game, and only a new game has more men than the position before.
func endsBefore(rows int, last, next string) bool {
	men := func(fen string) (n int) {
		for i := 0; i < len(fen) && !blanks[fen[i]]; i++ {
			if isLetter(fen[i]) {
				n++
			}
		}
		return n
	}
	return rows >= 2*BatchRows || men(blanks.trimLeft(next)) > men(last)
}

// splitBy emits the batches that next returns, the last of which comes with an
// error: io.EOF if all is well.
func (s *Splitter) splitBy(next func() (Batch, error)) error {
	for {
		b, err := next()
		emitErr := s.emit(b)
		switch {
		case emitErr != nil:
			return emitErr
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
	}
}

// emit counts a batch and hands it over, unless it is empty.
func (s *Splitter) emit(b Batch) error {
	items := cmp.Or(b.Size())
	if items == 0 {
		return nil
	}
	s.next += items
	return s.Emit(b)
}
