package fit

import (
	"sort"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/sparchess/spar/tune/internal/sparse"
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
	matrix      *mat.SymDense
	cholesky    blas64.Triangular // the U for which U'U is the matrix plus the penalty's
}

// A curvature is the second derivatives of the total loss, by parameter, within
// each block.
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
	h := &curvature{calculator: c}
	h.sums = sparse.Curvature{Layout: c.layout, Loss: c.loss, Indices: make([]sparse.Index, c.layout.Terms())}
	for ; len(p) > 0; room = laterBlock {
		b := newBlock(p, room)
		h.blocks = append(h.blocks, b)
		h.sums.Sums = append(h.sums.Sums, b.matrix)
		p = p[len(b.families):]
	}
	for _, term := range m.Free {
		own := m.parameter[term]
		after := sort.Search(len(h.blocks), func(i int) bool { return h.blocks[i].first > own[0] })
		first := h.blocks[after-1].first
		h.sums.Indices[term] = sparse.Index{
			Group: uint16(after), Middlegame: uint16(own[0] - first), Endgame: uint16(own[1] - first),
		}
	}
	return h
}

// newBlock takes the first family, and those after it that fit in room.
func newBlock(p prior, room int) block {
	count, size := 1, p[0].size
	for ; count < len(p) && size+p[count].size <= room; count++ {
		size += p[count].size
	}
	return block{
		first: p[0].first, size: size, families: p[:count],
		matrix:   mat.NewSymDense(size, nil),
		cholesky: mat.NewTriDense(size, mat.Upper, nil).RawTriangular(),
	}
}

// measure estimates the curvature at weights, and returns its diagonal.
func (h *curvature) measure(data sample, weights []float64) (diagonal []float64) {
	const roundingRoom = 1 + 1e-9
	c := h.calculator
	// Each adder walks every position, so more of them gain little.
	adders, table := min(len(c.workers), 4), c.layout.Table(weights)
	h.ridge = nil
	for _, b := range h.blocks {
		b.matrix.Zero()
	}
	c.each(adders, func(_ *sparse.Worker, part int) {
		adder := h.sums.Adder(part, adders)
		for i := 0; i < len(data.blocks) && c.cancelled() == nil; i++ {
			adder.Add(data.blocks[i], table)
		}
	})
	for _, b := range h.blocks {
		b.matrix.ScaleSym(float64(data.population)/float64(data.positions), b.matrix)
		for i := range b.size {
			value := b.matrix.At(i, i)
			diagonal = append(diagonal, value)
			b.matrix.SetSym(i, i, value*roundingRoom)
		}
	}
	return diagonal
}

// factor finds the Cholesky factors of the curvature plus the penalty's.
func (h *curvature) factor(ridge Ridge) error {
	h.ridge = &ridge
	for _, b := range h.blocks {
		if err := h.calculator.cancelled(); err != nil {
			return err
		}
		if !b.factor(ridge) {
			return errUndetermined
		}
	}
	return nil
}

// factor reports whether the sum was positive definite.
func (b block) factor(ridge Ridge) bool {
	sum := mat.NewSymDense(b.size, b.cholesky.Data)
	sum.CopySym(b.matrix)
	for _, f := range b.families {
		first, strength := f.first-b.first, f.strength(ridge)
		for i := range f.size {
			for j := i; j < f.size; j++ {
				sum.SetSym(first+i, first+j, sum.At(first+i, first+j)+strength*f.penalty.At(i, j))
			}
		}
	}
	_, ok := lapack64.Potrf(sum.RawSymmetric())
	return ok
}

// blocks cover the parameters, in their order.
type blocks []block

// forward divides x by the factor's transpose.
func (bs blocks) forward(x []float64) { bs.solve(blas.NoTrans, x) }

// backward divides x by the factor.
func (bs blocks) backward(x []float64) { bs.solve(blas.Trans, x) }

// solve treats x as a row, since gonum's Trsm has vector kernels and its Trsv has none.
func (bs blocks) solve(transpose blas.Transpose, x []float64) {
	for _, b := range bs {
		row := blas64.General{Rows: 1, Cols: b.size, Stride: b.size, Data: x[b.first:]}
		blas64.Trsm(blas.Right, transpose, 1, b.cholesky, row)
	}
}
