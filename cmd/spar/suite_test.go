package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/cmd/spar/internal/analysis"
	"github.com/sparchess/spar/internal/testenv"
)

const (
	mateInOne  = "6k1/5ppp/8/8/8/8/8/R3K3 w Q -"
	mateInTwo  = "kbK5/pp6/1P6/8/8/8/8/R7 w - -"
	smallSuite = "# a remark\n" +
		mateInOne + ` bm Ra8#; id "best";` + "\n" +
		mateInOne + ` bm Ra2, a1a8; id "either";` + "\n" +
		mateInOne + ` bm O-O-O; id "wrong best";` + "\n" +
		mateInOne + ` am Ra8; id "avoided";` + "\n" +
		mateInOne + ` am Ra2 Kd1; id "not avoided";` + "\n" +
		mateInTwo + ` dm 2; id "mate";` + "\n" +
		mateInTwo + " bm #2;\n" +
		mateInTwo + " dm 1;\n" +
		"kbK5/pp6/RP6/8/8/8/8/8 b - - dm -1;\n"
)

func textFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// anyEngines returns the specs of Spar in process and as a program.
func anyEngines(t *testing.T) []string {
	return []string{"material", "cmd=" + sparPath(t) + ",arg=uci,weights=material"}
}

func TestSuiteJudgesEachKindOfTest(t *testing.T) {
	testenv.Slow(t)
	path := textFile(t, "small.epd", smallSuite)
	check := func(t *testing.T, engine, depth string) {
		t.Helper()
		got := sparJSON[analysis.SuiteResult](t, "suite", path, "--engine", engine, "--depth", depth, "--workers=2")
		if want := []string{"wrong best", "avoided", "small.epd:9"}; got.Variant != "chess" || got.Positions != 9 || got.Solved != 6 || !slices.Equal(got.Failed, want) {
			t.Errorf("%s: got %+v, want %q to fail", engine, got, want)
		}
	}
	for _, engine := range anyEngines(t) {
		check(t, engine, "8")
	}
	wantText(t, mustSpar(t, "suite", path, "--depth=8"), "bm O-O-O  Ra8#", "Solved 6 of 9")
	t.Run("stockfish", func(t *testing.T) {
		check(t, "cmd="+testenv.Program(t, "stockfish")+",option.Use NNUE=false", "20")
	})
}

func TestSuiteNamesBadLinesBeforeItSearches(t *testing.T) {
	for line, want := range map[string]string{
		mateInOne + " bm Rb8;":                      "bm: illegal move Rb8",
		mateInOne + " bm Ra8; Ra7;":                 "belongs to no operation",
		mateInOne + " dm 1; bm:Kd2;":                "looks like a test",
		mateInOne + " dm 1; bm;":                    "nothing to test",
		mateInOne + " dm 1; dm 2;":                  "a mate in 1 and in 2",
		mateInOne + ` dm 1; id "a; bm Kd2; c0 "b";`: "stray quote",
		mateInOne + " dm soon;":                     "not a number of moves",
		mateInOne + ` id "nothing";`:                "no bm, am or dm",
		"R5k1/5ppp/8/8/8/8/8/4K3 b - - am h6;":      "already over",
	} {
		suite := mateInOne + " bm Ra8;\n" + line
		sparWithInput(t, suite, "suite", "-", "--movetime=1h").wantError(t, exitFailed, "stdin:2: ", want, "--skip-invalid")
		got := sparWithInput(t, suite, "suite", "-", "--depth=2", "--skip-invalid")
		wantText(t, got.stdout+got.stderr, "Solved 1 of 1", want)
	}
	sparWithInput(t, "", "suite", "-").wantError(t, exitFailed, "no positions")
	sparWithInput(t, smallSuite, "suite", "-", "--engine=cmd=no-such-engine").wantError(t, exitFailed, "no-such-engine")
	spar(t, "suite", "-", "--engine=tuned,tc=10").wantError(t, exitUsage, "no clock")
}

func TestSuitesAsPeopleWriteThem(t *testing.T) {
	suite := func(number string) string {
		paths, _ := filepath.Glob("testdata/suites/" + number + "-*")
		return paths[0]
	}
	for number, want := range map[string]string{"35": "0 of 2", "36": "1 of 1", "37": "1 of 1", "38": "1 of 1", "46": "2 of 2"} {
		wantText(t, mustSpar(t, "suite", suite(number), "--weights=material", "--depth=5"), "Solved "+want)
	}
	spar(t, "suite", suite("34")).wantError(t, exitFailed, ".epd:2: ", "stale right")
	spar(t, "suite", suite("40")).wantError(t, exitFailed, "Lichess puzzles")
	const ending = "8/8/4k3/8/8/8/8/KR6 w - - dm 70;\n"
	sparWithInput(t, ending, "suite", "-").wantError(t, exitFailed, "--variant chess or --variant quangtrung")
	sparWithInput(t, "id,fen\n1,"+mateInOne, "suite", "-").wantError(t, exitFailed, "header of a table")
	wantText(t, sparWithInput(t, strings.Repeat("x\n", 2000), "suite", "-", "--skip-invalid").stderr, "1000 lines in a row")
}

func TestAnalyzeAFileOfPositions(t *testing.T) {
	testenv.Slow(t)
	path := textFile(t, "positions.txt", mateInOne+` id "one"; ce 5;`+"\n"+"r3k3/8/8/8/8/8/5PPP/6K1 b q - 3 9\n"+"R5k1/5ppp/8/8/8/8/8/4K3 b - -\n")
	for _, engine := range anyEngines(t) {
		args := []string{"analyze", path, "--depth=3", "--engine", engine}
		text := mustSpar(t, args...)
		wantText(t, text, `id "one"; bm Ra8#; ce 32766; acd `, "b q - hmvc 3; fmvn 9; bm Ra1#; ce 32766;", "pv Ra1#;", "4K3 b - -\n")
		wantText(t, sparWithInput(t, strings.Split(text, "\n")[0], "suite", "-", "--depth=3").stdout, "Solved 1 of 1")

		got := sparJSON[analysis.Batch](t, append(args, "--lines=2")...)
		if lines := got.Results[1].Lines; got.Positions != 3 || len(lines) != 2 || *lines[0].Score != -31999 || lines[1].Move == lines[0].Move {
			t.Errorf("%s: got %+v", engine, lines)
		}
	}
	spar(t, "analyze", path, textFile(t, "game.pgn", "1. e4 *"), "--depth=1", "--json").wantError(t, exitFailed, "games and positions")
}

func TestAnalyzeWithAnOutsideEngine(t *testing.T) {
	testenv.Slow(t)
	engine := "--engine=" + anyEngines(t)[1]
	wantText(t, mustSpar(t, "analyze", engine, "--depth=4", "--moves=f3 e5 g4"), "#-1  2... Qh4#")
	wantText(t, sparWithInput(t, "1. f3 e5 2. g4 Qh4# 0-1", "analyze", "-", engine, "--depth=3").stdout, "2. g4 $4 {-M2/", "{+M1/")
	spar(t, "analyze", engine, "--explain").wantError(t, exitUsage, "--explain")
}

func TestOnePositionIsEnoughToRefuseScoresFromTheWrongSide(t *testing.T) {
	t.Parallel()
	const mate = "r3k3/8/8/8/8/8/5PPP/6K1 b - -"
	misdeclared := "cmd=" + sparPath(t) + ",arg=uci,scores=first-player"
	spar(t, "analyze", "--fen", mate, "--engine", misdeclared, "--nodes", "200").wantError(t, exitFailed, "drop scores=first-player")
	sparWithInput(t, mate+" dm 1;\n", "suite", "-", "--engine", misdeclared, "--nodes", "200").
		wantError(t, exitFailed, "drop scores=first-player")
}
