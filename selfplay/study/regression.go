package study

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/sparchess/spar/internal/fieller"
	"github.com/sparchess/spar/rules"
)

// regression is a logistic one of the first player's score on the imbalance. It has
// a coefficient for each piece, and then the first move's.
type regression struct {
	coefficients *mat.VecDense
	// spreads take as one observation a game and then, if there are several, a player.
	spreads []spread
}

// spread is a covariance of the coefficients, and the standard errors that make a 95% interval.
type spread struct {
	covariance *mat.Dense
	width      float64
}

// residuals is how the games miss some coefficients.
type residuals struct {
	gradient                       *mat.VecDense
	information, byGames, byPlayer *mat.SymDense
	players                        float64
}

// regress fits by Newton's method. Its covariances are sandwich estimates, since
// draws make games vary less than coin tosses do.
func (o oddsGames) regress(pieces []rules.PieceInfo) (fit regression, converged bool) {
	const maxSteps, tolerance = 50, 1e-9
	fit.coefficients = mat.NewVecDense(len(pieces)+1, nil)
	for range maxSteps {
		r := o.residuals(pieces, fit.coefficients)
		var inverse mat.Dense
		if inverse.Inverse(r.information) != nil {
			break
		}
		var step mat.VecDense
		step.MulVec(&inverse, r.gradient)
		fit.coefficients.AddVec(fit.coefficients, &step)
		if step.Norm(2) >= tolerance {
			continue
		}
		sandwich := func(scatter *mat.SymDense, width float64) spread {
			var covariance mat.Dense
			covariance.Product(&inverse, scatter, &inverse)
			return spread{&covariance, width}
		}
		fit.spreads = []spread{sandwich(r.byGames, z95)}
		if r.players > 1 {
			r.byPlayer.ScaleSym(r.players/(r.players-1), r.byPlayer)
			fit.spreads = append(fit.spreads, sandwich(r.byPlayer, studentWidth(missRate, r.players-1)))
		}
		return fit, true
	}
	return fit, false
}

func (o oddsGames) residuals(pieces []rules.PieceInfo, coefficients *mat.VecDense) residuals {
	n := coefficients.Len()
	r := residuals{
		gradient:    mat.NewVecDense(n, nil),
		information: mat.NewSymDense(n, nil), byGames: mat.NewSymDense(n, nil), byPlayer: mat.NewSymDense(n, nil),
	}
	x := mat.NewVecDense(n, nil)
	x.SetVec(n-1, 1)
	for _, tally := range o {
		gradient := mat.NewVecDense(n, nil)
		for _, cell := range tally.Cells {
			for i, piece := range pieces {
				x.SetVec(i, float64(cell.Imbalance[piece.Kind-rules.Pawn]))
			}
			expected, games := 1/(1+math.Exp(-mat.Dot(coefficients, x))), float64(cell.Points.games())
			gradient.AddScaledVec(gradient, cell.Points.total()-games*expected, x)
			r.information.SymRankOne(r.information, games*expected*(1-expected), x)
			r.byGames.SymRankOne(r.byGames, cell.Points.squaredError(expected), x)
		}
		if len(tally.Cells) > 0 {
			r.gradient.AddVec(r.gradient, gradient)
			r.byPlayer.SymRankOne(r.byPlayer, 1, gradient)
			r.players++
		}
	}
	return r
}

// showsWorth reports whether piece i clearly helps, as the unit of ratios must.
func (r regression) showsWorth(i int) bool {
	for _, s := range r.spreads {
		if !(r.coefficients.AtVec(i) > s.width*math.Sqrt(s.covariance.At(i, i))) {
			return false
		}
	}
	return true
}

// ratio is the worth of piece i, if the unit has the given one.
func (r regression) ratio(i, unit int, unitValue float64) Estimate {
	value := unitValue * (r.coefficients.AtVec(i) / r.coefficients.AtVec(unit))
	e := Estimate{value, [2]float64{value, value}}
	if i == unit {
		return e
	}
	for _, s := range r.spreads {
		low, high, _ := fieller.Ratio{
			Numerator: r.coefficients.AtVec(i), NumeratorVariance: s.covariance.At(i, i),
			Denominator: r.coefficients.AtVec(unit), DenominatorVariance: s.covariance.At(unit, unit),
			Covariance: s.covariance.At(unit, i),
		}.Interval(s.width)
		e = e.covering(unitValue*low, unitValue*high)
	}
	return e
}
