package nnue

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/internal/units"
	"github.com/sparchess/spar/rules"
)

// The limits of a shape. In chess, MaxBytes allows a royal bucket for each square at MaxHidden.
const (
	MaxHidden        = 2048
	Lanes            = 16 // divides the size of every hidden layer
	MaxOutputBuckets = 32
	MaxBytes         = 128 << 20 // of the parameters
)

// Shape is all that can be chosen about a network's form.
type Shape struct {
	Hidden int
	// RoyalBuckets, unless it is empty, mirrors each view so that its royal piece is on the left half
	// of the board, which includes a centre file. It holds a bucket for each square of that half, rank
	// by rank from a1. Each bucket has its own weights into the hidden layer.
	RoyalBuckets []int
	// OutputBuckets is how many sets of output weights there are, of which the number of pieces on
	// the board chooses one. 0 stands for 1.
	OutputBuckets int
}

// HasBuckets reports whether the shape has royal buckets, or several outputs.
func (s Shape) HasBuckets() bool { return len(s.RoyalBuckets) > 0 || s.OutputBuckets > 1 }

func (s Shape) buckets() int {
	if len(s.RoyalBuckets) == 0 {
		return 1
	}
	return slices.Max(s.RoyalBuckets) + 1
}

// String returns the shape in words, such as "128 hidden neurons and 8 output buckets".
func (s Shape) String() string {
	hidden, outputs := fmt.Sprintf("%d hidden neurons", s.Hidden), fmt.Sprintf("%d output buckets", s.OutputBuckets)
	royal := fmt.Sprintf("%d royal buckets", s.buckets())
	if s.buckets() == 1 {
		royal = "1 royal bucket"
	}
	switch {
	case !s.HasBuckets():
		return hidden
	case len(s.RoyalBuckets) == 0:
		return hidden + " and " + outputs
	case s.OutputBuckets <= 1:
		return hidden + " and " + royal
	default:
		return hidden + ", " + royal + " and " + outputs
	}
}

// Validate refuses, by the key of its setting, a shape that suits no game.
func (s Shape) Validate() error {
	if s.Hidden < Lanes || s.Hidden > MaxHidden || s.Hidden%Lanes != 0 {
		return setting.Invalid("hidden", "must be a multiple of %d up to %d, not %d", Lanes, MaxHidden, s.Hidden)
	}
	for _, bucket := range s.RoyalBuckets {
		if bucket < 0 || bucket >= len(s.RoyalBuckets) {
			return setting.Invalid("royal_buckets", "must number the buckets from 0, and have no more "+
				"of them than squares, but it has %d in a list of %d", bucket, len(s.RoyalBuckets))
		}
	}
	return setting.Between("output_buckets", cmp.Or(s.OutputBuckets, 1), 1, MaxOutputBuckets)
}

// Dimensions say where each of a network's parameters is. In order, they are a row of Hidden weights for
// each input of each royal bucket, a row of biases, two rows for each output, and a bias for each output.
type Dimensions struct {
	Hidden           int
	Buckets, Outputs int // royal and output buckets, at least one of each
	Rows             int // of a royal bucket: one for each input
	Planes, Plane    int // as in [Inputs]
}

// Row returns the place of an input's first weight.
func (d Dimensions) Row(bucket int, input Input) int { return (bucket*d.Rows + int(input)) * d.Hidden }

// Biases returns the place of the hidden layer's first bias.
func (d Dimensions) Biases() int { return d.Row(d.Buckets, 0) }

// OutputWeights returns the place of an output's first weight. The mover's come first.
func (d Dimensions) OutputWeights(output int) int { return d.Biases() + (1+2*output)*d.Hidden }

// OutputBias returns the place of an output's bias.
func (d Dimensions) OutputBias(output int) int { return d.OutputWeights(d.Outputs) + output }

// Parameters returns how many there are.
func (d Dimensions) Parameters() int { return d.OutputBias(d.Outputs) }

// A Layout is a shape in one game. Evaluation, training and files all follow it.
type Layout struct {
	Dimensions
	Shape  Shape
	Inputs Inputs

	army   int             // the pieces at the start, on the board and in hand; play never adds to them
	royals [2]rules.Square // where they start
}

// NoRoyal stands for the square of a royal piece that has left the board.
const NoRoyal rules.Square = rules.MaxSquares

// NewLayout refuses, by the key of its setting, a shape that does not suit the game.
func NewLayout(v *rules.Variant, shape Shape) (Layout, error) {
	if err := shape.Validate(); err != nil {
		return Layout{}, err
	}
	shape.RoyalBuckets = slices.Clone(shape.RoyalBuckets)
	in := InputsOf(v)
	l := Layout{Shape: shape, Inputs: in, royals: [2]rules.Square{NoRoyal, NoRoyal}}
	l.Dimensions = Dimensions{shape.Hidden, shape.buckets(), max(shape.OutputBuckets, 1), in.Count, in.Planes, in.Plane}
	start := in.variant.Start()
	for _, fact := range start.AppendFacts(nil) {
		if fact.Piece.Kind() != rules.NoKind {
			l.army++
		}
		if fact.Piece.Kind() == rules.Royal {
			l.royals[fact.Piece.Side()] = rules.Square(fact.Place)
		}
	}
	if err := l.checkRoyalBuckets(); err != nil {
		return Layout{}, err
	}
	if bytes := 2 * l.Parameters(); bytes > MaxBytes {
		return Layout{}, setting.Invalid("hidden", "is too large: %s would take %s MiB in %s, over the limit of %d",
			shape, units.Count(bytes>>20), v, MaxBytes>>20)
	}
	return l, nil
}

func (l *Layout) checkRoyalBuckets() error {
	const key = "royal_buckets"
	v, given := l.Inputs.variant, len(l.Shape.RoyalBuckets)
	switch want := l.halfFiles() * v.Ranks(); {
	case given == 0:
		return nil
	case slices.Contains(l.royals[:], NoRoyal):
		return setting.Invalid(key, "needs a game with one royal piece a side, which %s is not", v)
	case v.Info().Asymmetric:
		return setting.Invalid(key, "would mirror the board, but the rules of %s tell left from right", v)
	case given != want:
		return setting.Invalid(key, "must have %d numbers in %s, for files a to %c of each rank, not %d",
			want, v, 'a'+l.halfFiles()-1, given)
	}
	return nil
}

func (l *Layout) halfFiles() int { return (l.Inputs.variant.Files() + 1) / 2 }

// A View is how one player sees the board.
type View struct {
	Bucket   int
	Mirrored bool
}

// View returns that of a player whose royal piece is on a square. NoRoyal counts as the player's own a1.
func (l *Layout) View(viewer rules.Side, royal rules.Square) View {
	list, v := l.Shape.RoyalBuckets, l.Inputs.variant
	if len(list) == 0 {
		return View{}
	}
	if royal == NoRoyal {
		return View{Bucket: list[0]}
	}
	seen := v.Relative(viewer, royal)
	file := min(seen.File(), v.Files()-1-seen.File())
	return View{list[seen.Rank()*l.halfFiles()+file], file != seen.File()}
}

// Output returns the output bucket for a number of pieces on the board. Those in hand
// do not count, since with them the number would never change in a game such as shogi.
func (l *Layout) Output(pieces int) int {
	return min(max(pieces-2, 0)/l.piecesEach(), l.Outputs-1)
}

func (l *Layout) piecesEach() int { return max((l.army+l.Outputs-1)/l.Outputs, 1) }
