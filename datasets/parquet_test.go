package datasets

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/internal/testenv"
)

func parquetOf[T any](t *testing.T, rows ...T) string {
	t.Helper()
	var file bytes.Buffer
	check(parquet.Write(&file, rows))
	return writeFile(t, "a.parquet", file.String())
}

func TestForeignParquet(t *testing.T) {
	type narrow struct {
		Tags   []string `parquet:"tags,list"`
		Result *float64 `parquet:"Result,optional"`
		Score  *int16   `parquet:"SCORE,optional"`
		FEN    []byte   `parquet:"Fen"`
		Game   uint32   `parquet:"game"`
	}
	want := []Row{rowOf(trapFEN, 0.5, -35), rowOf(secondFEN, 1)}
	want[1].Game = 1 << 31
	path := parquetOf(t,
		narrow{[]string{"a", "b"}, new(0.5), new(int16(-35)), []byte(trapFEN), 0},
		narrow{nil, new(1.0), nil, []byte(secondFEN), 1 << 31})
	wantRows(t, must(tryRows(t, asChess, path)), want)

	piped := ReadOptions{Variant: chess, Stdin: strings.NewReader(gzipped(string(must(os.ReadFile(path)))))}
	wantRows(t, must(tryRows(t, piped, "-")), want)
}

// The library would read each of these as a zero, or wrap it round.
func TestForeignParquetIsNeverReadAsZero(t *testing.T) {
	type unlabelled struct{ FEN string }
	type nested struct {
		FEN    string
		Result []float32
	}
	type wide struct {
		FEN    string
		Score  float64
		Result *float32
	}
	for want, path := range map[string]string{
		`no "result" column`:           parquetOf(t, unlabelled{trapFEN}),
		"it is nested":                 parquetOf(t, nested{trapFEN, []float32{1}}),
		"row 2: the result is missing": parquetOf(t, wide{trapFEN, 0, new(float32(1))}, wide{trapFEN, 0, nil}),
		`row 1: score is "0.5"`:        parquetOf(t, wide{trapFEN, 0.5, new(float32(1))}),
		`row 1: score is "4.29`:        parquetOf(t, wide{trapFEN, 1 << 32, new(float32(1))}),
	} {
		_, err := tryRows(t, asChess, path)
		wantError(t, err, "a.parquet: ", want)
	}
}

// duckDB runs SQL in a folder, and returns the result as bare CSV.
func duckDB(t *testing.T, dir, sql string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "duckdb"), "-csv", "-noheader", "-c", sql)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %s", sql, err, out)
	}
	return strings.ReplaceAll(string(out), "\r\n", "\n")
}

func TestDuckDBReadsOurShardsInMidRun(t *testing.T) {
	dir := t.TempDir()
	w := must(openWriter(t.Context(), dir, testRecipe(variantNamed("princes+sixpoint")), 100, nil))
	defer w.Close()
	for _, games := range []store.Range{{First: 0, Count: 2}, {First: 2, Count: 2}} {
		check(w.Commit(randomShard(variantNamed("princes+sixpoint"), games)))
	}
	if got := csvHeader + duckDB(t, dir, "FROM '*.parquet'"); got != exported(t, ExportSettings{Format: CSV}, dir) {
		t.Errorf("DuckDB reads other rows:\n%.300s", got)
	}

	// A filter makes it trust the footers' statistics.
	matches := 0
	for _, row := range readRows(t, dir) {
		if row.Game == 3 && row.Ply > 10 && row.Quiet && row.Score != 0 {
			matches++
		}
	}
	got := duckDB(t, dir, "SELECT count(*) FROM '*.parquet' WHERE game = 3 AND ply > 10 AND quiet AND score <> 0 AND fen > '1' AND variant = 'princes+sixpoint'")
	if want := fmt.Sprintln(matches); got != want || matches == 0 {
		t.Errorf("DuckDB counts %q, want %q", got, want)
	}
}

func TestWeReadWhatDuckDBWrites(t *testing.T) {
	testenv.Slow(t)
	skipIfShort(t)
	dir := newDataset(t, chess, 3)
	const shards = " FROM '*.parquet'"
	for name, c := range map[string]struct{ query, options string }{
		"as it is": {"SELECT *" + shards, ""},
		"other widths": {`SELECT quiet::TINYINT quiet, result::DOUBLE "Result", score::BIGINT score, ply::UTINYINT ply, game::USMALLINT game,
			[1, 2] extra, fen, move, termination, variant` + shards, ", COMPRESSION zstd"},
		"decimals": {"SELECT * REPLACE (result::DECIMAL(2,1) AS result, score::DECIMAL(38,2) AS score, game::HUGEINT AS game)" + shards, ", COMPRESSION lz4"},
		"words": {"SELECT * REPLACE (CASE result WHEN 1 THEN '1-0' WHEN 0 THEN '0-1' ELSE '1/2-1/2' END AS result)" + shards,
			", COMPRESSION gzip"},
		"version 2": {"SELECT *" + shards, ", PARQUET_VERSION v2, COMPRESSION brotli"},
	} {
		t.Run(name, func(t *testing.T) {
			out := filepath.Join(t.TempDir(), "out.parquet")
			duckDB(t, dir, fmt.Sprintf("COPY (%s) TO '%s' (FORMAT parquet%s)", c.query, out, c.options))
			wantRows(t, readRows(t, filepath.Dir(out)), readRows(t, dir))
		})
	}
}
