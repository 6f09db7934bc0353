package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/sparchess/spar/datasets/internal/foreign"
	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/data/table"
	"github.com/sparchess/spar/rules"
)

func (d *decoder) readLabels(entry foreign.Entry) error {
	scoreErr := d.readScore(entry)
	if scoreErr != nil && d.options.ScoresOnly {
		return scoreErr
	}
	// Of two bad labels, the result says more of what is wrong with the file.
	if err := d.readResult(entry); err != nil {
		return err
	}
	if scoreErr != nil {
		return scoreErr
	}
	row, rec := &d.row, entry.Record
	row.Termination = record.ParseTermination(rec[record.Termination].Text, d.variant)
	row.Quiet = labelled.LooksQuiet(row)
	if quiet := rec[record.Quiet]; quiet.Kind != table.Null {
		stated, err := record.ParseBool(record.Quiet, quiet)
		row.Quiet = row.Quiet && stated
		return err
	}
	return nil
}

func (d *decoder) readScore(entry foreign.Entry) (err error) {
	row, options := &d.row, d.options
	forMover := entry.MoverScore && !options.ScoresFirstPlayer || options.scoresForMover()
	moverFavoured := 1
	if !forMover {
		moverFavoured = labelled.Favoured(row.Position.Turn())
	}
	score, mate := entry.Record[record.Score], entry.Record[record.Mate]
	row.Score, row.HasScore, err = record.ParseScore(score, mate, options.ScoresInPawns, moverFavoured)
	// A mate in 0 where play goes on does not say who wins.
	if max(row.Score, -row.Score) == eval.Mate && len(row.Position.LegalMoves()) > 0 {
		if x, _ := record.Number(score); x == 0 {
			row.Score, row.HasScore = 0, false
		}
	}
	if entry.StockfishUnits && !options.ScoresInPawns {
		row.Score = foreign.FromPlain(row.Score)
	}
	if forMover {
		row.Score = labelled.ForMover(row.Score, &row.Position)
	}
	if row.HasScore {
		d.remarks.MoverScores = d.remarks.MoverScores || entry.MoverScore
		d.spelledScores = true
	}
	return err
}

func (d *decoder) readResult(entry foreign.Entry) error {
	row := &d.row
	if d.options.ScoresOnly {
		if !row.HasScore {
			return errors.New("the score is missing, and --scores-only needs one")
		}
		row.Result = expectedResult(row.Score)
		d.scales.accept(row.Result, true)
		return nil
	}
	result, certain, err := d.scale.ParseResult(entry.Record[record.Result])
	if err != nil {
		return err
	}
	d.scales.accept(result, certain)
	d.spelledResults = d.spelledResults || !entry.MoverResult
	row.Result = result
	if (entry.MoverResult || d.options.SideToMove) && row.Position.Turn() == rules.Second {
		row.Result = 1 - result
	}
	return nil
}

// expectedResult is the share of the point that a score promises, on Elo's curve.
func expectedResult(score eval.Score) float32 {
	const centipawnsToTenfoldOdds = 400
	if score.IsDecisive() {
		return float32(max(cmp.Compare(score, 0), 0))
	}
	return float32(1 / (1 + math.Pow(10, -float64(score)/centipawnsToTenfoldOdds)))
}

// scaleTally tells a stray label from a batch whose labels are on another scale.
// Skipping those would keep the ones that merely look right, such as a draw of 1.
type scaleTally struct {
	accepted, certain int
	seen              [3]bool // a loss, a draw and a win
	results, scores   misfits
}

type misfits struct {
	count int
	first error
}

func (t *scaleTally) accept(result float32, certain bool) {
	t.accepted++
	if certain {
		t.certain++
	}
	t.seen[int(2*result)] = true
}

func (t *scaleTally) reject(err error) {
	if misfit, ok := errors.AsType[*record.ScaleError](err); ok {
		m := &t.results
		if misfit.Column == record.Score {
			m = &t.scores
		}
		m.count, m.first = m.count+1, cmp.Or(m.first, err)
	}
}

// fault is the error that skipping must not hide, if there is one.
func (t *scaleTally) fault() error {
	var first error
	switch {
	case t.results.count > t.accepted, t.results.count > t.certain && t.seen != [3]bool{true, true, true}:
		first = t.results.first
	case t.scores.count > 1 && 10*t.scores.count > t.accepted:
		first = t.scores.first
	default:
		return nil
	}
	return fmt.Errorf("%w (%s)", first, notSkipped)
}

const notSkipped = "not skipped, since the whole file is in doubt"
