package board

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sparchess/spar/cmd/spar/internal/play"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

func variantNamed(t *testing.T, name string) *rules.Variant {
	t.Helper()
	variant, err := rules.ParseVariant(name)
	if err != nil {
		t.Fatal(err)
	}
	return variant
}

func testServer(t *testing.T) *server {
	t.Helper()
	return newServer(Settings{
		Game: &pgn.Game{Start: variantNamed(t, "quangtrung").Start()},
		Engine: func(variant *rules.Variant) (engine.Spec, error) {
			return play.Opponent(eval.Material(variant), nil), nil
		},
	})
}

// after returns the question about some moves from a game's start.
func after(t *testing.T, variant, moves string) question {
	t.Helper()
	start := variantNamed(t, variant).Start()
	return question{Variant: variant, FEN: start.FEN(), Moves: strings.Fields(moves)}
}

func encode(t *testing.T, value any) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}

func post(s *server, name, body string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	s.handler().ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "http://"+UsualAddress+"/api/"+name, strings.NewReader(body)))
	return reply
}

func wantReply(t *testing.T, reply *httptest.ResponseRecorder, status int, fragment string) {
	t.Helper()
	if reply.Code != status || !strings.Contains(reply.Body.String(), fragment) {
		t.Errorf("got %d %.200q, want %d with %q", reply.Code, reply.Body, status, fragment)
	}
}

func TestListensOnLoopbackOnly(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0", "192.0.2.1:0", "board.example:0", "127.0.0.1", "8080"} {
		if _, err := Listen(address); !errors.Is(err, ErrNotLoopback) {
			t.Errorf("%s: got %v", address, err)
		}
	}
	listener, err := Listen("localhost:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if address := listener.Addr().String(); !strings.HasPrefix(address, "127.0.0.1:") {
		t.Errorf("localhost is %s", address)
	}
}

func TestAnswersOnlyItsOwnPage(t *testing.T) {
	handler := testServer(t).handler()
	for _, c := range []struct {
		host, origin string
		want         int
	}{
		{"127.0.0.1:7727", "", http.StatusOK},
		{"127.0.0.1:7727", "http://127.0.0.1:7727", http.StatusOK},
		{"localhost:9000", "http://localhost:9000", http.StatusOK},
		{"[::1]:7727", "http://[::1]:7727", http.StatusOK},
		{"board.example:7727", "", http.StatusForbidden},
		{"board.example:7727", "http://board.example:7727", http.StatusForbidden},
		{"127.0.0.1.example", "", http.StatusForbidden},
		{"localhost.example", "", http.StatusForbidden},
		{"", "", http.StatusForbidden},
		{"127.0.0.1:7727", "http://board.example", http.StatusForbidden},
		{"127.0.0.1:7727", "http://127.0.0.1:8000", http.StatusForbidden},
		{"127.0.0.1:7727", "null", http.StatusForbidden},
	} {
		for method, path := range map[string]string{http.MethodGet: "/", http.MethodPost: "/api/setup"} {
			request, reply := httptest.NewRequest(method, path, strings.NewReader("{}")), httptest.NewRecorder()
			request.Host = c.host
			request.Header.Set("Origin", c.origin)
			if handler.ServeHTTP(reply, request); reply.Code != c.want {
				t.Errorf("%s %s: got %d for %+v", method, path, reply.Code, c)
			}
		}
	}
}

func TestNoRequestNamesAFile(t *testing.T) {
	s, folder := testServer(t), t.TempDir()
	t.Chdir(folder)
	if err := os.WriteFile(filepath.Join(folder, "mine.toml"), []byte("format = 1\nname = \"mine\"\nextends = \"chess\"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantReply(t, post(s, "new", `"mine.toml"`), http.StatusBadRequest, "no game")
	wantReply(t, post(s, "position", `{"variant": "mine.toml"}`), http.StatusBadRequest, "no game")
	wantReply(t, post(s, "read?variant=mine.toml", "1. e4 *"), http.StatusBadRequest, "no game")
	wantReply(t, post(s, "read?variant=chess", `[Variant "mine.toml"] 1. e4 *`), http.StatusBadRequest, "unknown variant")
	wantReply(t, post(s, "describe", `{"variant": "mine.toml", "nodes": [{}]}`), http.StatusBadRequest, "unknown variant")

	reply := httptest.NewRecorder()
	s.handler().ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "http://localhost/mine.toml", nil))
	wantReply(t, reply, http.StatusNotFound, "")
}

func TestLimitsOfSize(t *testing.T) {
	s := testServer(t)
	padded := func(size int) string { return "{}" + strings.Repeat(" ", size-2) }
	wantReply(t, post(s, "setup", padded(maxBodyBytes)), http.StatusOK, "quangtrung")
	wantReply(t, post(s, "setup", padded(maxBodyBytes+1)), http.StatusRequestEntityTooLarge, "at most 1 MiB")

	longest := strings.Repeat("g1f3 g8f6\nf3g1 f6g8\n", maxMoves/4)
	wantReply(t, post(s, "position", encode(t, after(t, "chess", longest))), http.StatusOK, "1/2-1/2")
	wantReply(t, post(s, "position", encode(t, after(t, "chess", longest+"e2e4"))), http.StatusBadRequest, "at most 5000 moves")
	wantReply(t, post(s, "read?variant=chess", longest+"*"), http.StatusOK, "f6g8")
	wantReply(t, post(s, "read?variant=chess", longest+"(e5) *"), http.StatusBadRequest, "at most 5000 moves")
	wantReply(t, post(s, "describe", encode(t, record{Nodes: make([]node, maxMoves+2)})), http.StatusBadRequest, "at most 5000 moves")
}

func TestBadQuestionsAreAnswered(t *testing.T) {
	s, start := testServer(t), after(t, "chess", "")
	withNodes := func(nodes ...node) string { return encode(t, record{Variant: "chess", FEN: start.FEN, Nodes: nodes}) }
	for _, c := range []struct{ name, body, want string }{
		{"position", "{", "JSON"},
		{"position", `{"variant": "chess", "fen": "8/8"}`, "ranks"},
		{"position", encode(t, after(t, "chess", "e2e5")), "illegal move e2e5"},
		{"move", encode(t, start), "the level must be"},
		{"analyse", encode(t, after(t, "chess", "f2f3 e7e5 g2g4 d8h4")), "the game is over"},
		{"describe", withNodes(), "no start"},
		{"describe", withNodes(node{}, node{Parent: 1, Move: "e2e4"}), "follows no other"},
		{"describe", withNodes(node{}, node{Parent: -1, Move: "e2e4"}), "follows no other"},
		{"read?variant=chess", "", "no game"},
		{"read?variant=chess", "1. e4 e5\n2. Ke3 *", "line 2"},
		{"read?board=quangtrung", "1. e4 e5\n2. Ke3 *", "as chess, line 2"},
		{"describe", encode(t, record{Nodes: []node{{}}, Last: 1}), "no end"},
	} {
		wantReply(t, post(s, c.name, c.body), http.StatusBadRequest, c.want)
	}
}

func TestASearchStopsAtItsTime(t *testing.T) {
	s := testServer(t)
	s.searchTime = time.Millisecond
	q := after(t, "princes", "")
	wantReply(t, post(s, "analyse", encode(t, q)), http.StatusOK, "") // which has no other limit
	q.Level = 8
	wantReply(t, post(s, "move", encode(t, q)), http.StatusOK, `"move":"1. `)
}

func TestSearchesAreFewAndEndWithTheirPages(t *testing.T) {
	testenv.Slow(t)
	s := testServer(t)
	s.searchTime = time.Hour
	web := httptest.NewServer(s.handler())
	defer web.Close()
	pages, leave := context.WithCancel(t.Context())
	defer leave()
	q := after(t, "quangtrung", "")
	q.Level = 1

	for range maxSearches - 1 {
		s.searches <- struct{}{}
	}
	request, err := http.NewRequestWithContext(pages, http.MethodPost, web.URL+"/api/analyse", strings.NewReader(encode(t, q)))
	if err != nil {
		t.Fatal(err)
	}
	response, err := web.Client().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var first iteration
	if line, _ := bufio.NewReader(response.Body).ReadBytes('\n'); json.Unmarshal(line, &first) != nil || len(first.Lines) != 3 {
		t.Fatalf("the analysis begins with %q", line)
	}
	wantReply(t, post(s, "move", encode(t, q)), http.StatusServiceUnavailable, "4 searches are running")

	leave()
	select {
	case s.searches <- struct{}{}:
	case <-time.After(time.Minute):
		t.Fatal("the search has outlived its page")
	}
}

func TestWarningsAndRefusals(t *testing.T) {
	for _, c := range []struct{ variant, fen, moves, try, warning, why string }{
		{"chess", "", "e2e4 f7f6 d1h5", "a7a6", "Black is in check.", "It would leave the king in check."},
		{"quangtrung", "", "f3e4 e8c7 e4e5 g8e8 e5f6 h6g5 f6e7", "h8h3", "", "The rook takes the pawn on h3 by landing on h2."},
		{"quangtrung", "k7/8/5n2/8/8/8/8/K7 w - - 0 1", "", "a1a1", "", "The king on a1 cannot go to a1."},
		{"quangtrung", "k3P3/8/5n2/8/8/8/8/K7 b - - 0 1", "", "f6d5", "The pawn on e8 threatens pawnmate, and must be captured now.", "The pawn on e8 threatens pawnmate"},
		{"princes+sixpoint", "k7/8/8/4n3/8/3P4/8/8/7K b - - 0 1 6", "", "zz", "Red leads by 6, and wins unless a capture cuts that lead now.", "zz"},
		{"princes+sixpoint", "k7/2p5/1N6/8/8/8/8/8/7K b - - 0 1 6", "", "zz", "Black is in check. Red leads by 6, and wins unless a capture cuts that lead now.", "zz"},
	} {
		q := after(t, c.variant, c.moves)
		q.FEN, q.Try = cmp.Or(c.fen, q.FEN), c.try
		if got, err := look(t.Context(), q); err != nil || got.Warning != c.warning {
			t.Errorf("%+v: warned %q, %v", c, got.Warning, err)
		}
		if got, err := try(t.Context(), q); err != nil || got.Move != nil || !strings.Contains(got.Why, c.why) {
			t.Errorf("%+v: told %q, %v", c, got.Why, err)
		}
	}
}

// The page finds a move by two squares, and asks further only about a promotion.
func TestEveryMoveIsPickedInItsOwnWay(t *testing.T) {
	got, err := look(t.Context(), question{Variant: "chess+960", FEN: "4k3/P7/8/8/8/8/8/R4K1R w HA - 0 1"})
	var picks []string
	for _, move := range got.Moves {
		picks = append(picks, encode(t, []any{move.Steps[0].From, move.Target, move.Promotion}))
	}
	slices.Sort(picks)
	if err != nil || !slices.Contains(picks, `[5,7,""]`) || len(slices.Compact(picks)) != len(got.Moves) {
		t.Errorf("got %v, %v", picks, err)
	}
}

func TestEndingsAreSentences(t *testing.T) {
	for _, c := range []struct {
		q    question
		want string
	}{
		{after(t, "chess", "f2f3 e7e5 g2g4 d8h4"), "Checkmate: White's king is in check, and no move saves it."},
		{after(t, "chess", strings.Repeat("g1f3 g8f6 f3g1 f6g8 ", 2)), "The same position has come up three times."},
		{question{Variant: "chess", FEN: "k7/2Q5/8/8/8/8/8/K7 b - - 0 1"}, "Stalemate: Black has no legal move, which in this game draws."},
		{question{Variant: "chess", FEN: "k7/8/8/8/8/8/8/KN6 b - - 0 1"}, "Neither side has the pieces to give checkmate."},
		{question{Variant: "chess", FEN: "k7/8/8/8/8/8/8/KR6 b - - 100 90"}, "Each side has made 50 moves without"},
		{question{Variant: "chess", FEN: "k7/8/8/8/8/8/8/KR6 b - - 0 1", Result: "1-0"}, "The record gives this result"},
		{question{Variant: "chess", FEN: "k7/8/8/8/8/8/8/KR6 b - - 100 90", Result: "0-1", Termination: "Time forfeit"}, "White ran out of time."},
		{question{Variant: "quangtrung", FEN: "k3P3/8/8/8/8/8/8/K7 b - - 0 1"}, "Pawnmate: the pawn on e8 has reached its goal"},
	} {
		if got, err := look(t.Context(), c.q); err != nil || !strings.HasPrefix(got.Ending, c.want) {
			t.Errorf("%+v: got %q, %v", c.q, got.Ending, err)
		}
	}
}

func TestSilentConnectionsAreClosed(t *testing.T) {
	web := httptest.NewUnstartedServer(nil)
	web.Config = testServer(t).web(20 * time.Millisecond)
	web.Start()
	defer web.Close()
	const head = "POST /api/setup HTTP/1.1\r\nHost: localhost\r\n"
	for name, sent := range map[string]string{
		"nothing":         "",
		"half a header":   head,
		"half a body":     head + "Content-Length: 100\r\n\r\n{",
		"a whole request": head + "Content-Length: 2\r\n\r\n{}",
	} {
		connection, err := net.Dial("tcp", web.Listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		_ = connection.SetDeadline(time.Now().Add(time.Minute))
		_, _ = io.WriteString(connection, sent) // it may be closed already
		if _, err := io.ReadAll(connection); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("%s: the connection stays open", name)
		}
		_ = connection.Close() // the server may have closed it first
	}
}
