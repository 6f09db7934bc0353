package uci

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// Analyze is [Engine.Go] for those who want the engine's lines. The result's
// Move is legal. Its Lines have that move's first, and are empty if the engine
// gave no score. Report, unless nil, is told of each new best line.
func (e *Engine) Analyze(ctx context.Context, game *rules.Game, request Request, patience time.Duration,
	report func(search.Result),
) (search.Result, error) {
	position := game.Position()
	var lines []search.Line // by rank
	reply, err := e.ask(ctx, game, request, patience, func(info string) {
		rank, line, said := parseLine(info, *position)
		if len(line.Moves) == 0 || rank < 0 || rank > len(lines) {
			return
		}
		var known bool
		if line.Score, known = e.interpret(game, line.Moves[0].String(), line.Score); !known {
			return
		}
		lines = slices.Replace(lines, rank, min(rank+1, len(lines)), line)
		if rank == 0 && report != nil {
			report(search.Result{Move: line.Moves[0], Score: line.Score, Depth: said.Depth, Nodes: said.Nodes})
		}
	})
	if err != nil {
		return search.Result{}, err
	}
	move, err := position.ParseMove(reply.Move)
	if err != nil {
		return search.Result{}, fmt.Errorf("played %.20q, which is not legal", reply.Move)
	}
	result := search.Result{Move: move, Score: reply.Score, Depth: reply.Depth, Nodes: reply.Nodes, Elapsed: reply.Elapsed}
	if !reply.Scored {
		return result, nil
	}
	// A search that stops within an iteration leaves lines of two depths, which may repeat a move.
	startsWith := func(move rules.Move) func(search.Line) bool {
		return func(line search.Line) bool { return line.Moves[0] == move }
	}
	result.Lines = []search.Line{{Score: reply.Score, Moves: []rules.Move{move}}}
	if at := slices.IndexFunc(lines, startsWith(move)); at >= 0 {
		result.Lines[0], result.Score = lines[at], lines[at].Score
	} else if len(lines) > 0 {
		lines = lines[1:]
	}
	for _, line := range lines {
		if !slices.ContainsFunc(result.Lines, startsWith(line.Moves[0])) {
			result.Lines = append(result.Lines, line)
		}
	}
	return result, nil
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
