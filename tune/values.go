package tune

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/tune/internal/fit"
	"github.com/sparchess/spar/tune/internal/sparse"
)

// pawnValue is the unit of piece values.
const pawnValue = 100

const noTerm = -1

// A pieceSet reads piece values off weights. Adding to a piece's value what is
// taken off its whole table changes no score, so only the sum of the value and
// the table's mean means anything. Every method is linear in the weights.
type pieceSet []pieceTerms // from Pawn to Royal

// pieceTerms are the terms that make up one piece's worth.
type pieceTerms struct {
	rules.PieceInfo
	term    int   // of its value; noTerm for the royal piece
	inHand  int   // of what it is worth beyond that in hand, or noTerm
	squares []int // the terms of the squares that it can reach
	// shares weighs those squares by how often they count in the data, in the
	// middlegame and in the endgame, so that an oddity such as a Pawn about to
	// promote does not set the price of all Pawns.
	shares  [2][]float64
	movable bool // neither its value nor its table is held as it was
	inArmy  int  // how many of it the two sides start with
}

func newPieceSet(m *model, usage []sparse.Usage) pieceSet {
	var pieces pieceSet
	for _, info := range m.variant.Pieces() {
		p := pieceTerms{PieceInfo: info, term: noTerm, inHand: noTerm, movable: true}
		for i, t := range m.terms {
			switch {
			case t.Kind != info.Kind || !canCount(m.variant, t):
				continue
			case t.Group == eval.Pieces:
				p.term = i
			case t.Group == eval.Squares:
				p.squares = append(p.squares, i)
			case t.Group == eval.Hands && t.Count == 0:
				p.inHand = i
			default:
				continue
			}
			p.movable = p.movable && m.Tunes(i)
		}
		if info.Kind == rules.Royal && countInArmy(m.variant, info.Kind) < 2 {
			p.movable = false
		}
		const unseen = 1e-6 // lets a table with no data have a plain mean
		for _, term := range p.squares {
			p.shares[0] = append(p.shares[0], usage[term].Middlegame+unseen)
			p.shares[1] = append(p.shares[1], usage[term].Endgame+unseen)
		}
		for _, shares := range p.shares {
			floats.Scale(1/floats.Sum(shares), shares)
		}
		p.inArmy = countInArmy(m.variant, info.Kind)
		pieces = append(pieces, p)
	}
	return pieces
}

func countInArmy(v *rules.Variant, kind rules.Kind) (count int) {
	start := v.Start()
	for _, fact := range start.AppendFacts(nil) {
		if fact.Piece.Kind() == kind {
			count++
		}
	}
	return count
}

func (p *pieceTerms) tableMean(weights []float64, half int) (mean float64) {
	for i, term := range p.squares {
		mean += p.shares[half][i] * weights[2*term+half]
	}
	return mean
}

// value is the piece's worth midway between the middlegame and the endgame.
func (p *pieceTerms) value(weights []float64) float64 {
	return (weights[2*p.term] + p.tableMean(weights, 0) + weights[2*p.term+1] + p.tableMean(weights, 1)) / 2
}

// valued returns the pieces that have a value: all but the royal one.
func (pieces pieceSet) valued() pieceSet {
	return slices.DeleteFunc(slices.Clone(pieces), func(p pieceTerms) bool { return p.Kind == rules.Royal })
}

// centre moves each table's mean into its piece's value. The royal piece's
// mean is dropped, if both sides have one.
func (pieces pieceSet) centre(weights []float64) []float64 {
	centred := slices.Clone(weights)
	for _, p := range pieces {
		if !p.movable {
			continue
		}
		for half := range 2 {
			mean := p.tableMean(weights, half)
			for _, term := range p.squares {
				centred[2*term+half] -= mean
			}
			if p.term != noTerm {
				centred[2*p.term+half] += mean
			}
			if p.inHand != noTerm {
				centred[2*p.inHand+half] -= mean
			}
		}
	}
	return centred
}

// army returns the worth of all the pieces at the start.
func (pieces pieceSet) army(weights []float64) (total float64) {
	for _, p := range pieces.valued() {
		total += float64(p.inArmy) * p.value(weights)
	}
	return total
}

// anchoredSlope returns the slope at which weights in logits give the army its
// nominal worth in centipawns. The army is the anchor, and not the Pawn, because
// its worth is far better known; and it is the nominal worth, and not that of
// the starting weights, so that no run of tunings can drift.
func (pieces pieceSet) anchoredSlope(weights []float64) (slope float64, ok bool) {
	nominal := 0.0
	for _, p := range pieces {
		nominal += float64(p.inArmy) * float64(p.Value)
	}
	slope = pieces.army(weights) / nominal
	return slope, within(slope/fit.SlopePerK, fit.MinK, fit.MaxK)
}

// round turns weights in logits into whole centipawns.
func (m *model) round(weights []float64, slope float64) *eval.Weights {
	score := func(logits float64) eval.Score {
		return eval.Score(math.Round(min(max(logits/slope, -float64(eval.MaxWeight)), float64(eval.MaxWeight))))
	}
	w := &eval.Weights{Variant: m.variant, Values: make([]eval.Pair, len(m.terms))}
	for i, t := range m.terms {
		if canCount(m.variant, t) || m.frozen[i] {
			w.Values[i] = eval.Pair{Middlegame: score(weights[2*i]), Endgame: score(weights[2*i+1])}
		}
	}
	return w
}
