package fit

import "github.com/sparchess/spar/internal/distinct"

// A gameCounter tells how much independent evidence a corpus holds.
type gameCounter struct {
	// RepeatedGames counts those that were left out, since each repeats an earlier one.
	RepeatedGames int64

	fingerprints                 map[uint64]struct{}
	games, structures, positions distinct.Counter
}

// admit counts a game, and reports whether it is new.
func (c *gameCounter) admit(g *game) bool {
	// Different games often share a position or two, and a file may hold no more of each.
	const leastSteps = 2
	const capacity = 1 << 16
	if c.fingerprints == nil {
		c.fingerprints = map[uint64]struct{}{}
		c.games.Capacity, c.structures.Capacity, c.positions.Capacity = capacity, capacity, capacity
	}
	if g.steps >= leastSteps {
		if _, repeats := c.fingerprints[g.fingerprint]; repeats {
			c.RepeatedGames++
			return false
		}
		c.fingerprints[g.fingerprint] = struct{}{}
	}
	c.games.Add(g.Game)
	c.structures.Add(g.Structure)
	c.positions.Add(g.Position)
	return true
}

// Games returns their number. A game counts once even if its positions came apart.
func (c *gameCounter) Games() int64 { return c.games.Count() }

// LeastRidge returns the weakest ridge that suits positions whose games are not known.
//
// Cross-validation cannot tell, since it then judges a fit by positions of the games that
// it learnt from. But positions that share a structure mostly share a game, so their number
// shows how many times over the data repeats each result. Whole games have about five
// positions to a structure, and a ridge of about 27 then does what 1 does for named games.
func (c *gameCounter) LeastRidge() float64 { return c.ridgeFor(c.structures.Added) }

// EstimateRidge is LeastRidge for a fit that should neither overfit nor hold back. It counts
// equal positions once, since those mostly come from different games.
func (c *gameCounter) EstimateRidge() float64 { return max(c.ridgeFor(c.positions.Count()), 1) }

func (c *gameCounter) ridgeFor(positions int64) float64 {
	const perSharer, most = 7, 81
	sharers := float64(positions)/float64(max(c.structures.Count(), 1)) - 1
	return min(perSharer*sharers, most)
}
