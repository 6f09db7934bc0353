package tune_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/tune"
)

func Example() {
	// An extra Pawn scores 60% in these positions, and an extra Knight 80%.
	labelled := strings.Repeat("4k3/8/8/8/8/8/P7/4K3 w - - 0 1 [0.6]\n4k3/p7/8/8/8/8/P7/N3K3 w - - 0 1 [0.8]\n", 100)
	ctx := context.Background()
	source, err := datasets.Open(ctx, []string{"-"}, datasets.ReadOptions{Stdin: strings.NewReader(labelled)})
	if err != nil {
		panic(err)
	}
	defer source.Close()

	settings := tune.DefaultSettings()
	settings.Terms = []string{"pieces"}
	result, err := tune.Run(ctx, source, eval.Material(source.Variant()), settings, tune.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s: a knight is worth %.1f pawns\n", result.Stop, *result.Pieces["knight"].Value/100)
	// Output: converged: a knight is worth 3.4 pawns
}
