// Package filefen reads the FENs of users' files, whose castling rights may be stale,
// or those of a Chess960 that the file does not name.
package filefen

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/sparchess/spar/rules"
)

// A fenSample is the fields of a FEN of an 8×8 board that tell its game.
type fenSample struct{ board, rights string }

var fenPattern = regexp.MustCompile(`((?:[1-8A-Za-z]{1,8}/){7}[1-8A-Za-z]{1,8})[ \t]+[wbWB][ \t]+([A-Za-z-]+)`)

func fensIn(sample string) (fens []fenSample) {
	for _, match := range fenPattern.FindAllStringSubmatch(sample, -1) {
		fens = append(fens, fenSample{match[1], match[2]})
	}
	return fens
}

// ShowsChess960 reports whether the FENs in some text are of chess+960. A right that
// has outlived its King's or Rook's move also reads as chess+960, and proves nothing.
// It takes a right named by its file, a shuffled back rank that is still whole, or
// odd rights in most of the positions that have any.
func ShowsChess960(samples ...string) bool {
	const fewestOdd, mostFields = 4, 7
	withRights, odd := 0, 0
	for _, sample := range samples {
		// Most FENs have orthodox rights or none, and are judged without the pattern.
		if fields := strings.Fields(sample); len(fields) > 2 && len(fields) <= mostFields && fields[2] == "-" {
			continue
		}
		for _, fen := range fensIn(sample) {
			if fen.rights == "-" {
				continue
			}
			withRights++
			if !needsChess960(fen.board+" w "+fen.rights+" -") && !needsChess960(fen.board+" b "+fen.rights+" -") {
				continue
			}
			if strings.Trim(fen.rights, "KQkq") != "" || hasWholeShuffledRank(fen.board) {
				return true
			}
			odd++
		}
	}
	return odd >= fewestOdd && 3*odd > 2*withRights
}

// Both games are built in.
var (
	orthodox, _ = rules.ParseVariant("chess")
	shuffled, _ = rules.ParseVariant("chess+960")
)

func needsChess960(fen string) bool {
	if _, err := orthodox.ParseFEN(fen); err == nil {
		return false
	}
	_, err := shuffled.ParseFEN(fen)
	return err == nil
}

// hasWholeShuffledRank reports whether a side's eight officers all stand at home,
// in another order than chess has.
func hasWholeShuffledRank(board string) bool {
	ranks := strings.Split(board, "/")
	isShuffled := func(rank, usual string) bool {
		return len(rank) == rules.NarrowFiles && rank != usual && strings.Trim(rank, usual) == ""
	}
	return isShuffled(ranks[0], "rnbqkbnr") || isShuffled(ranks[len(ranks)-1], "RNBQKBNR")
}

// Parse is [rules.Variant.ParseFEN]. If only its castling rights keep a position
// from being chess, the error gives both remedies.
func Parse(v *rules.Variant, fen string) (rules.Position, error) {
	position, err := v.ParseFEN(fen)
	if err != nil && v == orthodox && needsChess960(fen) {
		err = fmt.Errorf("%w; remove a stale right, or for Chess960 say --variant chess+960", err)
	}
	return position, err
}
