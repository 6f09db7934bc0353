package sparse

import (
	"slices"

	"github.com/sparchess/spar/tune/internal/triangle"
)

// cell is the curvature between two terms: middlegame with middlegame,
// middlegame with endgame, and endgame with endgame.
type cell struct{ middlegame, mixed, endgame float64 }

// Curvature sums the Gauss-Newton approximation to the loss's second derivatives,
// between any two parameters of one group.
type Curvature struct {
	Layout *Layout
	Loss   Loss
	Seats  []Seat             // by term
	Sums   []*triangle.Matrix // by group
}

// A Seat is the place of a term's two weights: one parameter, or two neighbours.
// Terms may share a seat.
type Seat struct {
	Group               uint16 // counted from 1; 0 is none
	Middlegame, Endgame uint16
}

// stripeWidth is enough parameters that one adder's reads seldom fetch another's cells.
const stripeWidth = 256

// An Adder adds positions to some cells of a curvature. Two counts last through
// many positions, so their product is added once, when either of them changes.
//
// The seats are dealt into as many stripes as there are adders. A cell belongs
// to the adder whose number is the sum of its two stripes.
type Adder struct {
	*Curvature
	worker  *Worker
	sitters []sitter // by term

	before [blockPositions + 1]cell // the sum over the positions before each
	now    uint16                   // the position that the counts are changing to
	active [][]spell                // by stripe
	place  []int                    // by first sitter: 1 + its index in active, or 0
}

type sitter struct {
	first           uint16 // of the terms that share its seat
	stripe, partner uint8  // the adder has the cells between these
}

// A spell is the count that a seat has had since some position.
type spell struct {
	Seat
	term, since uint16
	count       float32
}

// Adder returns one of several adders, each of which must be given every block.
// They may run at once, and the sum does not depend on their number.
func (c *Curvature) Adder(part, parts int) *Adder {
	a := &Adder{Curvature: c, worker: NewWorker(c.Layout), active: make([][]spell, parts), place: make([]int, len(c.Seats))}
	seated := map[Seat]sitter{}
	for term, seat := range c.Seats {
		if _, taken := seated[seat]; !taken {
			stripe := int(seat.Middlegame/stripeWidth) % parts
			seated[seat] = sitter{uint16(term), uint8(stripe), uint8((part + parts - stripe) % parts)}
		}
		a.sitters = append(a.sitters, seated[seat])
	}
	return a
}

// Add adds the positions of b, at the weights in table.
func (a *Adder) Add(b *Block, table Table) {
	a.sumBends(b, table)
	a.now = 0
	extras := b.extras
	for i, q := range b.quads {
		if b.marks[i]&beginsChain != 0 {
			a.endAll()
		}
		for _, s := range q {
			if f := a.Layout.features[s/2]; f.Count != 0 {
				a.change(f.Term, float32(f.Count))
			}
		}
		if b.marks[i]&endsPosition != 0 {
			extras = a.pass(extras)
		}
	}
	a.endAll()
}

func (a *Adder) sumBends(b *Block, table Table) {
	for i, pair := range a.worker.forward(b, table) {
		share := middlegameShare(b.phases[i])
		p := Sigmoid(pair.taper(share))
		bend := p * (1 - p)
		if a.Loss == SquaredError {
			bend *= 2 * bend
		}
		sum := &a.before[i]
		a.before[i+1] = cell{sum.middlegame + bend*share*share, sum.mixed + bend*share*(1-share), sum.endgame + bend*(1-share)*(1-share)}
	}
}

// pass leaves the current position, whose extras last no longer. It returns the later ones.
func (a *Adder) pass(extras []extra) []extra {
	n := 0
	for ; n < len(extras) && extras[n].position == a.now; n++ {
		a.change(extras[n].term, extras[n].count)
	}
	a.now++
	for _, e := range extras[:n] {
		a.change(e.term, -e.count)
	}
	return extras[n:]
}

// change ends the spell of a term's seat, and begins another unless the count is then 0.
func (a *Adder) change(term uint16, step float32) {
	if a.Seats[term].Group == 0 {
		return
	}
	next := spell{a.Seats[term], a.sitters[term].first, a.now, step}
	active := &a.active[a.sitters[term].stripe]
	if place := a.place[next.term]; place != 0 {
		ended, last := (*active)[place-1], (*active)[len(*active)-1]
		(*active)[place-1], a.place[last.term] = last, place
		*active = (*active)[:len(*active)-1]
		a.end(ended)
		next.count += ended.count
	}
	if next.count != 0 {
		*active = append(*active, next)
		a.place[next.term] = len(*active)
	}
}

func (a *Adder) endAll() {
	for stripe, active := range a.active {
		for i, s := range slices.Backward(active) {
			a.active[stripe] = active[:i]
			a.end(s)
		}
	}
}

// end adds the products of a spell that has left active with itself and those that remain.
func (a *Adder) end(s spell) {
	a.place[s.term] = 0
	sitter := a.sitters[s.term]
	a.addProducts(s, a.active[sitter.partner])
	if sitter.partner == sitter.stripe {
		a.addProducts(s, []spell{s})
	}
}

func (a *Adder) addProducts(s spell, others []spell) {
	rows, now := a.Sums[s.Group-1].Rows, a.before[a.now]
	for _, other := range others {
		_, since := inOrder(s.since, other.since)
		if other.Group != s.Group || since == int(a.now) {
			continue
		}
		then, times := &a.before[since], float64(s.count)*float64(other.count)
		middlegame, middlegameRow := inOrder(s.Middlegame, other.Middlegame)
		endgame, endgameRow := inOrder(s.Endgame, other.Endgame)
		middlegames, endgames, mixed := rows[middlegameRow], rows[endgameRow], times*(now.mixed-then.mixed)
		middlegames[middlegame] += times * (now.middlegame - then.middlegame)
		middlegames[endgame] += mixed
		endgames[middlegame] += mixed
		endgames[endgame] += times * (now.endgame - then.endgame)
	}
}

// inOrder has no branch to mispredict, as min and max have when they make an index.
func inOrder(a, b uint16) (low, high int) {
	gap := int(a) - int(b)
	gap &= gap >> 63
	return int(b) + gap, int(a) - gap
}
