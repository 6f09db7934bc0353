package datasets

import (
	"errors"
	"fmt"
	"math"

	"github.com/sparchess/spar/datasets/internal/foreign"
	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/data/filefen"
	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/data/table"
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
	scale   record.Scale
	details bool
	keep    func(*Row) bool // nil keeps all
	yield   func(*Row) bool

	row     Row
	unnamed regrouper

	inputTally
	scales scaleTally
}

// Reject returns the error of a bad record, unless such records are skipped.
func (d *decoder) Reject(err error) error {
	if !d.options.SkipInvalid || errors.Is(err, errStop) || errors.Is(err, errMixed) {
		return err
	}
	d.scales.reject(err)
	d.skipped++
	if d.firstSkipped == nil {
		d.firstSkipped = err
	}
	return nil
}

func (d *decoder) wanted() bool {
	d.games.add(&d.row)
	return d.keep == nil || d.keep(&d.row)
}

func (d *decoder) emit() error {
	d.view.Add(&d.row)
	d.labels.Add(&d.row)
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
	row.Position, err = d.variant.ParseFEN(rec[record.FEN].Text)
	if err != nil {
		return err
	}
	if move := rec[record.Move]; move.Kind != table.Null {
		row.Move, err = row.Position.ParseMove(move.Text)
		if err != nil {
			return err
		}
	}
	return d.emit()
}

// Entry checks and decodes a line or row of any other file.
func (d *decoder) Entry(entry foreign.Entry) error {
	if err := d.checkVariant(entry.Record[record.Variant].String()); err != nil {
		return err
	}
	if err := d.readPosition(entry); err != nil {
		return err
	}
	if err := d.readLabels(entry); err != nil {
		return err
	}
	row := &d.row
	if game := entry.Record[record.Game]; game.Kind != table.Null {
		row.Game = record.ParseGame(game)
	} else {
		d.unnamed.assign(row, entry.Number, !d.options.ScoresOnly)
	}
	return d.offer()
}

// Row takes a row that its format has decoded.
func (d *decoder) Row(row *Row) error {
	if err := d.checkVariant(row.Position.Variant().ID()); err != nil {
		return err
	}
	row.Input = d.row.Input
	d.row = *row
	d.row.Quiet = labelled.LooksQuiet(&d.row)
	if d.options.ScoresOnly {
		if !row.HasScore {
			return nil
		}
		d.row.Result = expectedResult(row.Score)
	}
	return d.offer()
}

// Remarks gives the counts that a format keeps for its warnings.
func (d *decoder) Remarks() *foreign.Remarks { return &d.remarks }

func (d *decoder) offer() error {
	if !d.wanted() {
		return nil
	}
	return d.emit()
}

func (d *decoder) checkVariant(name string) error {
	if name == "" || name == d.variant.ID() || name == d.variant.String() {
		return nil
	}
	variant, err := rules.ParseVariant(name)
	if err == nil && variant != d.variant {
		return fmt.Errorf("this is %s, not %s, and %w", variant.ID(), d.variant.ID(), errMixed)
	}
	return err
}

func (d *decoder) readPosition(entry foreign.Entry) (err error) {
	row, rec := &d.row, entry.Record
	if entry.Position != nil {
		row.Position = *entry.Position
	} else {
		row.Position, err = filefen.Parse(d.variant, rec[record.FEN].String())
	}
	if err != nil {
		return err
	}
	row.Move = rules.NoMove
	if move := rec[record.Move].String(); move != "" {
		row.Move, err = row.Position.ParseSAN(move)
		if err != nil {
			return err
		}
	}
	row.Ply = foreign.PlyOf(&row.Position)
	if ply := rec[record.Ply]; ply.Kind != table.Null {
		row.Ply, err = record.ParseWhole(record.Ply, ply, 0, math.MaxInt32)
	}
	return err
}
