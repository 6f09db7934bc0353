package foreign

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/data/epd"
	"github.com/sparchess/spar/internal/data/filefen"
	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/data/table"
	"github.com/sparchess/spar/rules"
)

// readEPD reads a line of EPD, whose result is in c9, or else in any comment.
func (l *line) readEPD(variant *rules.Variant, text string) (err error) {
	l.epd, err = epd.Parse(variant, text)
	if err != nil {
		return err
	}
	operand := func(code string) table.Cell { return record.Field(strings.Join(l.epd.Operands(code), " ")) }
	l.isEPD = true
	l.Record[record.Result] = operand("c9")
	l.Record[record.Score] = operand("ce")
	l.Record[record.Move] = operand("sm")
	if l.Record[record.Result].Kind != table.Null {
		return nil
	}
	for _, operation := range l.epd.Operations {
		text := strings.Join(operation.Operands, " ")
		code := strings.ToLower(operation.Code)
		_, isResult := record.GameResult(text)
		if code != "result" && (!isResult || len(code) != 2 || code[0] != 'c' || !isDigit(code[1])) {
			continue
		}
		if found := l.Record[record.Result]; found.Kind != table.Null && found.Text != text {
			const fault = "both %s and %s may be the result; put it in c9"
			return fmt.Errorf(fault, record.Quote(found.Text), record.Quote(text))
		}
		l.Record[record.Result] = record.Field(text)
	}
	switch {
	case l.Record[record.Result].Kind != table.Null:
		return nil
	case l.Record[record.Score].Kind != table.Null:
		return fmt.Errorf("%w; %s", errNoLabel, record.ScoresOnlyAdvice)
	}
	return errNoLabel
}

func appendEPD(b []byte, row *labelled.Row) ([]byte, error) {
	return appendResultOperation(row.Position.AppendFEN(b), row), nil
}

// appendStandardEPD writes four fields and any checks, as the standard has it, and the rest as operations.
func appendStandardEPD(b []byte, row *labelled.Row) ([]byte, error) {
	position := &row.Position
	if position.Variant().Info().HasLead {
		return b, errors.New("standard EPD has no place for the lead; export it as epd")
	}
	b = append(b, filefen.BeforeCounters(position.FEN())...)
	b = fmt.Appendf(b, " hmvc %d; fmvn %d;", position.HalfmoveClock(), position.MoveNumber())
	if score := labelled.ForMover(row.Score, position); row.HasScore {
		if score.IsDecisive() && score.Plies() <= record.FarthestWide {
			score = eval.Score(cmp.Compare(score, 0) * (record.WideMate - score.Plies()))
		}
		b = fmt.Appendf(b, " ce %d;", score)
	}
	if row.Move != rules.NoMove {
		b = fmt.Appendf(b, " sm %s;", position.SAN(row.Move))
	}
	return appendResultOperation(b, row), nil
}

func appendResultOperation(b []byte, row *labelled.Row) []byte {
	b = append(b, ` c9 "`...)
	if result, ok := labelled.Outcome(row.Result); ok {
		b = append(b, result.String()...)
	} else {
		b = appendLabel(b, row.Result)
	}
	return append(b, "\";\n"...)
}
