package main

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sparchess/spar/cmd/spar/internal/analysis"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

func TestAnalyzeScoresLinesForTheFirstPlayer(t *testing.T) {
	got := sparJSON[analysis.Position](t, "analyze", "--variant=chess", "--weights=material", "--depth=4", "--lines=2", "--moves=1. f3 e5 2.g4")
	if len(got.Lines) != 2 || got.Lines[0].SAN != "2... Qh4#" || *got.Lines[0].Score != -eval.WinIn(1) || got.Lines[1].Score.IsDecisive() {
		t.Errorf("got %+v", got.Lines)
	}
}

func TestAnalyzeAFinishedGame(t *testing.T) {
	wantText(t, mustSpar(t, "analyze", "--weights=material", "--fen=3P4/8/8/8/8/3r3k/8/K7 b - - 0 1"), "Black wins (pawnmate), 1-0.")
}

func TestExplainedTermsAddUpToTheScore(t *testing.T) {
	variant, err := rules.ParseVariant("princes+sixpoint")
	if err != nil {
		t.Fatal(err)
	}
	weights, path := eval.Material(variant), filepath.Join(t.TempDir(), "weights.toml")
	for i, term := range eval.Terms(variant) {
		if term.Group != eval.Pieces && (term.Group != eval.Squares || variant.CanStand(term.Kind, term.Square)) {
			weights.Values[i] = eval.Pair{Middlegame: eval.Score(i%37 - 11), Endgame: eval.Score(i%23 - 5)}
		}
	}
	if err := weights.Save(path); err != nil {
		t.Fatal(err)
	}

	got := sparJSON[analysis.Position](t, "analyze", "--weights", path, "--depth=1", "--explain",
		"--fen=b2k4/1g6/pp4pp/8/3P4/8/PP6/1G4G1/B1NCK3 b - - 0 1 2").Explain
	var sum float64
	for _, term := range got.Terms {
		sum += term.Score
		if term.Group == eval.Pieces && term.Name == "chariot" && (*term.Count != 1 || term.Middlegame != 800) {
			t.Errorf("got %+v", term)
		}
	}
	if got.Score < 1000 || math.Abs(sum-float64(got.Score)) > 1 {
		t.Errorf("the terms add up to %.1f, and the score is %d", sum, got.Score)
	}
}

func TestAnnotateMarksTheBlunderAtAnyWorkerCount(t *testing.T) {
	const games = "1. f3 {mine} e5 2. g4 Qh4# 0-1\n[Variant \"quangtrung\"]\n1. cd4 *"
	annotate := func(workers string) string {
		return sparWithInput(t, games, "analyze", "-", "--weights=material", "--depth=3", "--workers", workers).stdout
	}
	got := annotate("1")
	wantText(t, got, "/3 mine}", "2. g4 $4 {-M2/", "{+M1/", `[Variant "quangtrung"]`)
	if parallel := annotate("3"); parallel != got {
		t.Errorf("one worker wrote\n%sand three\n%s", got, parallel)
	}
}

func TestAnnotateKeepsTheOldFileWhenAGameIsBad(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out.pgn")
	if err := os.WriteFile(out, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	args := []string{"analyze", "-", "--weights=material", "--depth=1", "--out", out}
	sparWithInput(t, "1. e4 *\n1. e5 *", args...).wantError(t, exitFailed, "stdin:2:", "illegal move e5")
	sparWithInput(t, "", args...).wantError(t, exitFailed, "holds no games")
	if content, _ := os.ReadFile(out); string(content) != "old" {
		t.Errorf("the file now holds %q", content)
	}
}

func TestAnalyzeRefusesBadFlags(t *testing.T) {
	spar(t, "analyze", "--depth=0").wantError(t, exitUsage, "--depth")
	spar(t, "analyze", "--depth=2", "--nodes=5").wantError(t, exitUsage, "depth")
	spar(t, "analyze", "game.pgn", "--explain").wantError(t, exitUsage, "one position")
	spar(t, "analyze", "7k/8/8/8/3K4/8/8/8 w - - 0 1").wantError(t, exitUsage, "--fen")
	spar(t, "analyze", "--weights=material", "--moves=c3d4 c3d4").wantError(t, exitUsage, "ply 2", "no piece on c3")
}

func TestAnnotatingAgainReplacesTheFirstAnalysis(t *testing.T) {
	const game = "1. f3 {mine} (1. e4 {sound}) e5 {+0.50/9 0.100s} 2. g4 Qh4# 0-1"
	annotate := func(text, depth string) string {
		return sparWithInput(t, text, "analyze", "-", "--weights=material", "--depth", depth).stdout
	}
	want := annotate(game, "3")
	wantText(t, want, "mine}", "{sound}", "+0.50/9", "$4")
	if got := annotate(annotate(game, "2"), "3"); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestAnnotatingKeepsTheAnnotatorAndTheirMarks(t *testing.T) {
	const game = "[Annotator \"club\"]\n[Variant \"Standard\"]\n1. f3 e5 2. g4? {mine} (2. e4 -- 3. d4) Qh4# 0-1"
	annotate := func(text string) string {
		return sparWithInput(t, text, "analyze", "-", "--weights=material", "--depth=3").stdout
	}
	once := annotate(game)
	wantText(t, strings.Join(strings.Fields(once), " "), `[Annotator "club"]`, `[Variant "Standard"]`, "g4 $2", "mine}", "(2. e4 -- 3. d4)")
	if twice := annotate(once); twice != once {
		t.Errorf("got\n%swant\n%s", twice, once)
	}
}

func TestAnnotateReplacesNoResult(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../selfplay/tournament/testdata/format1")); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"tournament.json": "no .pgn or .epd file", "games.pgn": "a tournament's own record"} {
		sparWithInput(t, "1. e4 *", "analyze", "-", "--depth=1", "--out", filepath.Join(dir, name)).wantError(t, exitUsage, want)
	}
	spar(t, "dataset", "export", dir, "--out", filepath.Join(dir, "games.pgn")).wantError(t, exitUsage, "own record")
}

func TestAnalyzeOnePositionOnSeveralWorkers(t *testing.T) {
	got := sparJSON[analysis.Position](t, "analyze", "--variant=chess", "--weights=material", "--depth=7", "--workers=2", "--moves=1. f3 e5 2.g4")
	if got.Lines[0].SAN != "2... Qh4#" {
		t.Errorf("got %+v", got.Lines)
	}
}
