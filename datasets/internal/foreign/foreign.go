// Package foreign reads and writes the formats of other tools, each in a file of
// its own. A [Splitter] cuts an input into batches, cheaply and in order, and any
// goroutine can then decode a batch into a [Sink].
package foreign

import (
	"fmt"

	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/sniff"
	"github.com/sparchess/spar/rules"
)

// exportedGame keeps apart the games of several inputs: game 7 of the third is
// 2000000000007.
func exportedGame(row *labelled.Row) int64 { return int64(row.Input)*gamesPerInput + row.Game }

const gamesPerInput = 1e12

// PlyOf gives a position's ply as its move number has it.
func PlyOf(position *rules.Position) int { return 2*(position.MoveNumber()-1) + int(position.Turn()) }

// ruledEnding gives the rule that has ended a game with its result, if any has.
func ruledEnding(game *rules.Game, result rules.Result) (rules.Termination, error) {
	switch outcome := game.Outcome(); {
	case outcome.Result == result && result != rules.InPlay:
		return outcome.Termination, nil
	case outcome.Result != rules.InPlay && outcome.Result != rules.Draw && result != rules.InPlay:
		const fault = "the result is %s, but the game ends %s by %s"
		return "", fmt.Errorf(fault, result, outcome.Result, outcome.Termination)
	}
	return rules.Unknown, nil
}

// A Codec writes rows in a format. It appends either one row at a time or one game,
// whose rows follow from each other by their moves.
type Codec struct {
	Format sniff.Format
	Header string
	// Details says that it holds moves, and Scored that it cannot say "no score".
	Details, Scored bool
	ChessOnly       bool
	// OrthodoxOnly says that its readers corrupt the castling of Chess960.
	OrthodoxOnly bool
	AppendRow    func([]byte, *labelled.Row) ([]byte, error)
	AppendGame   func([]byte, []labelled.Row) ([]byte, error)
	// AppendBlockHeader is set if the rows or games lie in blocks that state their size.
	AppendBlockHeader func(b []byte, blockBytes int) []byte
}

// Codecs lists the formats in which rows can be written.
func Codecs() []Codec {
	return []Codec{
		{Format: sniff.EPD, AppendRow: appendEPD},
		{Format: "epd-standard", AppendRow: appendStandardEPD, Details: true},
		{Format: sniff.Text, AppendRow: appendText, Scored: true},
		{Format: sniff.CSV, AppendRow: appendCSV, Details: true, Header: csvHeader},
		{Format: sniff.PGN, AppendGame: appendPGN, Details: true},
		{Format: sniff.Viri, AppendGame: appendViri, Details: true, Scored: true, ChessOnly: true},
		{Format: sniff.Bullet, AppendRow: appendBullet, Scored: true, ChessOnly: true},
		{Format: sniff.Plain, AppendRow: appendPlain, Details: true, Scored: true, ChessOnly: true, OrthodoxOnly: true},
		{
			Format: sniff.Binpack, AppendGame: appendChain, AppendBlockHeader: appendBinpackHeader,
			Details: true, Scored: true, ChessOnly: true, OrthodoxOnly: true,
		},
	}
}

// CodecOf gives the codec of a format, or the zero value if there is none.
func CodecOf(format sniff.Format) Codec {
	for _, codec := range Codecs() {
		if codec.Format == format {
			return codec
		}
	}
	return Codec{}
}
