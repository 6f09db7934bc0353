package spsa_test

import (
	"context"
	"fmt"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/spsa"
	"github.com/sparchess/spar/selfplay/tournament"
)

func Example() {
	variant, err := rules.ParseVariant("princes")
	if err != nil {
		panic(err)
	}
	settings := spsa.DefaultSettings()
	settings.Params = []string{"futility_margin=100,step=20"}
	settings.Games, settings.MatchGames, settings.Depth = 16, 2, 2 // A real run takes thousands of games.
	result, err := spsa.Run(context.Background(), settings, spsa.Options{
		Variant: variant,
		Engine:  tournament.Engine{Weights: eval.Material(variant)},
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Params[0].Name, "started at", result.Params[0].Start)
	fmt.Println(result.Match.A, "met", result.Match.B, "in", result.Match.Games(), "games")
	// Output:
	// futility_margin started at 100
	// end met start in 2 games
}
