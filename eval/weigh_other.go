//go:build !amd64

package eval

import "github.com/sparchess/spar/rules"

func weigh(counts *rules.TraitBlock, weights *traitWeights) (middlegame, endgame Score) {
	return weighPlain(counts, weights)
}
