package tune

import (
	"fmt"
	"runtime"

	"github.com/sparchess/spar/internal/splitmix"
)

// A samplePile gathers the batches. The two sets grow from opposite ends of one
// array, whose untouched middle takes no memory.
type samplePile struct {
	all           []sample
	trained, held int // their numbers
	armies        armyList
	seen          map[uint64]bool // the fingerprints of games

	losses                  losses
	unscored, repeatedGames int64
	checksum                uint64
}

func (p *samplePile) add(b *sampleBatch) error {
	const collectEvery = 1 << 20 // samples
	used := p.trained + p.held
	if used+len(b.samples) > len(p.all) {
		return fmt.Errorf("the data has grown past %d positions while it was read", len(p.all))
	}
	if used/collectEvery != (used+len(b.samples))/collectEvery {
		runtime.GC() // or the garbage of reading would grow as large as the array
	}
	for _, game := range b.games {
		if p.admit(game) {
			p.addGame(b, game)
		}
	}
	return nil
}

// admit reports whether a game is new. Different games often share a position
// or two, and a file may hold no more of each.
func (p *samplePile) admit(game sampledGame) bool {
	const leastPositions = 3
	switch {
	case game.end-game.first < leastPositions:
	case p.seen[game.fingerprint]:
		p.repeatedGames++
		return false
	default:
		p.seen[game.fingerprint] = true
	}
	return true
}

func (p *samplePile) addGame(b *sampleBatch, game sampledGame) {
	list := b.samples[game.first:game.end]
	for i := range list {
		s := &list[i]
		if s.crowded() {
			s.setPlace(p.armies.add(b.armies[s.place()]))
		}
		p.checksum = splitmix.Mix(p.checksum + uint64(s.target))
	}
	if game.held {
		p.held += copy(p.all[len(p.all)-p.held-len(list):], list)
	} else {
		p.trained += copy(p.all[p.trained:], list)
	}
	p.losses.start += game.losses.start
	p.losses.evenGuess += game.losses.evenGuess
	p.unscored += game.unscored
	p.checksum += game.fingerprint + uint64(p.held)
}
