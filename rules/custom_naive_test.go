package rules_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/gamefile"
)

// naiveCustom is the slow, obvious twin of the generator for game files. It walks each
// leg on the board as it stands, and leaves out castling, en passant, goals and leads.
type naiveCustom struct {
	*gamefile.Game
	cells map[cell]byte
	first bool
}

type naiveCustomMove struct {
	from, to, victim cell
	swap             bool
}

var nowhere = cell{-9, -9}

func (b naiveCustom) piece(letter byte) *gamefile.Piece {
	return b.Pieces[slices.IndexFunc(b.Pieces, func(p *gamefile.Piece) bool { return p.Letter[0] == kindOf(letter) })]
}

func (b naiveCustom) onBoard(c cell) bool {
	return c.file >= 0 && c.file < b.Files && c.rank >= 0 && c.rank < b.Ranks
}

func (b naiveCustom) leap(from cell, by gamefile.Step) cell {
	return from.plus(cell{by.Right, by.Forward}, map[bool]int{true: 1, false: -1}[b.first])
}

func (b naiveCustom) within(region *gamefile.Region, c cell) bool {
	return region.Has(map[bool]int{false: 1}[b.first], c.file, c.rank)
}

func (b naiveCustom) pieceMoves() map[naiveCustomMove]bool {
	found := map[naiveCustomMove]bool{}
	for from, letter := range b.cells {
		if isFirst(letter) != b.first {
			continue
		}
		atStart, full := false, func(by gamefile.Step) bool { return b.cells[b.leap(from, by)] != 0 }
		for file, rank := range b.Starts(string(letter)) {
			atStart = atStart || from == cell{file, rank}
		}
		for _, e := range b.piece(letter).Moves {
			if !b.within(&e.From, from) || slices.ContainsFunc(e.IfEmpty.Steps, full) ||
				slices.ContainsFunc(e.IfFull.Steps, func(by gamefile.Step) bool { return !full(by) }) {
				continue
			}
			for _, legs := range e.Moves {
				if atStart || !legs[0].Initial {
					b.walk(&e, legs, naiveCustomMove{from, from, nowhere, false}, gamefile.Step{}, found)
				}
			}
		}
	}
	return found
}

func (b naiveCustom) walk(e *gamefile.Entry, legs []gamefile.Leg, m naiveCustomMove, heading gamefile.Step, found map[naiveCustomMove]bool) {
	if len(legs) == 0 {
		start, end := m.from.rank+1-b.River, m.to.rank+1-b.River
		tooFar := e.PastRiver >= 0 && start*end < 0 && max(end, -end) > e.PastRiver
		if m.to != m.from && b.within(&e.To, m.to) && !tooFar {
			found[m] = true
		}
		return
	}
	leg, full := legs[0], func(c cell) bool { return b.cells[c] != 0 && c != m.from && c != m.victim }
	for _, by := range leg.Steps(heading) {
		next, mustHop := m, leg.Hops
		for range leg.Range {
			blocked := slices.ContainsFunc(leg.Blockers(by), func(s gamefile.Step) bool { return full(b.leap(next.to, s)) })
			if next.to = b.leap(next.to, by); !b.onBoard(next.to) || blocked {
				break
			}
			if mustHop {
				mustHop = !full(next.to)
				continue
			}
			friend, swap := isFirst(b.cells[next.to]) == b.first, e.Swap && len(legs) == 1
			if swap && full(next.to) && friend {
				b.walk(e, nil, naiveCustomMove{m.from, next.to, nowhere, true}, by, found)
			}
			if !swap && (leg.Moves && !full(next.to) || leg.Passes && full(next.to)) {
				b.walk(e, legs[1:], next, by, found)
			}
			if !swap && leg.Captures && full(next.to) && !friend && m.victim == nowhere {
				b.walk(e, legs[1:], naiveCustomMove{m.from, next.to, next.to, false}, by, found)
			}
			if full(next.to) || leg.Behind {
				break
			}
		}
	}
}

func (b naiveCustom) inCheck() bool {
	b.first = !b.first
	for m := range b.pieceMoves() {
		if m.victim != nowhere && b.piece(b.cells[m.victim]).Role == gamefile.Royal {
			return true
		}
	}
	return false
}

func (b naiveCustom) legalMoves() string {
	var texts []string
	inCheck := b.inCheck()
	for m := range b.pieceMoves() {
		after := naiveCustom{b.Game, maps.Clone(b.cells), b.first}
		delete(after.cells, m.victim)
		delete(after.cells, m.from)
		if after.cells[m.to] = b.cells[m.from]; m.swap {
			after.cells[m.from] = b.cells[m.to]
		}
		if m.swap && inCheck || after.inCheck() {
			continue
		}
		endings := []string{""}
		for _, c := range []cell{m.from, m.to} {
			if letter := after.cells[c]; letter != 0 && b.piece(letter).Promotions != nil && b.within(&b.piece(letter).Promotions[0].On, c) {
				endings = nil
				for _, name := range b.piece(letter).PromotesTo() {
					endings = append(endings, strings.ToLower(b.Piece(name).Letter))
				}
			}
		}
		for _, ending := range endings {
			texts = append(texts, fmt.Sprint(m.from)+fmt.Sprint(m.to)+ending)
		}
	}
	slices.Sort(texts)
	return strings.Join(texts, " ")
}
