package datasets

import (
	"iter"
	"math"
	"strconv"

	"github.com/sparchess/spar/rules"
)

const csvHeader = "variant,game,ply,fen,move,score,result,termination,quiet\n"

func (ex *exporter) formatLines(rows iter.Seq[*Row]) (f formatted, _ error) {
	for row := range rows {
		switch ex.format {
		case EPD:
			f.text = appendEPD(f.text, row)
		case Text:
			f.text = appendText(f.text, row)
		default:
			f.text = appendCSV(f.text, row)
		}
		f.items = append(f.items, item{
			end: len(f.text), hash: uint64(row.Position.Hash()), positions: 1, unscored: ex.format == Text && !row.HasScore,
		})
	}
	return f, nil
}

func appendEPD(b []byte, row *Row) []byte {
	b = append(row.Position.AppendFEN(b), ` c9 "`...)
	if result, ok := row.outcome(); ok {
		b = append(b, result.String()...)
	} else {
		b = appendLabel(b, row.Result)
	}
	return append(b, "\";\n"...)
}

func appendText(b []byte, row *Row) []byte {
	b = append(row.Position.AppendFEN(b), " | "...)
	b = append(strconv.AppendInt(b, int64(row.Score), 10), " | "...)
	return append(appendLabel(b, row.Result), '\n')
}

// appendCSV needs no quoting, and no cell can pass for a formula: each is a
// number or is spelled by Spar itself.
func appendCSV(b []byte, row *Row) []byte {
	b = append(append(b, row.Position.Variant().String()...), ',')
	b = append(strconv.AppendInt(b, exportedGame(row), 10), ',')
	b = append(strconv.AppendInt(b, int64(row.Ply), 10), ',')
	b = append(row.Position.AppendFEN(b), ',')
	if row.Move != rules.NoMove {
		b = append(b, row.Move.String()...)
	}
	if b = append(b, ','); row.HasScore {
		b = strconv.AppendInt(b, int64(row.Score), 10)
	}
	b = append(appendLabel(append(b, ','), row.Result), ',')
	b = append(append(b, row.Termination...), ',')
	return append(strconv.AppendBool(b, row.Quiet), '\n')
}

// exportedGame keeps apart the games of several inputs: game 7 of the third is
// 2000000000007.
func exportedGame(row *Row) int64 {
	const gamesPerInput = 1e12
	return int64(row.Input)*gamesPerInput + row.Game
}

// appendLabel always writes a decimal point, since trainers look for "1.0".
func appendLabel(b []byte, label float32) []byte {
	digits := -1
	if x := float64(label); x == math.Trunc(x) {
		digits = 1
	}
	return strconv.AppendFloat(b, float64(label), 'f', digits, 32)
}
