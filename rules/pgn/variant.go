package pgn

import (
	"strings"
	"unicode"

	"github.com/sparchess/spar/internal/data/filefen"
	"github.com/sparchess/spar/internal/gamefile"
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
	name := strings.ToLower(strings.TrimSpace(tag))
	if own != nil && (name == "" || name == own.String()) {
		return own, nil
	}
	key := titleKey(name)
	switch key {
	case "standard", "normal", "orthodox", "classical", "fromposition":
		name = chessName
	case "960", "wildfr", "freestyle":
		name = chess960Name
	case "koth":
		key = "kingofthehill"
	}
	if name == "" {
		name = chessName
	}
	variant, err := rules.ParseVariant(name)
	if err == nil {
		return variant, nil
	}
	if titled := variantTitled(key, own); titled != nil {
		return titled, nil
	}
	return nil, err
}

func variantTitled(key string, own *rules.Variant) *rules.Variant {
	bears := func(v *rules.Variant) bool { return key == titleKey(v.Info().Title) || key == titleKey(v.String()) }
	if own != nil && bears(own) {
		return own
	}
	if variant, err := rules.ParseVariant(key); err == nil {
		return variant
	}
	for _, variant := range rules.Variants() {
		if bears(variant) {
			return variant
		}
	}
	for _, name := range gamefile.Examples() {
		if variant, err := rules.ParseVariant(name); err == nil && bears(variant) {
			return variant
		}
	}
	return nil
}

// titleKey reduces a title to what all its spellings share: "Los Alamos Chess" is "losalamos".
func titleKey(title string) string {
	key := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, strings.TrimPrefix(strings.ToLower(title), "the "))
	if key == chessName {
		return key
	}
	return strings.TrimSuffix(key, chessName)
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
