package labelled

import "github.com/sparchess/spar/rules"

// A mateCheck detects mates that are negated whenever the second player is to move,
// among other scores that are sound.
type mateCheck struct {
	// A step agrees if its two scores have one sign. Both are mates, or neither is.
	mateSteps, otherSteps agreement
	// Mates that stand alone are held against the result, by the player to move.
	byResult [2]agreement
}

func (c *mateCheck) step(last, next viewedRow) {
	product := float32(last.sign * next.sign)
	switch {
	case !last.score.IsDecisive() && !next.score.IsDecisive():
		c.otherSteps.add(product)
	case !last.score.IsDecisive() || !next.score.IsDecisive():
	// Weak players may miss mates in turn, but those do not count down.
	case product > 0 || next.score.Plies() < last.score.Plies():
		c.mateSteps.add(product)
	}
}

func (c *mateCheck) merge(other *mateCheck) {
	c.mateSteps = c.mateSteps.plus(other.mateSteps)
	c.otherSteps = c.otherSteps.plus(other.otherSteps)
	for side := range c.byResult {
		c.byResult[side] = c.byResult[side].plus(other.byResult[side])
	}
}

// fails is told how the other lone scores agree with their results.
func (c *mateCheck) fails(othersByResult [2]agreement) bool {
	const fewestFlips, fewestSound = 4, 10
	isSound := func(others agreement) bool { return others.with >= fewestSound+2*others.against }
	inGames := c.mateSteps.against >= fewestFlips+c.mateSteps.with && isSound(c.otherSteps)
	inLoneRows := splitsBySide(c.byResult) && isSound(othersByResult[rules.Second])
	return inGames || inLoneRows
}
