package gamefile

import (
	"fmt"
	"slices"
	"strings"
)

const (
	maxLegs = 8
	// Unlimited is the Range of a leap that repeats as far as the board goes.
	Unlimited = 99
)

// Move is one leg, or several that follow each other.
type Move = []Leg

// Leg is a leap, perhaps repeated along one line.
type Leg struct {
	Range int // the most leaps

	// It may end on an empty square, on an enemy that it takes, on a piece that it
	// passes over, or on the square that an enemy has just passed.
	Moves, Captures, Passes, EnPassant bool

	Hops    bool // it must first hop one piece,
	Behind  bool // and land just behind it
	Lame    bool
	Initial bool

	revision   Revision
	text       string
	atom       rune
	steps      []Step
	directions []string
	anyWay     bool
	stated     bool // the text says what it ends on
}

// atoms holds the leaps of each atom, with the longer side forward.
var atoms = map[rune][]Step{
	'W': {{0, 1}}, 'F': {{1, 1}}, 'D': {{0, 2}}, 'N': {{1, 2}}, 'A': {{2, 2}}, 'H': {{0, 3}},
	'C': {{1, 3}}, 'L': {{1, 3}}, 'Z': {{2, 3}}, 'J': {{2, 3}}, 'G': {{3, 3}},
	'K': {{0, 1}, {1, 1}}, 'R': {{0, 1}}, 'B': {{1, 1}}, 'Q': {{0, 1}, {1, 1}},
}

// parser reads Betza's notation.
type parser struct {
	text     []rune
	at       int
	revision Revision
}

const end = -1

func (p *parser) peek() rune {
	if p.at == len(p.text) {
		return end
	}
	return p.text[p.at]
}

func (p *parser) take(r rune) bool {
	if p.peek() != r {
		return false
	}
	p.at++
	return true
}

func (p *parser) skipSpaces() {
	for p.peek() == ' ' {
		p.at++
	}
}

func faultAt(at int, format string, args ...any) error {
	return fmt.Errorf("at character %d, %s", at+1, fmt.Sprintf(format, args...))
}

func (p *parser) expected(what string) error {
	if p.peek() == end {
		return faultAt(p.at, "expected %s, but the text ends", what)
	}
	return faultAt(p.at, "expected %s, but found %q", what, p.peek())
}

func parseMoves(text string, revision Revision) (moves []Move, err error) {
	p := parser{text: []rune(text), revision: revision}
	for ; p.peek() != end; p.skipSpaces() {
		forms, err := p.move()
		if err != nil {
			return nil, err
		}
		moves = append(moves, forms...)
	}
	return moves, nil
}

// move reads one move, and returns it once for each leg on which it may end.
func (p *parser) move() (forms []Move, err error) {
	bracketed := p.take('[')
	var move Move
	for {
		p.skipSpaces()
		start := p.at
		leg, err := p.leg()
		if err != nil {
			return nil, err
		}
		joint := ']'
		if bracketed {
			p.skipSpaces()
			joint = p.peek()
			if !p.take(']') && !p.take('-') && !p.take('?') {
				return nil, p.expected("-, ? or ]")
			}
		}
		switch {
		case joint == '-' && forms != nil:
			return nil, faultAt(p.at-1, "- after ? may leave out one leg or all the rest; "+
				"write each move in full, as in F[F-W-R]")
		case joint == '?' && leg.Passes:
			return nil, faultAt(start, "a move cannot end on a piece that it passes; "+
				"write each move in full, as in F[mpF-B]")
		}
		if joint != '-' {
			ended, fault := extended(move, leg, true)
			if fault != "" {
				return nil, faultAt(start, "%s", fault)
			}
			forms = append(forms, ended)
		}
		if joint == ']' {
			return forms, nil
		}
		var fault string
		move, fault = extended(move, leg, false)
		if fault != "" {
			return nil, faultAt(start, "%s", fault)
		}
	}
}

// extended returns a copy of a move with one more leg, or what is wrong with that.
func extended(move Move, leg Leg, last bool) (longer Move, fault string) {
	mustCapture := func(l Leg) bool { return !l.Moves && !l.Passes }
	fault = leg.settle(len(move) == 0, last)
	switch {
	case fault != "":
		return nil, fault
	case mustCapture(leg) && slices.ContainsFunc(move, mustCapture):
		return nil, "a second leg must capture, but a move takes at most one piece"
	case len(move) == maxLegs:
		return nil, fmt.Sprintf("the move goes over the limit of %d legs", maxLegs)
	}
	return append(slices.Clone(move), leg), ""
}

func (p *parser) leg() (leg Leg, err error) {
	start := p.at
	flags := map[rune]*bool{
		'm': &leg.Moves, 'c': &leg.Captures, 'p': &leg.Passes, 'e': &leg.EnPassant,
		'g': &leg.Behind, 'n': &leg.Lame, 'i': &leg.Initial, 'a': &leg.anyWay,
	}
	for atoms[p.peek()] == nil {
		switch r := p.peek(); {
		case flags[r] != nil:
			*flags[r] = true
			p.at++
		case strings.ContainsRune(lengthwise+crosswise+"h", r):
			direction := string(r)
			p.at++
			if pairs(r, p.peek()) {
				direction += string(p.peek())
				p.at++
			} else if r == 'h' {
				return leg, p.expected("l or r after h, or f, b, l or r before it")
			}
			leg.directions = append(leg.directions, direction)
		case r == '[':
			return leg, p.expected("an atom, since modifiers go inside brackets and brackets do not nest")
		default:
			return leg, p.expected("a modifier (m c p g n i e a f b l r v s h) " +
				"or an atom (W F D N A H C L Z J G K R B Q)")
		}
	}
	leg.atom, leg.Range = p.peek(), 1
	p.at++
	if p.take(leg.atom) || strings.ContainsRune("RBQ", leg.atom) {
		leg.Range = Unlimited
	}
	if isDigit(p.peek()) {
		for leg.Range = 0; isDigit(p.peek()); p.at++ {
			leg.Range = min(10*leg.Range+int(p.peek()-'0'), Unlimited)
		}
		if leg.Range == 0 {
			leg.Range = Unlimited
		}
	}
	leg.revision, leg.text = p.revision, string(p.text[start:p.at])
	return leg, nil
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// settle gives the modifiers the meaning that they have at the leg's place in
// its move, and returns what is wrong with them, if anything.
func (l *Leg) settle(first, last bool) (fault string) {
	l.Hops = l.Behind
	if last && l.Passes {
		l.Hops, l.Passes = true, false
	}
	l.stated = l.Moves || l.Captures || l.Passes || l.EnPassant
	if !l.stated {
		l.Moves, l.Captures = true, last
	}
	for _, leap := range atoms[l.atom] {
		for _, step := range leap.images() {
			if !first || l.directions == nil || slices.ContainsFunc(l.directions, step.isIn) {
				l.steps = append(l.steps, step)
			}
		}
	}
	switch {
	case l.Hops && l.Range == 1:
		return "p and g need a move with room to hop, such as pR or gQ"
	case l.EnPassant && !last:
		return "e belongs on the last leg"
	case l.anyWay && first:
		return "a belongs on a later leg in brackets, as in [F-aW]"
	case l.Initial && !first:
		return "i belongs on the first leg"
	case !first && strings.Contains(strings.Join(l.directions, ""), "h"):
		return "h belongs on the first leg"
	case first && l.pairsOnCompound() && !l.revision.isLenient():
		return fmt.Sprintf("programs differ on what %s means; "+
			"give the straight and the diagonal part each its own directions, "+
			"as in %s, or add revision = 1 to open work that was saved with this file", l.text, l.byParts())
	case l.steps == nil:
		return fmt.Sprintf("%c has no leap in that direction", l.atom)
	}
	return ""
}

// pairsOnCompound reports whether the leg is a K or a Q with a direction of two different letters.
func (l *Leg) pairsOnCompound() bool {
	paired := func(direction string) bool { return direction[0] != direction[len(direction)-1] }
	return len(atoms[l.atom]) > 1 && slices.ContainsFunc(l.directions, paired)
}

// byParts spells a K by W and F, or a Q by R and B.
func (l *Leg) byParts() string {
	if l.atom == 'Q' {
		return strings.ReplaceAll(l.text, "Q", "R") + strings.ReplaceAll(l.text, "Q", "B")
	}
	return strings.ReplaceAll(l.text, "K", "W") + strings.ReplaceAll(l.text, "K", "F")
}
