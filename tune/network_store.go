package tune

import (
	"fmt"
	"runtime"

	"github.com/sparchess/spar/internal/splitmix"
)

// A sampleStore gathers the batches. The two sets grow from opposite ends of one
// array, whose untouched middle takes no memory.
type sampleStore struct {
	all           []sample
	trained, held int // their numbers
	facts         factList
	seen          map[uint64]bool // the fingerprints of games

	losses                  losses
	unscored, repeatedGames int64
	checksum                uint64
}

func (st *sampleStore) add(b *sampleBatch) error {
	const collectEvery = 1 << 20 // samples
	used := st.trained + st.held
	if used+len(b.samples) > len(st.all) {
		return fmt.Errorf("the data has grown past %d positions while it was read", len(st.all))
	}
	if used/collectEvery != (used+len(b.samples))/collectEvery {
		runtime.GC() // or the garbage of reading would grow as large as the array
	}
	for _, game := range b.games {
		if st.admit(game) {
			st.addGame(b, game)
		}
	}
	return nil
}

// admit reports whether a game is new. Different games often share a position
// or two, and a file may hold no more of each.
func (st *sampleStore) admit(game sampledGame) bool {
	const leastPositions = 3
	switch {
	case game.end-game.first < leastPositions:
	case st.seen[game.fingerprint]:
		st.repeatedGames++
		return false
	default:
		st.seen[game.fingerprint] = true
	}
	return true
}

func (st *sampleStore) addGame(b *sampleBatch, game sampledGame) {
	list := b.samples[game.first:game.end]
	for i := range list {
		s := &list[i]
		if s.crowded() {
			first, count := s.place()
			s.setPlace(st.facts.add(b.facts[first:][:count]), count)
		}
		st.checksum = splitmix.Mix(st.checksum + uint64(s.target))
	}
	if game.held {
		st.held += copy(st.all[len(st.all)-st.held-len(list):], list)
	} else {
		st.trained += copy(st.all[st.trained:], list)
	}
	st.losses.start += game.losses.start
	st.losses.evenGuess += game.losses.evenGuess
	st.unscored += game.unscored
	st.checksum += game.fingerprint + uint64(st.held)
}
