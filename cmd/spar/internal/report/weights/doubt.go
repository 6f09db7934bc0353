package weights

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/linear"
	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/rules"
)

// ImportNote begins the note of an imported network.
const ImportNote = "Imported from "

// Doubt says why an imported network seems to have been misread, or returns "".
// Its file does not state its layout, and a wrong one shows in its weights.
func Doubt(w *eval.Weights) string {
	if w.Network == nil || !strings.HasPrefix(w.Note, ImportNote) {
		return ""
	}
	if doubt := doubtRoyalBuckets(w); doubt != "" {
		return doubt
	}
	if doubt := doubtValues(linear.Approximate(w)); doubt != "" {
		return doubt + ", so it may have another layout or activation than bullet's examples"
	}
	return ""
}

// doubtValues tests what every trained chess network knows.
func doubtValues(values *eval.Weights) string {
	const rook, queen = rules.Royal - 2, rules.Royal - 1
	worth := func(kind rules.Kind) eval.Score { return words.Worth(values, kind) }
	name := func(kind rules.Kind) string { return values.Variant.Piece(kind).Name }
	compare := func(less, more rules.Kind) string {
		return fmt.Sprintf("it values a %s at %d and a %s at %d", name(less), worth(less), name(more), worth(more))
	}
	if worth(rules.Pawn) <= 0 || worth(queen) < 2*worth(rules.Pawn) {
		return compare(rules.Pawn, queen)
	}
	for kind := rules.Knight; kind <= rook; kind++ {
		if worth(kind) <= worth(rules.Pawn) {
			return compare(rules.Pawn, kind)
		}
		if worth(kind) >= worth(queen) {
			return compare(kind, queen)
		}
	}
	for i, term := range eval.Terms(values.Variant) {
		tempo := (values.Values[i].Middlegame + values.Values[i].Endgame) / 2
		if term.Group == eval.Tempo && max(tempo, -tempo) > worth(rules.Knight) {
			return fmt.Sprintf("it values the move at %d and a %s at %d",
				tempo, name(rules.Knight), worth(rules.Knight))
		}
	}
	return ""
}

// doubtRoyalBuckets looks for a list that is not the one of the training. A side's own
// royal piece on a square is trained in that square's bucket alone, so that row stands out.
func doubtRoyalBuckets(w *eval.Weights) string {
	l, parameters := w.Network.Layout(), w.Network.Parameters()
	for s := range w.Variant.Squares().All() {
		input := l.Inputs.Piece(rules.First, rules.PieceOf(rules.First, rules.Royal), s)
		switch trained, view := outstandingBucket(l.Dimensions, parameters, input), l.View(rules.First, s); {
		case trained < 0:
		case view.Mirrored:
			return fmt.Sprintf("it has learnt from its own king on %s, so it was trained without mirroring", s)
		case trained != view.Bucket:
			return fmt.Sprintf("it was trained with %s in royal bucket %d, and the list has it in %d",
				s, trained, view.Bucket)
		}
	}
	return ""
}

// outstandingBucket returns the one whose row for an input is far from all the others', or -1.
func outstandingBucket(d nnue.Dimensions, parameters []int16, input nnue.Input) int {
	const leastBuckets, margin = 3, 3
	if d.Buckets < leastBuckets {
		return -1
	}
	distances, weights := make([]int, d.Buckets), make([]int, d.Buckets)
	for neuron := range d.Hidden {
		for bucket := range weights {
			weights[bucket] = int(parameters[d.Row(bucket, input)+neuron])
		}
		median := slices.Sorted(slices.Values(weights))[d.Buckets/2]
		for bucket, weight := range weights {
			distances[bucket] += max(weight-median, median-weight)
		}
	}
	sorted := slices.Sorted(slices.Values(distances))
	// Rounding alone can move each weight by one.
	if sorted[d.Buckets-1] <= margin*(sorted[d.Buckets-2]+d.Hidden) {
		return -1
	}
	return slices.Index(distances, sorted[d.Buckets-1])
}
