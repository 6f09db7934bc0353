package words

import (
	"slices"
	"strings"

	"github.com/sparchess/spar/rules"
)

// A Palace is the three squares by three to which a royal piece is confined, as in xiangqi.
type Palace struct{ Centre rules.Square }

// Has reports whether a square is in the palace.
func (p Palace) Has(square rules.Square) bool {
	files, ranks := square.File()-p.Centre.File(), square.Rank()-p.Centre.Rank()
	return max(files, -files, ranks, -ranks) <= 1
}

// Palaces returns each side's palace, or none.
func Palaces(variant *rules.Variant) []Palace {
	const size = 9
	squares := reach(variant, rules.Royal)
	if len(squares) != size {
		return nil
	}
	for _, centre := range squares {
		if !slices.ContainsFunc(squares, func(s rules.Square) bool { return !Palace{centre}.Has(s) }) {
			return []Palace{{centre}, {variant.Relative(rules.Second, centre)}}
		}
	}
	return nil
}

// RiverBank returns how many ranks lie below a river that runs between ranks, as in xiangqi, or 0.
// A game with palaces has one across its middle if some piece can go that far and no further.
func RiverBank(variant *rules.Variant) int {
	if variant.Ranks()%2 != 0 || Palaces(variant) == nil {
		return 0
	}
	for _, info := range variant.Pieces() {
		furthest := 0
		for _, square := range reach(variant, info.Kind) {
			furthest = max(furthest, square.Rank()+1)
		}
		if furthest == variant.Ranks()/2 && !Palaces(variant)[0].Has(rules.SquareAt(variant.Files()/2, furthest-1)) {
			return furthest
		}
	}
	return 0
}

// reach returns the squares on which the first player can have a kind of piece.
func reach(variant *rules.Variant, kind rules.Kind) (squares []rules.Square) {
	if variant.Piece(kind).Kind == rules.NoKind {
		return nil
	}
	for square := range variant.Squares().All() {
		if variant.CanStand(kind, square) {
			squares = append(squares, square)
		}
	}
	return squares
}

// HasTurnedPieces reports whether pieces promote by turning over, as in shogi. Their letters begin with +.
func HasTurnedPieces(variant *rules.Variant) bool {
	return slices.ContainsFunc(variant.Pieces(), IsTurned)
}

// IsTurned reports whether a piece is the promoted side of another.
func IsTurned(piece rules.PieceInfo) bool { return strings.HasPrefix(piece.Letter, "+") }

// IsGoal reports whether a square is a goal of either side.
func IsGoal(variant *rules.Variant, square rules.Square) bool {
	return variant.Info().Goals[rules.First].Has(square) || variant.Info().Goals[rules.Second].Has(square)
}
