package gamefile

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Region is a set of squares for each side. One without text holds them all.
type Region struct {
	Text    string
	sides   [2]string // of a region that is given side by side
	squares [2]Squares
}

// Squares is a set of squares, by rank and file from 0.
type Squares [MaxRanks][MaxFiles]bool

// Has reports whether a side's region holds a square, counted from 0.
func (r *Region) Has(side, file, rank int) bool { return r.Text == "" || r.squares[side][rank][file] }

func (r *Region) size(side int) (count int) {
	for _, rank := range r.squares[side] {
		for _, held := range rank {
			if held {
				count++
			}
		}
	}
	return count
}

var regionPart = regexp.MustCompile(`^([a-z]?)([0-9]{1,2})(?:-([a-z]?)([0-9]{1,2}))?$`)

// readRegionOrNone is readRegion for a key that is emptied to undo what it inherits.
func (g *Game) readRegionOrNone(v value) Region {
	if v.item == "" {
		return Region{}
	}
	return g.readRegion(v)
}

// readRegion reads squares as the first player sees them, or a table with each side's own.
func (g *Game) readRegion(v value) (r Region) {
	if _, isTable := v.item.(table); !isTable {
		r.Text, r.squares[0] = g.readSquares(v)
		for rank := range min(g.Ranks, MaxRanks) {
			for file := range min(g.Files, MaxFiles) {
				seenFile, seenRank := g.Seen(file, rank)
				r.squares[1][rank][file] = r.squares[0][seenRank][seenFile]
			}
		}
		return r
	}
	for side, squares := range v.bySide() {
		r.sides[side], r.squares[side] = g.readSquares(squares)
	}
	if r.sides == [2]string{} {
		v.fail("must give squares for first, for second or for both")
	}
	r.Text = r.toml()
	return r
}

func (g *Game) readSquares(v value) (text string, squares Squares) {
	parts := strings.Fields(strings.ToLower(v.textOrNumber()))
	text = strings.Join(parts, " ")
	if text == "" && v.isSet() {
		v.fail("must name a rank or a square")
	}
	for _, part := range parts {
		m := regionPart.FindStringSubmatch(part)
		if m == nil || m[4] != "" && (m[1] == "") != (m[3] == "") {
			v.fail("has %.60q; want ranks (5, 5-9), squares (d4) or rectangles (c8-f8), with spaces between", part)
			return text, squares
		}
		left, right := 0, g.Files-1
		if m[1] != "" {
			left, right = int(m[1][0]-'a'), int(cmp.Or(m[3], m[1])[0]-'a')
		}
		low, _ := strconv.Atoi(m[2])
		high, _ := strconv.Atoi(cmp.Or(m[4], m[2]))
		if min(low, high) < 1 || max(low, high) > g.Ranks || max(left, right) >= g.Files {
			v.fail("has %q, which is off the board of %d files and %d ranks", part, g.Files, g.Ranks)
			return text, squares
		}
		for rank := min(low, high); rank <= max(low, high); rank++ {
			for file := min(left, right); file <= max(left, right); file++ {
				squares[rank-1][file] = true
			}
		}
	}
	return text, squares
}

// RegionOf returns the region that holds some squares for each side, in its shortest spelling.
// At least one side must have a square.
func (g *Game) RegionOf(squares [2]Squares) Region {
	first, second := g.spell(squares[0]), g.spell(squares[1])
	read := func(item any) Region { return g.readRegion(value{&reader{layers: g.layers}, "", item}) }
	if first != "" && read(first).squares == squares {
		return read(first)
	}
	r := Region{sides: [2]string{first, second}, squares: squares}
	r.Text = r.toml()
	return r
}

// spell covers some squares with ranks and rectangles.
func (g *Game) spell(squares Squares) string {
	var parts []string
	holds := func(rank, left, right int) bool {
		for left <= right && squares[rank][left] {
			left++
		}
		return left > right
	}
	for low := range g.Ranks {
		for left := range g.Files {
			if !squares[low][left] {
				continue
			}
			right, high := left, low
			for right+1 < g.Files && squares[low][right+1] {
				right++
			}
			for high+1 < g.Ranks && holds(high+1, left, right) {
				high++
			}
			for rank := low; rank <= high; rank++ {
				clear(squares[rank][left : right+1])
			}
			first, last := fmt.Sprintf("%c%d", 'a'+left, low+1), fmt.Sprintf("%c%d", 'a'+right, high+1)
			if right-left+1 == g.Files {
				first, last = first[1:], last[1:]
			}
			if first != last {
				first += "-" + last
			}
			parts = append(parts, first)
		}
	}
	return strings.Join(parts, " ")
}

func (r *Region) isBySide() bool { return r.sides != [2]string{} }

// toml returns the region as a file has it.
func (r *Region) toml() string {
	if !r.isBySide() {
		return quoted(r.Text)
	}
	var keys clauses
	keys.add(r.sides[0] != "", "first = %q", r.sides[0])
	keys.add(r.sides[1] != "", "second = %q", r.sides[1])
	return keys.table()
}

// String returns the region in words, such as "ranks 5-9".
func (r *Region) String() string {
	if !r.isBySide() {
		return squaresWords(r.Text)
	}
	var words clauses
	words.add(r.sides[0] != "", "%s for the first player", squaresWords(r.sides[0]))
	words.add(r.sides[1] != "", "%s for the second player", squaresWords(r.sides[1]))
	return strings.Join(words, " and ")
}

func squaresWords(text string) string {
	switch {
	case strings.ContainsAny(text, "abcdefghijkl"):
		return text
	case strings.ContainsAny(text, " -"):
		return "ranks " + text
	default:
		return "rank " + text
	}
}
