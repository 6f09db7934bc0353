package rating

import (
	"hash/fnv"
	"strings"

	"github.com/sparchess/spar/rules/pgn"
)

// fingerprintOf is the same for two texts of one game. It is zero for a stub,
// which has too few moves to tell one game from another. Whole is set if the
// game is known to be no stub.
func fingerprintOf(game *pgn.Game, whole bool) uint64 {
	const (
		stubPlies    = 10 // a game from the usual start that is shorter, and no mate, has been cut
		tellingPlies = 20 // so many moves know a game, in whatever order its book moves came
	)
	moves, fen := game.Unchecked, strings.Fields(game.Tags.Get("FEN"))
	if len(moves) > 0 {
		whole = whole || len(fen) > 0 || len(moves) >= stubPlies || strings.Contains(moves[len(moves)-1], "#")
	}
	if !whole {
		return 0
	}
	if played := moves[game.BookPlies:]; len(played) >= tellingPlies {
		moves = played
	}
	// The placement and the turn, since move counters differ between books.
	words := append([]string{game.Result.String()}, fen[:min(len(fen), 2)]...)
	for _, move := range moves {
		words = append(words, strings.TrimRight(move, "+#!?"))
	}
	return hashOf(words...)
}

func hashOf(words ...string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(strings.Join(words, " "))) // A hash takes anything.
	return hash.Sum64()
}
