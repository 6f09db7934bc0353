// Package triangle factors and solves a symmetric matrix that is stored as its
// lower triangle. That is half the memory of gonum's square ones, and the work
// can be shared between cores and interrupted.
package triangle

import (
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// stripRows is as many rows as stay in the second-level cache together.
const stripRows = 32

// A Matrix is strips of rows, each as wide as its last row is long.
type Matrix struct {
	strips []strip
	// Rows has each row up to the diagonal, and then one element that is ignored.
	Rows [][]float64
}

// A strip is a square on the diagonal, and all that lies to its left.
type strip struct {
	first, end int // of its rows
	stride     int
	data       []float64
}

// New returns a matrix of zeros.
func New(size int) *Matrix {
	const cacheLine = 8 // of padding, so that every row starts one
	m := new(Matrix)
	for first := 0; first < size; first += stripRows {
		s := strip{first: first, end: min(first+stripRows, size), stride: first + stripRows + cacheLine}
		s.data = make([]float64, (s.end-first)*s.stride)
		for row := range slices.Chunk(s.data, s.stride) {
			m.Rows = append(m.Rows, row[:len(m.Rows)+2])
		}
		m.strips = append(m.strips, s)
	}
	return m
}

// left returns the columns from one up to the square.
func (s *strip) left(from int) blas64.General {
	return blas64.General{Rows: s.end - s.first, Cols: s.first - from, Stride: s.stride, Data: s.data[from:]}
}

func (s *strip) square() blas64.Triangular {
	return blas64.Triangular{Uplo: blas.Lower, Diag: blas.NonUnit, N: s.end - s.first, Stride: s.stride, Data: s.data[s.first:]}
}

func vector(values []float64) blas64.Vector {
	return blas64.Vector{N: len(values), Inc: 1, Data: values}
}

// forward takes the strip's step in dividing x by L. Before from, x is zero.
func (s *strip) forward(x []float64, from int) {
	own := vector(x[s.first:s.end])
	if from < s.first {
		blas64.Gemv(blas.NoTrans, -1, s.left(from), vector(x[from:s.first]), 1, own)
	}
	blas64.Trsv(blas.NoTrans, s.square(), own)
}

// Each calls do with every index below n, in any order or at once.
type Each func(n int, do func(index int))

// eachRowBelow shares out the rows below a strip.
func (m *Matrix) eachRowBelow(s *strip, each Each, do func(row []float64)) {
	below := slices.Collect(slices.Chunk(m.Rows[s.end:], stripRows))
	each(len(below), func(i int) {
		for _, row := range below[i] {
			do(row)
		}
	})
}

// Factor replaces the matrix by the L for which it is LL', and reports whether it
// was positive definite.
func (m *Matrix) Factor(each Each) bool {
	for i := range m.strips {
		s := &m.strips[i]
		square := blas64.Symmetric{Uplo: blas.Lower, N: s.end - s.first, Stride: s.stride, Data: s.data[s.first:]}
		blas64.Syrk(blas.NoTrans, -1, s.left(0), 1, square)
		if _, ok := lapack64.Potrf(square); !ok {
			return false
		}
		m.eachRowBelow(s, each, func(row []float64) { s.forward(row, 0) })
	}
	return true
}

// Restore undoes Factor, at the same cost.
func (m *Matrix) Restore(each Each) {
	for _, s := range slices.Backward(m.strips) {
		m.eachRowBelow(&s, each, func(row []float64) {
			own := vector(row[s.first:s.end])
			blas64.Trmv(blas.NoTrans, s.square(), own)
			blas64.Gemv(blas.NoTrans, 1, s.left(0), vector(row[:s.first]), 1, own)
		})
		for i := s.end - 1; i >= s.first; i-- {
			for j := i; j >= s.first; j-- {
				m.Rows[i][j] = floats.Dot(m.Rows[i][:j+1], m.Rows[j][:j+1])
			}
		}
	}
}

// Forward divides vectors by L. Several at once cost less.
func (m *Matrix) Forward(vectors ...[]float64) {
	zeros := len(m.Rows)
	for _, x := range vectors {
		if i := slices.IndexFunc(x[:zeros], func(value float64) bool { return value != 0 }); i >= 0 {
			zeros = i
		}
	}
	for i := zeros / stripRows; i < len(m.strips); i++ {
		for _, x := range vectors {
			m.strips[i].forward(x, zeros)
		}
	}
}

// Backward divides vectors by L'.
func (m *Matrix) Backward(vectors ...[]float64) {
	for _, s := range slices.Backward(m.strips) {
		for _, x := range vectors {
			own := vector(x[s.first:s.end])
			blas64.Trsv(blas.Trans, s.square(), own)
			blas64.Gemv(blas.Trans, -1, s.left(0), own, 1, vector(x[:s.first]))
		}
	}
}
