package analysis

import (
	"fmt"
	"slices"

	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/linear"
	"github.com/sparchess/spar/internal/taper"
	"github.com/sparchess/spar/rules"
)

// An Explanation breaks a static score into its terms.
type Explanation struct {
	// Score is what the evaluator gives: the sum of the terms, as a whole number.
	Score eval.Score `json:"score"`
	// Phase is the middlegame's share of each term, from 0 to 1.
	Phase float64 `json:"phase"`
	Terms []Term  `json:"terms"`
	// Pieces stands in for the terms of a network, which has none.
	Pieces []Removal `json:"pieces,omitempty"`
}

// A Removal is what one piece adds to a network's score: the score with it, less that without it.
type Removal struct {
	Square string `json:"square"`
	Side   string `json:"side"`
	Name   string `json:"name"`
	// Score is nil if the position would be illegal without the piece.
	Score *eval.Score `json:"score"`
}

func explainNetwork(position *rules.Position, weights *eval.Weights) *Explanation {
	variant, evaluator := position.Variant(), eval.NewEvaluator(weights)
	score := func(p *rules.Position) eval.Score { return words.ForFirstPlayer(evaluator.Evaluate(p), p.Turn()) }
	_, phase := linear.NewExtractor(variant, nil).Features(position, nil)
	e := &Explanation{Score: score(position), Phase: float64(phase) / float64(taper.FullPhase), Terms: []Term{}}
	byPiece := func(a, b rules.Square) int { return int(position.At(a)) - int(position.At(b)) }
	for _, square := range slices.SortedStableFunc(position.Occupied().All(), byPiece) {
		piece := position.At(square)
		side, name := variant.Info().Sides[piece.Side()], variant.Piece(piece.Kind()).Name
		removal := Removal{Square: square.String(), Side: side, Name: name}
		if without, err := position.Without(square); err == nil {
			removal.Score = new(e.Score - score(&without))
		}
		e.Pieces = append(e.Pieces, removal)
	}
	return e
}

func (e *Explanation) removalTable() *report.Table {
	table := report.NewTable("Side", "Piece", "Square", "Score lost without it")
	for _, piece := range e.Pieces {
		if piece.Score != nil {
			table.Add(piece.Side, piece.Name, piece.Square, fmt.Sprintf("%+d", *piece.Score))
		}
	}
	table.Add("network's score", "", "", fmt.Sprintf("%+d", e.Score))
	return table
}

// A Term is what one weight, or one piece's square table, adds to a score.
type Term struct {
	Group eval.Group `json:"group"`
	Name  string     `json:"name"`
	// Count is the first player's count minus the second's; a table has none.
	Count      *int       `json:"count"`
	Middlegame eval.Score `json:"middlegame"`
	Endgame    eval.Score `json:"endgame"`
	// Score is the blend of the two by the phase.
	Score float64 `json:"score"`
}

// Explain lists the terms, or for a network the pieces, that add to a position's static score.
func Explain(position *rules.Position, weights *eval.Weights) *Explanation {
	if weights.Network != nil {
		return explainNetwork(position, weights)
	}
	variant := position.Variant()
	features, phase := linear.NewExtractor(variant, weights.Groups()).Features(position, nil)
	slices.SortFunc(features, func(a, b linear.Feature) int { return int(a.Term) - int(b.Term) })
	explanation := &Explanation{
		Score: words.ForFirstPlayer(eval.NewEvaluator(weights).Evaluate(position), position.Turn()),
		Phase: float64(phase) / float64(taper.FullPhase),
	}

	// In the order of the terms, the features of one name lie together.
	terms, sums := eval.Terms(variant), []Term{}
	for _, feature := range features {
		term, weight := terms[feature.Term], weights.Values[feature.Term]
		if n := len(sums); n == 0 || sums[n-1].Group != term.Group || sums[n-1].Name != term.Name {
			sums = append(sums, Term{Group: term.Group, Name: term.Name, Count: new(int)})
		}
		sum := &sums[len(sums)-1]
		if term.Group == eval.Squares {
			sum.Count = nil
		} else {
			*sum.Count += int(feature.Count)
		}
		sum.Middlegame += eval.Score(feature.Count) * weight.Middlegame
		sum.Endgame += eval.Score(feature.Count) * weight.Endgame
		sum.Score = explanation.Phase*float64(sum.Middlegame) + (1-explanation.Phase)*float64(sum.Endgame)
	}
	explanation.Terms = slices.DeleteFunc(sums, func(t Term) bool { return t.Middlegame == 0 && t.Endgame == 0 })
	return explanation
}

func (e *Explanation) table() *report.Table {
	if e.Pieces != nil {
		return e.removalTable()
	}
	table := report.NewTable("Group", "Term", "Count", "Middlegame", "Endgame", "Score")
	for _, term := range e.Terms {
		count := ""
		if term.Count != nil {
			count = fmt.Sprintf("%+d", *term.Count)
		}
		table.Add(string(term.Group), term.Name, count,
			fmt.Sprintf("%+d", term.Middlegame), fmt.Sprintf("%+d", term.Endgame), fmt.Sprintf("%+.1f", term.Score))
	}
	table.Add("total", "", "", "", "", fmt.Sprintf("%+d", e.Score))
	return table
}
