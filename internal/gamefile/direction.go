package gamefile

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Step is a leap, as its owner sees the board.
type Step struct{ Right, Forward int }

// The letters of directions.
const lengthwise, crosswise = "fbv", "lrs"

// pairs reports whether two letters name one direction together, as in fl, ff or hr.
func pairs(a, b rune) bool {
	in := strings.ContainsRune
	return a == b && a != 'h' || in(lengthwise+"h", a) && in("lr", b) || in(lengthwise, a) && b == 's' ||
		in(crosswise, a) && in(lengthwise, b) || in("fblr", a) && b == 'h'
}

// images returns a leap in each of its four or eight directions.
func (s Step) images() (steps []Step) {
	for range 4 {
		s = Step{s.Forward, -s.Right}
		for _, image := range []Step{s, {-s.Right, s.Forward}} {
			if !slices.Contains(steps, image) {
				steps = append(steps, image)
			}
		}
	}
	return steps
}

func abs(n int) int { return max(n, -n) }

// leans reports whether a step goes at all the way of one letter.
func (s Step) leans(letter byte) bool {
	return map[byte]bool{
		'f': s.Forward > 0, 'b': s.Forward < 0, 'v': s.Forward != 0,
		'r': s.Right > 0, 'l': s.Right < 0, 's': s.Right != 0,
	}[letter]
}

// isIn reports whether a step has a direction of one or two letters. Of an oblique
// leap, the last letter picks the two that go most its way, and the first may pick one of those.
func (s Step) isIn(direction string) bool {
	first, last := direction[0], direction[len(direction)-1]
	long, wide := abs(s.Forward) >= abs(s.Right), abs(s.Right) >= abs(s.Forward)
	switch {
	case s.Right == 0 || s.Forward == 0:
		return s.leans(first) || s.leans(last)
	case last == 'h':
		return s.leans(first)
	case first == 'h':
		return long && wide || (s.Right*s.Forward > 0) == long == (last == 'r')
	case strings.IndexByte(lengthwise, last) >= 0:
		return long && s.leans(first) && s.leans(last)
	default:
		return wide && s.leans(first) && s.leans(last)
	}
}

// toward returns the next square on the way to a target.
func (s Step) toward(target Step) Step {
	right, forward := target.Right-s.Right, target.Forward-s.Forward
	longest := max(abs(right), abs(forward))
	return Step{s.Right + right/longest, s.Forward + forward/longest}
}

// Steps returns the leaps that a leg may take after one with the given heading,
// which is zero before the first. A later leg's directions turn from that heading.
func (l *Leg) Steps(heading Step) (steps []Step) {
	if heading == (Step{}) || l.anyWay && l.directions == nil {
		return l.steps
	}
	for _, turn := range l.turns() {
		aim := Step{
			Right:   turn.Forward*heading.Right + turn.Right*heading.Forward,
			Forward: turn.Forward*heading.Forward - turn.Right*heading.Right,
		}
		nearness := func(s Step) float64 {
			return float64(s.Right*aim.Right+s.Forward*aim.Forward) / math.Hypot(float64(s.Right), float64(s.Forward))
		}
		const tie = 1e-9
		byNearness := func(a, b Step) int { return cmp.Compare(nearness(a), nearness(b)) }
		nearest := nearness(slices.MaxFunc(l.steps, byNearness))
		for _, step := range l.steps {
			if nearness(step) > nearest-tie && !slices.Contains(steps, step) {
				steps = append(steps, step)
			}
		}
	}
	return steps
}

// turns returns where a later leg aims, if the leg before went straight forward.
func (l *Leg) turns() (turns []Step) {
	if l.directions == nil {
		return []Step{{0, 1}}
	}
	for _, direction := range l.directions {
		unit := Step{1, 1}
		if direction[0] == direction[len(direction)-1] {
			unit = Step{0, 1}
		}
		turns = append(turns, slices.DeleteFunc(unit.images(), func(s Step) bool { return !s.isIn(direction) })...)
	}
	return turns
}

// Directions lists the ways to name some of an atom's leaps, those that name most first.
var Directions = strings.Fields("fh bh lh rh hr hl v s f b l r fs bs lv rv fl fr bl br lf rf lb rb")

// LeapsOf returns those of an atom's leaps that have a direction, or all for "".
func LeapsOf(atom rune, direction string) (steps []Step) {
	for _, leap := range atoms[atom] {
		for _, step := range leap.images() {
			if direction == "" || step.isIn(direction) {
				steps = append(steps, step)
			}
		}
	}
	return steps
}
