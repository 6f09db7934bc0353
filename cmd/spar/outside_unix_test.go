//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/spsa"
	"github.com/sparchess/spar/selfplay/tournament"
)

// knightEngine is a script that moves a Knight out and back from the start
// position. Before each move it runs a command, with the move in $m, the
// process's games in $g and its searches in $n.
func knightEngine(beforeMoving string) string {
	return `#!/bin/sh
g=0 n=0
while read c rest; do case $c in
uci) echo 'option name Whole type spin default 5 min 0 max 99'; echo 'option name LMR Base type string default 0.75'; echo uciok;;
isready) echo readyok;; ucinewgame) g=$((g+1));; position) last=${rest##* };;
go) case $last in g1f3) m=g8f6;; g8f6) m=f3g1;; f3g1) m=f6g8;; *) m=g1f3;; esac; n=$((n+1))
` + beforeMoving + `
echo bestmove $m;; esac; done
`
}

// reportsItsSearch keeps a scripted engine free of faults.
const reportsItsSearch = "echo info depth 1 score cp 0 nodes 1 pv $m"

func putFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		t.Fatal(err)
	}
	return path
}

func knightScript(t *testing.T, beforeMoving string) string {
	return putFile(t, filepath.Join(t.TempDir(), "knight.sh"), knightEngine(beforeMoving))
}

// fromTheStart is a command line for one worker's games of chess without openings.
func fromTheStart(command string, more ...string) []string {
	return append([]string{command, "--variant", "chess", "--random-plies", "0", "--workers", "1"}, more...)
}

func knightMatch(script string, more ...string) []string {
	return append(fromTheStart("tournament", "--engine", "cmd=sh,arg="+script, "--engine", "cmd=sh,arg="+script), more...)
}

func TestSelfplayOfAnOutsideEngineLeavesOutForfeitsAndInventsNoScore(t *testing.T) {
	testenv.Slow(t)
	script := knightScript(t, `[ $g = 3 ] && exit 9; [ $m = g8f6 ] && echo info depth 1 score cp 40`)
	for _, shardGames := range []string{"1", "4"} {
		dir := t.TempDir()
		args := fromTheStart("selfplay", "--engine", "cmd=sh,arg="+script, "--shard-games", shardGames, "--out", dir, "--games")
		for _, played := range []int64{7, 0} {
			got := sparJSON[selfplay.Result](t, append(args, "7")...)
			if got.Games != 5 || got.Forfeits != 2 || got.Positions != 40 || got.Played != played || got.DistinctGames != 1 {
				t.Errorf("got %+v", got)
			}
		}
		if got := sparJSON[datasets.Verification](t, "dataset", "verify", dir); got.Games != 5 || !got.Complete {
			t.Errorf("verified %+v", got)
		}
		rows := mustSpar(t, "dataset", "export", dir, "--format", "csv", "--out", "-")
		wantText(t, rows, ",g1f3,,0.5,", ",g8f6,-40,0.5,", "chess,3,0,")
		kept, _ := jobfolder.ReadWarnings(dir)
		wantText(t, strings.Join(kept, "\n"), "game 2 is left out", "2 of 7 games were forfeited", "4 of 5 games repeat", "30 of 40 positions")
		wantText(t, reportText(t, dir), "Games left out as forfeits: 2.", "2 of 7 games were forfeited", "4 of 5 games repeat")
		mustSpar(t, "dataset", "show", dir, "--game", "3")
		spar(t, "dataset", "show", dir, "--game", "2").wantError(t, exitFailed, "game 2 was forfeited")
		mustSpar(t, append(args, "9")...)
		if got := spar(t, append(args, "9", "--nodes", "7")...); got.code != exitFailed || !strings.Contains(got.stderr, "nodes = 5000, not 7") {
			t.Errorf("another limit gave %+v", got)
		}
	}
}

func TestAnEngineThatKeepsFailingEndsSelfplayAndMayBeMended(t *testing.T) {
	for _, games := range []string{"3", "12"} {
		script := knightScript(t, "echo no network >&2; exit 9")
		args := fromTheStart("selfplay", "--engine", "cmd="+script, "--shard-games", "1", "--out", t.TempDir(), "--games", games)
		if got := spar(t, args...); got.code != exitFailed || !strings.Contains(got.stderr, "keeps failing") || !strings.Contains(got.stderr, "no network") {
			t.Errorf("got %+v", got)
		}
		putFile(t, script, knightEngine(":"))
		if got := sparJSON[selfplay.Result](t, args...); fmt.Sprint(got.Games) != games || got.Forfeits != 0 {
			t.Errorf("mended, got %+v", got)
		}
	}
}

func TestAClusterPlaysSelfplayWithTheWorkersOwnEngine(t *testing.T) {
	testenv.Slow(t)
	c := startCluster(t, sparServe)
	c.startWorker("--config", clusterFile(t, fmt.Sprintf("[engines.knight]\ncmd = 'knight.sh'\ndir = %q\n", filepath.Dir(knightScript(t, "[ -f knight.sh -a $g != 3 ] || exit 9")))))
	dir := t.TempDir()
	args := []string{"selfplay", "--variant", "chess", "--random-plies", "0", "--games", "6", "--out", dir, "--engine"}
	if got := sparJSON[selfplay.Result](t, c.args(append(args, "name=knight,cmd=not-here")...)...); got.Games+got.Forfeits != 6 || got.Positions != 8*got.Games {
		t.Errorf("got %+v", got)
	}
	mustSpar(t, "dataset", "verify", dir)
	spar(t, c.args(append(args, "git=HEAD")...)...).wantError(t, exitFailed, "workers build nothing")
}

func TestAResumeRefusesAChangedScriptOrOptionFile(t *testing.T) {
	testenv.Slow(t)
	t.Chdir(t.TempDir())
	const engine = "cmd=sh,arg=knight.sh,option.LMR Base=net.bin"
	putFile(t, "a.txt", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1 | 5 | 1.0\n")
	putFile(t, "params.txt", "Whole, int, 7, 0, 50, 2.5, 0.002\n")
	files := map[string]string{"knight.sh": knightEngine("echo info score cp 1"), "net.bin": "1"}
	for _, args := range [][]string{
		fromTheStart("selfplay", "--games", "1"),
		fromTheStart("tournament", "--games", "2", "--engine", "cmd=sh,arg=knight.sh"),
		fromTheStart("spsa", "--params", "params.txt", "--pairs", "1", "--games", "2", "--match-games", "0"),
		{"dataset", "rescore", "a.txt", "--variant", "chess"},
	} {
		args = append(args, "--engine", engine, "--out", args[0])
		for name, text := range files {
			putFile(t, name, text)
		}
		mustSpar(t, args...)
		for name, text := range files {
			putFile(t, name, text+"\n")
			wantFailure(t, spar(t, args...), name+" has changed")
			putFile(t, name, text)
		}
		mustSpar(t, args...)
	}
}

// wantFailure is for a command that may warn before it fails.
func wantFailure(t *testing.T, got outcome, cause string) {
	t.Helper()
	if got.code != exitFailed || !strings.Contains(got.stderr, cause) {
		t.Errorf("got %+v, want a failure with %q", got, cause)
	}
}

func TestARestartRefusesAChangedProgram(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, engine := range []string{"cmd=./knight.sh", "cmd=sh,arg=knight.sh"} {
		putFile(t, "knight.sh", knightEngine("[ $g = 2 ] && mv other.sh knight.sh && exit 9"))
		putFile(t, "other.sh", knightEngine(":"))
		dir := t.TempDir()
		got := spar(t, fromTheStart("selfplay", "--engine", engine, "--games", "4", "--shard-games", "1", "--out", dir)...)
		wantFailure(t, got, "knight.sh has changed since the run began")
		if manifest, err := store.ReadManifest(dir); err != nil || manifest.Totals().Games > 1 {
			t.Errorf("left %+v, %v", manifest, err)
		}
	}
}

// testdata/outside2 was written by the second release, which kept a script's hash in _builds.json.
func TestAFolderOfTheSecondReleaseHoldsToItsScript(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/outside2")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	if err := os.Chmod("run.sh", 0o700); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{
		fromTheStart("selfplay", "--games", "3", "--out", "games"),
		fromTheStart("tournament", "--games", "4", "--out", "match", "--engine", "cmd=./run.sh,arg=knight.sh"),
	} {
		args = append(args, "--engine", "cmd=./run.sh,arg=knight.sh")
		script := readFileText(t, "knight.sh")
		for range 2 { // The second time, the folder is as this release leaves it.
			putFile(t, "knight.sh", script+"\n")
			wantFailure(t, spar(t, args...), "knight.sh has changed")
			putFile(t, "knight.sh", script)
			mustSpar(t, args...)
		}
	}
}

func TestProcessesGrowWithTheWorkersAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	// Each process keeps a file while it lives, and counts the files when it moves.
	script := strings.Replace(knightEngine("set -- *.pid; echo $# >> counts"), "\n", "\n: > $$.pid; trap 'rm $$.pid' EXIT\n", 1)
	args := fromTheStart("tournament", "--games", "2", "--max-plies", "2", "--each", "cmd="+putFile(t, "./knight.sh", script))
	for i := range 6 {
		args = append(args, "--engine", fmt.Sprint("name=e", i))
	}
	mustSpar(t, args...)
	if counts := strings.Fields(readFileText(t, "counts")); len(counts) != 60 || slices.Max(counts) != "2" {
		t.Errorf("the engines alive were %v", counts)
	}
}

func TestFairyStockfishPlaysAGameFromItsOwnFile(t *testing.T) {
	testenv.Slow(t)
	fairy := testenv.Program(t, "fairy-stockfish")
	t.Chdir(t.TempDir())
	putFile(t, "v.ini", "[archers:chess]\nknight = -\narchbishop = n\npromotionPieceTypes = nbrq\n")
	putFile(t, "archers.toml", "format = 1\nname = 'archers'\nextends = 'chess'\n[pieces]\nknight = { moves = 'BN', value = 800 }\n")
	got := sparJSON[selfplay.Result](t, "selfplay", "--variant", "archers.toml", "--engine", "cmd="+fairy+",option.VariantPath=v.ini",
		"--games", "1", "--depth", "1", "--max-plies", "40", "--out", "games")
	if got.Games != 1 || got.Forfeits != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestRescoringSurvivesAPositionThatKillsTheEngine(t *testing.T) {
	const start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 "
	data := putFile(t, filepath.Join(t.TempDir(), "a.txt"), start+"2 | 5 | 1.0\n"+start+"13 | 5 | 0.5\n"+start+"3 | 5 | 0.0\n")
	rescore := func(beforeMoving string) (outcome, string) {
		dir := t.TempDir()
		return spar(t, "dataset", "rescore", data, "--variant", "chess", "--engine", "cmd="+knightScript(t, beforeMoving), "--out", dir), dir
	}
	got, dir := rescore("[ $last = 13 ] && exit 9; echo info score cp 7$last")
	wantText(t, got.stderr, "1 of 3 positions have no score", start+"13", "exit status 9")
	wantText(t, mustSpar(t, "dataset", "export", dir, "--format", "csv", "--out", "-"), "0 2,,72,1.0,", "0 13,,,0.5,", "0 3,,73,0.0,")
	got, _ = rescore(":")
	got.wantError(t, exitFailed, "no position got a score", "no exact score")
}

func TestDirIsWhereAnEngineRunsAndIsFound(t *testing.T) {
	t.Chdir(t.TempDir())
	putFile(t, "eng/net.bin", "x")
	putFile(t, "eng/run.sh", strings.Replace(knightEngine(reportsItsSearch), "\n", "\n[ -f net.bin ] || { echo cannot open net.bin >&2; exit 1; }\n", 1))
	mustSpar(t, fromTheStart("tournament", "--games", "2", "--strict", "--each", "dir=eng", "--engine", "cmd=./run.sh", "--engine", "cmd=run.sh", "--engine", "cmd=eng/run.sh")...)
	for spec, want := range map[string]string{"cmd=eng/run.sh": `"cannot open net.bin"); if it needs files beside it, add dir=eng`, "cmd=sh,dir=gone": "dir=gone is not a folder"} {
		spar(t, fromTheStart("tournament", "--engine", "material", "--engine", spec)...).wantError(t, exitFailed, want)
	}
}

func TestStrictRequireAndVerdictsThatForfeitsDecide(t *testing.T) {
	match := []string{
		"tournament", "--variant", "chess", "--workers", "1", "--seed", "1", "--sprt", "0,200",
		"--engine", "name=sound,weights=material,nodes=10", "--engine", "name=frail,cmd=" + knightScript(t, "m=a1a1"),
	}
	got := spar(t, append(match, "--require", "H1")...)
	if wantText(t, got.stdout, "forfeits decided the verdict"); got.code != exitDone {
		t.Errorf("got %+v", got)
	}
	for _, more := range [][]string{{"--require", "H0"}, {"--require", "H1", "--games", "2"}} {
		if got := spar(t, append(match, more...)...); got.code != exitUnmet || !strings.Contains(got.stdout, "frail") {
			t.Errorf("%v: got %+v", more, got)
		}
	}
	dir := t.TempDir()
	for _, want := range []string{"game 1: frail forfeits (illegal-move)", "game 1: frail forfeits (illegal-move)"} {
		got := spar(t, append(match, "--strict", "--out", dir)...)
		if summary, err := tournament.Load(dir); err != nil || summary.Result.Games != 1 || got.code != exitFailed || !strings.Contains(got.stderr, want) {
			t.Errorf("got %+v, leaving %+v, %v", got, summary, err)
		}
	}
	spar(t, knightMatch("x", "--require", "H1")...).wantError(t, exitUsage, "needs --sprt")
}

func TestSPSATakesOpenBenchsLinesAndItsResultReadsBack(t *testing.T) {
	t.Chdir(t.TempDir())
	engine := "cmd=" + knightScript(t, `[ $n = 5 ] && m=a1a1`) // which decides some games
	putFile(t, "params.txt", "\ufeffWhole, int, 7.0, 0.0, 50.0, 2.5, 0.002,\r,,,\r\nlmr base, float, 0.8, 0.25, 1.5, 0.05, 0.5\r\n")
	got := sparJSON[spsa.Result](t, fromTheStart("spsa", "--engine", engine, "--params", "params.txt", "--games", "6", "--pairs", "1", "--match-games", "2", "--out", "s")...)
	whole, float := got.Params[0], got.Params[1]
	if whole.Start != 7 || whole.Value != 7 || whole.Float || !float.Float || float.Start != 0.8 || float.Value == 0.8 || float.Value < 0.25 {
		t.Fatalf("got %+v and %+v", whole, float)
	}
	for i, way := range [][]string{{"--engine", engine + ",options=s/params.toml"}, {"--engine", engine, "--config", "s/params.toml"}} {
		log := fmt.Sprint("log", i)
		mustSpar(t, append(fromTheStart("selfplay", "--games", "2", "--out", t.TempDir(), "--log", log, "--max-plies", "2"), way...)...)
		dialogue, _ := os.ReadFile(log)
		wantText(t, string(dialogue), "setoption name Whole value 7\n", fmt.Sprintf("setoption name LMR Base value %v\n", float.Value))
	}
	for text, want := range map[string]string{
		"Whole, int, 7, 0, 50, 2.5":                     "bad.txt:1: the line has 6 fields",
		"#\nWhole, float, 7, 0, 50, 2.5, 0.002":         "bad.txt:2: Whole: the engine takes only whole numbers",
		"Whole, int, 7.5, 0, 50, 2.5, 0.002":            "must be a whole number",
		"Whole, int, 7, 0, 50, NaN, 0.002":              "c_end must be a number",
		"Hole, int, 7, 0, 50, 1, 0.002":                 `the nearest is "Whole"`,
		"\n":                                            "names no parameter",
		strings.Repeat("a, int, 1, 0, 2, 1, 1\n", 5000): "limit of 4096",
	} {
		spar(t, fromTheStart("spsa", "--engine", engine, "--params", putFile(t, "bad.txt", text))...).wantError(t, exitFailed, want)
	}
}

// testdata/outside1 was written by the first build that had outside engines' data. Never write it again.
func TestFrozenFoldersOfAnOutsideEngineOpenAndResume(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/outside1")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	if err := os.Chmod("knight.sh", 0o700); err != nil {
		t.Fatal(err)
	}
	const engine = "cmd=./knight.sh"
	if got := sparJSON[datasets.Verification](t, "dataset", "verify", "games", "rescored"); got.Games != 4 || got.Positions != 25 || !got.Complete {
		t.Errorf("verified %+v", got)
	}
	if got := sparJSON[selfplay.Result](t, fromTheStart("selfplay", "--engine", engine, "--games", "6", "--out", "games")...); got.Played != 2 || got.Games != 5 || got.Forfeits != 1 {
		t.Errorf("self-play resumed to %+v", got)
	}
	if got := sparJSON[selfplay.RescoreResult](t, "dataset", "rescore", "positions.txt", "--variant", "chess", "--engine", engine, "--depth", "1", "--out", "rescored"); got.Positions != 1 || got.Searched != 0 {
		t.Errorf("rescoring resumed to %+v", got)
	}
	tuning := fromTheStart("spsa", "--engine", engine, "--params", "params.txt", "--pairs", "1", "--games", "6", "--match-games", "0", "--out", "spsa")
	if got := sparJSON[spsa.Result](t, tuning...); got.Games != 6 || got.Forfeits == 0 || got.Params[0].Start != 0.8 {
		t.Errorf("SPSA resumed to %+v", got)
	}
	match := fromTheStart("tournament", "--engine", engine, "--engine", engine, "--games", "8", "--sprt", "0,5", "--out", "match")
	if got := sparJSON[tournament.Result](t, match...); got.Games != 8 || got.Forfeits != 2 {
		t.Errorf("the match resumed to %+v", got)
	}
	mustSpar(t, "report", "games", "--out", "games.html")
	mustSpar(t, "report", "rescored", "--out", "rescored.html")
}
