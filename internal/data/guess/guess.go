// Package guess finds the game of positions or moves that name none.
package guess

import (
	"bytes"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/internal/data/epd"
	"github.com/sparchess/spar/internal/data/filefen"
	"github.com/sparchess/spar/internal/gameinfo"
	"github.com/sparchess/spar/internal/sniff"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// An AmbiguousError says that two games fit alike, so that the user must choose.
type AmbiguousError struct {
	Name        string
	Best, Rival *rules.Variant
}

func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("%s names no game, and fits two; say --variant %s or --variant %s", e.Name, e.Rival, e.Best)
}

// A Sample is the start of something that names no game.
type Sample struct {
	// Name is what errors call it.
	Name string
	// Fit counts how much of it can be read as a game.
	Fit func(*rules.Variant) int
	// FENs is text that holds its positions. They tell what a count cannot: whether odd
	// castling rights mean chess+960, and whether armies that chess tolerates could arise in it.
	FENs []string
}

// Game returns the built-in game that fits best, or nil if none fits at all. The favourite,
// which may be nil or any game, is chosen if it fits as well. Any other tie is an [*AmbiguousError].
func (s Sample) Game(favourite *rules.Variant) (*rules.Variant, error) {
	candidates := s.candidates()
	fits := make([]int, len(candidates))
	for i, variant := range candidates {
		fits[i] = s.Fit(variant)
	}
	most := slices.Max(fits)
	best := candidates[slices.Index(fits, most)]
	rivals := func(other *rules.Variant, fit int) bool {
		// A long file may have a few damaged lines that happen to fit the wrong game.
		const linesToOneDamaged = 200
		nearly := other.Base() != best.Base() && linesToOneDamaged*(most-fit) <= most
		return fit > 0 && (fit >= most || nearly) && s.couldArise(other)
	}

	if favourite != nil && rivals(favourite, s.Fit(favourite)) {
		return favourite, nil
	}
	if most == 0 {
		return nil, s.nameExample()
	}
	for i, other := range candidates {
		if other.Base() != best.Base() && rivals(other, fits[i]) {
			return nil, &AmbiguousError{s.Name, best, other}
		}
	}
	return best, nil
}

// candidates leaves out the options that do not show in a position.
func (s Sample) candidates() []*rules.Variant {
	shows960 := filefen.ShowsChess960(s.FENs...)
	return slices.DeleteFunc(rules.Variants(), func(v *rules.Variant) bool {
		if v.Info().Chess960 {
			return !shows960
		}
		return v != v.Base() && v.String() != v.Base().String()+"+sixpoint"
	})
}

var board = regexp.MustCompile(`([1-8A-Za-z]{1,8}/){7}[1-8A-Za-z]{1,8}`)

// couldArise is false for chess if a side has more Queens than its lost Pawns explain.
func (s Sample) couldArise(variant *rules.Variant) bool {
	if variant.Base().String() != "chess" {
		return true
	}
	const pawnsAndQueen = rules.NarrowFiles + 1
	for _, pieces := range board.FindAllString(strings.Join(s.FENs, "\n"), -1) {
		count := func(letter string) int { return strings.Count(pieces, letter) }
		if max(count("P")+count("Q"), count("p")+count("q")) > pawnsAndQueen {
			return false
		}
	}
	return true
}

// nameExample returns an error that names the example games that fit best, or nil if none does.
func (s Sample) nameExample() error {
	var best []string
	most := 1
	for _, name := range gameinfo.Shipped(s.mayHaveBoard()) {
		example, err := rules.ParseVariant(name)
		if err != nil {
			continue
		}
		switch fit := s.Fit(example); {
		case fit > most:
			best, most = []string{name}, fit
		case fit == most:
			best = append(best, name)
		}
	}
	if best == nil {
		return nil
	}
	const fault = "%s is of no built-in game; name its game, as with --variant %s"
	return fmt.Errorf(fault, s.Name, strings.Join(best, " or "))
}

var (
	anyBoard = regexp.MustCompile(`([\w+~]+)((?:/[\w+~]*)+)(?:\[[^]\s]*])?\s+[wbWB]\s`)
	squares  = regexp.MustCompile(`[0-9]+|[A-Za-z]`)
)

// mayHaveBoard returns a test of a board's size against the sample's first few, which
// spares compiling most games. Moves without a position may be of any.
func (s Sample) mayHaveBoard() func(files, ranks int) bool {
	const enough = 100
	sizes := map[[2]int]bool{}
	for _, board := range anyBoard.FindAllStringSubmatch(strings.Join(s.FENs, "\n"), enough) {
		files := 0
		for _, run := range squares.FindAllString(board[1], -1) {
			empty, _ := strconv.Atoi(run) // a letter is one square
			files += max(empty, 1)
		}
		sizes[[2]int{files, 1 + strings.Count(board[2], "/")}] = true
	}
	return func(files, ranks int) bool {
		// lichess writes the hands as one more rank.
		return len(sizes) == 0 || sizes[[2]int{files, ranks}] || sizes[[2]int{files, ranks + 1}]
	}
}

// HoldsPositions reports whether a file is a list of positions, and not of games.
func HoldsPositions(text *textin.Text) bool {
	looksLikeFENs := sniff.ByEnding(text.Ext) == sniff.EPD || bytes.Contains(text.Head(), []byte("/"))
	return looksLikeFENs && text.Format() != sniff.PGN
}

// Text returns the sample of a short text of PGN or EPD.
func Text(name string, text []byte) Sample {
	isPGN := sniff.ByContent(text, "") == sniff.PGN
	fit := func(variant *rules.Variant) int {
		if isPGN {
			return countValid(pgn.Games(name, bytes.NewReader(text), pgn.Options{Variant: variant}))
		}
		return countValid(epd.Records(name, bytes.NewReader(text), variant))
	}
	return Sample{Name: name, Fit: fit, FENs: []string{string(text)}}
}

// countValid tries the first few games or positions.
func countValid[T any](items iter.Seq2[T, error]) (valid int) {
	const enough = 100
	tried := 0
	for _, err := range items {
		if err == nil {
			valid++
		}
		tried++
		if tried == enough {
			break
		}
	}
	return valid
}
