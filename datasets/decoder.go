package datasets

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/datasets/internal/table"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

var (
	// errStop ends a reading early, and is no failure.
	errStop = errors.New("stopped")
	// errMixed is never skipped as one bad row: the whole input is in doubt.
	errMixed = errors.New("variants cannot be mixed")
)

// decoder turns the records of one batch into rows.
type decoder struct {
	variant *rules.Variant
	options *ReadOptions
	details bool
	keep    func(*Row) bool // nil keeps all
	yield   func(*Row) bool

	row   Row
	games gameGuesser

	positions    int64 // valid ones, in files other than shards
	skipped      int64
	firstSkipped error
	labels       labelTally
}

// reject returns the error of a bad record, unless such records are skipped.
func (d *decoder) reject(err error) error {
	if !d.options.SkipInvalid || errors.Is(err, errStop) || errors.Is(err, errMixed) {
		return err
	}
	if d.skipped++; d.firstSkipped == nil {
		d.firstSkipped = err
	}
	return nil
}

func (d *decoder) wanted() bool { return d.keep == nil || d.keep(&d.row) }

func (d *decoder) emit() error {
	if !d.yield(&d.row) {
		return errStop
	}
	return nil
}

// stored decodes a row of a shard whose hash has been checked. The position is
// the costly part, so it is parsed only if the row is wanted.
func (d *decoder) stored(rec *record.Record) (err error) {
	row := &d.row
	row.Game, row.Ply = rec[record.Game].Integer, int(rec[record.Ply].Integer)
	row.Score, row.HasScore = eval.Score(rec[record.Score].Integer), rec[record.Score].Kind != table.Null
	row.Result, row.Quiet = float32(rec[record.Result].Real), rec[record.Quiet].Integer != 0
	row.Termination, row.Move = rules.Termination(rec[record.Termination].Text), rules.NoMove
	if !d.wanted() {
		return nil
	}
	if err := d.checkVariant(rec[record.Variant].Text); err != nil {
		return err
	}
	if row.Position, err = d.variant.ParseFEN(rec[record.FEN].Text); err != nil {
		return err
	}
	if move := rec[record.Move]; move.Kind != table.Null {
		if row.Move, err = row.Position.ParseMove(move.Text); err != nil {
			return err
		}
	}
	return d.emit()
}

// foreign checks and decodes a record from any other file. Its number stands in
// for a game that it does not name.
func (d *decoder) foreign(rec *record.Record, number int64, moverScore bool) error {
	if err := d.checkVariant(rec[record.Variant].String()); err != nil {
		return err
	}
	if err := d.readPosition(rec); err != nil {
		return err
	}
	if err := d.readLabels(rec, moverScore); err != nil {
		return err
	}
	row := &d.row
	if game := rec[record.Game]; game.Kind != table.Null {
		row.Game = record.ParseGame(game)
	} else {
		d.games.assign(row, number)
	}
	d.labels.add(row)
	if !d.wanted() {
		return nil
	}
	return d.emit()
}

func (d *decoder) checkVariant(name string) error {
	if name == "" || name == d.variant.String() {
		return nil
	}
	variant, err := rules.ParseVariant(name)
	if err == nil && variant != d.variant {
		return fmt.Errorf("this is %s, not %s, and %w", variant, d.variant, errMixed)
	}
	return err
}

func (d *decoder) readPosition(rec *record.Record) (err error) {
	row := &d.row
	if row.Position, err = d.variant.ParseFEN(rec[record.FEN].String()); err != nil {
		return err
	}
	d.positions++
	row.Move = rules.NoMove
	if move := rec[record.Move].String(); move != "" {
		if row.Move, err = row.Position.ParseSAN(move); err != nil {
			return err
		}
	}
	row.Ply = plyOf(&row.Position)
	if ply := rec[record.Ply]; ply.Kind != table.Null {
		row.Ply, err = record.ParseWhole(record.Ply, ply, 0, math.MaxInt32)
	}
	return err
}

// plyOf gives a position's ply as its move number has it.
func plyOf(position *rules.Position) int { return 2*(position.MoveNumber()-1) + int(position.Turn()) }

func (d *decoder) readLabels(rec *record.Record, moverScore bool) (err error) {
	row := &d.row
	if row.Result, err = record.ParseResult(rec[record.Result]); err != nil {
		return err
	}
	if d.options.SideToMove && row.Position.Turn() == rules.Second {
		row.Result = 1 - row.Result
	}

	row.Score, row.HasScore = 0, rec[record.Score].Kind != table.Null
	if row.HasScore {
		score, err := record.ParseWhole(record.Score, rec[record.Score], -int(eval.Mate), int(eval.Mate))
		if err != nil {
			return err
		}
		row.Score = eval.Score(score)
		if moverScore || d.options.SideToMove || d.options.ScoresSideToMove {
			row.Score = forMover(row.Score, &row.Position)
		}
	}

	row.Termination = parseTermination(rec[record.Termination].Text)
	row.Quiet = row.looksQuiet()
	if quiet := rec[record.Quiet]; quiet.Kind != table.Null {
		stated, err := record.ParseBool(record.Quiet, quiet)
		row.Quiet = row.Quiet && stated
		return err
	}
	return nil
}

// parseTermination takes the words of other tools as unknown.
func parseTermination(text string) rules.Termination {
	for _, termination := range terminations {
		if len(text) == len(termination) && strings.EqualFold(text, string(termination)) {
			return termination
		}
	}
	return rules.Unknown
}
