package sparse

// A Store lays finished blocks end to end. Allocated singly, they would lose an
// eighth of their memory to rounding and gaps. The zero value is empty.
type Store struct {
	targets slab[float32]
	phases  slab[uint8]
	scales  slab[float32]
	quads   slab[quad]
	marks   slab[mark]
	extras  slab[extra]
}

func (s *Store) keep(b *Block) Block {
	return Block{
		Targets: s.targets.keep(b.Targets),
		phases:  s.phases.keep(b.phases),
		scales:  s.scales.keep(b.scales),
		quads:   s.quads.keep(b.quads),
		marks:   s.marks.keep(b.marks),
		extras:  s.extras.keep(b.extras),
	}
}

// A slab is the part of the latest allocation that is still free.
type slab[T any] []T

func (s *slab[T]) keep(values []T) []T {
	const blocksAtOnce = 64
	if len(values) > len(*s) {
		*s = make([]T, blocksAtOnce*len(values))
	}
	kept := (*s)[:len(values):len(values)]
	*s = (*s)[copy(kept, values):]
	return kept
}
