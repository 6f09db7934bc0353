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

// carryNetwork gives each piece the rows of its counterpart.
func (w *Weights) carryNetwork(v *rules.Variant) (*Weights, error) {
	hidden, oldInputs, inputs := w.Network.Hidden(), nnue.InputsOf(w.Variant), nnue.InputsOf(v)
	oldParameters, parameters := w.Network.Parameters(), make([]int16, inputs.Parameters(hidden))
	for _, fact := range v.Facts() {
		old := fact
		if kind := fact.Piece.Kind(); kind != rules.NoKind {
			old.Piece = rules.PieceOf(fact.Piece.Side(), counterpart(w.Variant, v.Piece(kind)).Kind)
		}
		if from, known := oldInputs.Of(rules.First, old); known {
			to, _ := inputs.Of(rules.First, fact)
			copy(parameters[int(to)*hidden:][:hidden], oldParameters[int(from)*hidden:])
		}
	}
	// The leads, if both games have them, and all that follows the inputs.
	leads := min(inputs.Leads, oldInputs.Leads) * hidden
	copy(parameters[inputs.Planes*inputs.Plane*hidden:][:leads], oldParameters[oldInputs.Planes*oldInputs.Plane*hidden:])
	copy(parameters[inputs.Count*hidden:], oldParameters[oldInputs.Count*hidden:])
	network, err := nnue.New(v, hidden, parameters)
	if err != nil {
		return nil, err
	}
	return &Weights{Variant: v, Note: w.Note, Network: network}, nil
}
