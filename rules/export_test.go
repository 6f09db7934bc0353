package rules

// ParseFENWithStrayPawns is ParseFEN without its limit on where Pawns stand.
func (v *Variant) ParseFENWithStrayPawns(text string) (Position, error) {
	lenient := *v
	board := rankSpan(0, v.Ranks()-1)
	lenient.pawnSquares = [2]SquareSet{board, board}
	return lenient.ParseFEN(text)
}
