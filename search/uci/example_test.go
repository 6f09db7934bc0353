package uci_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search/uci"
)

func ExampleServe() {
	chess, err := rules.ParseVariant("chess")
	if err != nil {
		panic(err)
	}
	config := uci.Config{
		Name:    "Example",
		Variant: chess,
		LoadWeights: func(_ string, variant *rules.Variant) (*eval.Weights, error) {
			return eval.Material(variant), nil
		},
	}
	commands := strings.NewReader("position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\ngo depth 3\n")
	var answer strings.Builder
	if err := uci.Serve(context.Background(), commands, &answer, config); err != nil {
		panic(err)
	}
	_, move, _ := strings.Cut(answer.String(), "bestmove ")
	fmt.Print(move)
	// Output: a1a8
}
