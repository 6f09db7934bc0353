package sparse

import (
	"slices"

	"github.com/sparchess/spar/eval"
)

// blockPositions keeps a block's working memory in the first-level cache.
const blockPositions = 512

// quad is the unit of the kernels' loops. A position takes a whole number of
// quads, so that no loop has a length that the CPU must guess.
type quad [4]slot

// mark says what a quad begins and ends.
type mark uint8

const (
	endsPosition mark = 1 << iota
	beginsChain
)

// Block is a run of consecutive positions.
type Block struct {
	// Targets holds what each position should predict, from 0 to 1.
	Targets []float32

	phases []uint8
	quads  []quad
	marks  []mark
}

// Bytes returns the memory that the block holds.
func (b *Block) Bytes() int {
	const header = 4 * 24
	return header + 4*cap(b.Targets) + cap(b.phases) + 8*cap(b.quads) + cap(b.marks)
}

// Builder packs positions into blocks.
type Builder struct {
	layout *Layout
	open   Block
	blocks []Block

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

// Add appends a position.
func (b *Builder) Add(features []eval.Feature, phase eval.Phase, target float32) {
	features = b.merge(features)
	stored, begins := b.difference(features), mark(0)
	if len(b.open.Targets) == 0 || len(stored) >= len(features) {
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

	open := &b.open
	for ; len(slots) > 0; slots, begins = slots[len(quad{}):], 0 {
		open.quads = append(open.quads, quad(slots))
		open.marks = append(open.marks, begins)
	}
	open.marks[len(open.marks)-1] |= endsPosition
	open.phases = append(open.phases, uint8(phase))
	open.Targets = append(open.Targets, target)
	if len(open.Targets) == blockPositions {
		b.seal()
	}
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

func (b *Builder) seal() {
	open := b.open
	b.blocks = append(b.blocks, Block{
		Targets: slices.Clone(open.Targets),
		phases:  slices.Clone(open.phases),
		quads:   slices.Clone(open.quads),
		marks:   slices.Clone(open.marks),
	})
	b.open = Block{Targets: open.Targets[:0], phases: open.phases[:0], quads: open.quads[:0], marks: open.marks[:0]}
}

// Blocks returns the positions added since the last call.
func (b *Builder) Blocks() []Block {
	if len(b.open.Targets) > 0 {
		b.seal()
	}
	blocks := b.blocks
	b.blocks, b.padding = nil, 0
	return blocks
}
