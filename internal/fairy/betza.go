package fairy

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/gamefile"
)

// Fairy-Stockfish reads Betza's notation in its own way. So a piece's moves are taken
// apart as it does, into strokes, and spelt again for Spar.

// A stroke is one way of moving in one direction, to capture or not.
type stroke struct {
	gamefile.Step
	gait     gait
	initial  bool
	captures bool
}

type gait uint8

const (
	leaping gait = iota
	sliding
	hopping
)

// A reach is the most leaps of a slide or a hop, or 0 for any number.
type reach int

const (
	lame     reach = -1 // of a leap that can be blocked
	adjacent reach = 1  // of a hop that lands just behind its screen
)

type strokes map[stroke]reach

var simpleAtoms = map[rune]string{'K': "WF", 'Q': "WF", 'R': "W", 'B': "F", 'L': "C", 'J': "Z"}

const atomLetters = "WFDNAHCZG"

func parseStrokes(text string) (strokes, error) {
	found, modifiers := strokes{}, ""
	for rest := strings.Join(strings.Fields(text), ""); rest != ""; {
		letter := rune(rest[0])
		rest = rest[1:]
		if strings.ContainsRune("mcpgniefbvhrls", letter) {
			modifiers += string(letter)
			continue
		}
		if !strings.ContainsRune(atomLetters, letter) && simpleAtoms[letter] == "" {
			return nil, fmt.Errorf("has %q, which Fairy-Stockfish would skip", letter)
		}
		rides, most := strings.ContainsRune("RBQ", letter), reach(0)
		if strings.Contains(modifiers, "g") {
			most = adjacent
		}
		if rest != "" && '0' <= rest[0] && rest[0] <= '9' {
			rides, most, rest = true, reach(rest[0]-'0'), rest[1:]
		} else if rest != "" && rune(rest[0]) == letter {
			rides, rest = true, rest[1:]
		}
		found.add(letter, modifiers, rides, most)
		modifiers = ""
	}
	if modifiers != "" {
		return nil, fmt.Errorf("ends in %.20q, with no atom", modifiers)
	}
	return found, found.check()
}

func (found strokes) add(letter rune, modifiers string, rides bool, most reach) {
	has := func(modifier string) bool { return strings.ContainsAny(modifiers, modifier) }
	s := stroke{initial: has("i")}
	switch {
	case has("pg"):
		s.gait = hopping
	case rides:
		s.gait = sliding
	}
	if !rides && has("n") {
		most = lame
	}
	atoms := simpleAtoms[letter]
	if atoms == "" {
		atoms = string(letter)
	}
	for _, atom := range atoms {
		for _, s.Step = range stepsOf(atom, directionsIn(modifiers), len(atoms) == 1) {
			if s.captures = false; has("m") || !has("c") {
				found[s] = most
			}
			if s.captures = true; (has("c") || !has("m")) && !s.initial { // it has no first moves that capture
				found[s] = most
			}
		}
	}
}

// directionsIn pairs the letters of directions. One that stands alone is doubled.
func directionsIn(modifiers string) (directions []string) {
	const lengthwise, crosswise = "fbvh", "rlsh"
	in := func(set string, letter byte) bool { return strings.IndexByte(set, letter) >= 0 }
	for i := 0; i < len(modifiers); i++ {
		a, b := modifiers[i], (modifiers + " ")[i+1]
		switch {
		case !in(lengthwise+crosswise, a):
		case a == b || in(lengthwise, a) && in(crosswise, b) || in(crosswise, a) && in(lengthwise, b):
			directions, i = append(directions, string([]byte{a, b})), i+1
		default:
			directions = append(directions, string([]byte{a, a}))
		}
	}
	return directions
}

// stepsOf returns the leaps of an atom that some directions pick, or all if there are none.
func stepsOf(atom rune, directions []string, alone bool) (steps []gamefile.Step) {
	leap := gamefile.LeapsOf(atom, "")[0]
	long, short := max(abs(leap.Right), abs(leap.Forward)), min(abs(leap.Right), abs(leap.Forward))
	if alone && short == 0 {
		for _, pair := range slices.Clone(directions) {
			directions = append(directions[1:], pair[:1]+pair[:1], pair[1:]+pair[1:])
		}
	}
	for _, eighth := range []struct {
		right, forward int
		names          string
	}{
		{short, long, "ff vv rf rv fh rh hr"}, {-short, -long, "bb vv lb lv bh lh hr"},
		{long, -short, "rr ss br bs bh rh hr"}, {-long, short, "ll ss fl fs fh lh hr"},
		{long, short, "rr ss fr fs fh rh hl"}, {-long, -short, "ll ss bl bs bh lh hl"},
		{short, -long, "bb vv rb rv bh rh hl"}, {-short, long, "ff vv lf lv fh lh hl"},
	} {
		names := func(direction string) bool { return strings.Contains(eighth.names, direction) }
		if directions == nil || slices.ContainsFunc(directions, names) {
			steps = append(steps, gamefile.Step{Right: eighth.right, Forward: eighth.forward})
		}
	}
	return steps
}

func abs(n int) int { return max(n, -n) }

func (s stroke) atom() rune {
	for _, atom := range atomLetters {
		if slices.Contains(gamefile.LeapsOf(atom, ""), s.Step) {
			return atom
		}
	}
	return 0
}

// line names the lines that Fairy-Stockfish looks up together: files, ranks, diagonals or a Knight's.
func (s stroke) line() gamefile.Step {
	right, forward := abs(s.Right), abs(s.Forward)
	if right == 0 || forward == 0 || right == forward {
		return gamefile.Step{Right: min(right, 1), Forward: min(forward, 1)}
	}
	return gamefile.Step{Right: min(right, forward), Forward: max(right, forward)}
}

var errMisplayed = errors.New("has moves that Fairy-Stockfish does not play as they are written")

// check refuses what Fairy-Stockfish has no table for. It also lets each way of moving along
// a line reach the squares of every other, so those must agree.
func (found strokes) check() error {
	for s, most := range found {
		atoms := map[gait]string{leaping: atomLetters, sliding: "WFN", hopping: "WF"}[s.gait]
		if most == lame {
			atoms = map[gait]string{leaping: "NADZ"}[s.gait]
		}
		if !strings.ContainsRune(atoms, s.atom()) {
			return errMisplayed
		}
		for other, otherMost := range found {
			shares := other.line() == s.line() && other.initial == s.initial && other.captures == s.captures
			if !shares || s.gait == leaping || other.gait == leaping && otherMost != lame {
				continue
			}
			twin := other
			twin.gait = s.gait
			own, has := found[twin]
			agrees := has && s.gait.span(own) == other.gait.span(otherMost) &&
				(s.gait != other.gait || s.gait == sliding || (most == adjacent) == (otherMost == adjacent))
			if blockedAlike := otherMost == lame && s.gait == sliding && s.atom() != 'N'; !agrees && !blockedAlike {
				return errMisplayed
			}
		}
	}
	return nil
}

// span returns how far a gait gets, or 0 for any distance.
func (g gait) span(most reach) reach {
	if g == hopping && most == adjacent {
		return 0
	}
	return most
}

// filter returns the strokes that meet a test.
func (found strokes) filter(test func(stroke) bool) strokes {
	kept := maps.Clone(found)
	maps.DeleteFunc(kept, func(s stroke, _ reach) bool { return !test(s) })
	return kept
}

// A run is some strokes that one term of Spar's notation, or one for each direction, spells.
type run struct {
	modifiers string
	atom      rune
	suffix    string
}

// spell writes strokes in Spar's notation. With taking, all are captures en passant.
func (found strokes) spell(taking bool) string {
	runs := map[run][]gamefile.Step{}
	for s, most := range found {
		twin := s
		twin.captures = !s.captures
		twinMost, both := found[twin]
		if both = both && twinMost == most; both && s.captures {
			continue
		}
		r := runOf(s, most)
		switch {
		case taking:
			r.modifiers = "e" + r.modifiers
		case s.captures:
			r.modifiers = "c" + r.modifiers
		case !both:
			r.modifiers = "m" + r.modifiers
		}
		runs[r] = append(runs[r], s.Step)
	}
	var terms []string
	for r, steps := range runs {
		for _, direction := range directionsOf(r.atom, steps) {
			terms = append(terms, direction+r.modifiers+string(r.atom)+r.suffix)
		}
	}
	slices.Sort(terms)
	return strings.Join(joinLines(terms), " ")
}

func runOf(s stroke, most reach) run {
	r := run{atom: s.atom()}
	if s.initial {
		r.modifiers = "i"
	}
	switch {
	case most == lame:
		r.modifiers += "n"
	case s.gait == hopping && most == adjacent:
		r.modifiers, most = r.modifiers+"g", 0
	case s.gait == hopping:
		r.modifiers += "p"
	}
	switch {
	case s.gait == leaping:
	case r.atom == 'N' && most == 0:
		r.suffix = "N"
	case r.atom != 'N':
		r.atom = map[rune]rune{'W': 'R', 'F': 'B'}[r.atom]
		fallthrough
	default:
		r.suffix = strings.TrimPrefix(fmt.Sprint(most), "0")
	}
	return r
}

// directionsOf returns few directions that together pick just some of an atom's leaps.
func directionsOf(atom rune, steps []gamefile.Step) (directions []string) {
	left := slices.Clone(steps)
	for _, direction := range slices.Concat([]string{""}, gamefile.Directions) {
		picked := gamefile.LeapsOf(atom, direction)
		onLine := picked != nil && picked[0].Right*picked[0].Forward == 0
		needless := func(s gamefile.Step) bool { return !slices.Contains(left, s) }
		square := picked != nil && abs(picked[0].Right) == abs(picked[0].Forward)
		if picked == nil || slices.ContainsFunc(picked, needless) ||
			(onLine || square) && strings.Contains(direction, "h") {
			continue
		}
		left = slices.DeleteFunc(left, func(s gamefile.Step) bool { return slices.Contains(picked, s) })
		directions = append(directions, direction)
	}
	return directions
}

// joinLines writes a W and an F with no direction as a K, and an R and a B as a Q.
func joinLines(terms []string) []string {
	for _, atoms := range []string{"WFK", "RBQ"} {
		for _, straight := range slices.Clone(terms) {
			diagonal := slices.Index(terms, strings.Replace(straight, atoms[:1], atoms[1:2], 1))
			if strings.Contains(straight, atoms[:1]) && !strings.ContainsAny(straight, "fblrvsh") && diagonal >= 0 {
				terms[diagonal] = strings.Replace(straight, atoms[:1], atoms[2:], 1)
				terms = slices.DeleteFunc(terms, func(term string) bool { return term == straight })
			}
		}
	}
	return terms
}
