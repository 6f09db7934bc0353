package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Guess returns the game that fits best something that names none, such as a file
// of positions, or nil if none fits at all. The rival, if any, is another game that
// fits as well, so that the user must choose.
//
// The samples are text that holds the FENs in question. They tell what a count
// cannot: whether odd castling rights mean chess+960, and whether armies that chess
// tolerates could arise in it.
func Guess(fit func(*Variant) int, samples ...string) (best, rival *Variant) {
	// Of the options, only a lead and the rights of Chess960 show in a position.
	shows960 := ShowsChess960(samples...)
	candidates := slices.DeleteFunc(Variants(), func(v *Variant) bool {
		if v.IsChess960() {
			return !shows960
		}
		return v != v.Base() && v.String() != v.Base().String()+"+sixpoint"
	})
	fits := make([]int, len(candidates))
	for i, v := range candidates {
		fits[i] = fit(v)
	}
	most := slices.Max(fits)
	if most <= 0 {
		return nil, nil
	}
	best = candidates[slices.Index(fits, most)]
	// A long file may have a few damaged lines that happen to fit the wrong game.
	const linesToOneDamaged = 200
	for i, v := range candidates {
		if v.Base() == best.Base() || linesToOneDamaged*(most-fits[i]) > most {
			continue
		}
		if v.game != chess || !slices.ContainsFunc(fensIn(samples), exceedsChessArmy) {
			return best, v
		}
	}
	return best, nil
}

// A fenSample is the fields of a FEN of an 8×8 board that tell its game.
type fenSample struct{ board, rights string }

var fenPattern = regexp.MustCompile(`((?:[1-8A-Za-z]{1,8}/){7}[1-8A-Za-z]{1,8})[ \t]+[wbWB][ \t]+([A-Za-z-]+)`)

func fensIn(samples []string) (fens []fenSample) {
	for _, sample := range samples {
		for _, match := range fenPattern.FindAllStringSubmatch(sample, -1) {
			fens = append(fens, fenSample{match[1], match[2]})
		}
	}
	return fens
}

// exceedsChessArmy reports whether a side has more Queens than its lost Pawns explain.
func exceedsChessArmy(fen fenSample) bool {
	const pawnsAndQueen = Files + 1
	count := func(letter string) int { return strings.Count(fen.board, letter) }
	return count("P")+count("Q") > pawnsAndQueen || count("p")+count("q") > pawnsAndQueen
}

// ShowsChess960 reports whether the FENs in some text are of chess+960. A right that
// has outlived its King's or Rook's move also reads as chess+960, and proves nothing.
// It takes a right named by its file, a shuffled back rank that is still whole, or
// odd rights in most of the positions that have any.
func ShowsChess960(samples ...string) bool {
	const fewestOdd = 4
	withRights, odd := 0, 0
	for _, sample := range samples {
		// Most FENs have orthodox rights or none, and are judged without the pattern.
		if fields := strings.Fields(sample); len(fields) > 2 && len(fields) <= fenFields && fields[2] == "-" {
			continue
		}
		for _, fen := range fensIn([]string{sample}) {
			if fen.rights == "-" {
				continue
			}
			withRights++
			if !needsChess960(fen.board+" w "+fen.rights+" -") && !needsChess960(fen.board+" b "+fen.rights+" -") {
				continue
			}
			if strings.Trim(fen.rights, castlingLetters) != "" || hasWholeShuffledRank(fen.board) {
				return true
			}
			odd++
		}
	}
	return odd >= fewestOdd && 3*odd > 2*withRights
}

func needsChess960(fen string) bool {
	if _, err := variantTable[chess][0].ParseFEN(fen); err == nil {
		return false
	}
	_, err := variantTable[chess][shuffled].ParseFEN(fen)
	return err == nil
}

// hasWholeShuffledRank reports whether a side's eight officers all stand at home, in another order than chess has.
func hasWholeShuffledRank(board string) bool {
	ranks := strings.Split(board, "/")
	isShuffled := func(rank, orthodox string) bool {
		return len(rank) == Files && rank != orthodox && strings.Trim(rank, orthodox) == ""
	}
	return isShuffled(ranks[0], "rnbqkbnr") || isShuffled(ranks[len(ranks)-1], "RNBQKBNR")
}

// ParseFileFEN is [Variant.ParseFEN] for a position of a user's file. If only its
// castling rights keep it from being chess, the error gives both remedies.
func (v *Variant) ParseFileFEN(fen string) (Position, error) {
	position, err := v.ParseFEN(fen)
	if err != nil && v == variantTable[chess][0] && needsChess960(fen) {
		err = fmt.Errorf("%w; remove a stale right, or for Chess960 say --variant chess+960", err)
	}
	return position, err
}

// GuessExample returns the first of the [Examples] that fit accepts at all, or nil.
// It serves an error that names what to say, when no built-in game fits.
func GuessExample(fit func(*Variant) int) *Variant {
	for _, name := range Examples() {
		if v, err := ParseVariant(name); err == nil && fit(v) > 0 {
			return v
		}
	}
	return nil
}
