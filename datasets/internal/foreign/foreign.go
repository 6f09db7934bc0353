// Package foreign reads and writes the formats of other tools, each in a file of
// its own. A [Splitter] cuts an input into batches, cheaply and in order, and any
// goroutine can then decode a batch into a [Sink].
package foreign

import (
	"fmt"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
)

// Row has the fields of a dataset's row, which converts to it.
type Row struct {
	Input       int
	Game        int64
	Ply         int
	Position    rules.Position
	Move        rules.Move
	Score       eval.Score
	HasScore    bool
	Result      float32
	Termination rules.Termination
	Quiet       bool
}

// Outcome gives a label as a game's result, unless it lies between two.
func Outcome(label float32) (result rules.Result, ok bool) {
	for _, result := range [...]rules.Result{rules.FirstWins, rules.Draw, rules.SecondWins} {
		if float64(label) == result.Score() {
			return result, true
		}
	}
	return rules.InPlay, false
}

// ForMover turns the first player's score into that of the side to move, and back.
func ForMover(score eval.Score, position *rules.Position) eval.Score {
	if position.Turn() == rules.Second {
		return -score
	}
	return score
}

// exportedGame keeps apart the games of several inputs: game 7 of the third is
// 2000000000007.
func exportedGame(row *Row) int64 { return int64(row.Input)*gamesPerInput + row.Game }

const gamesPerInput = 1e12

// PlyOf gives a position's ply as its move number has it.
func PlyOf(position *rules.Position) int { return 2*(position.MoveNumber()-1) + int(position.Turn()) }

// ruledEnding gives the rule that has ended a game with its result, if any has.
func ruledEnding(game *rules.Game, result rules.Result) (rules.Termination, error) {
	switch outcome := game.Outcome(); {
	case outcome.Result == result && result != rules.InPlay:
		return outcome.Termination, nil
	case outcome.Result != rules.InPlay && outcome.Result != rules.Draw && result != rules.InPlay:
		return "", fmt.Errorf("the result is %s, but the game ends %s by %s", result, outcome.Result, outcome.Termination)
	}
	return rules.Unknown, nil
}

// A Format is a form in which rows can be written. It appends either one row at
// a time or one game, whose rows follow from each other by their moves.
type Format struct {
	Name, Ending, Header string
	// Details says that it holds moves, and Scored that it cannot say "no score".
	Details, Scored bool
	ChessOnly       bool
	// OrthodoxOnly says that its readers corrupt the castling of Chess960.
	OrthodoxOnly bool
	AppendRow    func([]byte, *Row) ([]byte, error)
	AppendGame   func([]byte, []Row) ([]byte, error)
	// splitBinary is set if the content does not tell the format.
	splitBinary func(*Splitter, *textin.Text) error
}

// IsBinary reports whether a file of the format is read as bytes, not text.
func (f Format) IsBinary() bool { return f.splitBinary != nil }

// Formats lists the forms in which rows can be written.
func Formats() []Format {
	return []Format{
		{Name: "epd", Ending: ".epd", AppendRow: appendEPD},
		{Name: "epd-standard", AppendRow: appendStandardEPD, Details: true},
		{Name: "text", Ending: ".txt", AppendRow: appendText, Scored: true},
		{Name: "csv", Ending: ".csv", AppendRow: appendCSV, Details: true, Header: csvHeader},
		{Name: "pgn", Ending: ".pgn", AppendGame: appendPGN, Details: true},
		{Name: "viri", Ending: ".vf", AppendGame: appendViri, splitBinary: (*Splitter).splitViri, Details: true, Scored: true, ChessOnly: true},
		{Name: "bullet", Ending: ".bullet", AppendRow: appendBullet, splitBinary: (*Splitter).splitBullet, Scored: true, ChessOnly: true},
		{Name: "plain", Ending: ".plain", AppendRow: appendPlain, Details: true, Scored: true, ChessOnly: true, OrthodoxOnly: true},
	}
}

// FormatOf gives the format with the name, or if that is empty with the ending.
// It is the zero value if there is none.
func FormatOf(name, ending string) Format {
	for _, format := range Formats() {
		if format.Name == name || name == "" && ending != "" && format.Ending == ending {
			return format
		}
	}
	return Format{}
}
