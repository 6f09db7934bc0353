package game

import "github.com/sparchess/spar/rules"

// canWin reports whether any series of legal moves could win the game for side,
// as far as the material tells. Only in chess can it tell: in the other games
// stalemate loses, so a lone royal piece can still win.
func canWin(position *rules.Position, side rules.Side) bool {
	variant := position.Variant()
	if variant.Base().String() != "chess" {
		return true
	}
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
