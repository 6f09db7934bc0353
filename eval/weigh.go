package eval

import "github.com/sparchess/spar/rules"

// traitWeights holds the traits' middlegame weights and then their endgame ones.
type traitWeights [2][len(rules.TraitBlock{}[0])]int16

func (w *traitWeights) set(trait int, weight Pair) {
	w[0][trait] = int16(min(max(weight.Middlegame, -MaxWeight), MaxWeight))
	w[1][trait] = int16(min(max(weight.Endgame, -MaxWeight), MaxWeight))
}

// weighPlain sums the first player's surplus of each trait times its weights.
func weighPlain(counts *rules.TraitBlock, weights *traitWeights) (middlegame, endgame Score) {
	for i, first := range &counts[rules.First] {
		surplus := Score(first - counts[rules.Second][i])
		middlegame += surplus * Score(weights[0][i])
		endgame += surplus * Score(weights[1][i])
	}
	return middlegame, endgame
}
