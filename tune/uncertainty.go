package tune

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/sparchess/spar/internal/fieller"
	"github.com/sparchess/spar/tune/internal/fit"
)

// standardErrors returns those of the centred weights, in logits. If the scale
// is anchored, a change in the army's worth is no change in the weights.
func (pieces pieceSet) standardErrors(e fit.Errors, centred []float64, anchored bool) []float64 {
	army := pieces.army(centred)
	return e.Standard(func(part []float64) []float64 {
		moves := pieces.centre(part)
		if anchored {
			floats.AddScaled(moves, -pieces.army(part)/army, centred)
		}
		return moves
	})
}

// fewestGames is the least from which their scatter is known well enough for an error.
const fewestGames = 50

// noErrors says why the weights of a fit can have no errors, or returns "".
func (t *tuning) noErrors(r *Result) string {
	switch parameters := t.problem.Model.Parameters(); {
	case t.options.NoValues:
		return "they were not asked for"
	case !r.Tuned:
		return "these are the starting weights"
	case t.unknownGames != "":
		return t.unknownGames
	case r.Games < fewestGames:
		return fmt.Sprintf("there are fewer than %d games", fewestGames)
	case parameters > fit.MaxDense:
		return fmt.Sprintf("%d weights are too many to relate to each other; --terms or --freeze can leave %d or fewer",
			parameters, fit.MaxDense)
	case r.Stop == PassLimit:
		return "the fit had not converged"
	}
	return ""
}

// beforeFit finds the piece values by a fit of their own. The tuned weights would not do:
// search scores and the ridge both bring in the opinions of the start, whose errors are not known.
func (m *model) beforeFit(ctx context.Context, t *tuning, f *fit.Fitter, result *Result) error {
	plain := m.plain()
	pieces := newPieceSet(plain, f.Usage).valued()
	if len(pieces) == 0 || t.options.NoValues {
		return nil
	}
	estimate, err := f.OnResults(ctx, fit.Problem{Model: plain.Model, Prior: plain.families}, t.valuesRidge)
	if err != nil {
		return err
	}
	unit := &pieces[0]
	result.Unit = unit.Name
	result.Pieces[unit.Name] = newPieceValue(float64(unit.Value), 1, 1, 1)
	for _, p := range pieces[1:] {
		value := p.valueBeside(unit, estimate)
		switch {
		case result.Games < fewestGames:
			value = PieceValue{Reason: fmt.Sprintf("there are fewer than %d games", fewestGames)}
		case f.Usage[unit.term].Positions == 0:
			value = PieceValue{Reason: "no side is ever a " + unit.Name + " ahead"}
		case f.Usage[p.term].Positions == 0:
			value = PieceValue{Reason: "no side is ever a " + p.Name + " ahead"}
		case estimate.Stop == fit.PassLimit:
			value = PieceValue{Reason: "the results do not settle the values"}
		case t.unknownGames != "" && value.Value != nil:
			value = PieceValue{Value: value.Value, Reason: t.unknownGames}
		}
		result.Pieces[p.Name] = value
	}
	return nil
}

// valueBeside returns the piece's worth beside that of unit, which keeps its nominal value.
func (p *pieceTerms) valueBeside(unit *pieceTerms, e fit.Estimate) PieceValue {
	moves, unitMoves := e.Errors.Of(p.value), e.Errors.Of(unit.value)
	ratio := fieller.Ratio{
		Numerator: p.value(e.Weights), NumeratorVariance: floats.Dot(moves, moves),
		Denominator: unit.value(e.Weights), DenominatorVariance: floats.Dot(unitMoves, unitMoves),
		Covariance: floats.Dot(moves, unitMoves),
	}
	low, high, bounded := ratio.Interval(e.Errors.Critical())
	if !bounded || ratio.Denominator <= 0 {
		return PieceValue{Reason: "the results do not show that a " + unit.Name + " is worth anything"}
	}
	return newPieceValue(float64(unit.Value), ratio.Numerator/ratio.Denominator, low, high)
}

func newPieceValue(unit, pawns, low, high float64) PieceValue {
	return PieceValue{
		Value: new(unit * pawns),
		CI95:  new(unit * (high - low) / 2),
		Low:   new(unit * low),
		High:  new(unit * high),
	}
}
