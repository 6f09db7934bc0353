package foreign

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/data/table"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
)

// Stockfish's .plain gives each field of a position a line, and ends it with "e".
// The score and the result, which is 1, 0 or -1, are the side to move's.

// A Pawn is worth this much in .plain, as Stockfish's tools and nnue-pytorch take it.
const plainPawn, centipawns = 208, 100

// maxPlainLines is far more than a position has, so that a file without an "e" ends soon.
const maxPlainLines = 1000

// FromPlain converts a score of .plain to centipawns.
func FromPlain(score eval.Score) eval.Score { return rescale(score, centipawns, plainPawn) }

// rescale leaves forced wins as they are, and makes none.
func rescale(score eval.Score, to, from float64) eval.Score {
	if score.IsDecisive() {
		return score
	}
	return record.FromPawns(float64(score) * to / from / centipawns)
}

// stockfishScore gives a row's score for the side to move, in the units of .plain.
func stockfishScore(row *labelled.Row) eval.Score {
	return rescale(labelled.ForMover(row.Score, &row.Position), plainPawn, centipawns)
}

// moverResult gives a row's result as 1, 0 or -1 for the side to move.
func moverResult(row *labelled.Row) (int, error) {
	halves, err := halfPoints(row.Result)
	return (int(halves) - 1) * labelled.Favoured(row.Position.Turn()), err
}

var errNoMove = errors.New("it has no move, and the format needs one; export it as bullet or text")

func appendPlain(b []byte, row *labelled.Row) ([]byte, error) {
	result, err := moverResult(row)
	if err != nil {
		return b, err
	}
	if row.Move == rules.NoMove {
		return b, errNoMove
	}
	b = append(row.Position.AppendFEN(append(b, "fen "...)), "\nmove "...)
	b = append(append(b, row.Move.String()...), "\nscore "...)
	b = append(strconv.AppendInt(b, int64(stockfishScore(row)), 10), "\nply "...)
	b = append(strconv.AppendInt(b, int64(row.Ply), 10), "\nresult "...)
	return append(strconv.AppendInt(b, int64(result), 10), "\ne\n"...), nil
}

// plainStart finds the first line of a position.
var plainStart = regexp.MustCompile(`^\s*fen\s+\S+/\S+\s+[wb]\s`)

// plainBatch is a table whose positions are chess, unless Fairy-Stockfish's tools wrote it.
type plainBatch struct {
	*tableBatch
	given *rules.Variant
}

func (b plainBatch) Variant() *rules.Variant {
	if b.given != nil {
		return b.given
	}
	if chess := chessOf(nil, b); CountValid(b, chess) > 0 {
		return chess
	}
	return nil
}

// splitPlain starts at the current line.
func (s *Splitter) splitPlain(lines *textin.Lines) error {
	var (
		rec   record.Record
		bad   error
		start int // the line of the position being read, or 0
	)
	cutter := tableCutter{splitter: s, wrap: func(b *tableBatch) Batch {
		b.isPlain = true
		return plainBatch{b, s.Variant}
	}}
	for more := true; more; more = lines.Scan() {
		line := strings.TrimSpace(lines.Text())
		if isFiller(line) {
			continue
		}
		start = cmp.Or(start, lines.Number())
		if lines.Number()-start > maxPlainLines {
			const fault = `%s:%d: this position has no closing "e" within %d lines`
			return fmt.Errorf(fault, lines.Name(), start, maxPlainLines)
		}
		cutter.batch.bytes += len(line)
		if line != "e" {
			if bad == nil {
				bad = readPlainField(&rec, line)
			}
			continue
		}
		if err := cutter.add(&rec, onLine(lines.Name(), start), bad); err != nil {
			return err
		}
		rec, bad, start = record.Record{}, nil, 0
	}
	if err := cutter.flush(); err != nil {
		return err
	}
	if start != 0 && lines.Err() == nil {
		return fmt.Errorf(`%s:%d: the file is cut short: this position has no closing "e"`, lines.Name(), start)
	}
	return lines.Err()
}

func readPlainField(rec *record.Record, line string) error {
	end := blanks.find(line, 0)
	key, value := line[:end], blanks.trimLeft(line[end:])
	columns := [...]record.Column{record.FEN, record.Move, record.Score, record.Ply, record.Result}
	i := slices.IndexFunc(columns[:], func(column record.Column) bool { return column.String() == key })
	if i < 0 {
		return fmt.Errorf("%s is no line of .plain, want fen, move, score, ply, result or e", record.Quote(line))
	}
	switch column := columns[i]; {
	case rec[column].Kind != table.Null:
		return fmt.Errorf(`the position has a second %s; is its closing "e" missing?`, key)
	case column == record.Result:
		halves := slices.Index([]string{"-1", "0", "1"}, value)
		if halves < 0 {
			return fmt.Errorf("result is %s, want 1, 0 or -1", record.Quote(value))
		}
		rec[column] = record.Field([...]string{"0-1", "1/2", "1-0"}[halves])
	case column != record.Move || !slices.Contains([]string{"0000", "(none)", "a1a1"}, value):
		rec[column] = record.Field(value)
	}
	return nil
}
