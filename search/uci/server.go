package uci

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/protocol"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// Config is how a server starts.
type Config struct {
	// Name is what the engine calls itself.
	Name string
	// Variant is the game until UCI_Variant is set.
	Variant *rules.Variant
	// Search gives search parameters other defaults, by name.
	Search map[string]string
	// Weights is the first value of the Weights option, and LoadWeights turns
	// any value of it into weights for a variant.
	Weights     string
	LoadWeights func(name string, variant *rules.Variant) (*eval.Weights, error)
}

// finishGrace is how long a search with a limit may go on once the input has
// ended or moved on. It lets commands be piped in, and still ends an engine
// whose owner has died.
const finishGrace = 2 * time.Second

// Serve answers the commands that it reads from in until "quit", the end of
// input or the end of ctx. It reports a bad command as "info string error: …"
// and carries on. While the position, the game or the player is not the one asked
// for, "go" gets such an error and "bestmove 0000". A read that is blocked when Serve returns is abandoned.
func Serve(ctx context.Context, in io.Reader, out io.Writer, config Config) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &server{out: out, settings: newSettings(config), game: rules.NewGame(config.Variant.Start())}
	defer s.stop()
	for lines := readLines(ctx, in); ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case line, open := <-lines:
			if !open {
				s.finish()
				return nil
			}
			if quit := s.handle(ctx, line); quit {
				return nil
			}
		}
	}
}

type server struct {
	mu  sync.Mutex // guards out, which the search writes to as well
	out io.Writer

	settings *settings
	game     *rules.Game
	lost     error    // why the last position was refused, until there is another
	thinking *thought // nil between searches
}

// handle carries out the first command in the line. The protocol asks that
// unknown words before it be skipped.
func (s *server) handle(ctx context.Context, line string) (quit bool) {
	for word, rest := protocol.CutWord(line); word != ""; word, rest = protocol.CutWord(rest) {
		switch word {
		case "quit":
			return true
		case "stop":
			s.stop()
		case "isready":
			s.report(word, s.settings.prepare())
			s.send("readyok\n")
		case "uci":
			s.introduce()
		case "ponderhit":
			s.ponderHit(ctx)
		case "ucinewgame", "setoption", "position", "go":
			s.finish()
			s.report(word, s.change(ctx, word, rest))
		case "debug", "register":
		default:
			continue
		}
		return false
	}
	if word, _ := protocol.CutWord(line); word != "" {
		s.send(fmt.Sprintf("info string error: unknown command %.40q\n", word))
	}
	return false
}

// change carries out a command that must not overlap a search.
func (s *server) change(ctx context.Context, command, arguments string) error {
	switch command {
	case "ucinewgame":
		s.settings.clearTables()
		s.game, s.lost = rules.NewGame(s.settings.variant.Start()), nil
	case "setoption":
		err := s.settings.set(arguments)
		if variant := s.settings.variant; variant != s.game.Position().Variant() {
			s.game, s.lost = rules.NewGame(variant.Start()), nil
		}
		return err
	case "position":
		game, err := parsePosition(strings.Fields(arguments), s.settings.variant)
		if err != nil {
			s.lost = fmt.Errorf("no search until there is a valid position: %w", err)
			return err
		}
		s.game, s.lost = game, nil
	case "go":
		s.begin(ctx, arguments)
	}
	return nil
}

// begin starts a search, unless its move would be taken for another player's or another position's.
func (s *server) begin(ctx context.Context, arguments string) {
	if err := errors.Join(s.settings.refusal(), s.lost); err != nil {
		s.report("go", err)
		s.send(formatBestMove(search.Result{}))
		return
	}
	request, err := parseGo(strings.Fields(arguments), s.game.Position())
	s.report("go", err)
	s.think(ctx, request)
}

func (s *server) introduce() {
	var text strings.Builder
	fmt.Fprintf(&text, "id name %s\nid author the Spar project\n", s.settings.config.Name)
	for _, option := range s.settings.options() {
		text.WriteString(option.Declaration() + "\n")
	}
	s.send(text.String() + "uciok\n")
}

// report tells the other end of an error, if there is one, in a single line.
func (s *server) report(command string, err error) {
	if err != nil {
		s.send(fmt.Sprintf("info string error: %s: %.500s\n", command, strings.Join(strings.Fields(err.Error()), " ")))
	}
}

// send writes whole lines. If nobody is listening, the input ends too.
func (s *server) send(lines string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _ = io.WriteString(s.out, lines)
}
