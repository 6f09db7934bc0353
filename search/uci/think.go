package uci

import (
	"context"
	"errors"
	"time"

	"github.com/sparchess/spar/internal/protocol"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// A thought is one search in the background. It ends by sending "bestmove".
type thought struct {
	command goCommand
	endless bool // only "stop" ends it
	cancel  context.CancelCauseFunc
	done    chan struct{}
}

// errPonderHit ends a thought without a "bestmove".
var errPonderHit = errors.New("the pondered move was played")

// limits returns the limits of a search under the options.
func (s *settings) limits(command goCommand, turn rules.Side) search.Limits {
	limits := command.limits(turn, s.overhead)
	if limits.MoveTime > 0 {
		limits.MoveTime = max(limits.MoveTime-s.overhead, time.Millisecond)
	}
	if command.infinite || command.ponder {
		limits = search.Limits{Moves: command.moves}
	}
	limits.MultiPV = s.multiPV
	return limits
}

func (s *server) think(ctx context.Context, command goCommand) {
	limits := s.settings.limits(command, s.game.Position().Turn())
	waitsForStop := command.infinite || command.ponder

	ctx, cancel := context.WithCancelCause(ctx)
	t := &thought{
		command: command, endless: waitsForStop || command.Request == protocol.Request{},
		cancel: cancel, done: make(chan struct{}),
	}
	s.thinking = t
	searcher, game := s.settings.searcher, s.game
	go func() {
		defer close(t.done)
		result := searcher.Search(ctx, game, limits, func(result search.Result) { s.send(formatInfo(result)) })
		if waitsForStop {
			<-ctx.Done()
		}
		if !errors.Is(context.Cause(ctx), errPonderHit) {
			s.send(formatInfo(result) + formatBestMove(result))
		}
	}()
}

func formatBestMove(result search.Result) string {
	if result.Move == rules.NoMove {
		return "bestmove 0000\n"
	}
	line := "bestmove " + result.Move.String()
	if len(result.Lines) > 0 {
		if pv := result.Lines[0].Moves; len(pv) > 1 && pv[0] == result.Move {
			line += " ponder " + pv[1].String()
		}
	}
	return line + "\n"
}

// ponderHit searches again under the command's limits. What pondering found is
// still in the table.
func (s *server) ponderHit(ctx context.Context) {
	if s.thinking == nil || !s.thinking.command.ponder {
		return
	}
	command := s.thinking.command
	command.ponder = false
	s.thinking.cancel(errPonderHit)
	s.stop()
	s.think(ctx, command)
}

// stop ends the search, if there is one, and waits for its "bestmove".
func (s *server) stop() {
	if s.thinking != nil {
		s.thinking.cancel(nil)
		<-s.thinking.done
		s.thinking = nil
	}
}

// finish is stop, except that a search with a limit first gets a moment to reach it.
func (s *server) finish() {
	if s.thinking != nil && !s.thinking.endless {
		select {
		case <-s.thinking.done:
		case <-time.After(finishGrace):
		}
	}
	s.stop()
}
