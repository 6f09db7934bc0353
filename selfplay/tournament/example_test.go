package tournament_test

import (
	"context"
	"fmt"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/tournament"
)

func Example() {
	variant, err := rules.ParseVariant("quangtrung")
	if err != nil {
		panic(err)
	}
	settings := tournament.DefaultSettings()
	settings.SPRT = "0,100"
	result, err := tournament.Run(context.Background(), settings, tournament.Options{
		Variant: variant,
		Seed:    new(uint64(1)),
		Engines: []tournament.Engine{
			{Name: "deep", Weights: eval.Material(variant), Limit: tournament.Limit{Depth: 4}},
			{Name: "shallow", Weights: eval.Material(variant), Limit: tournament.Limit{Depth: 1}},
		},
	})
	if err != nil {
		panic(err)
	}
	pairing := result.Pairings[0]
	fmt.Println(pairing.A, "against", pairing.B+":", pairing.Verdict)
	// Output: deep against shallow: H1
}
