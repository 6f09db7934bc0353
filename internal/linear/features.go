// Package linear relates positions and networks to the terms of linear weights. It
// lists the terms that count in a position, and finds the weights that sum up a network.
package linear

import (
	"slices"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/taper"
	"github.com/sparchess/spar/rules"
)

// Feature is a term that counts in a position.
type Feature struct {
	Term  uint16 // its index in [eval.Terms]
	Count int16  // the first player's count minus the second's
}

// Extractor lists the features of positions. It is safe for concurrent use.
type Extractor struct {
	taper taper.Table

	// These hold the indices of terms.
	pieces      [32]uint16                                 // by kind
	squares     [rules.PieceCount][rules.MaxSquares]uint16 // by piece and square
	tempo, lead uint16
	counts      map[rules.Fact][]uint16 // by a fact of the hands or the checks

	withSquares, withTempo, withLead bool

	valued   []rules.Kind // whose values count
	families rules.TraitSet
	traits   []countedTrait // of those families
}

type countedTrait struct {
	term  uint16
	index uint8 // in rules.TraitCounts
}

// Groups lists the groups of a game's terms, in order.
func Groups(v *rules.Variant) []eval.Group {
	var groups []eval.Group
	for _, t := range eval.Terms(v) {
		groups = append(groups, t.Group)
	}
	return slices.Compact(groups)
}

// NewExtractor returns an extractor for the given groups of a variant's terms.
func NewExtractor(v *rules.Variant, groups []eval.Group) *Extractor {
	x := &Extractor{taper: taper.NewTable(v), counts: map[rules.Fact][]uint16{}}
	terms, traits := eval.Terms(v), v.Traits()
	firstTrait := len(terms) - len(traits)
	for i, term := range terms {
		if !slices.Contains(groups, term.Group) {
			continue
		}
		switch index := uint16(i); term.Group {
		case eval.Pieces:
			x.pieces[term.Kind] = index
			x.valued = append(x.valued, term.Kind)
		case eval.Squares:
			x.withSquares = true
			for side := rules.First; side <= rules.Second; side++ {
				x.squares[rules.PieceOf(side, term.Kind)][v.Relative(side, term.Square)] = index
			}
		case eval.Tempo:
			x.tempo, x.withTempo = index, true
		case eval.Lead:
			x.lead, x.withLead = index, true
		case eval.Hands, eval.Checks:
			for _, fact := range term.Facts(v) {
				for side := rules.First; side <= rules.Second; side++ {
					x.counts[v.FactFor(side, fact)] = append(x.counts[v.FactFor(side, fact)], index)
				}
			}
		default:
			trait := traits[i-firstTrait]
			x.families |= trait.Family
			x.traits = append(x.traits, countedTrait{index, uint8(trait.Index)})
		}
	}
	return x
}

// sign turns a side's count into the first player's.
func sign(side rules.Side) int16 { return 1 - 2*int16(side) }

// Features appends a position's features and returns its phase. The first
// player's score is the sum over them of
//
//	Count × (Middlegame×phase + Endgame×(FullPhase−phase)) / FullPhase
//
// No count is zero, but a term may be listed more than once; then its counts add.
func (x *Extractor) Features(p *rules.Position, features []Feature) ([]Feature, taper.Phase) {
	var force int32
	var surplus [32]int16
	var buffer [rules.MaxSquares]rules.Fact
	for _, fact := range p.AppendFacts(buffer[:0]) {
		piece := fact.Piece
		force += x.taper.Force[piece.Kind()]
		surplus[piece.Kind()] += sign(piece.Side())
		if piece.Kind() == rules.NoKind || fact.Place >= rules.MaxSquares {
			for _, term := range x.counts[fact] {
				features = append(features, Feature{term, sign(piece.Side())})
			}
		} else if x.withSquares {
			features = append(features, Feature{x.squares[piece%rules.PieceCount][fact.Place], sign(piece.Side())})
		}
	}
	for _, kind := range x.valued {
		if surplus[kind] != 0 {
			features = append(features, Feature{x.pieces[kind], surplus[kind]})
		}
	}
	if x.withTempo {
		features = append(features, Feature{x.tempo, sign(p.Turn())})
	}
	if x.withLead && p.Lead() != 0 {
		features = append(features, Feature{x.lead, int16(p.Lead())})
	}
	if x.families != 0 {
		var counts rules.TraitCounts
		p.CountTraits(x.families, &counts)
		for _, trait := range x.traits {
			surplus := counts.Of(rules.First, int(trait.index)) - counts.Of(rules.Second, int(trait.index))
			if surplus != 0 {
				features = append(features, Feature{trait.term, surplus})
			}
		}
	}
	return features, x.taper.Phase(force)
}
