package eval

import (
	"slices"

	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/rules"
)

// Pair is a term's weight at the start of a game and with the officers gone.
type Pair struct{ Middlegame, Endgame Score }

// Weights is a weight for each of a game's terms, or a network.
type Weights struct {
	Variant *rules.Variant
	Note    string // how the weights were made
	Values  []Pair // in the order of [Terms]; nil for a network
	// Network is nil for linear weights. Networks come from training and from [Load].
	Network *nnue.Network
}

// Material returns the fixed baseline: the game's nominal piece values, with
// every other term zero. Where a player wins by losing pieces, the values count against their owner.
func Material(v *rules.Variant) *Weights {
	l := layoutOf(v)
	w := &Weights{Variant: v, Note: "The fixed material baseline.", Values: make([]Pair, len(l.terms))}
	for _, piece := range v.Pieces() {
		value := Score(piece.Value)
		if v.Info().Misere {
			value = -value
		}
		if piece.Kind != rules.Royal {
			w.Values[l.pieces[piece.Kind]] = Pair{value, value}
		}
	}
	return w
}

// Clone returns an independent copy.
func (w *Weights) Clone() *Weights {
	return &Weights{Variant: w.Variant, Note: w.Note, Values: slices.Clone(w.Values), Network: w.Network}
}

// For returns a copy of the weights for the same game under other options, or for
// a changed game, if either is a custom one and they share most of their pieces.
func (w *Weights) For(v *rules.Variant) (*Weights, error) {
	if v.Base() != w.Variant.Base() {
		return w.carry(v)
	}
	moved := w.Clone()
	moved.Variant = v
	return moved, nil
}

// Groups lists the groups in which some weight is not zero. A network has none.
func (w *Weights) Groups() []Group {
	var groups []Group
	terms := layoutOf(w.Variant).terms
	for i, value := range w.Values {
		if value != (Pair{}) {
			groups = append(groups, terms[i].Group)
		}
	}
	return slices.Compact(groups)
}

// Table returns a kind's square table, indexed by square. It is a part of
// w.Values, not a copy, so the weights must be linear.
func (w *Weights) Table(kind rules.Kind) []Pair {
	return w.Values[layoutOf(w.Variant).squares[kind]:][:w.Variant.TableLength()]
}
