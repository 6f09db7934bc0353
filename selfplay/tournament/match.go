package tournament

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/history"
	"github.com/sparchess/spar/selfplay/rating"
)

// LLRPoint is an SPRT's log-likelihood ratio after some games of one pairing.
type LLRPoint struct {
	Games int     `json:"games"`
	LLR   float64 `json:"llr"`
}

// maxPathPoints is enough to draw a test's path, however long it runs.
const maxPathPoints = 512

// match is the score of one pairing, for the engine that first moves first.
type match struct {
	pairs             rating.Tally
	forfeits, repeats int
	course            *course // nil without a test, or before the first pair
}

// course is how a pairing's test has gone.
type course struct {
	// verdict, once decided, stands, though the pairing plays on until the others have theirs.
	verdict rating.Verdict
	// last is the test's latest point, and path an evenly spaced sample of its points.
	last LLRPoint
	path []LLRPoint
	// unforfeited counts the pairs that hold no forfeit, and note is set if they
	// did not give the verdict when it came.
	unforfeited rating.Tally
	note        string
}

func (m *match) decided() bool { return m.course != nil && m.course.verdict.Decided() }

// add counts a pair, and returns the verdict if that has just decided the test.
func (m *match) add(first, second outcome, test *rating.SPRT) rating.Verdict {
	m.pairs.AddPair(first.result.Score(), 1-second.result.Score())
	if test == nil || m.decided() {
		return ""
	}
	if m.course == nil {
		m.course = &course{}
	}
	c := m.course
	if !first.forfeited && !second.forfeited {
		c.unforfeited.AddPair(first.result.Score(), 1-second.result.Score())
	}
	c.last.Games = m.pairs.Games()
	c.last.LLR, c.verdict = test.Test(m.pairs)
	c.samplePath()
	if !c.verdict.Decided() {
		return ""
	}
	if llr, without := test.Test(c.unforfeited); without != c.verdict {
		pairs := m.pairs.Pentanomial.Pairs()
		c.note = fmt.Sprintf("forfeits decided the verdict: "+
			"%d of its %d pairs hold one, and the rest give an LLR of %.2f",
			pairs-c.unforfeited.Pentanomial.Pairs(), pairs, llr)
	}
	return c.verdict
}

func (c *course) samplePath() {
	c.path = history.Append(c.path, c.last, maxPathPoints, func(p LLRPoint) int64 { return int64(p.Games) })
}

// fullPath returns the sampled path, ending with the latest point.
func (m *match) fullPath() []LLRPoint {
	c := m.course
	switch {
	case c == nil:
		return nil
	case len(c.path) > 0 && c.path[len(c.path)-1] == c.last:
		return c.path
	}
	return append(slices.Clip(c.path), c.last)
}

func (m *match) pairing(a, b string, test *rating.SPRT) rating.Pairing {
	pairing := rating.NewPairing(a, b, m.pairs, test)
	pairing.Forfeits, pairing.Repeats = m.forfeits, m.repeats
	if m.decided() {
		pairing.AllowForStopping()
		pairing.LLR, pairing.Verdict = new(m.course.last.LLR), m.course.verdict
		pairing.Note = strings.Trim(m.course.note+"; "+pairing.Note, "; ")
	}
	return pairing
}
