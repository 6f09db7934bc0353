package protocol

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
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
	e.queued = append(e.queued, PositionCommand(game))

	var reply Reply
	heard := listener{engine: e, game: game, report: report}
	err := e.exchange(ctx, request.command(turn), "bestmove", patience, func(word, rest string) (progress bool) {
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
		err = overrunError{request.command(turn), reply}
	}
	if err != nil {
		return reply, err
	}
	if reply.Scored {
		reply.Score, reply.Scored = e.interpret(game, reply.Move, reply.Score)
	}
	reply.Lines = heard.linesFor(reply)
	return reply, e.overruns.judge(request, reply)
}

// A listener gathers the lines of one search.
type listener struct {
	engine *Engine
	game   *rules.Game
	report func(search.Result)
	lines  []search.Line // by rank
}

func (l *listener) hear(info string) {
	rank, line, said := parseLine(info, *l.game.Position())
	if len(line.Moves) == 0 || rank < 0 || rank > len(l.lines) {
		return
	}
	var known bool
	line.Score, known = l.engine.interpret(l.game, line.Moves[0].String(), line.Score)
	if !known {
		return
	}
	l.lines = slices.Replace(l.lines, rank, min(rank+1, len(l.lines)), line)
	if rank == 0 && l.report != nil {
		l.report(search.Result{Move: line.Moves[0], Score: line.Score, Depth: said.Depth, Nodes: said.Nodes})
	}
}

// linesFor puts the line of the move that was played first. A search that stops
// within an iteration leaves lines of two depths, which may repeat a move.
func (l *listener) linesFor(reply Reply) []search.Line {
	played, err := l.game.Position().ParseMove(reply.Move)
	if err != nil || !reply.Scored {
		return nil
	}
	startsWith := func(move rules.Move) func(search.Line) bool {
		return func(line search.Line) bool { return line.Moves[0] == move }
	}
	lines, others := []search.Line{{Score: reply.Score, Moves: []rules.Move{played}}}, l.lines
	if at := slices.IndexFunc(others, startsWith(played)); at >= 0 {
		lines[0] = others[at]
	} else if len(others) > 0 {
		others = others[1:]
	}
	for _, line := range others {
		if !slices.ContainsFunc(lines, startsWith(line.Moves[0])) {
			lines = append(lines, line)
		}
	}
	return lines
}

// parseLine returns the line of an "info" that has an exact score, as far as it is
// legal, with its rank from 0 and what else the info says.
func parseLine(info string, position rules.Position) (rank int, line search.Line, said Reply) {
	words := strings.Fields(info)
	if at := slices.Index(words, "string"); at >= 0 {
		words = words[:at]
	}
	if at := slices.Index(words, "multipv"); at >= 0 && at+1 < len(words) {
		number, _ := strconv.Atoi(words[at+1]) // what is no number has no rank
		rank, words = number-1, slices.Delete(words, at, at+2)
	}
	said.absorb(strings.Join(words, " "))
	at := slices.Index(words, "pv")
	if at < 0 || !said.Scored {
		return rank, line, said
	}
	line.Score = said.Score
	for _, word := range words[at+1:] {
		move, err := position.ParseMove(word)
		if err != nil {
			break
		}
		line.Moves = append(line.Moves, move)
		position.Play(move)
	}
	return rank, line, said
}
