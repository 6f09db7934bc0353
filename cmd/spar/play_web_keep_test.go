package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// The subtests of TestBoardInABrowser in which the user must lose nothing.

func promoteByMouse(p boardPage) {
	p.paste("8/PP6/8/8/8/8/7k/K7 w - - 0 1")
	p.see("#act", "Open as chess")
	p.click("#act")
	p.see("#status", "White to move")

	// The dialog opens while the button is down.
	p.click(square("a7"))
	p.mouse(square("a8"), "mousePressed")
	p.see("#promotion-dialog[open]", "queen")
	p.mouse(square("a8"), "mouseReleased")
	p.click("#promotions [value=a7a8r]")
	p.see("#moves", "1. a8=R")

	p.play(p.click, "h2h3")
	p.mouse(square("b7"), "mousePressed")
	p.mouse(square("b8"), "mouseMoved", "mouseReleased")
	p.see("#promotion-dialog[open]", "queen")
	p.click("#promotions [value=b7b8q]")
	p.see("#moves", "2. b8=Q")
}

func keepAPastedGame(p boardPage) {
	const (
		tags = `[Event "Open"] [Site "?"] [Date "????.??.??"] [Round "?"] [White "Anna"] [Black "?"] [Result "1-0"] ` +
			`[Annotator "Ben"] [Termination "resignation"] `
		moves = "{Short} 1. e4 e5 (1... c5 2. -- d6) 2. Nf3 $1 {Enough}"
	)
	wantSaved := func(want string) {
		p.t.Helper()
		if got := unwrapped(readFileText(p.t, p.save("chess.pgn"))); got != want {
			p.t.Errorf("saved %s\nwant  %s", got, want)
		}
	}
	undo := func(status string) {
		p.click("#undo")
		p.see("#status", status)
	}
	p.paste("[White \"Carl\"] 1. d4 *\n\n" + tags + moves + " 1-0")
	p.see("#open-dialog[open] #open-list", "Carl")
	p.click("#open-list button:nth-child(2)")
	p.see("#note", "Black has resigned.")

	p.play(p.click, "b8c6 f1b5")
	wantSaved(tags + moves + " (2. Nf3 Nc6 3. Bb5) 1-0")
	undo("White to move")
	undo("White wins")
	undo("White to move")
	wantSaved(tags + moves + " 1-0")

	p.click("#play")
	p.seat(1, "Human")
	p.play(p.click, "f2f4")
	wantSaved(tags + moves + " (2. f4) 1-0")

	p.click("#analyse")
	p.see("#status", "Black to move")
	p.click("#moves > button:last-of-type")
	p.see("#status", "White wins")
	p.click("#delete")
	p.await(`!document.getElementById("moves").textContent.includes("Enough")`)
	wantText(p.t, strings.Join(p.questions, ""), "Delete 2. Nf3?")
}

func findAGameAgain(t *testing.T, b *browser) {
	recent := recentFlag(t)
	address, stop := serveTestBoard(t, recent)
	p := visitBoard(t, b, address, desktop)
	p.seat(1, "Human")
	p.play(p.click, "f3e4 e8c7")
	p.paste("1. e4 e5 2. Bc4 {Pasted} *")
	p.see("#note", "Your last game is kept under Open.")
	p.click("#show-open")
	p.see("#open-dialog[open] #open-list", "e4 e5 Bc4")

	// Begun before the first stops, the second server has another port, and so the browser has no memory of it.
	address, _ = serveTestBoard(t, recent, "--variant=chess+960", "--level=2")
	p.newTab()
	stop()
	p = visitBoard(t, b, address, desktop)
	p.see("#act", "Resume")
	p.click("#act")
	p.see("#moves", "Pasted")
	p.click("#show-open")
	p.see("#open-dialog[open] #open-list button:nth-child(2)", "Quang Trung Chess · Human – Human")
	p.click("#open-list button:nth-child(2)")
	p.see("#moves", "1. fe4Kc7")
	p.play(p.click, "e4e5")
}

// A relay stands between a tab and the boards that it talks to in turn, at one address.
type relay struct {
	board     atomic.Pointer[url.URL]
	broken    sync.Map      // the paths that fail once
	mayAnswer chan struct{} // the engine's moves wait for it to close
}

func (r *relay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if _, broken := r.broken.LoadAndDelete(request.URL.Path); broken {
		http.Error(w, "a passing fault", http.StatusBadGateway)
		return
	}
	if request.URL.Path == "/api/move" {
		<-r.mayAnswer
	}
	proxy := httputil.NewSingleHostReverseProxy(r.board.Load())
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }
	proxy.ServeHTTP(w, request)
}

func (r *relay) serve(t *testing.T, args ...string) (stop func()) {
	t.Helper()
	address, stop := serveTestBoard(t, args...)
	parsed, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	r.board.Store(parsed)
	return stop
}

func surviveFailures(t *testing.T, b *browser) {
	r := &relay{mayAnswer: make(chan struct{})}
	front, answer := httptest.NewServer(r), sync.OnceFunc(func() { close(r.mayAnswer) })
	defer front.Close()
	defer answer()
	stop := r.serve(t, "--variant=chess", "--level=1")
	p := visitBoard(t, b, front.URL, desktop)

	// A piece that is picked while Spar thinks is still in hand after its move.
	p.play(p.click, "e2e4")
	p.see("#status", "Spar is thinking")
	p.click(square("g1"))
	answer()
	p.see("#status", "Your move")
	p.wantMarks(".held", "g1")

	stop()
	p.click(square("f3"))
	p.see("#status", "Spar does not answer")

	r.serve(t, "--variant=chess+960", "--level=2")
	for _, path := range []string{"/api/setup", "/api/describe"} {
		r.broken.Store(path, true)
	}
	p.reload()
	for range 2 {
		p.see("#note", "A passing fault")
		p.evaluate(`document.getElementById("note").textContent = ""`)
		p.click("#act")
	}
	p.see("#moves", "2. Nf3")
}

func fitScreens(p boardPage) {
	screens := []struct {
		name          string
		width, height int
		boardShare    float64 // of the screen's shorter side
	}{
		{"a small phone", 360, 640, 0.75}, {"a phone", 390, 844, 0.85},
		{"a small phone on its side", 667, 375, 0.8}, {"a phone on its side", 844, 390, 0.8},
		{"a tablet", 768, 1024, 0.75}, {"a tablet on its side", 1024, 768, 0.65},
	}
	check := func(mode string) {
		for _, screen := range screens {
			p.resize(screen.width, screen.height)
			faults := p.evaluate(fmt.Sprintf(`{
				scrollTo(0, 0);
				const box = (id) => document.getElementById(id).getBoundingClientRect();
				const cut = ["board", "steps", "news", "show-new"].filter((id) =>
					box(id).top < 0 || box(id).left < 0 || box(id).bottom > innerHeight || box(id).right > innerWidth);
				if (box("board").width < %g * Math.min(innerWidth, innerHeight)) cut.push("a board of " + box("board").width);
				cut.join()
			}`, screen.boardShare))
			if faults != "" {
				p.t.Errorf("%s on %s: %s", mode, screen.name, faults)
			}
		}
	}
	check("The Prince's Game in play")
	p.paste("1. f3 e5 2. g4 Qh4#")
	p.see("#status", "Black wins")
	check("chess in analysis")
}
