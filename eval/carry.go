package eval

import (
	"cmp"
	"fmt"
	"slices"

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
	case old.IsBuiltIn() && v.IsBuiltIn() || 2*len(shared) <= len(v.Pieces()):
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

// carryNetwork gives each piece the rows of its counterpart.
func (w *Weights) carryNetwork(v *rules.Variant) (*Weights, error) {
	hidden, old, in := w.Network.hidden, InputsOf(w.Variant), InputsOf(v)
	parameters := make([]int16, parameterCount(in, hidden))
	rows := func(parameters []int16, first Input) []int16 { return parameters[int(first)*hidden:] }
	for _, piece := range v.Pieces() {
		for side := rules.First; side <= rules.Second; side++ {
			from := old.Piece(rules.First, rules.PieceOf(side, counterpart(w.Variant, piece).Kind), 0)
			copy(rows(parameters, in.Piece(rules.First, rules.PieceOf(side, piece.Kind), 0)), rows(w.Network.parameters, from)[:in.Plane*hidden])
		}
	}
	// The leads, if both games have them, and all that follows the inputs.
	leads := min(in.Count-in.Planes*in.Plane, old.Count-old.Planes*old.Plane)
	copy(rows(parameters, Input(in.Count-leads)), rows(w.Network.parameters, Input(old.Count-leads)))
	carried, err := NewNetwork(v, hidden, parameters)
	if err == nil {
		carried.Note = w.Note
	}
	return carried, err
}
