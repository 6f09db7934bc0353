package eval

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/rules"
)

// carry returns the weights for another game that has most of the same pieces, by
// name. What only that game has starts from material. Square tables and networks
// need a board of the same size.
func (w *Weights) carry(v *rules.Variant) (*Weights, error) {
	old := w.Variant
	shared := slices.DeleteFunc(v.Pieces(), func(p rules.PieceInfo) bool { return counterpart(old, p).Name != p.Name })
	sameBoard := v.Files() == old.Files() && v.Ranks() == old.Ranks()
	switch {
	case old.Info().BuiltIn && v.Info().BuiltIn || 2*len(shared) <= len(v.Pieces()):
		return nil, fmt.Errorf("the weights are for %s, not %s", old.ID(), v.ID())
	case w.Network != nil && !sameBoard:
		return nil, fmt.Errorf("the network is for %s, whose board is of another size than that of %s", old, v)
	case w.Network != nil:
		return w.carryNetwork(v)
	}
	values := map[string]Pair{}
	for i, t := range layoutOf(old).terms {
		values[t.Key()] = w.Values[i]
	}
	carried := Material(v)
	for i, t := range layoutOf(v).terms {
		if value, known := values[t.Key()]; known && (t.Group != Squares || sameBoard) {
			carried.Values[i] = value
		}
	}
	carried.Note = w.Note
	return carried, nil
}

// counterpart returns a game's piece of the same name, or else the nearest in value.
func counterpart(v *rules.Variant, piece rules.PieceInfo) rules.PieceInfo {
	distance := func(other rules.PieceInfo) rules.Centipawns {
		if other.Name == piece.Name {
			return -1
		}
		return max(other.Value-piece.Value, piece.Value-other.Value)
	}
	return slices.MinFunc(v.Pieces(), func(a, b rules.PieceInfo) int { return cmp.Compare(distance(a), distance(b)) })
}

// carryNetwork gives each piece the rows of its counterpart. In a game that cannot
// have royal buckets, those of the bucket that the old game starts in serve throughout.
func (w *Weights) carryNetwork(v *rules.Variant) (*Weights, error) {
	shape := w.Network.Shape()
	if _, err := nnue.NewLayout(v, shape); err != nil {
		shape.RoyalBuckets = nil
	}
	from, err := nnue.NewLayout(w.Variant, shape)
	if err != nil {
		return nil, err
	}
	to, err := nnue.NewLayout(v, shape)
	if err != nil {
		return nil, err
	}
	oldParameters, _ := w.Network.Reshaped(from)
	parameters := make([]int16, to.Parameters())
	copyRows := func(input, old nnue.Input, count int) {
		for bucket := range to.Buckets {
			copy(parameters[to.Row(bucket, input):][:count*to.Hidden], oldParameters[from.Row(bucket, old):])
		}
	}
	for _, fact := range v.Facts() {
		oldFact := fact
		if kind := fact.Piece.Kind(); kind != rules.NoKind {
			oldFact.Piece = rules.PieceOf(fact.Piece.Side(), counterpart(w.Variant, v.Piece(kind)).Kind)
		}
		if old, known := from.Inputs.Of(rules.First, oldFact); known {
			input, _ := to.Inputs.Of(rules.First, fact)
			copyRows(input, old, 1)
		}
	}
	// The leads, if both games have them, and all that follows the inputs.
	leads := min(to.Inputs.Leads, from.Inputs.Leads)
	copyRows(nnue.Input(to.Planes*to.Plane), nnue.Input(from.Planes*from.Plane), leads)
	copy(parameters[to.Biases():], oldParameters[from.Biases():])
	network, err := nnue.New(v, shape, parameters)
	if err != nil {
		return nil, err
	}
	return &Weights{Variant: v, Note: w.Note, Network: network}, nil
}
