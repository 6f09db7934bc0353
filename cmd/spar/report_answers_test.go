package main

import (
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay/study"
)

// reportText returns the page for a path, with its entities read.
func reportText(t *testing.T, path string) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), "page.html")
	mustSpar(t, "report", path, "--out", out)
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
	testenv.Slow(t)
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

func TestDatasetPageTellsOfABooksSkippedOpenings(t *testing.T) {
	book := filepath.Join(t.TempDir(), "book.epd")
	const good = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -\n"
	if err := os.WriteFile(book, []byte(strings.Repeat(good, 200)+"8/8/8/8/8/8/8/8 w - -\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	mustSpar(t, "selfplay", "--variant=chess", "--games=2", "--depth=1", "--seed=1",
		"--book", book, "--skip-invalid", "--out", dir)
	wantText(t, reportText(t, dir), "skipped 1 invalid of the book's openings")
}
