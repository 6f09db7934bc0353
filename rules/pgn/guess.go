package pgn

import (
	"bytes"
	"errors"
	"slices"

	"github.com/sparchess/spar/rules"
)

// FindVariant returns the variant under which most of a short text can be read,
// be it PGN or positions, to be given to a reader as that of games without a tag.
// Preferred, which may be nil, wins a tie, and is returned if nothing can be read.
// Chess wins instead if the text has PGN tags, as the standard says, and against chess+960.
func FindVariant(text []byte, preferred *rules.Variant) *rules.Variant {
	chess, _ := rules.ParseVariant(chessName) // it is built in
	if preferred == nil {
		preferred = chess
	}
	candidates := []*rules.Variant{preferred, chess}
	if preferred.IsChess960() || slices.ContainsFunc(bytes.Split(text, []byte("\n")), tagLine.Match) {
		slices.Reverse(candidates)
	}
	isPGN := Detect(text, "")
	best, most := preferred, 0
	for _, variant := range append(candidates, rules.Variants()...) {
		if variant.IsChess960() && variant != preferred && !rules.ShowsChess960(string(text)) {
			continue
		}
		var sound, faulty int
		if isPGN {
			sound, faulty = countReadable(NewReader("", bytes.NewReader(text), Options{Variant: variant}).Read)
		} else {
			sound, faulty = countReadable(NewEPDReader("", bytes.NewReader(text), variant).Read)
		}
		if sound > most {
			best, most = variant, sound
		}
		if faulty == 0 {
			break
		}
	}
	return best
}

// countReadable tries the first few games or positions.
func countReadable[T any](read func() (T, error)) (sound, faulty int) {
	const enough = 100
	for range enough {
		_, err := read()
		_, isFault := errors.AsType[*Error](err)
		switch {
		case err == nil:
			sound++
		case isFault:
			faulty++
		default:
			return sound, faulty
		}
	}
	return sound, faulty
}
