package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/sparchess/spar/internal/testenv"
)

// hostileName would break out of a page, a script or a PGN tag if it were not kept as text.
const hostileName = `</script><img src=x onerror=alert(1)>"]`

// reportSources makes a small result of each kind, and returns the paths by kind.
func reportSources(t *testing.T) map[string]string {
	t.Helper()
	dir := t.TempDir()
	sources := map[string]string{"weights": filepath.Join(dir, "train", "gen-001", "candidate.toml")}
	for kind, args := range map[string][]string{
		"train":   {"train", "--generations=1", "--games=300", "--nodes=300", "--gate-games=40", "--final-games=20", "--match-nodes=200"},
		"dataset": {"selfplay", "--variant=princes", "--weights=material", "--games=10", "--nodes=100"},
		"study":   {"study", "--weights=material", "--nodes=50,100", "--games=6", "--first-move-games=2", "--odds-games=20", "--variant=quangtrung", "--variant=princes"},
		"tournament": {"tournament", "--games=4", "--nodes=100", "--sprt=0,5",
			"--engine=weights=material,name=" + hostileName, "--engine=material", "--engine=weights=material,name=shallow,depth=1"},
	} {
		sources[kind] = filepath.Join(dir, kind)
		mustSpar(t, append(args, "--seed=1", "--out", sources[kind])...)
	}
	return sources
}

func readFileText(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestReports(t *testing.T) {
	testenv.Slow(t)
	sources, pages := reportSources(t), map[string]string{}
	for kind, want := range map[string][]string{
		"train":      {"Elo by generation", "Loss by generation", "Piece values", "Closing match", "Results by engine"},
		"dataset":    {"The Prince&#39;s Game", "Red wins", "Game lengths", `"river"`},
		"weights":    {"Middlegame", "Endgame", `class="goal`, "unreachable"},
		"tournament": {"Cross-table", "Log-likelihood ratio", "&lt;img src=x"},
		"study":      {"Branching factor", "Best first moves", "Odds games", "Minus quangtrung", "they value no piece"},
	} {
		pages[kind] = filepath.Join(t.TempDir(), kind+".html")
		if got := sparJSON[map[string]string](t, "report", sources[kind], "--out", pages[kind]); got["kind"] != kind {
			t.Errorf("a %s was reported as %v", kind, got)
		}
		html := readFileText(t, pages[kind])
		for _, fragment := range want {
			if !strings.Contains(html, fragment) {
				t.Errorf("the %s report lacks %q", kind, fragment)
			}
		}
		for _, fragment := range []string{"NaN", "ZgotmplZ", "%!", "<img", "http:", "https:", sources[kind]} {
			if strings.Contains(html, fragment) {
				t.Errorf("the %s report holds %q", kind, fragment)
			}
		}
	}

	t.Run("train writes its own", func(t *testing.T) {
		if readFileText(t, filepath.Join(sources["train"], "report.html")) != readFileText(t, pages["train"]) {
			t.Error("it differs from that of spar report")
		}
	})
	t.Run("in a browser", func(t *testing.T) {
		b := newBrowser(t)
		for kind, path := range pages {
			const phoneWidth = 360
			b.open(path, phoneWidth)
			if b.evaluate("document.documentElement.scrollWidth <= innerWidth") != "true" {
				t.Errorf("the %s report is wider than a phone", kind)
			}
			if kind != "weights" {
				stepThroughAGame(t, b)
			}
			if len(b.requests) != 1 || len(b.problems) > 0 {
				t.Errorf("the %s report asked for %q and logged %q", kind, b.requests, b.problems)
			}
			const hidden = `[...document.querySelectorAll(".stacked td, .ranges .number")].filter(e => e.getBoundingClientRect().right > innerWidth).length`
			if got := b.evaluate(hidden); got != "0" {
				t.Errorf("the %s report has %s figures off the screen", kind, got)
			}
		}
		leaveAndComeBack(t, b, pages["dataset"], pages["weights"])
		drawAnotherBoard(t, b)
	})
	t.Run("jump captures", func(t *testing.T) {
		games, out := filepath.Join(t.TempDir(), "jump.pgn"), filepath.Join(t.TempDir(), "jump.html")
		const jump = `[Variant "princes"] [FEN "k7/8/8/8/8/8/3p4/8/3C3K w - - 0 1"] 1. Cxd5 1-0`
		if err := os.WriteFile(games, []byte(jump), 0o600); err != nil {
			t.Fatal(err)
		}
		mustSpar(t, "report", games, "--out", out)
		wantText(t, readFileText(t, out), `"steps":[{"from":3,"to":35}],"victim":19,"taken":"p"`, "Chariot from d1 to d5, taking the pawn on d3.")
	})
}

// shownPieces gives the letters of the pieces on an unflipped board, in the order of a FEN.
const shownPieces = `[...document.querySelectorAll("#board .ground > g")].map(e => e.dataset.square)
	.sort((a, b) => b[1] - a[1] || a.localeCompare(b))
	.map(square => document.querySelector("#board .pieces [data-square=" + square + "] .piece")?.dataset.letter).join("")`

// stepThroughAGame uses the keyboard, and holds the board to the position that the page names.
func stepThroughAGame(t *testing.T, b *browser) {
	t.Helper()
	const shownFEN = `document.getElementById("fen").textContent`
	fens := []string{b.evaluate(shownFEN)}
	b.evaluate(`scrollBy(0, document.getElementById("board").getBoundingClientRect().top - innerHeight + 20)`)
	if b.press("End"); b.evaluate(shownFEN) != fens[0] {
		t.Error("the viewer took End while barely in view")
	}
	b.evaluate(`document.getElementById("viewer").scrollIntoView()`)
	for range 10 {
		b.press("ArrowRight")
		fens = append(fens, b.evaluate(shownFEN))
	}
	b.press("ArrowLeft")
	if back := b.evaluate(shownFEN); fens[9] == fens[10] || back != fens[9] {
		t.Errorf("stepped through %q and back to %s", fens, back)
	}

	b.press("End")
	placement, _, _ := strings.Cut(b.evaluate(shownFEN), " ")
	want := strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return r
	}, placement)
	if got := b.evaluate(shownPieces); got != want {
		t.Errorf("the board shows %s for %s", got, placement)
	}
	if story := b.evaluate(`document.getElementById("story").textContent`); !strings.Contains(story, " wins") && !strings.Contains(story, "Draw") {
		t.Errorf("the game ends with %q", story)
	}
	b.press("n")
	if got := b.evaluate(`document.getElementById("game").selectedIndex`); got != "1" {
		t.Errorf("N went to game %s", got)
	}
}

// leaveAndComeBack picks the fourth game, opens another page and presses Back.
func leaveAndComeBack(t *testing.T, b *browser, page, other string) {
	t.Helper()
	const shown = `document.getElementById("game").selectedIndex + " " + document.getElementById("moves").textContent`
	b.open(page, 1280)
	first := b.evaluate(shown)
	b.evaluate(`{ const menu = document.getElementById("game"); menu.selectedIndex = 3; menu.dispatchEvent(new Event("change")) }`)
	chosen := b.evaluate(shown)
	b.open(other, 1280)
	b.back()
	if got := b.evaluate(shown); got != chosen || got[1:] == first[1:] {
		t.Errorf("chose %.60s, and Back gave %.60s", chosen, got)
	}
}

// drawAnotherBoard holds the board to a game of ten files and pieces of its own, with a swap.
func drawAnotherBoard(t *testing.T, b *browser) {
	t.Helper()
	got := b.evaluate(`{
		const svg = document.getElementById("board").cloneNode(), pieces = {Z: {name: "zebra"}};
		new Board(svg, {files: 10, ranks: 3, style: "chess", terrain: Array(30).fill(""), armies: ["red", "black"], pieces})
			.show({fen: "9z/10/Z9 w", steps: [{from: 0, to: 29}, {from: 29, to: 0}]});
		[...svg.querySelectorAll(".piece")].map(e => e.textContent + " " + e.parentNode.getAttribute("transform")).join(" ") + " " + svg.querySelectorAll(".arrow").length
	}`)
	if want := "Z translate(900 0) Z translate(0 200) 2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestReportRefusesBadInputAndOverwritesNothing(t *testing.T) {
	dir := t.TempDir()
	weights, out := filepath.Join(dir, "weights.toml"), filepath.Join(dir, "old.html")
	for _, path := range []string{weights, out} {
		if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	spar(t, "report", weights, "--out", out).wantError(t, exitFailed, "weights.toml:1")
	spar(t, "report", filepath.Join(dir, "missing"), "--out", out).wantError(t, exitFailed, "missing")
	spar(t, "report", dir, "--out", out).wantError(t, exitFailed, "holds no train run")
	spar(t, "report", "material", "--out", weights).wantError(t, exitUsage, "no .html or .htm file")
	if readFileText(t, weights) != "old" || readFileText(t, out) != "old" {
		t.Error("a file was replaced")
	}
}
