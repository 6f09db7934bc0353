package fairy

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/internal/gamefile"
)

const (
	maxFiles, maxRanks = gamefile.MaxFiles, gamefile.MaxRanks
	maxCount           = 10_000
)

func (v *variant) flag(key string) bool { return v.word(key, "false", "true") == "true" }

func (v *variant) word(key string, allowed ...string) string {
	value := v.settings[key].value
	if !slices.Contains(allowed, value) {
		v.fail(key, "must be %s, not %.20q", gamefile.Choices(allowed), value)
		return allowed[0]
	}
	return value
}

func (v *variant) result(key string) string {
	return v.word(key, gamefile.Draw, gamefile.Loss, gamefile.Win)
}

func (v *variant) number(key string, least, most int) int {
	return v.parseNumber(v.settings[key], least, most)
}

func (v *variant) parseNumber(a assignment, least, most int) int {
	number, err := strconv.Atoi(a.value)
	if err != nil || number < least || number > most {
		v.failAt(a, "must be a whole number from %d to %d, not %.20q", least, most, a.value)
		return least
	}
	return number
}

// file reads a letter, or a number from 1. It counts from 0.
func (v *variant) file(key string) int {
	if text := v.settings[key].value; len(text) == 1 && 'a' <= text[0] && text[0] < 'a'+maxFiles {
		return int(text[0] - 'a')
	}
	return v.number(key, 1, maxFiles) - 1
}

func (v *variant) files() int { return v.file("maxFile") + 1 }
func (v *variant) ranks() int { return v.number("maxRank", 1, maxRanks) }

func (v *variant) relativeRank(side, rank int) int {
	if side == 0 {
		return rank
	}
	return v.ranks() - 1 - rank
}

func (v *variant) has(key string, s slot) bool { return slices.Contains(v.sets[key], s) }

// An area is a set of squares for each side.
type area [2]gamefile.Squares

// where returns the squares of the board that meet a test.
func (v *variant) where(test func(side, file, rank int) bool) (a area) {
	files, ranks := v.files(), v.ranks()
	for side := range a {
		for rank := range ranks {
			for file := range files {
				a[side][rank][file] = test(side, file, rank)
			}
		}
	}
	return a
}

func (v *variant) board() area { return v.where(func(_, _, _ int) bool { return true }) }

func (v *variant) intersection(a, b area) area {
	return v.where(func(side, file, rank int) bool { return a[side][rank][file] && b[side][rank][file] })
}

func (v *variant) difference(a, b area) area {
	return v.where(func(side, file, rank int) bool { return a[side][rank][file] && !b[side][rank][file] })
}

func (v *variant) union(a, b area) area {
	return v.where(func(side, file, rank int) bool { return a[side][rank][file] || b[side][rank][file] })
}

// forSides returns an area less the sides that fail a test.
func (a area) forSides(test func(side int) bool) area {
	for side := range a {
		if !test(side) {
			a[side] = gamefile.Squares{}
		}
	}
	return a
}

func (a area) isEmpty() bool { return a == area{} }

var squaresItem = regexp.MustCompile(`^([a-l*])([1-9]|10|\*)$`)

// squares reads a value such as "d4 e4 *8 a*".
func (v *variant) squares(key string) (squares gamefile.Squares) {
	for item := range strings.FieldsSeq(strings.ToLower(v.settings[key].value)) {
		m := squaresItem.FindStringSubmatch(item)
		if item == "-" {
			break
		} else if m == nil || item == "**" {
			v.fail(key, "has %.20q; want squares (d4), ranks (*8) or files (a*)", item)
			break
		}
		for rank := range squares {
			for file := range squares[rank] {
				onFile, onRank := m[1] == "*" || int(m[1][0]-'a') == file, m[2] == "*" || m[2] == strconv.Itoa(rank+1)
				squares[rank][file] = squares[rank][file] || onFile && onRank
			}
		}
	}
	return squares
}

// area reads the two keys of a region.
func (v *variant) area(key string) area {
	return v.intersection(area{v.squares(key + "White"), v.squares(key + "Black")}, v.board())
}

// mobility returns where a piece may go.
func (v *variant) mobility(s slot) area {
	a := v.board()
	for side, name := range sideNames {
		if squares := v.squares(s.mobilityKey(name)); squares != (gamefile.Squares{}) {
			a[side] = squares
		}
	}
	return v.intersection(a, v.board())
}
