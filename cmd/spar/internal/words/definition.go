package words

import (
	"sync"

	"github.com/sparchess/spar/internal/gamefile"
	"github.com/sparchess/spar/rules"
)

// definitions holds each game's definition once it has been asked for.
var definitions sync.Map

// definition returns the details of a game's rules, which [rules.Info] leaves out. That of
// a built-in game has only its goal, at which a piece wins unless it is captured.
func definition(variant *rules.Variant) *gamefile.Game {
	if known, ok := definitions.Load(variant); ok {
		return known.(*gamefile.Game)
	}
	game, err := gamefile.Parse(variant.String(), []byte(variant.Definition().Rules), gamefile.FirstRevision)
	if err != nil {
		game = &gamefile.Game{Endings: gamefile.Endings{Goal: &gamefile.Goal{Count: 1, UnlessCaptured: true}}}
	}
	definitions.Store(variant, game)
	return game
}

// IsRoyal reports whether a kind of piece can be in check.
func IsRoyal(variant *rules.Variant, info rules.PieceInfo) bool {
	piece := definition(variant).Piece(info.Name)
	return info.Kind == rules.Royal || piece != nil && piece.Role == gamefile.Royal
}
