package protocol

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// The lapses of an engine that still gives a move, beside [ErrOverNodes] and [ErrOverDepth].
var (
	ErrIllegalPV = errors.New("gave an illegal PV")
	ErrPVDiffers = errors.New("played another move than its PV's")
	ErrNoScore   = errors.New("gave no score that can be read")
	ErrNoNodes   = errors.New("gave no count of its nodes, so its limit cannot be checked")
)

// A listener gathers the lines of one search.
type listener struct {
	engine *Engine
	game   *rules.Game
	report func(search.Result)

	lines     []search.Line // by rank, those with an exact score
	favourite []rules.Move  // by rank, the first move of the last PV
	scored    bool          // some score could be read, if only a bound
	illegal   error         // of the first PV that was
}

// infoKeys may follow a PV, and end it.
var infoKeys = strings.Fields("depth seldepth time nodes multipv score currmove currmovenumber hashfull nps " +
	"tbhits sbhits cpuload string refutation currline wdl bmc")

func (l *listener) hear(info string) {
	words := strings.Fields(info)
	if at := slices.Index(words, "string"); at >= 0 {
		words = words[:at]
	}
	rank := 0
	if at := slices.Index(words, "multipv"); at >= 0 && at+1 < len(words) {
		number, _ := strconv.Atoi(words[at+1]) // what is no number has no rank
		rank, words = number-1, slices.Delete(words, at, at+2)
	}
	var said Reply
	bound := said.absorbWords(words)
	l.scored = l.scored || said.Scored || bound
	at := slices.Index(words, "pv")
	if at < 0 || rank < 0 {
		return
	}
	line := search.Line{Moves: l.legalPart(words[at+1:])}
	if len(line.Moves) == 0 {
		return
	}
	l.favourite = setRank(l.favourite, rank, line.Moves[0])
	if !said.Scored {
		return
	}
	var known bool
	line.Score, known = l.engine.interpret(l.game, line.Moves[0].String(), said.Score)
	if !known {
		return
	}
	l.lines = setRank(l.lines, rank, line)
	if rank == 0 && l.report != nil {
		l.report(search.Result{Move: line.Moves[0], Score: line.Score, Depth: said.Depth, Nodes: said.Nodes})
	}
}

// setRank puts an item at its rank, unless that would leave a gap.
func setRank[Item any](items []Item, rank int, item Item) []Item {
	if rank > len(items) {
		return items
	}
	return slices.Replace(items, rank, min(rank+1, len(items)), item)
}

// legalPart returns a PV's moves as far as they are legal, and notes the first that is not.
func (l *listener) legalPart(words []string) []rules.Move {
	moves, position := make([]rules.Move, 0, len(words)), *l.game.Position()
	for i, word := range words {
		move, err := position.ParseMove(word)
		if err != nil {
			if l.illegal == nil && !slices.Contains(infoKeys, word) && !endsSooner(&position) {
				before := strings.Join(words[:i+1], " ")
				l.illegal = fmt.Errorf("%w: the last move of %.300q cannot be played", ErrIllegalPV, before)
			}
			break
		}
		moves = append(moves, move)
		position.Play(move)
	}
	return moves
}

// endsSooner reports a game that Spar has ended, and another program may play on by a move:
// Spar does not wait for a last reply that cannot change the result.
func endsSooner(position *rules.Position) bool {
	ending, variant := position.Outcome().Termination, position.Variant()
	info := variant.Info()
	named := []rules.Termination{info.GoalEnding, info.LeadEnding, info.ExtinctionEnding}
	return !info.BuiltIn && ending != "" && slices.Contains(named, ending)
}

// lapses says what was wrong with the search that gave a reply.
func (l *listener) lapses(request Request, reply Reply) (lapses []error) {
	if l.illegal != nil {
		lapses = append(lapses, l.illegal)
	}
	// An engine that plays below its strength picks among several lines.
	played, err := l.game.Position().ParseMove(reply.Move)
	if err == nil && len(l.favourite) > 0 && !slices.Contains(l.favourite, played) {
		lapses = append(lapses, fmt.Errorf("%w: %s, after a last PV from %s", ErrPVDiffers, played, l.favourite[0]))
	}
	uncounted := request.Nodes > 0 && reply.Nodes == 0 && !reply.Score.IsDecisive()
	// A move that is forced needs no search.
	if l.scored && !uncounted || len(l.game.Position().LegalMoves()) == 1 {
		return lapses
	}
	if !l.scored {
		lapses = append(lapses, ErrNoScore)
	}
	if uncounted {
		lapses = append(lapses, ErrNoNodes)
	}
	return lapses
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
