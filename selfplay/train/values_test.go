package train_test

import (
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/train"
)

// At full size this is ten default runs, which take a core a quarter of an hour.
func TestControlPieceValuesVaryAsTheirIntervalsSay(t *testing.T) {
	testenv.Slow(t)
	weights, seeds, mostRatio := configs.Material, uint64(10), 1.3
	if !testenv.Full() {
		weights, seeds, mostRatio = configs.Tuned, 6, 1.6 // few seeds measure a spread roughly
	}
	start, err := configs.Weights(weights, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	c, err := configs.ForRun(t.TempDir(), start, false)
	if err != nil {
		t.Fatal(err)
	}
	plan := train.Plan{Train: c.Train, Selfplay: c.Selfplay, Tune: c.Tune}
	plan.Train.FinalGames = 2
	if !testenv.Full() {
		plan.Train.Generations, plan.Train.GateGames, plan.Selfplay.Games, plan.Selfplay.Nodes = 1, 2, 200, 20
		plan.Tune.Terms = []string{"pieces"}
	}

	const errorsInInterval = 1.96
	values, stated := map[string][]float64{}, map[string][]float64{}
	for seed := uint64(1); seed <= seeds; seed++ {
		result := mustRun(t, plan, train.Options{Options: selfplay.Options{Dir: t.TempDir(), Weights: start, Seed: &seed}})
		for name, piece := range result.History[max(result.Best, 1)-1].Pieces {
			if piece.CI95 == nil {
				t.Fatalf("seed %d: the %s has no interval: %s", seed, name, piece.Reason)
			}
			if *piece.CI95 > 0 {
				values[name] = append(values[name], *piece.Value)
				stated[name] = append(stated[name], *piece.CI95/errorsInInterval)
			}
		}
	}
	var ratios []float64
	for name := range values {
		ratio := stat.StdDev(values[name], nil) / stat.Mean(stated[name], nil)
		t.Logf("%s: %.0f varies by %.2f times its stated error", name, values[name], ratio)
		ratios = append(ratios, ratio)
	}
	if mean := stat.Mean(ratios, nil); len(ratios) != 4 || mean > mostRatio {
		t.Errorf("%d values vary by %.2f times their stated errors, want at most %v", len(ratios), mean, mostRatio)
	}
}
