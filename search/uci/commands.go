package uci

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sparchess/spar/internal/protocol"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// goCommand is everything that a "go" line can say.
type goCommand struct {
	protocol.Request
	infinite, ponder bool
	moves            []rules.Move
}

// maxCount caps the numbers of a "go" line, so that no sum of times overflows.
// It is some three years in milliseconds.
const maxCount = 100_000_000_000

// parseGo reads the words after "go". It skips what it cannot use, as the
// protocol asks, and returns the rest along with the error.
func parseGo(words []string, position *rules.Position) (goCommand, error) {
	var command goCommand
	var problems []error
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		switch set := command.setter(word); {
		case word == "infinite":
			command.infinite = true
		case word == "ponder":
			command.ponder = true
		case word == "searchmoves":
			for ; len(words) > 0 && !command.isKeyword(words[0]); words = words[1:] {
				if move, err := position.ParseMove(words[0]); err != nil {
					problems = append(problems, fmt.Errorf("searchmoves: %w", err))
				} else {
					command.moves = append(command.moves, move)
				}
			}
		case set == nil:
			problems = append(problems, fmt.Errorf("ignored %q", word))
		default:
			value, ok := protocol.LeadingNumber(words)
			if !ok {
				// A limit that cannot be read must not become an endless search.
				problems = append(problems, fmt.Errorf("%s needs a whole number", word))
			} else {
				words = words[1:]
			}
			set(value)
		}
	}
	return command, errors.Join(problems...)
}

// setter returns the function that stores a named limit, or nil. A limit of
// zero or less is the least possible one, since in a Request it would be none.
func (c *goCommand) setter(name string) func(int64) {
	const maxDepth = 1000
	duration := func(field *time.Duration, least int64) func(int64) {
		return func(ms int64) { *field = time.Duration(min(max(ms, least), maxCount)) * time.Millisecond }
	}
	switch name {
	case "wtime":
		return duration(&c.Clocks[rules.First].Remaining, 1)
	case "btime":
		return duration(&c.Clocks[rules.Second].Remaining, 1)
	case "winc":
		return duration(&c.Clocks[rules.First].Increment, 0)
	case "binc":
		return duration(&c.Clocks[rules.Second].Increment, 0)
	case "movetime":
		return duration(&c.MoveTime, 1)
	case "movestogo":
		return func(moves int64) {
			c.Clocks[rules.First].MovesToGo = int(min(max(moves, 0), maxDepth))
			c.Clocks[rules.Second].MovesToGo = c.Clocks[rules.First].MovesToGo
		}
	case "nodes":
		return func(nodes int64) { c.Nodes = max(nodes, 1) }
	case "depth":
		return func(plies int64) { c.Depth = int(min(max(plies, 1), maxDepth)) }
	case "mate":
		// Pruning hides some mates at their own depth, so look twice as deep.
		return func(moves int64) { c.Depth = 4 * int(min(max(moves, 1), maxDepth)) }
	}
	return nil
}

// isKeyword reports whether a word opens a part of a "go" line.
func (c *goCommand) isKeyword(word string) bool {
	return word == "infinite" || word == "ponder" || word == "searchmoves" || c.setter(word) != nil
}

// reserveOverheads is how many move overheads of the clock are kept from the
// search. A long game on increment settles near that reserve, and a busy machine
// now and then stalls an engine for many times the usual delay.
const reserveOverheads = 15

// limits returns the command's limits for the side to move.
func (c goCommand) limits(turn rules.Side, overhead time.Duration) search.Limits {
	limits := search.Limits{Depth: c.Depth, HardNodes: c.Nodes, MoveTime: c.MoveTime, Moves: c.moves}
	limits.Clock = c.Clocks[turn]
	if limits.Clock.Remaining == 0 {
		limits.Clock = c.Clocks[turn.Other()]
	}
	if clock := &limits.Clock; clock.Remaining > 0 {
		clock.Overhead = overhead
		clock.Remaining -= min(reserveOverheads*overhead, clock.Remaining*3/4)
	}
	return limits
}

// parsePosition reads the words after "position".
func parsePosition(words []string, variant *rules.Variant) (*rules.Game, error) {
	setup, moves := words, []string(nil)
	if at := slices.Index(words, "moves"); at >= 0 {
		setup, moves = words[:at], words[at+1:]
	}
	start := variant.Start()
	switch {
	case len(setup) > 1 && setup[0] == "fen":
		var err error
		start, err = variant.ParseFEN(strings.Join(setup[1:], " "))
		if err != nil {
			return nil, err
		}
	case len(setup) != 1 || setup[0] != "startpos":
		return nil, errors.New(`want "startpos" or "fen FEN", and then any "moves"`)
	}
	game := rules.NewGame(start)
	for i, word := range moves {
		move, err := game.Position().ParseMove(word)
		if err == nil {
			err = game.Play(move)
		}
		if err != nil {
			return nil, fmt.Errorf("move %d: %w", i+1, err)
		}
	}
	return game, nil
}
