package ledger

import (
	"hash/fnv"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/splitmix"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

// A fingerprint is the same for two texts of one game. It is zero for a stub,
// which has too few moves to tell one game from another.
type fingerprint struct {
	start  uint64 // a hash of the position and the first moves
	rest   string // a byte for each later move
	result rules.Result
}

// isCopyOf also knows a game that was adjudicated sooner or later than the other.
func (f fingerprint) isCopyOf(other fingerprint) bool {
	if len(f.rest) == len(other.rest) {
		return f == other
	}
	return strings.HasPrefix(f.rest, other.rest) || strings.HasPrefix(other.rest, f.rest)
}

// seenGames holds fingerprints by their start and their players.
type seenGames map[uint64][]fingerprint

// add reports whether a game is new. The seating tells who played which side.
func (s seenGames) add(game fingerprint, seating uint64) bool {
	if game == (fingerprint{}) {
		return true
	}
	key := game.start ^ splitmix.Mix(seating)
	if slices.ContainsFunc(s[key], game.isCopyOf) {
		return false
	}
	s[key] = append(s[key], game)
	return true
}

// fingerprintOf is told by whole if the game is known to be no stub.
func fingerprintOf(game *pgn.Game, whole bool) fingerprint {
	const (
		stubPlies    = 10 // a game from the usual start that is shorter, and no mate, has been cut
		tellingPlies = 20 // so many moves know a game, in whatever order its book moves came
	)
	moves, fen := game.Unchecked, strings.Fields(game.Tags.Get("FEN"))
	if len(moves) > 0 {
		whole = whole || len(fen) > 0 || len(moves) >= stubPlies || strings.Contains(moves[len(moves)-1], "#")
	}
	if !whole {
		return fingerprint{}
	}
	if played := moves[game.BookPlies:]; len(played) >= tellingPlies {
		moves = played
	}
	// The placement and the turn, since move counters differ between books.
	first := slices.Clone(fen[:min(len(fen), 2)])
	var rest []byte
	for i, move := range moves {
		move = strings.TrimRight(move, "+#!?")
		if i < tellingPlies {
			first = append(first, move)
		} else {
			rest = append(rest, byte(splitmix.Mix(hashOf(move))))
		}
	}
	return fingerprint{hashOf(first...), string(rest), game.Result}
}

func hashOf(words ...string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(strings.Join(words, " "))) // A hash takes anything.
	return hash.Sum64()
}
