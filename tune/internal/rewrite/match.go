package rewrite

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A match is the definition that holds an array's weights, or those of one phase.
type match struct {
	definition
	layout layout
}

var (
	errMissing   = errors.New("the name is not defined")
	errAmbiguous = errors.New("is ambiguous")
)

// locate finds an array under its own name, or else as one definition for each phase.
func (x index) locate(a *array) ([]match, error) {
	whole := x.find(a.name)
	matches := a.matches(whole)
	var halves [2][]definition
	if len(matches) == 0 && a.isTapered() {
		halves = x.findHalves(a.name)
	}
	if len(halves[0]) == 0 && len(whole) == 0 {
		return nil, errMissing
	}
	if len(halves[0]) == 0 {
		return matches, a.wantOne(matches, whole)
	}
	for half, definitions := range halves {
		found := a.half(half).matches(definitions)
		if err := a.half(half).wantOne(found, definitions); err != nil {
			return nil, err
		}
		matches = append(matches, found...)
	}
	return matches, nil
}

// withElements adds the definition that assignments to elements make together, if they do.
func withElements(definitions []definition) []definition {
	if gathered, ok := gatherElements(definitions); ok {
		return append(slices.Clip(definitions), gathered)
	}
	return definitions
}

// matches returns the definitions that have the array's numbers, each with its best layout.
func (a *array) matches(definitions []definition) (matches []match) {
	for _, d := range withElements(definitions) {
		if len(d.element) > 0 && len(d.value.numbers) <= len(a.halves) && len(a.entries) > 1 {
			continue // It is one element of many.
		}
		var best layout
		for _, l := range a.layouts(d.value) {
			if l.fits() && (best == nil || l.rank(d.value) > best.rank(d.value)) {
				best = l
			}
		}
		if best != nil {
			matches = append(matches, match{d, best})
		}
	}
	return matches
}

func (a *array) wantOne(matches []match, definitions []definition) error {
	if len(matches) == 0 {
		return a.mismatch(definitions)
	}
	if len(matches) == 1 {
		return a.wantOneOrder(matches[0])
	}
	var places []string
	for _, m := range matches {
		places = append(places, m.name.place())
	}
	return fmt.Errorf("%s %w: its numbers are at %s, so rename or leave out all but one",
		a.name, errAmbiguous, strings.Join(places, " and at "))
}

// wantOneOrder refuses a plain row of numbers that fit both as pairs and as one phase after the other.
func (a *array) wantOneOrder(m match) error {
	if m.value.height != 1 {
		return nil
	}
	places := map[*value]weight{}
	for _, w := range m.layout {
		places[w.found] = w
	}
	movesOne := func(w weight) bool { return w.isPlaced() && places[w.found] != w }
	for _, other := range a.layouts(m.value) {
		if other.fits() && other.rank(m.value) == m.layout.rank(m.value) && slices.ContainsFunc(other, movesOne) {
			const cure = "make its second number differ from the others, and build the tracer again"
			return fmt.Errorf("%s: %s %w: it may hold pairs, or one phase after the other, so %s",
				m.name.place(), a.name, errAmbiguous, cure)
		}
	}
	return nil
}

// mismatch names the first difference in the layout that comes nearest.
func (a *array) mismatch(definitions []definition) error {
	all := withElements(definitions)
	nearest, most := match{definition: all[len(all)-1]}, -1
	for _, d := range all {
		for _, l := range a.layouts(d.value) {
			agreeing := l.count(func(w weight) bool { return w.isPlaced() && w.agrees() })
			if agreeing > most && l.count(weight.isPlaced) > 0 {
				nearest, most = match{d, l}, agreeing
			}
		}
	}
	first := slices.IndexFunc(nearest.layout, func(w weight) bool { return !w.agrees() })
	if first < 0 || nearest.layout[first].found != nil && nearest.layout[first].found.height > 0 {
		return fmt.Errorf("%s: %s has another shape than the tracer's (%d numbers against %d)",
			nearest.name.place(), nearest.name.text, len(nearest.value.numbers), len(a.entries)*len(a.halves))
	}
	w := nearest.layout[first]
	if !w.isPlaced() {
		return fmt.Errorf("%s: there is no plain number for %s, which the tracer has as %v",
			w.placeIn(nearest.definition), w, w.start())
	}
	return fmt.Errorf("%s: %s is %s, but the tracer has %v", w.found.at.place(), w, w.found.at.text, w.start())
}

func (w weight) placeIn(d definition) string {
	if w.found == nil {
		return d.name.place()
	}
	return w.found.at.place()
}

// phase is empty for a term of one weight.
func (w weight) phase() string {
	if !w.Tapered {
		return ""
	}
	return [2]string{"middlegame", "endgame"}[w.half]
}

func (w weight) String() string {
	if !w.Tapered {
		return w.Name
	}
	return "the " + w.phase() + " weight of " + w.Name
}
