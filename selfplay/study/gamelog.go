package study

import (
	"github.com/sparchess/spar/internal/splitmix"
	"github.com/sparchess/spar/selfplay/internal/game"
)

// spentAfter is how many repeats in a row show that the openings can give no new game.
const spentAfter = 200

// gameLog knows the games of one experiment, so that each counts once.
type gameLog struct {
	// Played counts each player's games, and Stale the repeats that they end with.
	Played []int64         `json:"played"`
	Stale  []int64         `json:"stale"`
	Seen   map[uint64]bool `json:"seen"` // by mixed fingerprint
}

// newGameLog returns a log in which the first player has played so many games.
func newGameLog(players int, played int64) *gameLog {
	log := &gameLog{Played: make([]int64, players), Stale: make([]int64, players), Seen: map[uint64]bool{}}
	log.Played[0] = played
	return log
}

// isNew logs a player's next game, and reports whether it repeats no other.
func (l *gameLog) isNew(player int, record *game.Record) bool {
	key := splitmix.Mix(record.Fingerprint())
	l.Played[player]++
	if l.Seen[key] {
		l.Stale[player]++
		return false
	}
	l.Seen[key], l.Stale[player] = true, 0
	return true
}

func (l *gameLog) isSpent(player int) bool { return l.Stale[player] >= spentAfter }

func (l *gameLog) games() (games int64) {
	for _, played := range l.Played {
		games += played
	}
	return games
}
