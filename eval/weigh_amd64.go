package eval

import "github.com/sparchess/spar/rules"

// weigh is weighPlain in SSE2, which every amd64 processor has.
//
//go:noescape
func weigh(counts *rules.TraitBlock, weights *traitWeights) (middlegame, endgame Score)
