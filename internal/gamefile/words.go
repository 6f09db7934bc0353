package gamefile

import (
	"fmt"
	"slices"
	"strings"
)

// Words returns how a piece moves, in a sentence or two that start with a verb.
func (g *Game) Words(p *Piece) string {
	var ways clauses
	for _, entry := range p.Moves {
		ways.add(entry.Moves != nil, "%s", entry.Words())
	}
	if c := g.Castling; c != nil && c.By == p.Name {
		ways.add(true, "castles with a %s where it has the right", Choices(c.With))
	}
	ways.add(ways == nil, "does not move")
	text := strings.Join(ways, "; or ") + "."
	sentences := clauses{strings.ToUpper(text[:1]) + text[1:]}
	sentences.add(p.Within.Text != "", "It stays within %s.", &p.Within)
	sentences.add(p.Barred.Text != "", "It never lands on %s, though it gives check there.", &p.Barred)
	sentences.add(p.Home.Text != "", "Its start is %s.", &p.Home)
	for _, promotion := range p.Promotions {
		where, verb := "On", "must"
		if promotion.Leaving {
			where = "On a move to or from"
		}
		if promotion.Optional {
			verb = "may"
		}
		sentences.add(true, "%s %s it %s become a %s.", where, &promotion.On, verb, Choices(promotion.To))
		sentences.add(promotion.NotEnPassant, "A capture en passant does not promote.")
	}
	sentences.add(p.Limit > 0, "No piece becomes one while its side has %d.", p.Limit)
	sentences.add(p.Drops.On.Text != "", "It is dropped only on %s.", &p.Drops.On)
	sentences.add(p.Drops.PerFile == 0, "It is never dropped.")
	sentences.add(p.Drops.PerFile > 0, "It is not dropped on a file where its side has %d.", p.Drops.PerFile)
	sentences.add(!p.Drops.Mate, "It is not dropped to give mate.")
	return strings.Join(sentences, " ")
}

// Choices joins words as in "a, b or c".
func Choices(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

// Words returns the entry's moves and their conditions, starting with a verb.
func (e *Entry) Words() string {
	var moves []string
	for _, move := range e.Moves {
		var legs []string
		for i, leg := range move {
			legs = append(legs, leg.path(i == 0)+leg.ending(i == len(move)-1, e.Swap))
		}
		if move[0].Initial {
			legs[0] += " from its start"
		}
		moves = append(moves, strings.Join(legs, ", then "))
	}
	text := strings.Join(moves, "; or ")
	add := func(wanted bool, format string, args ...any) {
		if wanted {
			text += fmt.Sprintf(format, args...)
		}
	}
	add(e.From.Text != "", ", from %s", &e.From)
	add(e.To.Text != "", ", to %s", &e.To)
	add(e.PastRiver == 0, ", not across the river")
	add(e.PastRiver == 1, ", at most one rank past the river")
	add(e.PastRiver > 1, ", at most %d ranks past the river", e.PastRiver)
	add(e.IfEmpty.Steps != nil, ", if no piece stands %s", e.IfEmpty.words())
	add(e.IfFull.Steps != nil, ", if a piece stands %s", e.IfFull.words())
	return text
}

func (l Leaps) words() string {
	if len(l.Steps) == 1 {
		near := map[Step]string{
			{0, 1}: "directly ahead", {0, -1}: "directly behind", {1, 0}: "on its right", {-1, 0}: "on its left",
		}
		if words, ok := near[l.Steps[0]]; ok {
			return words
		}
	}
	return "at " + l.Text
}

var directionWords = map[rune]string{
	'f': "forward", 'b': "backward", 'v': "forward or backward", 'l': "left", 'r': "right", 's': "sideways",
}

// path says where a leg goes.
func (l *Leg) path(first bool) string {
	leap, text := atoms[l.atom][0], "steps"
	switch {
	case leap.Forward > 1 && leap.Right%leap.Forward != 0:
		text = fmt.Sprintf("leaps %d by %d squares", leap.Forward, leap.Right)
	case leap.Forward > 1:
		text = fmt.Sprintf("leaps %d squares", leap.Forward)
	case l.Range == Unlimited:
		text = "slides"
	case l.Range > 1:
		text = fmt.Sprintf("slides up to %d squares", l.Range)
	}
	switch {
	case len(atoms[l.atom]) > 1 && first && l.directions == nil:
		text += " along any line"
	case len(atoms[l.atom]) > 1:
	case leap.Right == 0 && l.directions != nil && first:
		text += " straight"
	case leap.Right == 0:
		text += " orthogonally"
	case leap.Right == leap.Forward:
		text += " diagonally"
	}
	text += l.way(first, leap.Right == 0 && first)
	if leap.Forward > 1 && l.Range == Unlimited {
		text += " any number of times"
	} else if leap.Forward > 1 && l.Range > 1 {
		text += fmt.Sprintf(" up to %d times", l.Range)
	}
	switch blockers := len(l.Blockers(leap)); {
	case blockers > 1:
		text += " if every square on the way is empty"
	case blockers == 1 && leap.Forward > 2:
		text += " if the first square on the way is empty"
	case blockers == 1:
		text += " by way of an empty square"
	}
	if l.Behind {
		return text + " to just behind one piece"
	} else if l.Hops {
		return text + " over one piece"
	}
	return text
}

func (l *Leg) way(first, orthogonal bool) string {
	var ways []string
	for _, direction := range l.directions {
		var words []string
		for _, letter := range strings.ReplaceAll(direction, "h", "") {
			words = append(words, directionWords[letter])
		}
		words = slices.Compact(words)
		switch {
		case orthogonal:
			ways = append(ways, words...)
		case direction[0] == 'h':
			ways = append(ways, "bending "+words[0])
		case strings.HasSuffix(direction, "h"):
			ways = append(ways, "any way "+words[0])
		default:
			ways = append(ways, strings.Join(words, " and "))
		}
	}
	switch {
	case ways != nil && first:
		return " " + Choices(ways)
	case ways != nil:
		return ", turning " + Choices(ways) + ","
	case first:
		return ""
	case l.anyWay:
		return " any way"
	default:
		return " onward"
	}
}

// ending says what a leg ends on.
func (l *Leg) ending(last, swap bool) string {
	var ends []string
	add := func(wanted bool, words string) {
		if wanted {
			ends = append(ends, words)
		}
	}
	switch {
	case last && swap:
		return " to swap with a friend, unless in check"
	case last && l.Moves && l.Captures && !l.EnPassant:
		return ""
	}
	add(l.Moves, "to an empty square")
	add(l.Captures && last, "to capture")
	add(l.Captures && !last, "onto an enemy, which it takes")
	add(l.Passes, "over any piece")
	add(l.EnPassant, "to take en passant")
	return " " + Choices(ends)
}
