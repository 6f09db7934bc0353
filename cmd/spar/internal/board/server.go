// Package board serves a page on which people play and analyse games.
//
// The page holds the game and asks about it; the server holds the rules, and a folder
// of recent games. It answers only its own page, on loopback, and no request can name
// a command, or a file outside that folder.
package board

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sparchess/spar/cmd/spar/internal/play"
	"github.com/sparchess/spar/cmd/spar/internal/report/diagram"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// The limits of a request.
const (
	maxBodyBytes  = 1 << 20
	maxPasteBytes = 16 << 20 // which may hold many games
	// maxSilence is how long a request may take to arrive, and a connection may lie idle.
	maxSilence    = 20 * time.Second
	maxMoves      = 5000 // of one game, its variations included
	maxSearchTime = 30 * time.Second
	maxSearches   = 4
)

// Settings describe what the page opens with.
type Settings struct {
	// Game is the first game. The page offers its variant beside the built-in ones.
	Game *pgn.Game
	// Loaded tells that Game came from a file, and so is to be kept as it is.
	Loaded bool
	// Recent is the folder of recent games. Without one, none are kept.
	Recent  string
	Players play.Players
	Seed    uint64
	// Engine returns what plays a variant. It is called from any goroutine.
	Engine func(*rules.Variant) (engine.Spec, error)
}

type server struct {
	Settings
	pool       engine.Pool
	searches   chan struct{} // holds a token for each that is running
	searchTime time.Duration
	draws      atomic.Uint64 // how many seeds have been handed out
}

// ErrNotLoopback refuses an address that other machines could reach.
var ErrNotLoopback = errors.New("want a loopback HOST:PORT, such as 127.0.0.1:8080; " +
	"from another machine, use an SSH tunnel")

// UsualAddress is the same each time, so that an open page outlives a restart.
const UsualAddress = "127.0.0.1:7727"

// Listen opens a loopback address: if none is given UsualAddress, or else a free port.
func Listen(address string) (net.Listener, error) {
	if address == "" {
		if listener, err := net.Listen("tcp", UsualAddress); err == nil {
			return listener, nil
		}
		address = "127.0.0.1:0"
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil || !isLoopback(host) {
		return nil, ErrNotLoopback
	}
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1" // whatever a resolver says
	}
	return net.Listen("tcp", net.JoinHostPort(host, port))
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}

// Serve answers on a listener until ctx ends, and returns why it stopped.
func Serve(ctx context.Context, listener net.Listener, settings Settings) error {
	web := newServer(settings).web(maxSilence)
	defer context.AfterFunc(ctx, func() { _ = web.Close() })() // Serve reports the end
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return ctx.Err()
}

func newServer(settings Settings) *server {
	return &server{Settings: settings, searches: make(chan struct{}, maxSearches), searchTime: maxSearchTime}
}

func (s *server) web(silence time.Duration) *http.Server {
	return &http.Server{
		Handler: s.handler(), ReadTimeout: silence, IdleTimeout: silence, WriteTimeout: 2 * maxSearchTime,
	}
}

//go:embed page
var files embed.FS

func (s *server) handler() http.Handler {
	page, _ := fs.Sub(files, "page") // the name is valid
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.Handle("GET /board.js", constant("text/javascript", diagram.Script()))
	mux.Handle("GET /board.css", constant("text/css", diagram.Style()))
	recent := recentGames{s.Recent}
	for name, handler := range map[string]endpoint{
		"setup": answer(s.setup), "new": answer(s.newGame), "describe": answer(describe), "write": answer(write),
		"position": answer(look), "try": answer(try), "move": answer(s.move), "analyse": s.analyse,
		"keep": answer(recent.keep), "recent": answer(recent.list), "reopen": answer(recent.reopen),
	} {
		mux.Handle("POST /api/"+name, http.MaxBytesHandler(handler, maxBodyBytes))
	}
	mux.Handle("POST /api/read", http.MaxBytesHandler(endpoint(read), maxPasteBytes))
	return guard(mux)
}

// guard keeps other sites out. A foreign Origin is another site's page, and a
// foreign Host is its name pointed at this machine. Any port passes, for tunnels.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		if !isLoopback((&url.URL{Host: r.Host}).Hostname()) || origin != "" && origin != "http://"+r.Host {
			const refusal = "this board answers only its own page, at the address that spar play printed"
			http.Error(w, refusal, http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-cache")
		next.ServeHTTP(w, r)
	})
}

func constant(contentType, content string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType+"; charset=utf-8")
		fmt.Fprint(w, content)
	}
}

// An endpoint replies to a body in lines of JSON, or fails before the first with words for the user.
type endpoint func(r *http.Request, body []byte, reply *json.Encoder) error

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Only once the body has been read does a closed connection end the request's context.
	body, err := io.ReadAll(r.Body)
	if err == nil {
		w.Header().Set("Content-Type", "application/json")
		err = e(r, body, json.NewEncoder(flusher{w}))
	}
	switch excess, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case errors.Is(err, os.ErrDeadlineExceeded):
		http.Error(w, "the request took too long to arrive", http.StatusRequestTimeout)
	case r.Context().Err() != nil: // the page has gone
	case tooLarge:
		http.Error(w, fmt.Sprintf("the board reads at most %d MiB", excess.Limit>>20), http.StatusRequestEntityTooLarge)
	case errors.Is(err, errBusy):
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}

// A flusher sends each write at once.
type flusher struct{ http.ResponseWriter }

func (f flusher) Write(p []byte) (int, error) {
	n, err := f.ResponseWriter.Write(p)
	return n, errors.Join(err, http.NewResponseController(f.ResponseWriter).Flush())
}

// answer makes an endpoint of a function from one JSON value to another.
func answer[Question, Answer any](respond func(context.Context, Question) (Answer, error)) endpoint {
	return func(r *http.Request, body []byte, reply *json.Encoder) error {
		var question Question
		if err := json.Unmarshal(body, &question); err != nil {
			return err
		}
		result, err := respond(r.Context(), question)
		if err != nil {
			return err
		}
		return reply.Encode(result)
	}
}

// drawSeed returns another seed each time.
func (s *server) drawSeed() uint64 { return s.Seed + s.draws.Add(1) }
