package fairy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/setting"
)

// A variant is a section with all that it inherits, as Fairy-Stockfish holds it. It keeps
// its first fault, so that reading need not stop to check.
type variant struct {
	last     *section
	settings map[string]assignment
	sets     map[string][]slot // of the keys in pieceDefaults
	letters  map[slot]byte     // in upper case
	betza    map[slot]string
	turns    map[slot]slot // by promotedPieceType
	limits   map[slot]int
	err      error
}

func newVariant(line []*section) *variant {
	v := &variant{
		last: line[len(line)-1], settings: map[string]assignment{}, sets: maps.Clone(pieceDefaults),
		letters: map[slot]byte{}, betza: map[slot]string{}, turns: map[slot]slot{}, limits: map[slot]int{},
	}
	for key, value := range defaults {
		v.settings[key] = assignment{key: key, value: value}
	}
	for _, s := range slots {
		v.betza[s.slot] = s.betza
	}
	known := knownKeys()
	for _, s := range line {
		v.checkKeys(s, known)
		v.apply(s)
	}
	for _, key := range slices.Sorted(maps.Keys(unsupported)) {
		if !isOff(v.settings[key].value) {
			v.fail(key, "cannot be imported, since Spar does not have %s", unsupported[key])
		}
	}
	return v
}

// fail records a fault, in words that read on from a key.
func (v *variant) fail(key, format string, args ...any) {
	a, set := v.settings[key]
	if !set {
		a.key = key
	}
	v.failAt(a, format, args...)
}

func (v *variant) failAt(a assignment, format string, args ...any) {
	at, subject := a.place, fmt.Sprintf("%.60s", a.key)
	if a.file == "" {
		at = v.last.place
	}
	if a.file == "" && a.section != "" {
		subject += ", which comes from the parent " + a.section + ","
	}
	if v.err == nil {
		v.err = at.errorf("%s %s", subject, fmt.Sprintf(format, args...))
	}
}

func (v *variant) checkKeys(s *section, known []string) {
	if s.stray.line > 0 && v.err == nil {
		v.err = s.stray.errorf("this line is neither key = value nor a comment")
	}
	byLine := func(a, b assignment) int { return cmp.Compare(a.line, b.line) }
	for _, a := range slices.SortedFunc(maps.Values(s.assignments), byLine) {
		if _, found := slices.BinarySearch(known, a.key); !found && v.err == nil {
			v.failAt(a, "is no key that Spar knows; the nearest is %s", setting.Nearest(a.key, known))
		}
	}
}

// apply reads a section's keys in Fairy-Stockfish's order, whatever theirs is.
func (v *variant) apply(s *section) {
	for _, key := range []string{"maxRank", "maxFile"} {
		if a, set := s.assignments[key]; set {
			v.settings[key] = a
		}
	}
	for _, standard := range slots {
		if a := s.assignments[string(standard.slot)]; a.value != "" {
			v.setPiece(standard.slot, a)
		}
	}
	v.applyRanks(s)
	for _, shorthand := range shorthands {
		if a, set := s.assignments[shorthand.key]; set {
			for _, key := range shorthand.sets {
				v.set(key, a)
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(s.assignments)) {
		v.set(key, s.assignments[key])
	}
}

func (v *variant) set(key string, a assignment) {
	v.settings[key] = a
	switch _, namesPieces := pieceDefaults[key]; {
	case namesPieces:
		v.sets[key] = nil
		for _, letter := range strings.Trim(strings.Join(strings.Fields(a.value), ""), "-") {
			v.sets[key] = append(v.sets[key], v.slotOf(a, string(letter)))
		}
	case key == "promotedPieceType":
		for from, to := range v.pairs(a) {
			if delete(v.turns, from); to != "-" {
				v.turns[from] = v.slotOf(a, to)
			}
		}
	case key == "promotionLimit":
		for piece, limit := range v.pairs(a) {
			v.limits[piece] = v.parseNumber(assignment{a.key, limit, a.place, a.section}, 0, maxCount)
		}
	}
}

// pairs yields the items of a value such as "p:g s:g".
func (v *variant) pairs(a assignment) func(func(slot, string) bool) {
	return func(yield func(slot, string) bool) {
		for item := range strings.FieldsSeq(strings.TrimPrefix(a.value, "-")) {
			letter, value, isPair := strings.Cut(item, ":")
			if !isPair {
				v.failAt(a, "has %.20q; want a letter, a colon and a value, with spaces between such pairs", item)
			}
			if !yield(v.slotOf(a, letter), value) {
				return
			}
		}
	}
}

func (v *variant) slotOf(a assignment, letter string) slot {
	if letter == "*" {
		return anySlot
	}
	for s, own := range v.letters {
		if string(own) == strings.ToUpper(letter) {
			return s
		}
	}
	v.failAt(a, "has %.20q, which is the letter of no piece", letter)
	return ""
}

// setPiece reads "p", "p:fmW" or "-". A piece that had the letter leaves the game, and the choice of promotions.
func (v *variant) setPiece(s slot, a assignment) {
	text, betza, hasBetza := strings.Cut(a.value, ":")
	letter := strings.ToUpper(strings.TrimSpace(text))
	switch {
	case letter == "-":
		v.removePiece(s)
		return
	case len(letter) != 1 || letter[0] < 'A' || letter[0] > 'Z':
		v.failAt(a, "must be a letter or -, not %.20q", text)
		return
	case hasBetza && s != king && !s.isCustom():
		v.failAt(a, "takes no moves, which only the king and a customPiece do")
	case !hasBetza && s.isCustom():
		v.failAt(a, "needs a letter, a colon and its moves, as in p:fmWfcF")
	}
	for other, own := range v.letters {
		if own == letter[0] {
			v.removePiece(other)
		}
	}
	v.letters[s] = letter[0]
	if s == king && !hasBetza {
		v.betza[s] = "K"
	} else if hasBetza {
		v.betza[s] = betza
	}
	if s.isCustom() && strings.Contains(betza, "e") {
		for _, key := range forBoth("enPassantTypes") {
			v.sets[key] = append(slices.Clone(v.sets[key]), s)
		}
	}
}

func (v *variant) removePiece(s slot) {
	delete(v.letters, s)
	for _, key := range forBoth("promotionPieceTypes") {
		v.sets[key] = slices.DeleteFunc(slices.Clone(v.sets[key]), func(other slot) bool { return other == s })
	}
}

// applyRanks reads the old keys that give regions by a rank.
func (v *variant) applyRanks(s *section) {
	setRanks := func(key string, a assignment, lowest, highest int) {
		for side, name := range sideNames {
			a.value = ""
			for rank := lowest; rank <= min(highest, v.ranks()); rank++ {
				a.value += fmt.Sprintf("*%d ", v.relativeRank(side, rank-1)+1)
			}
			v.settings[key+name] = a
		}
	}
	if a, set := s.assignments["promotionRank"]; set {
		setRanks("promotionRegion", a, v.parseNumber(a, 1, maxRanks), maxRanks)
	}
	// Fairy-Stockfish reads the second of these only without the first.
	const usual = 2
	least, hasLeast := s.assignments["doubleStepRankMin"]
	if a, set := s.assignments["doubleStepRank"]; set && hasLeast {
		v.failAt(least, "is not read beside doubleStepRank; use doubleStepRegionWhite and doubleStepRegionBlack")
	} else if set {
		setRanks("doubleStepRegion", a, usual, v.parseNumber(a, 1, maxRanks))
	} else if hasLeast {
		setRanks("doubleStepRegion", least, v.parseNumber(least, 1, maxRanks), usual)
	}
}
