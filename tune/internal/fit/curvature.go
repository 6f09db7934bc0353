package fit

import (
	"cmp"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/sparchess/spar/tune/internal/sparse"
	"github.com/sparchess/spar/tune/internal/triangle"
)

// A matrix's work grows with the cube of its size, so with more than MaxDense
// parameters only those of one block are related to each other.
const (
	MaxDense = 2048
	// firstBlock and laterBlock are as many parameters as whole families may bring to one.
	firstBlock, laterBlock = 1024, 32
)

// A block is a run of whole families.
type block struct {
	first, size int
	families    prior
	matrix      *triangle.Matrix
}

// A curvature is the second derivatives of the total loss, by parameter, within
// each block. It is measured, and then factored in the same memory.
type curvature struct {
	calculator *calculator
	blocks     blocks
	sums       sparse.Curvature
	ridge      *Ridge // of the factor, if there is one
}

func newCurvature(c *calculator, m *Model, p prior) *curvature {
	room := firstBlock
	if m.Parameters() <= MaxDense {
		room = MaxDense
	}
	h := &curvature{calculator: c, sums: sparse.Curvature{Layout: c.layout, Loss: c.loss, Seats: make([]sparse.Seat, c.layout.Terms())}}
	for len(p) > 0 {
		b := block{first: p[0].first}
		n := 0
		for ; n == 0 || n < len(p) && b.size+p[n].size <= room; n++ {
			b.size += p[n].size
		}
		b.matrix, b.families, p, room = triangle.New(b.size), p[:n], p[n:], laterBlock
		h.blocks, h.sums.Sums = append(h.blocks, b), append(h.sums.Sums, b.matrix)
	}
	for _, term := range m.Free {
		own := m.parameter[term]
		after := sort.Search(len(h.blocks), func(i int) bool { return h.blocks[i].first > own[0] })
		first := h.blocks[after-1].first
		h.sums.Seats[term] = sparse.Seat{Group: uint16(after), Middlegame: uint16(own[0] - first), Endgame: uint16(own[1] - first)}
	}
	return h
}

// measure estimates the curvature at weights, and returns its diagonal.
func (h *curvature) measure(data sample, weights []float64) (diagonal []float64) {
	const roundingRoom = 1 + 1e-9
	c := h.calculator
	// Each adder walks every position, so more of them gain little.
	adders, table := min(len(c.workers), 4), c.layout.Table(weights)
	h.ridge = nil
	for _, b := range h.blocks {
		for _, row := range b.matrix.Rows {
			clear(row)
		}
	}
	c.each(adders, func(_ *sparse.Worker, part int) {
		adder := h.sums.Adder(part, adders)
		for i := 0; i < len(data.blocks) && c.cancelled() == nil; i++ {
			adder.Add(data.blocks[i], table)
		}
	})
	for _, b := range h.blocks {
		for i, row := range b.matrix.Rows {
			floats.Scale(float64(data.population)/float64(data.positions), row)
			diagonal = append(diagonal, row[i])
			row[i] *= roundingRoom
		}
	}
	return diagonal
}

// factor leaves in each block the L for which LL' is the curvature plus the penalty's.
func (h *curvature) factor(ridge Ridge) error {
	c, previous := h.calculator, h.ridge
	h.ridge = &ridge
	each := func(n int, do func(int)) { c.each(n, func(_ *sparse.Worker, i int) { do(i) }) }
	for _, b := range h.blocks {
		if previous != nil {
			b.matrix.Restore(each)
			b.addPenalty(-1, *previous)
		}
		b.addPenalty(1, ridge)
		if !b.matrix.Factor(each) {
			return cmp.Or(c.cancelled(), errUndetermined)
		}
	}
	return c.cancelled()
}

func (b block) addPenalty(times float64, ridge Ridge) {
	for _, f := range b.families {
		first, strength := f.first-b.first, times*f.strength(ridge)
		for i, row := range b.matrix.Rows[first:][:f.size] {
			for j := range i + 1 {
				row[first+j] += strength * f.penalty.At(i, j)
			}
		}
	}
}

// blocks cover the parameters, in their order.
type blocks []block

// forward divides vectors by the factor.
func (bs blocks) forward(vectors ...[]float64) { bs.solve((*triangle.Matrix).Forward, vectors) }

// backward divides vectors by the factor's transpose.
func (bs blocks) backward(vectors ...[]float64) { bs.solve((*triangle.Matrix).Backward, vectors) }

func (bs blocks) solve(divide func(*triangle.Matrix, ...[]float64), vectors [][]float64) {
	parts := make([][]float64, len(vectors))
	for _, b := range bs {
		for i, x := range vectors {
			parts[i] = x[b.first:]
		}
		divide(b.matrix, parts...)
	}
}
