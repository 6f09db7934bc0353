package trace

import (
	"cmp"
	"math"
	"slices"
)

// An Audit looks for terms whose counts move with the rest of the score. A trace
// that is right leaves a rest that no term can explain.
type Audit struct {
	terms    []Term
	evidence []evidence // by term
}

// evidence has the sums for regressing the rest on a term's middlegame and
// endgame counts, over the positions in which it counts.
type evidence struct {
	mm, me, ee, mr, er, rr float64
	positions, games       int
	lastGame               uint64
}

// NewAudit returns an empty audit of some terms.
func NewAudit(terms []Term) *Audit { return &Audit{terms, make([]evidence, len(terms))} }

// Add takes a position. Those of one game are to come together.
func (a *Audit) Add(game uint64, answer Answer) {
	for _, c := range answer.Counts {
		middlegame := c.Times * answer.Phase
		endgame := c.Times * (1 - answer.Phase) * answer.scaleOf(&a.terms[c.Term])
		t := &a.evidence[c.Term]
		t.mm += middlegame * middlegame
		t.me += middlegame * endgame
		t.ee += endgame * endgame
		t.mr += middlegame * answer.Rest
		t.er += endgame * answer.Rest
		t.rr += answer.Rest * answer.Rest
		t.positions++
		if t.games == 0 || game != t.lastGame {
			t.games++
			t.lastGame = game
		}
	}
}

// A Suspect is a term that explains much of the rest where it counts.
type Suspect struct {
	Term int
	// Slope is the rest's change for each count, over all phases.
	Slope float64
	// Share is the part of the rest's squares that the term explains.
	Share float64
}

// Suspects lists the terms that explain most first.
func (a *Audit) Suspects() (suspects []Suspect) {
	const (
		// Terms that are left out of a trace go with those in it, but loosely.
		leastShare = 0.4
		// Chance explains a share of about 2 over the games.
		leastShareTimesGames = 20
		// Less than this is what rounding leaves.
		leastSize = 1.5
	)
	for term, t := range a.evidence {
		// The pull toward zero settles a term that counts in one phase alone.
		pull := 1e-9 * (t.mm + t.ee)
		mm, ee := t.mm+pull, t.ee+pull
		explained := (t.mr*t.mr*ee - 2*t.mr*t.er*t.me + t.er*t.er*mm) / (mm*ee - t.me*t.me)
		share, size := explained/t.rr, math.Sqrt(explained/float64(t.positions))
		if share >= leastShare && share*float64(t.games) >= leastShareTimesGames && size >= leastSize {
			suspects = append(suspects, Suspect{term, (t.mr + t.er) / (t.mm + 2*t.me + t.ee), share})
		}
	}
	slices.SortStableFunc(suspects, func(x, y Suspect) int {
		return cmp.Compare(y.Share*a.evidence[y.Term].rr, x.Share*a.evidence[x.Term].rr)
	})
	return suspects
}
