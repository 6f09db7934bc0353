package search

import (
	"slices"

	"github.com/sparchess/spar/rules"
)

// Neutral names a switch, 0 or 1, that [ParseOptions] takes beside the adjustable numbers.
// It makes a search depend on the rules alone, and not on how they are written, so
// that games can be compared. Otherwise the order in which moves are generated and
// pieces are numbered decides between moves that look equal.
const Neutral = "neutral"

// shuffle puts moves in an order that looks random, and depends only on them and on
// the occupied squares. Their hash can be undone, so it is sorted in their place.
func shuffle(moves []rules.Move, p *rules.Position) {
	const scale, inverse = 0x9e3779b1, 0x0e8b2f51 // modulo 2³²
	if len(moves) < 2 {
		return
	}
	var salt rules.Move
	for square := range p.Occupied().All() {
		salt = (salt + rules.Move(square)) * scale
	}
	for i, m := range moves {
		moves[i] = (m ^ salt) * scale
	}
	slices.Sort(moves)
	for i, key := range moves {
		moves[i] = key*inverse ^ salt
	}
}

// withoutPawnMoves filters a list of checks. The built-in games overlook some checks
// by Pawns that a custom game finds, so a neutral search spares none from pruning.
func withoutPawnMoves(checks []rules.Move, p *rules.Position) []rules.Move {
	return slices.DeleteFunc(checks, func(m rules.Move) bool { return p.Mover(m).Kind() == rules.Pawn })
}
