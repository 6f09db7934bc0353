package eval

import (
	"math/rand/v2"
	"testing"

	"github.com/sparchess/spar/rules"
)

func TestWeighAgreesWithItsPlainTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 1000 {
		var counts rules.TraitBlock
		var weights traitWeights
		for i := range weights[0] {
			counts[0][i], counts[1][i] = int16(random.IntN(400)-200), int16(random.IntN(400)-200)
			weights.set(i, Pair{Score(random.IntN(60001)) - MaxWeight, Score(random.IntN(60001)) - MaxWeight})
		}
		var got, want Pair
		got.Middlegame, got.Endgame = weigh(&counts, &weights)
		if want.Middlegame, want.Endgame = weighPlain(&counts, &weights); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
