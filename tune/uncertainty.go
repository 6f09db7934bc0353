package tune

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// The curvature that sets the errors takes one position in errorStride, but at
// least errorSample of them.
const errorStride, errorSample = 4, 1 << 19

// An errorModel is the error of the fitted weights as a sum of independent
// parts: each row is one standard deviation of one part, by weight, in logits.
// The variance of anything linear in the weights is a sum of squares over rows.
type errorModel struct {
	parts   [][]float64
	freedom float64 // degrees of freedom of the estimate
	// pinned says that the ridge, and not the data, set the piece values.
	pinned bool
}

// errorModel has two kinds of part. With A the penalised curvature, the luck of
// the games gives the sandwich inv(A)*N*N'*inv(A), for the gradient's noise N.
// The ridge adds the bias that it would cause if the true weights lay as far
// from the start as it expects; without that, a square that was never seen
// would seem exactly known.
func (f *fitter) errorModel(ctx context.Context, ridge float64, weights []float64) (errorModel, error) {
	curvature, err := f.calculator.curvature(ctx, f.train, f.model, weights, max(errorSample, f.train.positions()/errorStride))
	if err != nil {
		return errorModel{}, err
	}
	factors, err := f.prior.factorWith(ridge, curvature)
	if err != nil {
		return errorModel{}, err
	}
	var symmetric mat.SymDense
	if err := factors.InverseTo(&symmetric); err != nil {
		return errorModel{}, err
	}
	inverse := mat.DenseCopyOf(&symmetric)

	clusters := float64(len(f.train))
	e := errorModel{freedom: clusters - 1, pinned: ridge > topRidge}
	add := func(scale float64, shocks mat.Matrix, response mat.Matrix) {
		var parts mat.Dense
		parts.Mul(shocks, response)
		parts.Scale(scale, &parts)
		for row := range parts.RawMatrix().Rows {
			e.parts = append(e.parts, f.model.weights(0, parts.RawRowView(row)))
		}
	}
	add(math.Sqrt(clusters/e.freedom), f.calculator.noise(f.train, f.model, weights).T(), inverse)
	for _, family := range f.prior {
		factors, err := factor(family.penalty)
		if err != nil {
			return errorModel{}, err
		}
		rows := inverse.Slice(family.first, family.first+family.size, 0, f.model.parameters())
		add(math.Sqrt(family.dispersion*family.strength(ridge)), factors.RawU(), rows)
	}
	return e, ctx.Err()
}

// of returns how each part moves a quantity that is linear in the weights.
func (e errorModel) of(quantity func(weights []float64) float64) []float64 {
	moves := make([]float64, len(e.parts))
	for i, part := range e.parts {
		moves[i] = quantity(part)
	}
	return moves
}

// standardErrors returns those of the centred weights, in logits. If the scale
// is anchored, a change in the army's worth is no change in the weights.
func (e errorModel) standardErrors(a appraiser, centred []float64, anchored bool) []float64 {
	variances := make([]float64, len(centred))
	army := a.army(centred)
	for _, part := range e.parts {
		moves := a.centre(part)
		if anchored {
			floats.AddScaled(moves, -a.army(part)/army, centred)
		}
		for i, move := range moves {
			variances[i] += move * move
		}
	}
	for i, variance := range variances {
		variances[i] = math.Sqrt(variance)
	}
	return variances
}

// pieceValues returns each piece's worth in hundredths of a Pawn. The intervals
// are Fieller's for a ratio, which stay right when the Pawn's own worth is
// uncertain, and do not exist when that may be zero.
func (e errorModel) pieceValues(a appraiser, weights []float64) map[string]PieceValue {
	const confidence = 0.95
	t2 := square(distuv.StudentsT{Sigma: 1, Nu: e.freedom}.Quantile((1 + confidence) / 2))
	pawn, pawnMoves := a[0].value(weights), e.of(a[0].value)
	bound := pawn*pawn - t2*floats.Dot(pawnMoves, pawnMoves)

	values := map[string]PieceValue{a[0].Name: newPieceValue(1, 1, 1)}
	for _, p := range a.valued()[1:] {
		piece, moves := p.value(weights), e.of(p.value)
		switch {
		case pawn <= 0:
			values[p.Name] = PieceValue{}
		case bound <= 0 || e.pinned:
			values[p.Name] = PieceValue{Value: new(pawnValue * piece / pawn)}
		default:
			middle := piece*pawn - t2*floats.Dot(moves, pawnMoves)
			reach := math.Sqrt(max(middle*middle-bound*(piece*piece-t2*floats.Dot(moves, moves)), 0))
			values[p.Name] = newPieceValue(piece/pawn, (middle-reach)/bound, (middle+reach)/bound)
		}
	}
	return values
}

func newPieceValue(pawns, low, high float64) PieceValue {
	return PieceValue{
		Value: new(pawnValue * pawns),
		CI95:  new(pawnValue * (high - low) / 2),
		Low:   new(pawnValue * low),
		High:  new(pawnValue * high),
	}
}
