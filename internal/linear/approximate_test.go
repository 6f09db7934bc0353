package linear_test

import (
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/linear"
	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/rules"
)

func named(t *testing.T, name string) *rules.Variant {
	t.Helper()
	v, err := rules.ParseVariant(name)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestApproximateFindsWhatANetworkValues(t *testing.T) {
	// One neuron rises by 4 of 255 for an own knight, 2 more on d4, from the middle of its range.
	// Its square then rises by 1/64, and the output, with a weight of 2, by 12 centipawns.
	chess, hidden := named(t, "chess"), 16
	in := nnue.InputsOf(chess)
	parameters, d4 := make([]int16, (in.Count+3)*hidden+1), rules.SquareAt(3, 3)
	for s := range rules.Square(in.Plane) {
		parameters[int(in.Piece(rules.First, rules.PieceOf(rules.First, rules.Knight), s))*hidden] = 4
	}
	parameters[int(in.Piece(rules.First, rules.PieceOf(rules.First, rules.Knight), d4))*hidden] += 2
	parameters[in.Count*hidden], parameters[(in.Count+1)*hidden], parameters[(in.Count+2)*hidden] = 122, 128, -128
	network, err := nnue.New(chess, nnue.Shape{Hidden: hidden}, parameters)
	if err != nil {
		t.Fatal(err)
	}
	approximation := linear.Approximate(&eval.Weights{Variant: chess, Network: network})
	for i, term := range eval.Terms(chess) {
		want := map[string]eval.Score{"pieces.knight": 12, "squares.knight.d4": 6}[term.Key()]
		if got := approximation.Values[i]; max(got.Middlegame-want, want-got.Middlegame, got.Endgame-want, want-got.Endgame) > 1 {
			t.Errorf("%s is %v, want %d", term.Key(), got, want)
		}
	}
}
