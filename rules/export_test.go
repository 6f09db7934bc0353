package rules

import "github.com/sparchess/spar/internal/gamefile"

// ParseFENWithStrayPawns is ParseFEN without its limit on where Pawns stand.
func (v *Variant) ParseFENWithStrayPawns(text string) (Position, error) {
	lenient := *v
	board := rankSpan(0, v.Ranks()-1)
	lenient.pawnSquares = [2]SquareSet{board, board}
	return lenient.ParseFEN(text)
}

// CompileUnlisted is ParseRules for a game that need not be kept.
func CompileUnlisted(text []byte) (*Variant, error) {
	rules, err := gamefile.Parse("game", text, gamefile.LatestRevision)
	if err != nil {
		return nil, err
	}
	return compile(rules)
}
