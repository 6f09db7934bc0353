package study_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/study"
)

func Example() {
	chess, err := rules.ParseVariant("chess")
	if err != nil {
		log.Fatal(err)
	}
	settings := study.DefaultSettings()
	settings.Nodes, settings.Games, settings.FirstMoveGames, settings.OddsGames = []int64{100}, 4, 0, 0
	backRank := study.Setup{Weights: eval.Material(chess), FEN: "6k1/5ppp/8/8/8/8/5PPP/R5K1 w - -"}
	result, err := study.Run(context.Background(), settings, study.Options{Setups: []study.Setup{backRank}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Games, "games; best first move:", result.Setups[0].FirstMoves[0].SAN)
	// Output: 4 games; best first move: Ra8#
}
