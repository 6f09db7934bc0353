package pgn

import (
	"strings"

	"github.com/sparchess/spar/internal/data/filefen"
	"github.com/sparchess/spar/internal/gameinfo"
	"github.com/sparchess/spar/rules"
)

// idTag tells the versions of a game from a file apart.
const idTag = "VariantID"

const (
	// chessName is the variant of PGN that names none.
	chessName    = "chess"
	chess960Name = "chess+960"
	// chess960Tag is the one spelling that cutechess, python-chess and lichess all read.
	chess960Tag = "fischerandom"
)

// variantOf returns the game that a Variant tag names, by its name or its title.
// Own, which may be nil, is the game of an empty tag, and wins where names clash.
func variantOf(tag string, own *rules.Variant) (*rules.Variant, error) {
	switch {
	case strings.TrimSpace(tag) != "":
		return gameinfo.Named(tag, own)
	case own != nil:
		return own, nil
	}
	return rules.ParseVariant(chessName)
}

// parseStart reads a FEN tag. Many programs write no Variant tag for Chess960, so
// a start that plainly shows that game names it, unless the caller has named another.
func parseStart(variant, own *rules.Variant, fen string) (rules.Position, error) {
	start, err := filefen.Parse(variant, fen)
	if err == nil || variant.String() != chessName || own != nil || !filefen.ShowsChess960(fen) {
		return start, err
	}
	shuffled, _ := rules.ParseVariant(chess960Name) // it is built in
	return shuffled.ParseFEN(fen)
}
