package protocol

import (
	"strconv"
	"strings"
	"time"

	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// Request holds the limits of a "go" command. A zero field sets no limit.
type Request struct {
	// Clocks is indexed by side.
	Clocks   [2]search.Clock
	MoveTime time.Duration
	Nodes    int64
	Depth    int
}

// command returns the "go" line for the side to move.
func (r Request) command(turn rules.Side) string {
	line := []byte("go")
	add := func(name string, value int64) {
		if value > 0 {
			line = strconv.AppendInt(append(append(append(line, ' '), name...), ' '), value, 10)
		}
	}
	if own := r.Clocks[turn]; own.Remaining > 0 {
		if r.Clocks[turn.Other()].Remaining <= 0 {
			r.Clocks[turn.Other()] = own // Some engines need both clocks.
		}
		add("wtime", milliseconds(r.Clocks[rules.First].Remaining))
		add("btime", milliseconds(r.Clocks[rules.Second].Remaining))
		add("winc", r.Clocks[rules.First].Increment.Milliseconds())
		add("binc", r.Clocks[rules.Second].Increment.Milliseconds())
		add("movestogo", int64(own.MovesToGo))
	}
	if r.MoveTime > 0 {
		add("movetime", milliseconds(r.MoveTime))
	}
	add("nodes", r.Nodes)
	add("depth", int64(r.Depth))
	return string(line)
}

// milliseconds rounds a time limit down, but not to zero, which means no limit.
func milliseconds(d time.Duration) int64 { return max(d.Milliseconds(), 1) }

// PositionCommand returns the "position" line that sets up a game.
func PositionCommand(game *rules.Game) string {
	start := game.Start()
	usual := start.Variant().Start()
	var line strings.Builder
	switch fen := start.FEN(); {
	case start.Variant().Info().Chess960:
		line.WriteString("position fen " + withRookFiles(fen))
	case fen == usual.FEN():
		line.WriteString("position startpos")
	default:
		line.WriteString("position fen " + fen)
	}
	for i, move := range game.Moves() {
		if i == 0 {
			line.WriteString(" moves")
		}
		line.WriteByte(' ')
		line.WriteString(move.String())
	}
	return line.String()
}

// withRookFiles names each castling right of a Chess960 FEN by its Rook's file, since some
// engines read K as the h-file. K and Q stand for the outermost Rook on that wing.
func withRookFiles(fen string) string {
	fields := strings.Fields(fen)
	ranks := strings.Split(fields[0], "/")
	white, black := squaresOf(ranks[len(ranks)-1]), squaresOf(ranks[0])
	fields[2] = strings.Map(func(right rune) rune {
		switch right {
		case 'K':
			return 'A' + rune(strings.LastIndex(white, "R"))
		case 'Q':
			return 'A' + rune(strings.Index(white, "R"))
		case 'k':
			return 'a' + rune(strings.LastIndex(black, "r"))
		case 'q':
			return 'a' + rune(strings.Index(black, "r"))
		}
		return right
	}, fields[2])
	return strings.Join(fields, " ")
}

// squaresOf spells a rank of a FEN with one character a square.
func squaresOf(rank string) string {
	var squares strings.Builder
	for _, letter := range rank {
		if '1' <= letter && letter <= '9' {
			squares.WriteString(strings.Repeat(".", int(letter-'0')))
		} else {
			squares.WriteRune(letter)
		}
	}
	return squares.String()
}
