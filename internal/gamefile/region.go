package gamefile

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// Region is a set of squares, as the first player sees the board.
type Region struct {
	Text  string
	ranks [MaxRanks][MaxFiles]bool
}

// Has reports whether the region holds a square, counted from 0. One without text holds all.
func (r *Region) Has(file, rank int) bool { return r.Text == "" || r.ranks[rank][file] }

var regionPart = regexp.MustCompile(`^([a-z]?)([0-9]{1,2})(?:-([a-z]?)([0-9]{1,2}))?$`)

func (g *Game) readRegion(v value) (r Region) {
	parts := strings.Fields(strings.ToLower(v.textOrNumber()))
	r.Text = strings.Join(parts, " ")
	if r.Text == "" && v.isSet() {
		v.fail("must name a rank or a square")
	}
	for _, part := range parts {
		m := regionPart.FindStringSubmatch(part)
		if m == nil || m[4] != "" && (m[1] == "") != (m[3] == "") {
			v.fail("has %.60q; want ranks (5, 5-9), squares (d4) or rectangles (c8-f8), with spaces between", part)
			return r
		}
		left, right := 0, g.Files-1
		if m[1] != "" {
			left, right = int(m[1][0]-'a'), int(cmp.Or(m[3], m[1])[0]-'a')
		}
		low, _ := strconv.Atoi(m[2])
		high, _ := strconv.Atoi(cmp.Or(m[4], m[2]))
		if min(low, high) < 1 || max(low, high) > g.Ranks || max(left, right) >= g.Files {
			v.fail("has %q, which is off the board of %d files and %d ranks", part, g.Files, g.Ranks)
			return r
		}
		for rank := min(low, high); rank <= max(low, high); rank++ {
			for file := min(left, right); file <= max(left, right); file++ {
				r.ranks[rank-1][file] = true
			}
		}
	}
	return r
}

// String returns the region in words, such as "ranks 5-9".
func (r *Region) String() string {
	switch {
	case strings.ContainsAny(r.Text, "abcdefgh"):
		return r.Text
	case len(r.Text) == 1:
		return "rank " + r.Text
	default:
		return "ranks " + r.Text
	}
}
