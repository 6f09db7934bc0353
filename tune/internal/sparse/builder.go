package sparse

import (
	"slices"

	"github.com/sparchess/spar/eval"
)

// Builder packs positions into blocks that share its memory.
type Builder struct {
	layout       *Layout
	all          Block
	cut, cutQuad int // where the open block starts in all

	previous []eval.Feature
	counts   []int16 // by term: those of previous
	sums     []int16 // by term: zero between calls
	merged   []eval.Feature
	changes  []eval.Feature
	slots    []slot
	padding  slot
}

// NewBuilder returns an empty builder.
func NewBuilder(layout *Layout) *Builder {
	return &Builder{layout: layout, counts: make([]int16, layout.Terms()), sums: make([]int16, layout.Terms())}
}

// Full reports whether the open block must be cut before the next Add.
func (b *Builder) Full() bool { return len(b.all.Targets)-b.cut == blockPositions }

// Cut ends the open block and returns it. It is valid until Reset.
func (b *Builder) Cut() Block {
	block := Block{b.all.Targets[b.cut:], b.all.phases[b.cut:], b.all.quads[b.cutQuad:], b.all.marks[b.cutQuad:]}
	b.cut, b.cutQuad = len(b.all.Targets), len(b.all.quads)
	return block
}

// Reset empties the builder and keeps its memory.
func (b *Builder) Reset() {
	b.all.truncate()
	b.cut, b.cutQuad, b.padding = 0, 0, 0
}

// Add appends a position to the open block.
func (b *Builder) Add(features []eval.Feature, phase eval.Phase, target float32) {
	features = b.merge(features)
	stored, begins := b.difference(features), mark(0)
	if len(b.all.Targets) == b.cut || len(stored) >= len(features) {
		stored, begins = features, beginsChain
	}
	slots := b.slots[:0]
	for _, f := range stored {
		slots = b.layout.appendSlots(slots, f)
	}
	for len(slots) == 0 || len(slots)%len(quad{}) != 0 {
		b.padding = (b.padding + 1) % paddingSlots
		slots = append(slots, 2*b.padding)
	}
	b.slots = slots

	open := &b.all
	for ; len(slots) > 0; slots, begins = slots[len(quad{}):], 0 {
		open.quads = append(open.quads, quad(slots))
		open.marks = append(open.marks, begins)
	}
	open.marks[len(open.marks)-1] |= endsPosition
	open.phases = append(open.phases, uint8(phase))
	open.Targets = append(open.Targets, target)
}

// merge adds up the counts of each term, and drops those that cancel.
func (b *Builder) merge(features []eval.Feature) []eval.Feature {
	merged, sums := slices.Grow(b.merged[:0], len(features))[:len(features)], b.sums
	for _, f := range features {
		sums[f.Term] += f.Count
	}
	// Every feature is written and only a real one kept: a branch here would
	// often be mispredicted.
	n := 0
	for _, f := range features {
		count := sums[f.Term]
		merged[n], sums[f.Term] = eval.Feature{Term: f.Term, Count: count}, 0
		n += nonZero(count)
	}
	b.merged = merged
	return merged[:n]
}

// difference returns features minus the previous position's, and makes them
// the previous position's.
func (b *Builder) difference(features []eval.Feature) []eval.Feature {
	most := len(features) + len(b.previous)
	changes, counts := slices.Grow(b.changes[:0], most)[:most], b.counts
	n := 0
	for _, f := range features {
		change := f.Count - counts[f.Term]
		changes[n], counts[f.Term] = eval.Feature{Term: f.Term, Count: change}, 0
		n += nonZero(change)
	}
	for _, f := range b.previous {
		change := -counts[f.Term]
		changes[n], counts[f.Term] = eval.Feature{Term: f.Term, Count: change}, 0
		n += nonZero(change)
	}
	for _, f := range features {
		counts[f.Term] = f.Count
	}
	b.previous = append(b.previous[:0], features...)
	b.changes = changes
	return changes[:n]
}

func nonZero(count int16) int {
	if count != 0 {
		return 1
	}
	return 0
}
