package protocol

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// Search asks for a move in the game's position. Report, unless nil, is told of each new best line.
//
// If the request has no time limit for the mover, patience bounds silence and
// not thinking: it starts again whenever the engine reports more depth or
// nodes, within those asked for.
//
// An engine that keeps searching far beyond the request's nodes or depth fails
// with ErrOverNodes or ErrOverDepth.
//
// An answer that was written before the engine was killed for lateness is still
// returned, since the delay may have been this process's own.
func (e *Engine) Search(
	ctx context.Context, game *rules.Game, request Request, patience time.Duration, report func(search.Result),
) (Reply, error) {
	turn := game.Position().Turn()
	timed := request.MoveTime > 0 || request.Clocks[turn].Remaining > 0
	position, command := PositionCommand(game), request.command(turn)
	e.queued = append(e.queued, position)

	var reply Reply
	reply.Commands = e.extendReplay(position, command)
	heard := listener{engine: e, game: game, report: report}
	err := e.exchange(ctx, command, "bestmove", patience, func(word, rest string) (progress bool) {
		depth, nodes := reply.Depth, reply.Nodes
		switch word {
		case "info":
			reply.absorb(rest)
			heard.hear(rest)
		case "bestmove":
			reply.Move, _ = CutWord(rest)
		}
		return !timed && (reply.Depth > depth || reply.Nodes > nodes) && request.covers(reply)
	})
	reply.Elapsed, reply.Killed = e.took, e.expired
	if errors.Is(err, ErrSilent) && !timed && !request.covers(reply) {
		err = overrunError{command, reply}
	}
	if err != nil {
		return reply, err
	}
	if reply.Scored {
		reply.Score, reply.Scored = e.interpret(game, reply.Move, reply.Score)
	}
	reply.Lines = heard.linesFor(reply)
	overshoot, err := e.overruns.judge(request, reply)
	reply.Lapses = heard.lapses(request, reply)
	if overshoot != nil {
		reply.Lapses = append(reply.Lapses, overshoot)
	}
	return reply, err
}

// extendReplay adds a search to the commands that would repeat the game's searches so far,
// and returns them. Past a bound on their size they start afresh.
func (e *Engine) extendReplay(position, command string) []string {
	const mostBytes = 256 << 10
	if e.replay == nil || e.replayBytes > mostBytes {
		e.replay, e.replayBytes = slices.Concat([]string{"uci"}, e.setup, []string{"ucinewgame", "isready"}), 0
	}
	e.replay = append(e.replay, position, command)
	e.replayBytes += len(position) + len(command)
	return slices.Clip(e.replay)
}
