package rating_test

import (
	"fmt"

	"github.com/sparchess/spar/selfplay/rating"
)

func Example() {
	tally := rating.Tally{Pentanomial: rating.Pentanomial{120, 441, 787, 516, 166}}

	estimate := tally.Estimate()
	fmt.Printf("Elo %.1f ± %.1f\n", *estimate.Elo, *estimate.Elo95)

	llr, verdict := rating.NewSPRT(0, 5).Test(tally)
	fmt.Printf("LLR %.2f: %s\n", llr, verdict)
	// Output:
	// Elo 14.3 ± 7.7
	// LLR 2.92: inconclusive
}
