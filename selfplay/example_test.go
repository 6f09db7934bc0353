package selfplay_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay"
)

func Example() {
	variant, err := rules.ParseVariant("quangtrung")
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "games")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	settings := selfplay.DefaultSettings()
	settings.Games, settings.Nodes = 10, 100
	result, err := selfplay.Generate(context.Background(), settings, selfplay.Options{Dir: dir, Weights: eval.Material(variant)})
	fmt.Println(result.Games, result.DistinctGames, err)
	// Output: 10 10 <nil>
}
