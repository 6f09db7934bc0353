package eval

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/sparchess/spar/rules"
)

// Pair is a term's weight at the start of a game and with the officers gone.
type Pair struct{ Middlegame, Endgame Score }

// Weights is a weight for each of a game's terms, or a network.
type Weights struct {
	Variant *rules.Variant
	Note    string // how the weights were made
	Values  []Pair // in the order of [Terms]
	// Network, unless nil, gives the score. Values then holds only the nominal piece values.
	Network *Network
}

// Material returns the fixed baseline: the game's nominal piece values, with
// every other term zero.
func Material(v *rules.Variant) *Weights {
	l := layoutOf(v)
	w := &Weights{Variant: v, Note: "The fixed material baseline.", Values: make([]Pair, len(l.terms))}
	for _, piece := range v.Pieces() {
		if piece.Kind != rules.Royal {
			w.Values[l.pieces[piece.Kind]] = Pair{Score(piece.Value), Score(piece.Value)}
		}
	}
	return w
}

// Clone returns an independent copy.
func (w *Weights) Clone() *Weights {
	return &Weights{Variant: w.Variant, Note: w.Note, Values: slices.Clone(w.Values), Network: w.Network}
}

// Hash returns a SHA-256 that identifies the variant and the values. The note
// changes no game, nor does a title in the rules, so they are left out.
func (w *Weights) Hash() string {
	bare := Weights{Variant: w.Variant, Values: w.Values, Network: w.Network}
	return fmt.Sprintf("%x", sha256.Sum256(bare.marshal(w.Variant.Definition().RulesHash, rules.Files)))
}

// For returns a copy of the weights for the same game under other options, or for
// a changed game, if either is from a file and they share most of their pieces.
func (w *Weights) For(v *rules.Variant) (*Weights, error) {
	if v.Base() != w.Variant.Base() {
		return w.carry(v)
	}
	moved := w.Clone()
	moved.Variant = v
	return moved, nil
}

// Groups lists the groups in which some weight is not zero.
func (w *Weights) Groups() []Group {
	var groups []Group
	for i, t := range layoutOf(w.Variant).terms {
		if w.Values[i] != (Pair{}) {
			groups = append(groups, t.Group)
		}
	}
	return slices.Compact(groups)
}
