package sparse

import (
	"math"
	"slices"
)

// Builder packs positions into blocks that share its memory.
type Builder struct {
	layout                 *Layout
	all                    Block
	cut, cutQuad, cutExtra int // where the open block starts in all

	previous []Feature
	counts   []int16   // by term: those of previous
	listed   []Feature // of the open position, as they were counted
	sums     []int16   // by term: those of listed
	changes  []Feature
	slots    []slot
	padding  slot
}

// NewBuilder returns an empty builder.
func NewBuilder(layout *Layout) *Builder {
	return &Builder{layout: layout, counts: make([]int16, layout.Terms()), sums: make([]int16, layout.Terms())}
}

// Full reports whether the open block must be cut before the next position.
func (b *Builder) Full() bool { return len(b.all.Targets)-b.cut == blockPositions }

// Cut ends the open block and returns it. It is valid until Reset.
func (b *Builder) Cut() Block {
	block := Block{
		Targets: b.all.Targets[b.cut:],
		phases:  b.all.phases[b.cut:],
		quads:   b.all.quads[b.cutQuad:],
		marks:   b.all.marks[b.cutQuad:],
		extras:  b.all.extras[b.cutExtra:],
	}
	if len(b.all.scales) > b.cut {
		b.all.padScales(len(b.all.Targets))
		block.scales = b.all.scales[b.cut:]
	}
	b.cut, b.cutQuad, b.cutExtra = len(b.all.Targets), len(b.all.quads), len(b.all.extras)
	return block
}

// Reset empties the builder and keeps its memory.
func (b *Builder) Reset() {
	b.all.truncate()
	b.cut, b.cutQuad, b.cutExtra, b.padding = 0, 0, 0, 0
}

// Count adds to a term's count in the open position.
func (b *Builder) Count(f Feature) {
	b.listed = append(b.listed, f)
	b.sums[f.Term] += f.Count
}

// Set gives a term any count in the open position, which must not have it yet.
func (b *Builder) Set(term uint16, count float64) {
	const mostSlots = 4 // take the room of one extra
	switch whole := int16(count); {
	case count == 0:
	case float64(whole) == count && math.Abs(count) <= float64(mostSlots*b.layout.reach[term]):
		b.Count(Feature{term, whole})
	default:
		b.all.extras = append(b.all.extras, extra{uint16(len(b.all.Targets) - b.cut), term, float32(count)})
	}
}

// Scale makes the endgame weights count so many times in the open position. It may be called once.
func (b *Builder) Scale(times float32) {
	if times != 1 {
		b.all.padScales(len(b.all.Targets))
		b.all.scales = append(b.all.scales, times)
	}
}

// EndPosition appends the open position to the open block.
func (b *Builder) EndPosition(phase uint8, target float32) {
	features := b.merge()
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
	open.phases = append(open.phases, phase)
	open.Targets = append(open.Targets, target)
}

// merge lists each term of the open position once, and drops those that cancel.
func (b *Builder) merge() []Feature {
	features, sums := b.listed, b.sums
	// Every feature is written and only a real one kept: a branch here would
	// often be mispredicted.
	n := 0
	for _, f := range features {
		count := sums[f.Term]
		features[n], sums[f.Term] = Feature{Term: f.Term, Count: count}, 0
		n += nonZero(count)
	}
	b.listed = features[:0]
	return features[:n]
}

// difference returns features minus the previous position's, and makes them
// the previous position's.
func (b *Builder) difference(features []Feature) []Feature {
	most := len(features) + len(b.previous)
	changes, counts := slices.Grow(b.changes[:0], most)[:most], b.counts
	n := 0
	for _, f := range features {
		change := f.Count - counts[f.Term]
		changes[n], counts[f.Term] = Feature{Term: f.Term, Count: change}, 0
		n += nonZero(change)
	}
	for _, f := range b.previous {
		change := -counts[f.Term]
		changes[n], counts[f.Term] = Feature{Term: f.Term, Count: change}, 0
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
