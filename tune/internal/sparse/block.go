package sparse

import "slices"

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

// An extra is a count that has no slots: a fraction, or one far beyond its
// term's reach. It holds for its own position alone.
type extra struct {
	position, term uint16
	count          float32
}

// Block is a run of consecutive positions.
type Block struct {
	// Targets holds what each position should predict, from 0 to 1.
	Targets []float32

	phases []uint8
	// scales says how many times the endgame weights count in each position. It may be empty if all are 1.
	scales []float32
	quads  []quad
	marks  []mark
	extras []extra // in the order of their positions
}

// Bytes returns the memory that the block's positions take.
func (b *Block) Bytes() int {
	return (4+1)*len(b.Targets) + 4*len(b.scales) + (8+1)*len(b.quads) + 8*len(b.extras)
}

// shares returns how many times a position counts its middlegame and its endgame weights.
func (b *Block) shares(position int) (middlegame, endgame float64) {
	middlegame = middlegameShare(b.phases[position])
	if len(b.scales) == 0 {
		return middlegame, 1 - middlegame
	}
	return middlegame, float64((1 - middlegame) * float64(b.scales[position]))
}

// scaleEndgames multiplies each position's endgame value by its scale.
func (b *Block) scaleEndgames(pairs []pair) {
	for i, scale := range b.scales {
		pairs[i][1] *= float64(scale)
	}
}

// padScales gives a scale of 1 to those of the first positions that have none.
func (b *Block) padScales(positions int) {
	b.scales = append(b.scales, slices.Repeat([]float32{1}, positions-len(b.scales))...)
}

func (b *Block) truncate() {
	*b = Block{b.Targets[:0], b.phases[:0], b.scales[:0], b.quads[:0], b.marks[:0], b.extras[:0]}
}

// BlockList joins short blocks into full ones.
type BlockList struct {
	open   Block
	blocks []Block
}

// Append copies the positions of b.
func (s *BlockList) Append(b Block, store *Store) {
	if len(s.open.Targets)+len(b.Targets) > blockPositions {
		s.seal(store)
	}
	for _, e := range b.extras {
		e.position += uint16(len(s.open.Targets))
		s.open.extras = append(s.open.extras, e)
	}
	if len(b.scales) > 0 {
		s.open.padScales(len(s.open.Targets))
		s.open.scales = append(s.open.scales, b.scales...)
	}
	s.open.Targets = append(s.open.Targets, b.Targets...)
	s.open.phases = append(s.open.phases, b.phases...)
	s.open.quads = append(s.open.quads, b.quads...)
	s.open.marks = append(s.open.marks, b.marks...)
}

func (s *BlockList) seal(store *Store) {
	if len(s.open.scales) > 0 {
		s.open.padScales(len(s.open.Targets))
	}
	s.blocks = append(s.blocks, store.keep(&s.open))
	s.open.truncate()
}

// Take empties the list and returns its blocks.
func (s *BlockList) Take(store *Store) []Block {
	if len(s.open.Targets) > 0 {
		s.seal(store)
	}
	blocks := s.blocks
	*s = BlockList{}
	return blocks
}
