package rules_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sparchess/spar/rules"
)

// naiveBoard is the slow, obvious twin of the two variants' move generators. It
// walks squares one by one and shares no table with them.
type naiveBoard struct {
	name  string
	ranks int
	cells map[cell]byte // FEN letters
	first bool          // the first player is to move
	lead  int
}

type cell struct{ file, rank int }

func (c cell) plus(d cell, times int) cell {
	return cell{c.file + d.file*times, c.rank + d.rank*times}
}
func (c cell) String() string { return fmt.Sprintf("%c%d", 'a'+c.file, c.rank+1) }

type naiveMove struct {
	from, to  cell
	victim    *cell
	promotion string
}

var (
	straights = []cell{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}
	slants    = []cell{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}}
	allLines  = slices.Concat(straights, slants)
	horse     = []cell{{1, 2}, {2, 1}, {-1, 2}, {-2, 1}, {1, -2}, {2, -1}, {-1, -2}, {-2, -1}}
	elephant  = []cell{{2, 2}, {2, -2}, {-2, 2}, {-2, -2}, {3, 0}, {-3, 0}, {0, 3}, {0, -3}}
)

func naiveFrom(p *rules.Position) naiveBoard {
	v := p.Variant()
	b := naiveBoard{v.String(), v.Ranks(), map[cell]byte{}, p.Turn() == rules.First, p.Lead()}
	for s := range p.Occupied().All() {
		b.cells[cell{s.File(), s.Rank()}] = v.Letter(p.At(s))[0]
	}
	return b
}

func isFirst(letter byte) bool { return letter < 'a' }
func kindOf(letter byte) byte  { return letter &^ 0x20 }

func (b naiveBoard) has(option string) bool { return strings.Contains(b.name, option) }
func (b naiveBoard) onBoard(c cell) bool {
	return c.file >= 0 && c.file < 8 && c.rank >= 0 && c.rank < b.ranks
}
func (b naiveBoard) empty(c cell) bool  { return b.onBoard(c) && b.cells[c] == 0 }
func (b naiveBoard) enemy(c cell) bool  { return b.cells[c] != 0 && isFirst(b.cells[c]) != b.first }
func (b naiveBoard) friend(c cell) bool { return b.cells[c] != 0 && !b.enemy(c) }

// ownRank counts ranks from the mover's side.
func (b naiveBoard) ownRank(c cell) int {
	if b.first {
		return c.rank
	}
	return b.ranks - 1 - c.rank
}

func (b naiveBoard) ahead() int { return b.ownRank(cell{0, 1}) - b.ownRank(cell{0, 0}) }

func (b naiveBoard) land(from, to cell) []naiveMove {
	switch {
	case b.empty(to):
		return []naiveMove{{from: from, to: to}}
	case b.enemy(to):
		return []naiveMove{{from: from, to: to, victim: &to}}
	}
	return nil
}

func (b naiveBoard) leap(from cell, steps []cell) (moves []naiveMove) {
	for _, d := range steps {
		moves = append(moves, b.land(from, from.plus(d, 1))...)
	}
	return moves
}

// ride lands on each square from start on, as far as the first piece.
func (b naiveBoard) ride(from, start, d cell) (moves []naiveMove) {
	for c := start; ; c = c.plus(d, 1) {
		if moves = append(moves, b.land(from, c)...); !b.empty(c) {
			return moves
		}
	}
}

func (b naiveBoard) skip(from cell, lines []cell) (moves []naiveMove) {
	for _, d := range lines {
		moves = append(moves, b.ride(from, from.plus(d, 2), d)...)
	}
	return moves
}

func (b naiveBoard) jump(from cell, lines []cell, slides bool, farthest int) (moves []naiveMove) {
	for _, d := range lines {
		c := from.plus(d, 1)
		for ; b.empty(c); c = c.plus(d, 1) {
			if slides {
				moves = append(moves, naiveMove{from: from, to: c})
			}
		}
		for n := 1; b.enemy(c) && n <= farthest && b.empty(c.plus(d, n)); n++ {
			moves = append(moves, naiveMove{from: from, to: c.plus(d, n), victim: &c})
		}
	}
	return moves
}

func (b naiveBoard) quangTrungPiece(from cell) (moves []naiveMove) {
	switch kindOf(b.cells[from]) {
	case 'N':
		return b.leap(from, horse)
	case 'B':
		return b.leap(from, elephant)
	case 'R':
		return b.jump(from, straights, true, 1)
	case 'Q':
		return b.skip(from, allLines)
	case 'P':
		if b.cells[from.plus(cell{0, -b.ahead()}, 1)] != 0 {
			return b.leap(from, []cell{{0, b.ahead()}})
		}
		return b.leap(from, []cell{{1, b.ahead()}, {-1, b.ahead()}})
	}
	for _, d := range slants {
		for _, e := range straights {
			if b.empty(from.plus(d, 1)) {
				moves = append(moves, b.land(from, from.plus(d, 1).plus(e, 1))...)
			}
		}
	}
	return moves
}

func obeyRiver(moves []naiveMove) []naiveMove {
	return slices.DeleteFunc(moves, func(m naiveMove) bool {
		return m.from.rank < 4 && m.to.rank > 5 || m.from.rank > 4 && m.to.rank < 3
	})
}

func (b naiveBoard) promote(m naiveMove, pawnLandsOn cell) (moves []naiveMove) {
	if b.ownRank(pawnLandsOn) != 8 {
		return []naiveMove{m}
	}
	for _, m.promotion = range []string{"c", "g", "b", "n"} {
		moves = append(moves, m)
	}
	return moves
}

func (b naiveBoard) princesPiece(from cell, maySwap bool) (moves []naiveMove) {
	switch kindOf(b.cells[from]) {
	case 'N':
		return b.leap(from, horse)
	case 'G':
		return obeyRiver(b.skip(from, slants))
	case 'C':
		return obeyRiver(b.jump(from, allLines, true, 9))
	case 'B':
		return b.boat(from)
	case 'P':
		return b.princesPawn(from)
	}
	for _, d := range horse {
		switch m := (naiveMove{from: from, to: from.plus(d, 1)}); {
		case b.friend(m.to) && maySwap && kindOf(b.cells[m.to]) == 'P':
			moves = append(moves, b.promote(m, from)...)
		case b.friend(m.to) && maySwap, b.empty(m.to):
			moves = append(moves, m)
		}
	}
	return append(moves, obeyRiver(b.jump(from, allLines, false, 1))...)
}

func (b naiveBoard) boat(from cell) (moves []naiveMove) {
	for _, d := range slants {
		corner := from.plus(d, 1)
		for _, leg := range []cell{{d.file, 0}, {0, d.rank}} {
			switch {
			case b.empty(corner) && b.has("shortboat"):
				moves = append(moves, b.ride(from, corner.plus(leg, 1), leg)...)
			case b.empty(corner) && b.empty(corner.plus(leg, 1)):
				moves = append(moves, b.ride(from, corner.plus(leg, 2), leg)...)
			}
		}
	}
	return moves
}

func (b naiveBoard) princesPawn(from cell) (moves []naiveMove) {
	up := cell{0, b.ahead()}
	steps := []cell{{1, up.rank}, {-1, up.rank}}
	if b.ownRank(from) >= 4 {
		steps = append(steps, up)
	}
	if b.has("doublestep") && b.ownRank(from) == 2 && b.empty(from.plus(up, 1)) && b.empty(from.plus(up, 2)) {
		steps = append(steps, cell{0, 2 * up.rank})
	}
	for _, m := range b.leap(from, steps) {
		moves = append(moves, b.promote(m, m.to)...)
	}
	return moves
}

func (b naiveBoard) pieceMoves(maySwap bool) (moves []naiveMove) {
	for from := range b.cells {
		switch {
		case !b.friend(from):
		case b.has("quangtrung"):
			moves = append(moves, b.quangTrungPiece(from)...)
		default:
			moves = append(moves, b.princesPiece(from, maySwap)...)
		}
	}
	return moves
}

func (b naiveBoard) inCheck() bool {
	b.first = !b.first
	return slices.ContainsFunc(b.pieceMoves(false), func(m naiveMove) bool {
		return m.victim != nil && kindOf(b.cells[*m.victim]) == 'K'
	})
}

// after moves the pieces but keeps the turn. Promotion cannot affect the mover's safety.
func (b naiveBoard) after(m naiveMove) naiveBoard {
	cells := map[cell]byte{}
	for c, letter := range b.cells {
		switch {
		case m.victim != nil && c == *m.victim:
		case c == m.from:
			cells[m.to] = letter
		case c == m.to:
			cells[m.from] = letter
		default:
			cells[c] = letter
		}
	}
	b.cells = cells
	return b
}

func (b naiveBoard) facesPawnmate() bool {
	for c, letter := range b.cells {
		if b.has("quangtrung") && kindOf(letter) == 'P' && b.enemy(c) && b.ownRank(c) == 0 && c.file >= 2 && c.file <= 5 {
			return true
		}
	}
	return false
}

func (b naiveBoard) legalMoves() string {
	lead, points := b.lead*b.ahead(), map[byte]int{'P': 1, 'G': 2, 'N': 2, 'B': 3, 'C': 6}
	alive := lead > -6
	var names []string
	for _, m := range b.pieceMoves(!b.inCheck()) {
		if next := b.after(m); !next.inCheck() && !next.facesPawnmate() {
			names = append(names, m.from.String()+m.to.String()+m.promotion)
			alive = alive || m.victim != nil && lead+points[kindOf(b.cells[*m.victim])] > -6
		}
	}
	if !alive || lead >= 6 {
		return ""
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}
