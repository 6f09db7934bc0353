package datasets

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/datasets/internal/foreign"
	"github.com/sparchess/spar/datasets/internal/record"
	"github.com/sparchess/spar/internal/sniff"
	"github.com/sparchess/spar/internal/textin"
)

// decodeText reads text that is in memory, passing over its bad records.
func decodeText(text string) ([]Row, error) { return decodeAs("", text) }

func decodeAs(format ExportFormat, text string) (rows []Row, err error) {
	options := &ReadOptions{SkipInvalid: true}
	d := &decoder{variant: chess, options: options, scale: must(record.ParseScale("")), yield: func(row *Row) bool {
		rows = append(rows, *row)
		return true
	}}
	s := foreign.Splitter{Format: sniff.Format(format), Emit: func(b foreign.Batch) error { return b.Decode(chess, d) }}
	err = s.Split(textin.Raw("fuzz", strings.NewReader(text)))
	return rows, err
}

// wantStorable checks that whatever was read is a row that a dataset can hold,
// and that reads back the same from an export.
func wantStorable(t *testing.T, rows []Row) {
	t.Helper()
	for _, row := range rows {
		if err := (&referee{imported: true}).checkLabels(&row); err != nil {
			t.Fatalf("%s: %v", describe(row), err)
		}
		again, err := decodeText(csvHeader + csvLine(row))
		if err != nil || !slices.Equal(again, []Row{row}) {
			t.Fatalf("%sreads back as %d other rows, %v", describe(row), len(again), err)
		}
	}
}

func FuzzLabelledLines(f *testing.F) {
	for _, label := range []string{` c9 "1-0"; ce 3; sm Kh1;`, ` [0,5] -3`, ` | 35 | 1.0`, `; ½-½`, ` 1`, "\t3\t0.25 # note"} {
		f.Add("Title\n" + trapFEN + label + "\r\n" + secondFEN + label)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rows, _ := decodeText(text)
		wantStorable(t, rows)
	})
}

func FuzzCSV(f *testing.F) {
	f.Add(csvHeader + "chess,3,7," + trapFEN + ",g1h1,-900,0.0,checkmate,true\n")
	f.Add("sep=;\nResult;\"FEN\";Game ID;Note\n0,5;" + secondFEN + ";abc;\"two\nlines\"\n;;\n")
	f.Fuzz(func(t *testing.T, text string) {
		rows, _ := decodeText(text)
		wantStorable(t, rows)
	})
}

func FuzzShard(f *testing.F) {
	f.Add(tinyShard())
	// Without its seal, damage gets through to the Parquet reader.
	f.Add(bytes.Replace(tinyShard(), []byte("spar-dataset"), []byte("another-tool"), 1))
	f.Fuzz(func(t *testing.T, data []byte) {
		rows, _ := decodeParquet(data, chess)
		wantStorable(t, rows)
	})
}
