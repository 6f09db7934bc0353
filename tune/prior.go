package tune

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/tune/internal/sparse"
)

// How far weights are expected to lie from their start at a ridge of 1: standard
// deviations in logits, of which a Pawn is usually worth about a half.
const (
	pieceSpread        = 0.3   // for any piece
	pieceSpreadPerPawn = 0.25  // and for each Pawn of its nominal value
	rankSpread         = 0.15  // shared by the squares of a rank
	areaSpread         = 0.15  // shared with nearby squares and their mirror images
	squareSpread       = 0.035 // a square's own
	termSpread         = 0.2   // of the score, from any other term at its usual count

	likenessRange = 1.7 // in squares

	// The correlation between a term's middlegame and endgame changes.
	pieceCorrelation = 0.8
	termCorrelation  = 0.4
)

const (
	// leastRidge stands in for a ridge of 0. Some weights, such as a piece value
	// against its table's mean, the data alone cannot decide.
	leastRidge = 1e-6
	// leastDispersion does the same for labels without noise.
	leastDispersion = 1e-3
)

// A prior is the ridge: a penalty d'Rd/2 on the parameters d. It charges less
// for moving related weights together, such as the squares of one rank, than
// for moving each alone, which is what lets a few hundred games shape a table.
type prior []family

// A family is a run of parameters that are related to each other and no others.
type family struct {
	first, size int
	isPieces    bool
	penalty     *mat.SymDense // its part of R at a ridge of 1
	// dispersion is the variance of the gradient over its curvature: large when
	// many positions repeat one game's evidence. The penalty grows in step.
	dispersion float64
}

// newPrior takes the loss's curvature and its gradient's noise at the start.
func newPrior(m *model, usage []sparse.Usage, curvature *mat.SymDense, noise *mat.Dense) (prior, error) {
	var p prior
	overall := dispersion(curvature, noise, 0, m.parameters(), 1)
	for first := 0; first < len(m.owners); {
		end := first + 1
		for end < len(m.owners) && related(m.terms[m.owners[first]], m.terms[m.owners[end]]) {
			end++
		}
		f := family{first: 2 * first, size: 2 * (end - first), isPieces: m.terms[m.owners[first]].Group == eval.Pieces}
		f.dispersion = dispersion(curvature, noise, f.first, f.first+f.size, overall)
		var err error
		if f.penalty, err = invert(m.covariance(m.owners[first:end], usage)); err != nil {
			return nil, err
		}
		f.penalty.ScaleSym(f.dispersion, f.penalty)
		p, first = append(p, f), end
	}
	return p, nil
}

func related(a, b eval.Term) bool {
	return a.Group == b.Group && (a.Group != eval.Squares || a.Kind == b.Kind)
}

// dispersion is that of a range of parameters, or tends to usual where the data
// says next to nothing about them.
func dispersion(curvature *mat.SymDense, noise *mat.Dense, first, end int, usual float64) float64 {
	variance, bend := usual, 1.0
	for i := first; i < end; i++ {
		variance += floats.Dot(noise.RawRowView(i), noise.RawRowView(i))
		bend += curvature.At(i, i)
	}
	return max(variance/bend, leastDispersion)
}

// covariance returns the expected covariance of a family's parameters.
func (m *model) covariance(terms []int, usage []sparse.Usage) *mat.SymDense {
	covariance := mat.NewSymDense(2*len(terms), nil)
	for i, s := range terms {
		for j, t := range terms {
			a, b := m.terms[s], m.terms[t]
			shared, correlation := 0.0, termCorrelation
			switch {
			case a.Group == eval.Squares:
				shared = squareCovariance(a.Square, b.Square)
			case s != t:
			case a.Group == eval.Pieces:
				pawns := float64(m.variant.Piece(a.Kind).Value) / pawnValue
				shared, correlation = square(pieceSpread+pieceSpreadPerPawn*pawns), pieceCorrelation
			default:
				u := usage[s]
				shared = square(termSpread / ((u.Middlegame + u.Endgame + 1) / float64(u.Positions+1)))
			}
			covariance.SetSym(2*i, 2*j, shared)
			covariance.SetSym(2*i+1, 2*j+1, shared)
			covariance.SetSym(2*i, 2*j+1, shared*correlation)
		}
	}
	return covariance
}

func squareCovariance(a, b rules.Square) float64 {
	likeness := func(distance int) float64 { return math.Exp(-square(float64(distance)/likenessRange) / 2) }
	fromEdge := func(s rules.Square) int { return min(s.File(), rules.Files-1-s.File()) }
	covariance := likeness(a.Rank()-b.Rank()) * (square(rankSpread) + square(areaSpread)*likeness(fromEdge(a)-fromEdge(b)))
	if a == b {
		covariance += square(squareSpread)
	}
	return covariance
}

func square(x float64) float64 { return x * x }

// strength is the family's multiplier. When cross-validation picks a strong
// ridge, the tables have little to learn, which is no reason to hold the piece
// values back. Only a ridge beyond its range does that.
func (f family) strength(ridge float64) float64 {
	if f.isPieces {
		ridge = max(min(ridge, 1), ridge/topRidge)
	}
	return max(ridge, leastRidge)
}

// charge returns the penalty on parameters, and adds its derivative to gradient.
func (p prior) charge(ridge float64, parameters, gradient []float64) float64 {
	pull := make([]float64, len(parameters))
	for _, f := range p {
		end := f.first + f.size
		blas64.Symv(f.strength(ridge), f.penalty.RawSymmetric(), vector(parameters[f.first:end]), 0, vector(pull[f.first:end]))
	}
	floats.Add(gradient, pull)
	return floats.Dot(parameters, pull) / 2
}

// factorWith factorises the loss's curvature plus the penalty's.
func (p prior) factorWith(ridge float64, curvature *mat.SymDense) (*mat.Cholesky, error) {
	const roundingRoom = 1 + 1e-9
	sum := mat.NewSymDense(curvature.SymmetricDim(), nil)
	sum.CopySym(curvature)
	for _, f := range p {
		for i := range f.size {
			row := f.first + i
			sum.SetSym(row, row, sum.At(row, row)*roundingRoom)
			for j := i; j < f.size; j++ {
				sum.SetSym(row, f.first+j, sum.At(row, f.first+j)+f.strength(ridge)*f.penalty.At(i, j))
			}
		}
	}
	return factor(sum)
}

func factor(matrix *mat.SymDense) (*mat.Cholesky, error) {
	var factors mat.Cholesky
	if !factors.Factorize(matrix) {
		return nil, errors.New("the data does not determine the weights; give more games or a stronger --ridge")
	}
	return &factors, nil
}

func invert(matrix *mat.SymDense) (*mat.SymDense, error) {
	factors, err := factor(matrix)
	if err != nil {
		return nil, err
	}
	var inverse mat.SymDense
	err = factors.InverseTo(&inverse)
	return &inverse, err
}
