package main

import (
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sparchess/spar/selfplay/study"
)

// reportText returns the page for a path, with its entities read.
func reportText(t *testing.T, path string, flags ...string) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), "page.html")
	mustSpar(t, append([]string{"report", path, "--out", out}, flags...)...)
	return html.UnescapeString(readFileText(t, out))
}

// reportOfRun runs a command into a folder, and returns that folder's page.
func reportOfRun(t *testing.T, command string) (page, dir string) {
	t.Helper()
	dir = t.TempDir()
	mustSpar(t, append(strings.Fields(command), "--seed=1", "--out", dir)...)
	return reportText(t, dir), dir
}

func TestStudyPageKeepsWarningsAndDifferences(t *testing.T) {
	page, dir := reportOfRun(t, "study --variant princes --variant princes+doublestep --nodes 5,10,15,20 --games 30 "+
		"--random-plies 1 --max-plies 12 --first-move-games 0 --odds-games 0 --weights tuned")
	wantText(t, page, "repeat another, and each counts once", "using those of princes", "Minus princes", "more legal moves")
	result, err := study.Load(dir)
	if err != nil || len(result.Differences) != 4 {
		t.Fatalf("got %+v, %v", result.Differences, err)
	}
	got, base, other := result.Differences[0].Branching, result.Setups[0].Budgets[0].Branching, result.Setups[1].Budgets[0].Branching
	width := func(e study.Estimate) float64 { return e.CI95[1] - e.CI95[0] }
	if got.Value != other.Value-base.Value || width(got) <= max(width(base), width(other)) {
		t.Errorf("%v minus %v gave %v", other, base, got)
	}
}

func TestTournamentPageOpensWithATrueAnswer(t *testing.T) {
	const twins = "tournament --nodes=20 --max-plies=20 --engine=weights=material,name=a --engine=weights=material,name=b "
	page, _ := reportOfRun(t, twins+"--engine=weights=material,name=c --games=4")
	wantText(t, page, "a, b and c are tied for first place.", `<span class="label">c</span>`, "Game 4, ")
	if strings.Contains(page, "Leader") || strings.Contains(page, "unfinished") {
		t.Error("a finished tie has a leader, or is called unfinished")
	}

	page, _ = reportOfRun(t, twins+"--sprt=0,200 --games=400")
	wantText(t, page, "edge falls short of +200 nElo, so it accepts H0.", "the games favour 0 nElo (H0) over 200 (H1)")
	if strings.Contains(page, "unfinished") {
		t.Error("a test with a verdict is called unfinished")
	}
	page, _ = reportOfRun(t, twins+"--random-plies=0 --games=6")
	wantText(t, page, "Play ended at 2 games, since the openings give no new one.")
	page, _ = reportOfRun(t, twins+"--engine=tuned --variant=princes+shortboat --games=2")
	wantText(t, page, "using those of princes")
}

func TestPageOfGames(t *testing.T) {
	const (
		finished = "[Result \"1-0\"]\n\n1. e4 e5 1-0\n\n"
		sixPoint = "[Variant \"princes+sixpoint\"]\n[FEN \"k7/8/8/8/8/8/2Pp4/8/3K4 w - - 0 1 2\"]\n\n1. Kc3 *\n"
	)
	pageOf := func(games string) string {
		path := filepath.Join(t.TempDir(), "games.pgn")
		if err := os.WriteFile(path, []byte(games), 0o600); err != nil {
			t.Fatal(err)
		}
		return reportText(t, path)
	}
	wantText(t, pageOf(sixPoint), "unfinished, at ply 1", "Red leads by 2", `"steps":[{"from":3,"to":18},{"from":18,"to":3}]`)
	wantText(t, pageOf(finished+"[Result \"*\"]\n\n1. d4 *\n"), "1 of 2 games have no result", "Unfinished")
	if strings.Contains(pageOf(finished), "Each begins") {
		t.Error("a whole game is said to begin late")
	}
}

func TestWeightsPageExplainsItsTwoValuesOfAPiece(t *testing.T) {
	wantText(t, reportText(t, "tuned", "--variant=chess"), "these weights make a Pawn", "so the two differ")
}
