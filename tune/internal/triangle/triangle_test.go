package triangle

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func lastFirst(n int, do func(int)) {
	for i := range n {
		do(n - 1 - i)
	}
}

func normals(random *rand.Rand, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = random.NormFloat64()
	}
	return values
}

// from poisons the elements that are to be ignored.
func from(square mat.Symmetric) *Matrix {
	m := New(square.SymmetricDim())
	for i, row := range m.Rows {
		for j := range i + 1 {
			row[j] = square.At(i, j)
		}
		row[i+1] = math.NaN()
	}
	return m
}

func wantTriangle(t *testing.T, name string, got *Matrix, want mat.Matrix) {
	t.Helper()
	for i, row := range got.Rows {
		if !floats.EqualApprox(row[:i+1], mat.Row(nil, i, want)[:i+1], 1e-10) {
			t.Fatalf("size %d: row %d of %s is wrong", len(got.Rows), i, name)
		}
	}
}

func TestAgreesWithSquareMatrices(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{1, 2, stripRows - 1, stripRows, stripRows + 1, 3*stripRows + 5} {
		var square mat.SymDense
		square.SymOuterK(1, mat.NewDense(size, 2*size, normals(random, 2*size*size)))
		var want mat.Cholesky
		got := from(&square)
		if !want.Factorize(&square) || !got.Factor(lastFirst) {
			t.Fatalf("size %d: no factor", size)
		}
		wantTriangle(t, "the factor", got, want.RawU().T())

		for zeros := range size + 1 {
			given := [][]float64{normals(random, size), normals(random, size)}
			clear(given[0][:(zeros+size)/2])
			clear(given[1][:zeros])
			solved := [][]float64{slices.Clone(given[0]), slices.Clone(given[1])}
			got.Forward(solved...)
			got.Backward(solved...)
			for i, x := range solved {
				var product mat.VecDense
				if product.MulVec(&square, mat.NewVecDense(size, x)); !floats.EqualApprox(product.RawVector().Data, given[i], 1e-9) {
					t.Fatalf("size %d: wrong solution after %d zeros", size, zeros)
				}
			}
		}

		got.Restore(lastFirst)
		wantTriangle(t, "the restored matrix", got, &square)
	}
}

func TestAnIndefiniteMatrixHasNoFactor(t *testing.T) {
	m := New(2 * stripRows)
	for i, row := range m.Rows {
		row[i] = 1
	}
	if m.Rows[stripRows+3][2] = 2; m.Factor(lastFirst) {
		t.Error("it was factored")
	}
}
