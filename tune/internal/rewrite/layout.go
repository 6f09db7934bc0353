package rewrite

import (
	"math"
	"slices"
	"strings"

	"github.com/sparchess/spar/tune/internal/trace"
)

// A weight is one of a term's, and the place that a layout gives it.
type weight struct {
	*entry
	half int // 0 for the middlegame, 1 for the endgame
	// found is what stands in that place; nil if nothing does.
	found *value
}

// An entry is a term of an array.
type entry struct {
	trace.Term
	term    int // its place among the tracer's
	indices []int
	tuned   bool
}

func (w weight) start() float64 { return w.Weights[w.half] }
func (w weight) isPlaced() bool { return w.found != nil && w.found.known }

// agrees allows for a tracer that prints fewer digits than the source has. The source may
// leave out a weight of zero, as at the end of a short row, or one that is not tuned.
func (w weight) agrees() bool {
	const precision = 1e-6
	if w.isPlaced() {
		return math.Abs(w.found.at.value-w.start()) <= precision*math.Abs(w.start())
	}
	isList := w.found != nil && w.found.height > 0
	return !isList && (w.start() == 0 || !w.tuned)
}

// An array is the terms whose names agree up to their first bracket. A single term is one of no dimensions.
type array struct {
	name    string
	entries []*entry
	halves  []int // of the weights that are sought: both, or only one
	// sizes has each dimension's, as far as the terms show. They mean nothing unless the subscripts are numbers.
	sizes   []int
	numeric bool
}

func gatherArrays(terms []trace.Term, tuned func(term int) bool) (arrays []*array) {
	byName := map[string]*array{}
	for i, term := range terms {
		name, _, _ := strings.Cut(term.Name, "[")
		unindexed, indices := trace.SplitName(term.Name)
		a := byName[name]
		if a == nil {
			a = &array{name: name, halves: []int{0}, sizes: make([]int, len(indices)), numeric: true}
			byName[name] = a
			arrays = append(arrays, a)
		}
		a.entries = append(a.entries, &entry{term, i, indices, tuned(i)})
		if term.Tapered {
			a.halves = []int{0, 1}
		}
		a.numeric = a.numeric && unindexed == name
		for d := 0; a.numeric && d < len(indices); d++ {
			a.sizes[d] = max(a.sizes[d], indices[d]+1)
		}
	}
	return arrays
}

func (a *array) isTapered() bool { return len(a.halves) == 2 }

// half returns the array of the weights for one phase.
func (a *array) half(half int) *array {
	only := *a
	only.halves = []int{half}
	return &only
}

// varies reports whether the weights differ, so that they cannot match a wrong place by all being zero.
func (a *array) varies() bool {
	first := a.entries[0].Weights[a.halves[0]]
	return slices.ContainsFunc(a.entries, func(e *entry) bool {
		return slices.ContainsFunc(a.halves, func(half int) bool { return e.Weights[half] != first })
	})
}

// A layout is one way in which a value might hold an array's weights.
type layout []weight

func (l layout) count(is func(weight) bool) (n int) {
	for _, w := range l {
		if is(w) {
			n++
		}
	}
	return n
}

func (l layout) fits() bool { return l.count(weight.agrees) == len(l) && l.count(weight.isPlaced) > 0 }

// rank orders the layouts that fit, as several do if the weights are all zero. The best
// places every weight, and has a term's two in the two items of some list.
func (l layout) rank(v *value) (rank int) {
	if l.count(weight.isPlaced) == len(l) {
		rank += 2
	}
	first := l[slices.IndexFunc(l, weight.isPlaced)]
	other := slices.IndexFunc(l, func(w weight) bool { return w.entry == first.entry && w.half != first.half })
	if other >= 0 && v.isPair(first.found, l[other].found) {
		rank++
	}
	return rank
}

// layouts lists the ways that are worth trying, the usual ones first.
func (a *array) layouts(v *value) (all []layout) {
	if a.numeric {
		all = append(all, a.byIndex(v, len(a.sizes)))
		for dimension := len(a.sizes) - 1; dimension >= 0 && a.isTapered(); dimension-- {
			all = append(all, a.byIndex(v, dimension))
		}
	}
	var inOrder layout
	for _, e := range a.entries {
		for _, half := range a.halves {
			if e.Tapered || half == a.halves[0] {
				inOrder = append(inOrder, weight{entry: e, half: half})
			}
		}
	}
	if len(inOrder) != len(v.numbers) {
		return all
	}
	phaseFirst := slices.Clone(inOrder)
	slices.SortStableFunc(phaseFirst, func(x, y weight) int { return x.half - y.half })
	for i, found := range v.numbers {
		inOrder[i].found, phaseFirst[i].found = found, found
	}
	return append(all, inOrder, phaseFirst)
}

// byIndex follows each term's subscripts. If the array is tapered, the phase is one more, at some dimension.
func (a *array) byIndex(v *value, phaseDimension int) (l layout) {
	sizes, varies := a.sizes, a.varies()
	if a.isTapered() {
		sizes = slices.Insert(slices.Clone(sizes), phaseDimension, 2)
	} else {
		phaseDimension = -1
	}
	for _, e := range a.entries {
		for _, half := range a.halves {
			indices := e.indices
			if a.isTapered() {
				indices = slices.Insert(slices.Clone(indices), phaseDimension, half)
			}
			l = append(l, weight{e, half, v.element(sizes, indices, phaseDimension, varies)})
		}
	}
	return l
}

// element returns what stands at some indices: nil if the value ends before them, and a list if
// its shape is another. A value with other dimensions, such as 8 by 8 for 64, is read row after
// row. It must then have just as many numbers as the sizes call for, unless it mayBeLonger.
func (v *value) element(sizes, indices []int, phaseDimension int, mayBeLonger bool) *value {
	for len(v.items) == 1 && v.height > len(sizes) {
		v = v.items[0]
	}
	switch {
	case len(sizes) == 0:
		return v
	case v.height == 0:
		return newOpaque(v.at) // such as a plain 0 for a pair
	case v.height == len(sizes), len(v.items) == sizes[0] && len(sizes) > 1 && v.height > 1:
		if phaseDimension == 0 && len(v.items) != 2 {
			return v
		}
		if indices[0] >= len(v.items) {
			return nil
		}
		return v.items[indices[0]].element(sizes[1:], indices[1:], phaseDimension-1, mayBeLonger)
	}
	offset, size := 0, 1
	for d, index := range indices {
		offset, size = offset*sizes[d]+index, size*sizes[d]
	}
	if v.opaque || len(v.numbers) < size || len(v.numbers) > size && !mayBeLonger {
		return v
	}
	return v.numbers[offset]
}
