package datasets

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"

	"github.com/sparchess/spar/datasets/internal/foreign"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
)

// The board holds "1/2" and the counters are "0 1": neither is a label.
const (
	trapBoard = "5rk1/2q2ppp/8/8/8/8/6PP/6K1 w - -"
	trapFEN   = trapBoard + " 0 1"
	secondFEN = "5rk1/2q2ppp/8/8/8/8/6PP/6K1 b - - 3 40"
)

var asChess = ReadOptions{Variant: chess}

func rowOf(fen string, result float32, score ...eval.Score) Row {
	row := Row{Position: must(chess.ParseFEN(fen)), Result: result, Termination: rules.Unknown, Quiet: true}
	row.Ply = foreign.PlyOf(&row.Position)
	if len(score) > 0 {
		row.Score, row.HasScore = score[0], true
	}
	return row
}

func TestLabelledLines(t *testing.T) {
	loss, draw, win, scored := rowOf(trapFEN, 0), rowOf(trapFEN, 0.5), rowOf(trapFEN, 1), rowOf(trapFEN, 0.5, -35)
	for line, want := range map[string]Row{
		trapFEN + ` 0-1`:                      loss,
		trapFEN + ` 0`:                        loss,
		trapBoard + ` 1`:                      win,
		trapBoard + ` 0,5`:                    draw,
		trapFEN + ` 0,5`:                      draw,
		trapFEN + ` ½–½`:                      draw,
		trapFEN + `; 1 - 0`:                   win,
		trapFEN + ` 1-0 # resigned`:           win,
		trapFEN + ` "1-0";`:                   win,
		trapFEN + `; 0-1`:                     loss,
		trapFEN + `;0,5`:                      draw,
		trapFEN + `;-35;0,5`:                  scored,
		trapFEN + `,0`:                        loss,
		trapFEN + "\t1":                       win,
		trapFEN + "\t-35\t0.5":                scored,
		`"` + trapFEN + `","0,5"`:             draw,
		trapFEN + ` [0.5] -35`:                scored,
		trapFEN + `; [1,0]`:                   win,
		trapFEN + ` [0.25]`:                   rowOf(trapFEN, 0.25),
		trapFEN + ` | -35 | 0.5`:              scored,
		trapFEN + `|+35|1/2-1/2`:              rowOf(trapFEN, 0.5, 35),
		trapFEN + ` | none | 1.0`:             win,
		trapBoard + ` C9 "0-1"`:               loss,
		trapBoard + ` c0 "a; 1-0"; c9 "1/2";`: draw,
		trapFEN + ` hmvc 7; c9 "0-1";`:        rowOf(trapBoard+" 7 1", 0),
		secondFEN + ` ce 900; c9 "0-1";`:      rowOf(secondFEN, 0, -900),
		secondFEN[:len(trapBoard)] + ` hmvc 3; fmvn 40; c9 "0-1";`: rowOf(secondFEN, 0),
	} {
		t.Run(line, func(t *testing.T) {
			rows, err := tryRows(t, asChess, writeFile(t, "a.txt", line))
			if err != nil {
				t.Fatal(err)
			}
			wantRows(t, rows, []Row{want})
		})
	}
}

func TestBadLinesAreNamedOrCounted(t *testing.T) {
	for line, cause := range map[string]string{
		trapFEN:                       "has no result",
		trapBoard + ` bm Kh1;`:        "has no result",
		trapFEN + ` 2-0`:              `result is "2-0"`,
		trapFEN + ` 0.5 35`:           `result is "0.5 35"`,
		trapFEN + ` -1`:               `result is "-1"`,
		trapFEN + ` [0.5`:             "no closing bracket",
		trapFEN + ` | 0.5 | 35`:       `result is "35"`,
		trapFEN + ` | 0.35 | 1`:       "whole number of centipawns",
		trapFEN + ` | 2,000 | 1`:      `score is "2,000"`,
		trapFEN + ` | 99999 | 1`:      `score is "99999"`,
		trapFEN + ` | 1 | 1 | 1`:      "too many fields",
		trapFEN + `,1,0`:              "may be a result, or a score and a result",
		"8/8/8/8/8/8/8/8 w - - 0 1 1": "bad chess FEN",
		"Total: 2 positions":          "is not a position",
	} {
		good := trapFEN + " 0-1\n"
		path := writeFile(t, "a.txt", good+"\n"+line+"\n"+good)
		_, err := tryRows(t, asChess, path)
		wantError(t, err, "a.txt:3: ", cause)

		rows, skipped, err := scanAll(t, open(t, ReadOptions{Variant: chess, SkipInvalid: true}, path), ScanOptions{})
		if len(rows) != 2 || skipped != 1 || err != nil {
			t.Errorf("%s: %d rows and %d skipped, %v; want 2 and 1", line, len(rows), skipped, err)
		}
	}
}

func TestAScoreIsNotTakenForAMissingResult(t *testing.T) {
	for _, label := range []string{" | 1", " | 0 |"} {
		_, err := tryRows(t, asChess, writeFile(t, "a.txt", trapFEN+" | 35 | 0.5\n"+trapFEN+label))
		wantError(t, err, "a.txt:2: the line has one number")
	}
}

func TestBadFirstLineIsNotTakenForATitle(t *testing.T) {
	for _, line := range []string{"8/8/8 w - - 0 1 1", "8/8/8/8/8/8/8/8", `oops c9 "1-0";`, "oops [0.5] 3", "oops | 3 | 1.0", "oops 0-1"} {
		_, err := tryRows(t, asChess, writeFile(t, "a.txt", line+"\n"+trapFEN+" 0-1"))
		wantError(t, err, "a.txt:1: ")
	}
}

func TestTables(t *testing.T) {
	want := []Row{rowOf(trapFEN, 0.5, -35), rowOf(secondFEN, 0)}
	want[1].Game = 1
	for name, table := range map[string]string{
		"plain":            "fen,score,result\nA,-35,0.5\nB,,0\n",
		"reordered":        "Result\tNotes\t FEN \tScore (cp)\n½-½\t\tA\t-35\n0-1\tx\tB\n",
		"european":         "sep=;\nMy positions;;\n;;\nFEN;Eval;WDL\nA;-35,0;0,5\n;;\nB;NA;0\n",
		"quoted":           "\"fen\",\"note\",\"score\",\"result\"\n\"A\",\"two\n# lines\",\"-35\",\"0,5\"\n# remark\nB,,,0,,\n",
		"joined":           "fen,score,result\nA,-35,0.5\nfen,score,result\nB,,0\n",
		"header over bars": "fen | score | result\nA | -35 | 0.5\nB | | 0\n",
		"float games":      "game,fen,score,result\n0.0,A,-35,0.5\n1.0,B,,0\n",
		"pandas index":     ",fen,score,result\n0,A,-35.0,0.5\n1,B,,0.0\n",
	} {
		t.Run(name, func(t *testing.T) {
			table = strings.NewReplacer("NA", "NA", "A", trapFEN, "B", secondFEN).Replace(table)
			rows, err := tryRows(t, asChess, writeFile(t, "a.csv", table))
			if err != nil {
				t.Fatal(err)
			}
			wantRows(t, rows, want)
		})
	}
}

func TestBadTables(t *testing.T) {
	for table, want := range map[string]string{
		"fen,score\nA,1\n":                    `a.csv:1: no "result" column`,
		"fen,result,Result\nA,1,0\n":          `two columns are called "result"`,
		"board,result\n":                      "a.csv:1: \"board,result\" is no labelled position",
		"eval,fen,result\n1,A,1\n#REF!,A,0\n": `a.csv:3: score is "#REF!"`,
		"fen,result\n":                        "holds no positions",
		"fen,result\nA,1\n\nA,\n":             "a.csv:4: the result is missing",
		"```\nvariant,fen,result\nchess,A,1\n```\nHope it helps, bye\n": `a.csv:5: "Hope it helps,bye" is no row of the table`,
		"fen,result\nA,0,5\n":                             "a.csv:2: the row has 3 fields",
		"fen,result,note\nA,1,\"oops\nA,1,\nA,1,\n":       "a.csv:2: a quote opens here",
		"fen,result,variant\nA,1,janggi\n":                `a.csv:2: unknown variant "janggi"`,
		"fen,result,move\nA,1,a1a2\n":                     "a.csv:2: illegal move",
		"fen,result,variant\nA,1,chess\nA,1,quangtrung\n": "a.csv:3: this is quangtrung, not chess",
	} {
		_, err := tryRows(t, asChess, writeFile(t, "a.csv", strings.ReplaceAll(table, "A", trapFEN)))
		wantError(t, err, want)
	}
}

func exported(t testing.TB, settings ExportSettings, paths ...string) string {
	t.Helper()
	var text strings.Builder
	must(Export(t.Context(), open(t, ReadOptions{}, paths...), &text, settings, JobOptions{}))
	return text.String()
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(io.WriteString(w, text))
	check(w.Close())
	return packed.String()
}

func zipped(text string) string {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	must(io.WriteString(must(w.Create("README.txt")), "About these"))
	must(io.WriteString(must(w.Create("data")), text))
	check(w.Close())
	return packed.String()
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	dir := newDataset(t, quangTrung, 2)
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for _, format := range []ExportFormat{EPD, Text, CSV, PGN} {
		clean := exported(t, ExportSettings{Format: format}, dir)
		want := readRows(t, writeFile(t, "clean", clean))
		saved := map[string]string{
			"windows": "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
			"utf-16":  must(utf16.String(clean)),
			"gzip":    gzipped(clean),
			"zip":     zipped(clean),
		}
		if format != PGN {
			saved["titled"] = "Positions of 1/2/2026\n\n" + strings.ReplaceAll(clean, "\n", "\n\n# checked\n")
		}
		for name, text := range saved {
			t.Run(string(format)+" "+name, func(t *testing.T) {
				wantRows(t, readRows(t, writeFile(t, "saved", text)), want)
				wantRows(t, must(tryRows(t, ReadOptions{Stdin: strings.NewReader(text)}, "-")), want)
			})
		}
	}
}

func TestCutArchiveIsAnErrorEvenWhenSkipping(t *testing.T) {
	packed := gzipped(exported(t, ExportSettings{Format: Text}, newDataset(t, chess, 2)))
	_, err := tryRows(t, ReadOptions{SkipInvalid: true}, writeFile(t, "a.gz", packed[:len(packed)/2]))
	wantError(t, err, "a.gz", "cut short")
}

func TestEndlessInputIsRefusedQuickly(t *testing.T) {
	endless := func(head string, body byte) io.Reader {
		return io.MultiReader(strings.NewReader(head), readerFunc(func(p []byte) (int, error) {
			return copy(p, bytes.Repeat([]byte{body}, len(p))), nil
		}))
	}
	for want, r := range map[string]io.Reader{
		fmt.Sprint("longer than ", textin.MaxLineBytes): endless("", 'x'),
		"a quote opens here":                            endless("fen,result\n\"x", '\n'),
	} {
		_, err := tryRows(t, ReadOptions{Stdin: r}, "-")
		wantError(t, err, "standard input", want)
	}
	_, err := tryRows(t, ReadOptions{}, writeFile(t, "a.pgn", "1. e4 "+strings.Repeat("(1. d4 ", 1000)))
	wantError(t, err, "a.pgn:1", "255")
}

func TestVariantOfUnnamedPositions(t *testing.T) {
	files := map[string]string{}
	for _, name := range []string{"quangtrung", "princes", "princes+sixpoint", "chess"} {
		files[name] = writeFile(t, name+".epd", exported(t, ExportSettings{Format: EPD}, newDataset(t, variantNamed(name), 2)))
		if got := open(t, ReadOptions{}, files[name]).Variant().String(); got != name {
			t.Errorf("%s is read as %s", name, got)
		}
	}
	_, err := Open(t.Context(), []string{files["chess"], files["quangtrung"]}, ReadOptions{})
	wantError(t, err, "quangtrung.epd looks like quangtrung", "cannot be mixed")
	_, err = Open(t.Context(), []string{newDataset(t, variantNamed("princes"), 1)}, ReadOptions{Variant: variantNamed("princes+shortboat")})
	wantError(t, err, "is princes, but --variant is princes+shortboat")
}

func TestAnAmbiguousGameIsRefused(t *testing.T) {
	const ending = "8/8/4k3/8/8/8/8/KR6 w - - 0 1 1-0\n"
	_, err := tryRows(t, ReadOptions{}, writeFile(t, "a", ending))
	wantError(t, err, "--variant chess or --variant quangtrung")
	start := quangTrung.Start()
	for other, want := range map[string]*rules.Variant{trapFEN: chess, start.FEN(): quangTrung} {
		if got := open(t, ReadOptions{}, writeFile(t, "a", ending), writeFile(t, "b", other+" 0-1")).Variant(); got != want {
			t.Errorf("beside %s it is read as %s", other, got)
		}
	}
	if got := open(t, ReadOptions{SkipInvalid: true}, writeFile(t, "a", ending+ending+trapFEN+" 0-1\n")).Variant(); got != chess {
		t.Errorf("read as %s, which would skip a valid row", got)
	}
}

func TestLabelsOfTheSideToMove(t *testing.T) {
	var first, mover, moverScores, inverted strings.Builder
	for _, row := range readRows(t, newDataset(t, chess, 6)) {
		row.Result = float32(1+cmp.Compare(row.Score, 0)) / 2
		moverResult := row.Result
		if row.Position.Turn() == rules.Second {
			moverResult = 1 - row.Result
		}
		fen, moverScore := row.Position.FEN(), labelled.ForMover(row.Score, &row.Position)
		fmt.Fprintln(&first, fen, "|", int(row.Score), "|", row.Result)
		fmt.Fprintln(&mover, fen, "|", int(moverScore), "|", moverResult)
		fmt.Fprintln(&moverScores, fen, "|", int(moverScore), "|", row.Result)
		fmt.Fprintln(&inverted, fen, "|", int(row.Score), "|", 1-row.Result)
	}
	want := readRows(t, writeFile(t, "a", first.String()))
	for _, c := range []struct {
		text    string
		options ReadOptions
		refusal string
	}{
		{first.String(), ReadOptions{}, ""},
		{mover.String(), ReadOptions{SideToMove: true}, ""},
		{moverScores.String(), ReadOptions{ScoresSideToMove: true}, ""},
		{mover.String(), ReadOptions{}, "--side-to-move"},
		{moverScores.String(), ReadOptions{}, "say --scores-side-to-move"},
		{first.String(), ReadOptions{SideToMove: true}, "say --scores-first-player"},
		{inverted.String(), ReadOptions{}, "--results=1,0.5,0"},
		{inverted.String(), ReadOptions{Results: "1,0.5,0"}, ""},
		{mover.String(), ReadOptions{ScoresSideToMove: true}, "say --side-to-move"},
	} {
		c.options.Variant = chess
		rows, err := tryRows(t, c.options, writeFile(t, "a", c.text))
		if c.refusal != "" {
			wantError(t, err, c.refusal)
			continue
		}
		check(err)
		wantRows(t, rows, want)
	}
}

func TestGamesAreFoundAmongLines(t *testing.T) {
	lines := exported(t, ExportSettings{Format: Text}, newDataset(t, quangTrung, 5))
	if games := must(verify(t, writeFile(t, "a", lines))).Games; games != 5 {
		t.Errorf("%d games in order, want 5", games)
	}
	uncounted := regexp.MustCompile(`- - \d+ \d+`).ReplaceAllString(lines, "- -")
	if games := must(verify(t, writeFile(t, "a", uncounted))).Games; games != 5 {
		t.Errorf("%d games without counters, want 5", games)
	}
	backward := slices.Collect(strings.Lines(lines))
	slices.Reverse(backward)
	if got := must(verify(t, writeFile(t, "a", strings.Join(backward, "")))); got.Games != got.Positions {
		t.Errorf("%d games out of order, want %d", got.Games, got.Positions)
	}
}

func TestAGameThatNoFileNamesIsNotSplitBetweenBatches(t *testing.T) {
	testenv.Slow(t)
	skipIfShort(t)
	const games = 80
	data := newDataset(t, chess, games)
	type tableRow struct {
		FEN    string  `parquet:"fen"`
		Result float32 `parquet:"result"`
	}
	var table []tableRow
	for _, row := range readRows(t, data) {
		table = append(table, tableRow{row.Position.FEN(), row.Result})
	}
	if len(table) <= batchRows {
		t.Fatalf("%d rows fit in one batch", len(table))
	}
	lines := exported(t, ExportSettings{Format: Text}, data)
	for _, path := range []string{
		writeFile(t, "a.txt", lines), writeFile(t, "a.csv", "fen|score|result\n"+lines),
		writeFile(t, "a.plain", exported(t, ExportSettings{Format: Plain}, data)), parquetOf(t, table...),
	} {
		if got := must(verify(t, path)).Games; got != games {
			t.Errorf("%s: %d games, want %d", filepath.Base(path), got, games)
		}
	}
}

func TestPGNLabelsAreTheFirstPlayers(t *testing.T) {
	const game = `[Result "0-1"]

1. f3 {book} e5 {+0.50/9 0.1s} 2. g4 {-M2/3} (2. e4) Qh4# {+M1/1} 0-1
`
	rows := readRows(t, writeFile(t, "a.txt", game))
	var got []string
	for _, row := range rows {
		got = append(got, fmt.Sprintf("%s %t %d %v %s %t", row.Move, row.HasScore, row.Score, row.Result, row.Termination, row.Quiet))
	}
	if want := []string{
		"f2f3 false 0 0 checkmate true", "e7e5 true -50 0 checkmate true",
		"g2g4 true -31998 0 checkmate false", "d8h4 true -31999 0 checkmate false",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}

	for bad, cause := range map[string]string{
		strings.ReplaceAll(game, "0-1", "1-0"):     "the game ends 0-1 by checkmate",
		strings.ReplaceAll(game, "0-1", "*"):       "has no result",
		strings.ReplaceAll(game, "Qh4#", "Qxh4xx"): "Qxh4xx",
	} {
		path := writeFile(t, "a.pgn", bad+"\n"+game)
		_, err := tryRows(t, ReadOptions{}, path)
		wantError(t, err, "a.pgn:", cause)
		if rows := must(tryRows(t, ReadOptions{SkipInvalid: true}, path)); len(rows) != 4 {
			t.Errorf("%d rows after skipping, want 4", len(rows))
		}
	}
}

func TestFolderOfFiles(t *testing.T) {
	dir := t.TempDir()
	generate(t, filepath.Join(dir, "played"), chess, 2)
	for name, text := range map[string]string{"a.epd": trapFEN + " 1-0", "README.txt": "About", ".hidden.epd": "x", "plot.png": "x"} {
		check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	var warnings []string
	options := ReadOptions{Warn: func(message string) { warnings = append(warnings, message) }}
	rows := must(tryRows(t, options, dir, filepath.Join(dir, "a.epd")))
	if want := 1 + len(readRows(t, filepath.Join(dir, "played"))); len(rows) != want {
		t.Errorf("%d rows, want %d", len(rows), want)
	}
	if len(warnings) != 2 || !strings.Contains(warnings[0], "plot.png") || !strings.Contains(warnings[1], "given twice") {
		t.Errorf("warnings: %q", warnings)
	}
	_, err := Open(t.Context(), []string{t.TempDir()}, ReadOptions{})
	wantError(t, err, "holds no data files")
}
