package tune

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/tune/internal/fit"
	"github.com/sparchess/spar/tune/internal/sparse"
)

// How far weights are expected to lie from their start at a ridge of 1: standard
// deviations in logits, of which a Pawn is usually worth about a half.
const (
	pieceSpread        = 0.3   // for any piece
	pieceSpreadPerPawn = 0.25  // and for each Pawn of its nominal value
	checksSpread       = 1.5   // for each number of checks that a side needs
	rankSpread         = 0.15  // shared by the squares of a rank
	areaSpread         = 0.15  // shared with nearby squares and their mirror images
	squareSpread       = 0.035 // a square's own
	termSpread         = 0.2   // of the score, from any other term at its usual count

	kernelWidth = 1.7 // of the Gaussian that relates squares, in squares

	// The correlation between a term's middlegame and endgame changes.
	pieceCorrelation = 0.8
	termCorrelation  = 0.4
)

// families makes one of each table and of each other group.
func (m *model) families(usage []sparse.Usage, _ float64) (families []fit.Family) {
	for terms := m.Owners; len(terms) > 0; {
		first, size := m.terms[terms[0]], 1
		for size < len(terms) && related(first, m.terms[terms[size]]) {
			size++
		}
		covariance := m.covariance(terms[:size], usage)
		scalar := first.Group == eval.Pieces || first.Group == eval.Hands || first.Group == eval.Checks
		families = append(families, fit.Family{Covariance: covariance, Scalar: scalar})
		terms = terms[size:]
	}
	return families
}

func related(a, b eval.Term) bool {
	return a.Group == b.Group && (a.Group != eval.Squares || a.Kind == b.Kind)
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
				shared = squareCovariance(a.Square, b.Square, m.variant.Files())
			case s != t:
			case a.Group == eval.Checks:
				shared, correlation = square(checksSpread), pieceCorrelation
			case a.Group == eval.Pieces || a.Group == eval.Hands:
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

func squareCovariance(a, b rules.Square, files int) float64 {
	kernel := func(distance int) float64 { return math.Exp(-square(float64(distance)/kernelWidth) / 2) }
	fromEdge := func(s rules.Square) int { return min(s.File(), files-1-s.File()) }
	byRank, byFile := kernel(a.Rank()-b.Rank()), kernel(fromEdge(a)-fromEdge(b))
	covariance := byRank * (square(rankSpread) + square(areaSpread)*byFile)
	if a == b {
		covariance += square(squareSpread)
	}
	return covariance
}

func square(x float64) float64 { return x * x }
