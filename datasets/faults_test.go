package datasets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

// fault gives the path of a small stand-in for a real file.
func fault(number string) string { return must(filepath.Glob("testdata/faults/" + number + "-*"))[0] }

// labelsOf gives the score and result of the first rows, and all warnings but that of a guessed game.
func labelsOf(t *testing.T, options ReadOptions, path string) (labels, warnings string, err error) {
	t.Helper()
	options.Warn = func(message string) {
		if !strings.Contains(message, "names no game") {
			warnings += message + "\n"
		}
	}
	rows, err := tryRows(t, options, path)
	var all []string
	for _, row := range rows[:min(len(rows), 4)] {
		score := "none"
		if row.HasScore {
			score = fmt.Sprint(int(row.Score))
		}
		all = append(all, fmt.Sprintf("%s:%.2g", score, row.Result))
	}
	return strings.Join(all, " "), warnings, err
}

func TestOtherPeoplesLabels(t *testing.T) {
	file := func(name, text string) string {
		return writeFile(t, name, strings.NewReplacer("<w>", trapFEN, "<b>", secondFEN).Replace(text))
	}
	game := func(moves string) string { return file("a.pgn", moves+" 1-0") }
	scoresOnly := ReadOptions{ScoresOnly: true}
	for _, c := range []struct {
		path          string
		options       ReadOptions
		want, warning string
	}{
		{fault("02"), ReadOptions{ScoresFirstPlayer: true}, "500:1 501:1 502:1 503:1", ""},
		{game("1. e4 {+2.00/9} f6 {-2.10/9} 2. d4 {+2.20/9}"), ReadOptions{}, "200:1 210:1 220:1", ""},
		{file("a.epd", "<b> ce -900; c9 \"0-1\";"), ReadOptions{ScoresFirstPlayer: true}, "-900:0", ""},

		{fault("05"), ReadOptions{}, "none:1 21:1 33:1", ""},
		{game("{[%eval 15,20]} 1. f3 {[%eval -0.8,20]} e5 {[%eval #-1]} 2. g4"), ReadOptions{}, "15:1 -80:1 -31998:1", ""},
		{fault("06"), ReadOptions{}, "31:1 20:1 28:1", ""},
		{fault("07"), ReadOptions{}, "35:1 22:1", ""},
		{game("1. e4 {+0.57 17/28 583 363004} e5 {-0.35/\n12 0.1s} 2. Nf3 {+0.30\n18/28 1 2} Nc6 {d=9, wv=-M3,}"), ReadOptions{}, "57:1 35:1 30:1 -31995:1", ""},
		{game("1. e4 {eval: 31} e5 {eval: 20}"), ReadOptions{}, "none:1 none:1", "hold no score"},
		{game("1. e4 {book} e5 (1... Qh4)"), ReadOptions{}, "none:1 none:1", ""},

		{fault("04"), ReadOptions{Results: "0,1,2"}, "12:0.5 640:1 -900:0", ""},
		{file("a.csv", "fen,result\n<w>,-1\n<w>,0\n<w>,0.5\n<w>,1-0"), ReadOptions{Results: "-1,0,1"}, "none:0 none:0.5 none:0.75 none:1", ""},
		{file("a.txt", "<b> | -9.05 | 0"), ReadOptions{ScoresInPawns: true}, "-905:0", ""},
		{fault("12"), ReadOptions{}, "18:0.5 31999:1", ""},
		{file("a.txt", "<w> | #-2 | 0\n<b> | -M2 | 0\n<b> | -32767 | 0\n<b> | 32002 | 0"), asChess, "-31996:0 -31997:0 -32000:0 none:0", ""},
		{fault("23"), ReadOptions{}, "31999:1", ""},
		{fault("14"), ReadOptions{}, "none:1", ""},
		{fault("20"), ReadOptions{}, "none:1 none:1 none:0 none:0", ""},
		{fault("13"), ReadOptions{}, "308:1 303:1", ""},
		{fault("54"), ReadOptions{}, "100:0.5 none:0.5", ""},
		{fault("41"), ReadOptions{}, "30:1 20:1 35:1 25:1", ""},
		{fault("42"), ReadOptions{Variant: variantNamed("losalamos")}, "12:1", ""},
		{fault("39"), ReadOptions{}, "none:1 none:1 none:1 none:1", ""},
		{fault("39"), ReadOptions{Variant: variantNamed("kingofthehill")}, "none:1 none:1 none:1 none:1", ""},
		{file("a.csv", "```csv\nfen,score,result\n<w>,#0,0\n<b>,-32001,0\n```\n"), ReadOptions{}, "none:0 none:0", ""},
		{file("a.md", "| fen | result |\n|:--|--:|\n| <w> | 0 |\n"), ReadOptions{}, "none:0", ""},
		{game("1. e4 {[%eval 32002,20]} e5 {[%eval 5,20]}"), ReadOptions{}, "none:1 none:1", ""},

		{fault("10"), scoresOnly, "18:0.53 640:0.98 -905:0.0054", ""},
		{file("a.csv", "fen,cp,mate\n<w>,-400,\n<b>,,-3\n<b>,0,0"), scoresOnly, "-400:0.091 -31995:0 0:0.5", ""},
		{file("a.txt", "<w> | -400\n<b> ce 400;\n<w>,#-1"), scoresOnly, "-400:0.091 -400:0.091 -31998:0", ""},
		{file("a.pgn", "1. e4 {book} e5 {+4.00/9} *"), scoresOnly, "-400:0.091", ""},
	} {
		got, warnings, err := labelsOf(t, c.options, c.path)
		if err != nil || got != c.want || (warnings == "") != (c.warning == "") || !strings.Contains(warnings, c.warning) {
			t.Errorf("%s: got %s, %v, warning %q; want %s, warning %q", filepath.Base(c.path), got, err, warnings, c.want, c.warning)
		}
	}
}

func TestSkippingHidesNoFaultOfAWholeFile(t *testing.T) {
	lines := func(labels ...string) string {
		return writeFile(t, "a.txt", trapFEN+strings.Join(labels, "\n"+trapFEN))
	}
	for path, want := range map[string]string{
		fault("04"):                                                   "--results=0,1,2",
		lines(" 1", " 0", " -1"):                                      "--results=-1,0,1",
		lines(" [0]", " [50]", " [100]"):                              "--results=0,50,100",
		lines(" | 0", " | 35", " | 1"):                                "--scores-only",
		lines(" | 1.00 | 1", " | 0.35 | 1", " | -2.5 | 0"):            "--scores-in-pawns",
		lines(append(slices.Repeat([]string{" won"}, 20), " 1-0")...): "20 of 21 are invalid",
		fault("10"): "--scores-only",
		fault("40"): "is a list of Lichess puzzles",
		fault("42"): "--variant losalamos",
		fault("11"): "is JSON or JSON Lines",
		fault("18"): "Polyglot book",
	} {
		for _, skip := range []bool{false, true} {
			if _, err := tryRows(t, ReadOptions{SkipInvalid: skip}, path); skip || !strings.Contains(want, " of ") {
				wantError(t, err, want)
			}
		}
	}
	if rows := must(tryRows(t, ReadOptions{SkipInvalid: true}, lines(" 1", " 0.5", " 2", " 0"))); len(rows) != 3 {
		t.Errorf("%d rows beside a stray result, want 3", len(rows))
	}
}

func TestNullMoveIsNamed(t *testing.T) {
	for _, null := range []string{"Z0", "--", "0000"} {
		text := strings.Replace(string(must(os.ReadFile(fault("19")))), "Z0", null, 1)
		_, err := tryRows(t, ReadOptions{}, writeFile(t, "a.pgn", text))
		wantError(t, err, "a.pgn:6: move 2 of chess: it is the null move "+null)
	}
}

func TestHadoopsLZ4IsNamed(t *testing.T) {
	data := must(os.ReadFile(parquetOf(t, struct{ FEN, Result string }{trapFEN, "1-0"})))
	// The codec follows a column's name in the footer.
	_, err := tryRows(t, asChess, writeFile(t, "a.parquet", strings.Replace(string(data), "FEN\x15\x00", "FEN\x15\x0a", 1)))
	wantError(t, err, "Hadoop's lz4", "zstd")
}

func TestTheGameThatFitsBestIsGuessed(t *testing.T) {
	if rows := readRows(t, fault("27")); len(rows) != 2 || rows[0].Position.Variant() != chess {
		t.Errorf("%d rows of %s", len(rows), rows[0].Position.Variant())
	}
	for path, want := range map[string]string{
		fault("08"): "bad chess FEN: castling",
		writeFile(t, "a", "kk6/8/8/8/8/8/8/8/C1K5 w - - 1-0"): "is this a princes position?",
	} {
		_, err := tryRows(t, ReadOptions{}, path)
		wantError(t, err, want)
	}
}

func TestNoLabelIsMadeUp(t *testing.T) {
	testenv.Slow(t)
	const scored = "1. e4 {book} e5 {book} 2. Nf3 {+0.30/9} Nc6 {-0.20/9%s} 1-0\n"
	games := fmt.Sprintf(scored, "") + fmt.Sprintf(scored, ", Black loses on time")
	for _, tag := range []string{"time forfeit", "abandoned", "illegal move", "stalled connection"} {
		games += `[Termination "` + tag + `"]` + fmt.Sprintf(scored, "")
	}
	dir := t.TempDir()
	if result := must(importInto(t, dir, ReadOptions{}, writeFile(t, "a.pgn", games))); result.Games != 1 || result.Forfeits != 5 {
		t.Errorf("got %+v, want 1 game and 5 forfeits", result)
	}
	many, unscored := manyLines(t)
	bare := writeFile(t, "a.epd", exported(t, ExportSettings{Format: EPD}, writeFile(t, "a.txt", many)))
	for _, format := range []ExportFormat{Text, Viri, Bullet, Plain, Binpack} {
		var out strings.Builder
		result := must(Export(t.Context(), open(t, ReadOptions{}, dir), &out, ExportSettings{Format: format}, JobOptions{}))
		got, _, err := labelsOf(t, ReadOptions{Format: format}, writeFile(t, "out", out.String()))
		want := "30:1 20:1"
		if format == Bullet {
			want = "30:1 -20:0"
		}
		if err != nil || got != want || result.Positions != 2 || result.Unscored != 2 {
			t.Errorf("%s: got %s, %v after %+v", format, got, err, result)
		}
		_, err = Export(t.Context(), open(t, ReadOptions{}, dir), io.Discard, ExportSettings{Format: format, MaxPly: new(1)}, JobOptions{})
		wantError(t, err, "nothing to export")
	}
	text := ExportSettings{Format: Text}
	zeros := exported(t, ExportSettings{Format: Text, ZeroScores: true}, bare)
	if exported(t, text, bare, dir) != exported(t, text, dir) || strings.Count(zeros, "| 0 |") != unscored {
		t.Error("want zeros where they are asked for, and only there")
	}
	_, err := Export(t.Context(), open(t, ReadOptions{}, bare), io.Discard, text, JobOptions{})
	wantError(t, err, "no position has a score", "--zero-scores")
}

func TestTheFilesOfAFolderAreOneTable(t *testing.T) {
	dir := t.TempDir()
	if result := must(importInto(t, dir, ReadOptions{}, fault("26"))); result.Games != 12 || must(verify(t, fault("26"))).Games != 12 {
		t.Errorf("got %+v, want 12 games", result)
	}
	want := readRows(t, fault("25"))
	wantRows(t, readRows(t, dir), want)
	wantRows(t, readRows(t, must(filepath.Glob(fault("26")+"/*/*"))...), want)
}

func TestScatteredRowsAreSortedOnDisk(t *testing.T) {
	testenv.Slow(t)
	skipIfShort(t)
	// More rows than are sorted at once, backwards, with their results in the folders' names.
	const games, plies = 1400, 100
	parts := map[string]*strings.Builder{}
	for i := games*plies - 1; i >= 0; i-- {
		name := fmt.Sprintf("result=%s/part-%d.csv", []string{"1-0", "1%2F2-1%2F2"}[i/plies%2], i%3)
		if parts[name] == nil {
			parts[name] = new(strings.Builder)
			parts[name].WriteString("game,ply,fen\n")
		}
		fmt.Fprintf(parts[name], "%d,%d,k7/8/8/8/8/8/8/K7 w - -\n", i/plies, i%plies)
	}
	parts["result=0/part-0.csv"] = new(strings.Builder)
	dir := t.TempDir()
	for name, text := range parts {
		check(os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o700))
		check(os.WriteFile(filepath.Join(dir, name), []byte(text.String()), 0o600))
	}
	rows := must(tryRows(t, asChess, dir))
	for i, row := range rows {
		if int(row.Game) != i/plies || row.Ply != i%plies || row.Result != 1-float32(row.Game%2)/2 || len(rows) != games*plies {
			t.Fatalf("row %d of %d is %s", i, len(rows), describe(row))
		}
	}
}

func TestFilesThatNumberTheirOwnGamesStayApart(t *testing.T) {
	dir := t.TempDir()
	table := exported(t, ExportSettings{Format: CSV}, newDataset(t, chess, 3))
	for _, name := range []string{"a.csv", "b.csv"} {
		check(os.WriteFile(filepath.Join(dir, name), []byte(table), 0o600))
	}
	if result := must(importInto(t, t.TempDir(), ReadOptions{}, dir)); result.Games != 6 {
		t.Errorf("got %+v, want 6 games", result)
	}
}

func TestStandardEPD(t *testing.T) {
	const line = "6k1/5ppp/8/8/8/8/8/R3K3 w - - hmvc 3; fmvn 40; ce 32766; sm Ra8#; c9 \"1-0\";\n"
	if got := exported(t, ExportSettings{Format: StandardEPD}, writeFile(t, "a.epd", line)); got != line {
		t.Errorf("got %s", got)
	}
}

func TestTheLastMoveNumberReadsBack(t *testing.T) {
	book := strings.TrimSpace(string(must(os.ReadFile(fault("24")))))
	for _, fen := range []string{book, book + "000"} {
		game := store.Game{Start: must(quangTrung.ParseFEN(fen)), Outcome: rules.Outcome{Result: rules.Draw, Termination: rules.MaxPlies}}
		for position := game.Start; len(game.Turns) < 4; {
			game.Turns = append(game.Turns, store.Turn{Move: position.LegalMoves()[0]})
			position.Play(position.LegalMoves()[0])
		}
		dir := t.TempDir()
		w := must(openWriter(t.Context(), dir, testRecipe(quangTrung), 1, nil))
		check(cmp.Or(w.Commit(must(store.EncodeShard(0, []store.Game{game}))), w.Close()))
		if _, err := verify(t, dir); err != nil {
			t.Error(err)
		}
	}
}

func TestBlankLinesDoNotDelayAnInterrupt(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	// The file unpacks to 256 MiB before its fault.
	path := writeFile(t, "a.gz", strings.Repeat(gzipped(strings.Repeat("\n", 1<<22)), 1<<6)+"damage")
	cancel()
	if _, err := Open(ctx, []string{path}, ReadOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
