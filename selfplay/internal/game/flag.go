package game

import (
	"github.com/sparchess/spar/rules"
)

// canWin reports whether any series of legal moves could win the game for side,
// as far as the material tells. Where stalemate loses, even a bare royal piece can win.
func canWin(position *rules.Position, side rules.Side) bool {
	if position.Variant().Base().String() == "chess" {
		return canMate(position, side)
	}
	for square := range position.Occupied().All() {
		if piece := position.At(square); piece.Side() == side && piece.Kind() != rules.Royal {
			return true
		}
	}
	return !position.Variant().Info().BareRoyalCannotWin
}

// canMate is canWin for chess.
func canMate(position *rules.Position, side rules.Side) bool {
	variant := position.Variant()
	var count [2]map[byte]int // by side and letter
	count[side], count[side.Other()] = map[byte]int{}, map[byte]int{}
	var bishopColours [2]bool
	for square := range rules.Square(64) {
		if piece := position.At(square); piece != rules.NoPiece && piece.Kind() != rules.Royal {
			letter := variant.Piece(piece.Kind()).Letter[0]
			count[piece.Side()][letter]++
			if letter == 'B' {
				bishopColours[(square.File()+square.Rank())%2] = true
			}
		}
	}
	// A minor piece mates only a King that its own men hem in.
	switch own, other := count[side], count[side.Other()]; {
	case len(own) == 0:
		return false
	case len(own) == 1 && own['N'] == 1:
		return other['P']+other['N']+other['B']+other['R'] > 0
	case len(own) == 1 && own['B'] > 0:
		return bishopColours[0] && bishopColours[1] || other['P']+other['N'] > 0
	}
	return true
}
