// Package trace speaks to programs that list the terms of their own evaluation,
// and writes those terms back as source code. It knows no game.
//
// A program prints "term NAME MIDDLEGAME [ENDGAME]" for each term, and then
// "ready". It answers each FEN that it reads with one line: its score, the
// phase, scale=X if it scales the endgame, and INDEX:COUNT for each term that
// does not cancel.
package trace

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// The limits of what a program may print.
const (
	MaxTerms = 20_000
	// MaxNumber bounds the size of a weight, a count or a score.
	MaxNumber = 1e6

	// maxScale is far more than any engine's, and less than any divisor that one might forget.
	maxScale     = 8
	maxNameBytes = 100
	maxLineBytes = 1 << 20
	// maxCells bounds the elements of all arrays, those that no term names included.
	maxCells = 1 << 20
)

// Term is one of a program's terms.
type Term struct {
	Name string
	// Weights are for the middlegame and the endgame, and equal unless Tapered.
	Weights [2]float64
	Tapered bool
}

// Row returns the name without its last index, if it has one.
func (t Term) Row() string {
	if match := lastIndex.FindStringSubmatch(t.Name); match != nil {
		return match[1]
	}
	return t.Name
}

// Within reports whether name is the term's, or that of an array or row that holds it.
func (t Term) Within(name string) bool {
	rest, ok := strings.CutPrefix(t.Name, name)
	return ok && name != "" && (rest == "" || rest[0] == '[' || rest[0] == '.')
}

var (
	printable = regexp.MustCompile(`^[!-~]+$`)
	lastIndex = regexp.MustCompile(`^(.+)\[(\d+)\]$`)
)

// SplitName takes the indices off the end of a name.
func SplitName(name string) (array string, indices []int) {
	for match := lastIndex.FindStringSubmatch(name); match != nil; match = lastIndex.FindStringSubmatch(name) {
		index, _ := strconv.Atoi(match[2]) // One that is too large comes back as the largest.
		name, indices = match[1], append([]int{min(index, maxCells)}, indices...)
	}
	return name, indices
}

// A header is the lines before "ready".
type header struct {
	terms  []Term
	arrays arraySet
}

// read takes one line, and reports whether it is the last.
func (h *header) read(line string) (ready bool, err error) {
	words := strings.Fields(line)
	switch {
	case len(words) == 0:
		return false, nil
	case len(words) == 1 && words[0] == "ready":
		if len(h.terms) == 0 {
			return false, errors.New("no term comes before it")
		}
		return true, nil
	case words[0] != "term" || len(words) < 3 || len(words) > 4:
		return false, errors.New(`want "term NAME WEIGHT", "term NAME MIDDLEGAME ENDGAME" or "ready"; ` +
			"other output belongs on stderr")
	case len(h.terms) == MaxTerms:
		return false, fmt.Errorf("there may be at most %d terms", MaxTerms)
	case len(words[1]) > maxNameBytes || !printable.MatchString(words[1]):
		return false, fmt.Errorf("a name may have up to %d printable ASCII characters", maxNameBytes)
	}
	term := Term{Name: words[1], Tapered: len(words) == 4}
	for half, word := range [2]string{words[2], words[len(words)-1]} {
		if term.Weights[half], err = number("weight", []byte(word)); err != nil {
			return false, err
		}
	}
	h.terms = append(h.terms, term)
	return false, h.arrays.add(term)
}

func number(kind string, word []byte) (float64, error) {
	x, err := strconv.ParseFloat(string(word), 64)
	if err != nil || math.IsNaN(x) || math.Abs(x) > MaxNumber {
		return 0, fmt.Errorf("the %s %.20q is no number from %d to %d",
			kind, string(word), -int(MaxNumber), int(MaxNumber))
	}
	return x, nil
}
