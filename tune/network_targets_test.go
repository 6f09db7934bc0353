package tune

import (
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestTargetsLookAheadInAGame(t *testing.T) {
	game := []rowLabel{{8, 1, 0.5, true}, {9, 1, 0, false}, {10, 1, 0.6, true}, {11, 1, 0.8, true}}
	shuffled := []rowLabel{game[3], game[2], game[0]}
	for _, c := range []struct {
		game              []rowLabel
		foresight, lambda float64
		want              []float64
	}{
		{game, 0, 1, []float64{0.5, 1, 0.6, 0.8}},
		{game, 1, 1, []float64{0.55, 1, 0.7, 0.8}},
		{game, 1, 0.5, []float64{0.775, 1, 0.85, 0.9}},
		{shuffled, 1, 1, []float64{0.8, 0.6, 0.5}},
	} {
		got := NetworkSettings{Foresight: c.foresight, Lambda: c.lambda}.appendTargets(nil, c.game)
		if !floats.EqualApprox(got, c.want, 1e-12) {
			t.Errorf("foresight %v, lambda %v: got %v, want %v", c.foresight, c.lambda, got, c.want)
		}
	}
}
