package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/internal/testenv"
)

// recentFlag returns the flag that gives a board a folder of its own for recent games.
func recentFlag(t *testing.T) string {
	t.Helper()
	// A closing tab's last request may outlast the server, which would fail t.TempDir.
	folder, err := os.MkdirTemp("", "spar-recent") //nolint:usetesting // as above
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	return "--recent=" + folder
}

// serveTestBoard runs spar play --web until it is stopped or the test ends, and returns the address that it prints.
func serveTestBoard(t *testing.T, args ...string) (address string, stop func()) {
	t.Helper()
	args = append([]string{"play", "--web", "--listen=127.0.0.1:0", "--weights=material", "--seed=1", recentFlag(t)}, args...)
	ctx, interrupt := context.WithCancel(t.Context())
	printed, stdout := io.Pipe()
	var stderr strings.Builder
	code := make(chan int, 1)
	go func() {
		defer stdout.Close()
		code <- execute(ctx, args, &console.Console{Stdout: stdout, Stderr: &stderr})
	}()
	stop = sync.OnceFunc(func() {
		if interrupt(); <-code != exitInterrupted {
			t.Errorf("the board ended with %q", stderr.String())
		}
	})
	t.Cleanup(stop)
	address, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		t.Fatal("no address: ", err)
	}
	return strings.TrimSpace(address), stop
}

// A boardPage is the board, open in a browser.
type boardPage struct{ *browser }

// openBoard serves a board and opens it. The page must log nothing, and ask no other site for anything.
func openBoard(t *testing.T, b *browser, width int, args ...string) boardPage {
	t.Helper()
	address, _ := serveTestBoard(t, args...)
	page := visitBoard(t, b, address, width)
	t.Cleanup(func() {
		foreign := slices.DeleteFunc(b.requests, func(url string) bool { return strings.HasPrefix(strings.TrimPrefix(url, "blob:"), address) })
		if len(foreign) > 0 || len(b.problems) > 0 {
			t.Errorf("the page asked for %q and logged %q", foreign, b.problems)
		}
	})
	return page
}

// visitBoard opens a board in a new tab.
func visitBoard(t *testing.T, b *browser, address string, width int) boardPage {
	t.Helper()
	page := boardPage{b}
	b.t, b.questions = t, nil
	b.newTab()
	b.call("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-reduced-motion", "value": "reduce"}}}, nil)
	b.visit(address, width)
	page.see("#status", "")
	return page
}

func (p boardPage) reload() {
	p.t.Helper()
	p.navigated = false
	p.call("Page.reload", params{}, nil)
	for !p.navigated {
		p.receive()
	}
	p.awaitLoad()
}

// see waits until the page is at rest, with some text in an element.
func (p boardPage) see(selector, text string) {
	p.t.Helper()
	p.await(fmt.Sprintf(`document.querySelector("main[aria-busy=false]") && document.querySelector(%q)?.textContent.includes(%q)`, selector, text))
}

// wantMarks checks the squares that bear a kind of mark.
func (p boardPage) wantMarks(selector, want string) {
	p.t.Helper()
	const squares = `[...new Set([...document.querySelectorAll("#board " + %q)].map(e => e.closest("[data-square]").dataset.square))].sort().join(" ")`
	if got := p.evaluate(fmt.Sprintf(squares, selector)); got != want {
		p.t.Errorf("%s is on %q, want %q", selector, got, want)
	}
}

func square(name string) string { return fmt.Sprintf("#board .ground [data-square=%q]", name) }

// choose sets a menu, whose list no test can click.
func (p boardPage) choose(selector, label string) {
	p.t.Helper()
	p.evaluate(fmt.Sprintf(`{
		const menu = document.querySelector(%q);
		menu.selectedIndex = [...menu.options].findIndex(option => option.text === %q);
		menu.dispatchEvent(new Event("change"));
	}`, selector, label))
}

func (p boardPage) seat(side int, player string) {
	p.t.Helper()
	p.choose(fmt.Sprintf(".seat select[name='%d']", side), player)
	p.see("#status", "")
}

// play makes moves in coordinates, by touching each square in some way.
func (p boardPage) play(touch func(selector string), moves string) {
	p.t.Helper()
	for move := range strings.FieldsSeq(moves) {
		p.move(touch, move)
		from, to := splitMove(move)
		p.see("#note", fmt.Sprintf("from %s to %s", from, to))
	}
}

func (p boardPage) move(touch func(selector string), move string) {
	p.t.Helper()
	from, to := splitMove(move)
	touch(square(from))
	touch(square(to))
}

func splitMove(move string) (from, to string) {
	second := strings.LastIndexFunc(move, unicode.IsLetter)
	return move[:second], move[second:]
}

func (p boardPage) paste(text string) {
	p.t.Helper()
	p.evaluate(fmt.Sprintf(`{
		const clipboardData = new DataTransfer();
		clipboardData.setData("text/plain", %q);
		document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
	}`, text))
}

// save presses Save, and returns the path of the download.
func (p boardPage) save(name string) string {
	p.t.Helper()
	folder := p.t.TempDir()
	p.call("Browser.setDownloadBehavior", params{"behavior": "allow", "downloadPath": folder}, nil)
	p.click("#save")
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if info, err := os.Stat(filepath.Join(folder, name)); err == nil && info.Size() > 0 {
			break
		}
	}
	return filepath.Join(folder, name)
}

const phone, desktop = 360, 1200

func TestBoardInABrowser(t *testing.T) {
	testenv.Slow(t)
	b := newBrowser(t)
	t.Run("Quang Trung Chess to its end", func(t *testing.T) { playQuangTrung(openBoard(t, b, desktop)) })
	t.Run("The Prince's Game on a phone", func(t *testing.T) { playPrinces(openBoard(t, b, phone, "--variant=princes")) })
	t.Run("the engine", func(t *testing.T) { playTheEngine(openBoard(t, b, desktop, "--level=1")) })
	t.Run("analysis", func(t *testing.T) { analyseAPastedGame(openBoard(t, b, desktop)) })
	t.Run("promotion by mouse", func(t *testing.T) { promoteByMouse(openBoard(t, b, desktop)) })
	t.Run("a pasted game stays", func(t *testing.T) { keepAPastedGame(openBoard(t, b, desktop, "--variant=chess+960", "--level=1")) })
	t.Run("a game outlives tab and server", func(t *testing.T) { findAGameAgain(t, b) })
	t.Run("a game outlives failures", func(t *testing.T) { surviveFailures(t, b) })
	t.Run("shogi", func(t *testing.T) { playShogi(openBoard(t, b, desktop, "--variant=shogi")) })
	t.Run("other games on a phone", func(t *testing.T) { playOtherGames(openBoard(t, b, phone, "--variant=xiangqi")) })
	t.Run("small screens", func(t *testing.T) { fitScreens(openBoard(t, b, desktop, "--variant=princes")) })
}

func playQuangTrung(p boardPage) {
	p.seat(1, "Human")
	p.wantMarks(".flag", "c1 c8 d1 d8 e1 e8 f1 f8")
	p.click(square("f3"))
	p.wantMarks(".dot", "e4 g4")
	p.see("#guide p", "pawn (P) Moves or captures")
	p.click(square("f4"))
	p.see("#note.alert", "The pawn on f3 cannot go to f4.")

	p.evaluate(`document.getElementById("board").focus()`)
	for key := range strings.FieldsSeq(strings.Repeat("ArrowRight ", 5) + "ArrowUp ArrowUp Enter ArrowLeft ArrowUp Enter") {
		p.press(key)
	}
	p.see("#moves", "1. fe4")
	p.mouse(square("e8"), "mousePressed")
	p.mouse(square("c7"), "mouseMoved", "mouseReleased")
	p.see("#moves", "Kc7")
	p.click("#typed")
	p.call("Input.insertText", params{"text": "e5"}, nil)
	p.press("Enter")
	p.see("#moves", "2. e5")
	p.play(p.click, "g8e8 e5f6 h6g5 f6e7")

	p.click(square("h8"))
	p.wantMarks(".choices .cross", "h3")
	p.wantMarks(".dot.capture", "h2")
	p.click(square("h3"))
	p.see("#note.alert", "by landing on h2")
	p.wantMarks(".held", "h8")
	p.click(square("h2"))
	p.see("#note", "taking the pawn on h3")
	p.wantMarks(".pieces [data-letter=P]", "a3 b3 c3 d3 e3 e7 g3")

	p.reload()
	p.see("#moves", "Rxh2")
	p.move(p.click, "e7e8")
	p.see("#status", "Black wins")
	p.see("#note", "Pawnmate: the pawn on e8 has reached its goal, and White cannot capture it.")
	p.wantMarks(".alarm", "e8")
}

func playPrinces(p boardPage) {
	p.seat(1, "Human")
	p.wantMarks(".waves", "a5 b5 c5 d5 e5 f5 g5 h5")
	p.play(p.tap, "f3e4 c7d6 d1h5 d6e5")
	p.tap(square("e1"))
	p.wantMarks(".swap", "d3 g2")
	p.tap(square("g2"))
	p.see("#note", "and the cannon on g2 to e1")
	p.wantMarks(".pieces [data-letter=G]", "b2 e1")
	p.play(p.tap, "e5d4 h5e8")
	p.wantMarks(".taken", "f7")
	p.play(p.tap, "d4c3 g3h4 c3d2 e8c8")

	p.tap(square("d2"))
	p.tap(square("e1"))
	p.see("#promotion-dialog[open]", "knight")
	p.tap("#promotions [value=d2e1n]")
	p.see("#status", "Black wins")
	p.wantMarks(".pieces [data-letter=n]", "c9 e1 f9")
	p.wantMarks(".alarm", "g2")
	if p.evaluate("document.documentElement.scrollWidth <= innerWidth") != "true" {
		p.t.Error("the page is wider than a phone")
	}
	if saved, _ := playGame(p.t, "", "--load", p.save("princes.pgn")); saved.Result != "0-1" || len(saved.Moves) != 12 {
		p.t.Errorf("saved %+v", saved)
	}
}

func playTheEngine(p boardPage) {
	p.click(square("c3"))
	p.click(square("d4"))
	p.see("#moves button:nth-child(2)", "")
	p.see("#status", "Your move, as Black")
	p.click("#resign")
	p.see("#note", "Black has resigned.")
	p.click("#undo")
	p.see("#status", "Your move")
	p.click("#undo")
	p.see("#moves:empty", "")

	// Looking through a side's menu seats nobody.
	p.evaluate(`document.querySelector(".seat select[name='0']").focus()`)
	p.press("ArrowDown")
	p.see("#note", "Press Enter")
	p.see("#status", "Your move")
	p.press("Enter")
	p.see("#act:not([hidden])", "Pause")
	p.click(".seat select[name='0']")
	p.await(`document.querySelector(".seat select:open")`)
	p.press("ArrowUp")
	p.press("Enter")
	p.see("#status", "Your move")

	p.click("#show-new")
	p.choose("#new-game", "The Prince's Game")
	p.click("#new-options [value=sixpoint]")
	p.click("#new-dialog [value=start]")
	p.see(".seat .lead:not([hidden])", "Points level")
	p.press("f")
	if p.centre(square("a1"))["y"].(float64) > p.centre(square("a9"))["y"].(float64) {
		p.t.Error("the board has not turned")
	}

	// A chariot is there for the taking, and is worth the six points.
	p.paste("k7/8/8/8/3c4/4P3/8/8/7K w - - 0 1")
	p.see("#lines", "#")
	p.click("#play")
	p.see("#status", "Your move")
	p.click("#hint")
	p.see("#note", "Try 1. exd5")
	p.seat(0, "Spar, level 2")
	p.see("#note", "Red leads by 6 points from captures, and a lead of 6 wins.")
	p.see(".seat .lead:not([hidden])", "Leads by 6")
}

func analyseAPastedGame(p boardPage) {
	const markup = "<img src=x onerror=console.error(1)>"
	p.paste(fmt.Sprintf("[White %q]\n\n1. f3 {%s} e5 2. g4 Qh4# 0-1", markup, markup))
	p.see("#status", "Black wins")
	p.see("#moves .comment", markup)
	p.see("#table", markup)
	p.press("ArrowLeft")
	p.see("#lines b", "#-1")
	p.see("#lines button", "2... Qh4#")
	p.await(`parseFloat(document.getElementById("bar").style.getPropertyValue("--share")) < 1`)
	p.press("ArrowLeft")
	p.see("#status", "White to move")
	p.play(p.click, "e2e4")
	p.click("#play")
	p.see("#moves .variation", "2. e4")
	wantText(p.t, unwrapped(readFileText(p.t, p.save("chess.pgn"))), markup, "2. g4 (2. e4) 2... Qh4# 0-1")
}

func TestBoardRefusesBadAddresses(t *testing.T) {
	spar(t, "play", "--web", "--listen=0.0.0.0:0").wantError(t, exitUsage, "--listen", "loopback")
	spar(t, "play", "--listen=127.0.0.1:0").wantError(t, exitUsage, "--listen needs --web")
	spar(t, "play", "--recent=games").wantError(t, exitUsage, "--recent needs --web")
}
