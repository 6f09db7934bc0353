package search

import (
	"math/rand/v2"
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

// searchesThatDiffer counts the positions of a random game in which two spellings of it are searched differently.
func searchesThatDiffer(t *testing.T, games [2]*rules.Variant, neutral int) (differ, all int) {
	params := newParams()
	if err := params.set(Neutral, neutral); err != nil {
		t.Fatal(err)
	}
	random, played := rand.New(rand.NewPCG(1, 1)), [2]*rules.Game{}
	var searchers [2]*Searcher
	for i, game := range games {
		played[i] = rules.NewGame(game.Start())
		searchers[i] = New(eval.Material(game), Options{TableBytes: 1 << 18, params: &params})
	}
	for ; all < 60 && played[0].Outcome().Result == rules.InPlay; all++ {
		moves := played[0].Position().LegalMoves()
		next := moves[random.IntN(len(moves))].String()
		var found [2]Result
		for i, game := range played {
			searchers[i].Reset()
			found[i] = searchers[i].Search(t.Context(), game, NodeBudget(200), nil)
			move, err := game.Position().ParseMove(next)
			if err != nil || game.Play(move) != nil {
				t.Fatalf("%v cannot play %s", games[i], next)
			}
		}
		if found[0].Nodes != found[1].Nodes || found[0].Move.String() != found[1].Move.String() {
			differ++
		}
	}
	return differ, all
}

func TestNeutralSearchIgnoresHowAGameIsWritten(t *testing.T) {
	testenv.Slow(t)
	for _, name := range []string{"quangtrung", "princes", "chess"} {
		builtIn, err := rules.ParseVariant(name)
		if err != nil {
			t.Fatal(err)
		}
		file, err := rules.ParseRules("same", []byte("format = 1\nname = 'same'\nextends = '"+name+"'"))
		if err != nil {
			t.Fatal(err)
		}
		if differ, all := searchesThatDiffer(t, [2]*rules.Variant{builtIn, file}, 1); differ > 0 {
			t.Errorf("%s: %d of %d neutral searches differ", name, differ, all)
		}
		if differ, all := searchesThatDiffer(t, [2]*rules.Variant{builtIn, file}, 0); differ < all/4 {
			t.Errorf("%s: only %d of %d plain searches differ, so the test shows nothing", name, differ, all)
		}
	}
}
