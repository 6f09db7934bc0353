package rules_test

import (
	"fmt"
	"log"

	"github.com/sparchess/spar/rules"
)

// A Quang Trung Rook captures by jumping over its victim.
func Example() {
	variant, err := rules.ParseVariant("quangtrung")
	if err != nil {
		log.Fatal(err)
	}
	position, err := variant.ParseFEN("7k/8/3p4/8/3R4/8/8/K7 w - - 0 1")
	if err != nil {
		log.Fatal(err)
	}
	for _, move := range position.AppendMoves(nil, rules.Noisy) {
		fmt.Println(move, position.SAN(move), "takes on", move.Victim())
	}
	// Output: d4d7 Rxd7 takes on d6
}
