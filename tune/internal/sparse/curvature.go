package sparse

import (
	"slices"

	"gonum.org/v1/gonum/mat"
)

// cell is the curvature between two terms: middlegame with middlegame,
// middlegame with endgame, and endgame with endgame.
type cell struct{ middlegame, mixed, endgame float64 }

// Curvature sums the Gauss-Newton approximation to the loss's second derivatives,
// between any two parameters of one group.
type Curvature struct {
	Layout  *Layout
	Loss    Loss
	Indices []Index         // by term
	Sums    []*mat.SymDense // by group
}

// An Index has the rows of a term's two weights: one parameter, or two neighbours.
// Terms may share an index.
type Index struct {
	Group               uint16 // counted from 1; 0 is none
	Middlegame, Endgame uint16
}

// stripeWidth is enough parameters that one adder's reads seldom fetch another's cells.
const stripeWidth = 256

// An Adder adds positions to some cells of a curvature. Two counts last through
// many positions, so their product is added once, when either of them changes.
//
// The indices are dealt into as many stripes as there are adders. A cell belongs
// to the adder whose number is the sum of its two stripes.
type Adder struct {
	*Curvature
	worker  *Worker
	stripes []striping // by term

	before [blockPositions + 1]cell // the sum over the positions before each
	now    uint16                   // the position that the counts are changing to
	active [][]run                  // by stripe
	place  []int                    // by first term: 1 + its index in active, or 0
}

// A striping says which of a term's cells an adder has.
type striping struct {
	first           uint16 // of the terms that share its index
	stripe, partner uint8  // the adder has the cells between these
}

// A run is the count that an index has had since some position.
type run struct {
	Index
	term, since uint16
	count       float32
}

// Adder returns one of several adders, each of which must be given every block.
// They may run at once, and the sum does not depend on their number.
func (c *Curvature) Adder(part, parts int) *Adder {
	a := &Adder{
		Curvature: c, worker: NewWorker(c.Layout),
		active: make([][]run, parts), place: make([]int, len(c.Indices)),
	}
	byIndex := map[Index]striping{}
	for term, index := range c.Indices {
		if _, known := byIndex[index]; !known {
			stripe := int(index.Middlegame/stripeWidth) % parts
			byIndex[index] = striping{uint16(term), uint8(stripe), uint8((part + parts - stripe) % parts)}
		}
		a.stripes = append(a.stripes, byIndex[index])
	}
	return a
}

// Add adds the positions of b, at the weights in table.
func (a *Adder) Add(b *Block, table Table) {
	a.sumCurvatures(b, table)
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

func (a *Adder) sumCurvatures(b *Block, table Table) {
	for i, pair := range a.worker.forward(b, table) {
		middlegame, endgame := b.shares(i)
		p := Sigmoid(pair.taper(middlegame))
		curvature := p * (1 - p)
		if a.Loss == SquaredError {
			curvature *= 2 * curvature
		}
		sum := &a.before[i]
		a.before[i+1] = cell{
			middlegame: sum.middlegame + curvature*middlegame*middlegame,
			mixed:      sum.mixed + curvature*middlegame*endgame,
			endgame:    sum.endgame + curvature*endgame*endgame,
		}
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

// change ends the run of a term's index, and begins another unless the count is then 0.
func (a *Adder) change(term uint16, step float32) {
	if a.Indices[term].Group == 0 {
		return
	}
	next := run{a.Indices[term], a.stripes[term].first, a.now, step}
	active := &a.active[a.stripes[term].stripe]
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

// end adds the products of a run that has left active with itself and those that remain.
func (a *Adder) end(s run) {
	a.place[s.term] = 0
	own := a.stripes[s.term]
	a.addProducts(s, a.active[own.partner])
	if own.partner == own.stripe {
		a.addProducts(s, []run{s})
	}
}

func (a *Adder) addProducts(s run, others []run) {
	sums, now := a.Sums[s.Group-1].RawSymmetric(), a.before[a.now]
	for _, other := range others {
		_, since := inOrder(s.since, other.since)
		if other.Group != s.Group || since == int(a.now) {
			continue
		}
		then, times := &a.before[since], float64(s.count)*float64(other.count)
		middlegameRow, middlegame := inOrder(s.Middlegame, other.Middlegame)
		endgameRow, endgame := inOrder(s.Endgame, other.Endgame)
		middlegames, endgames := sums.Data[middlegameRow*sums.Stride:], sums.Data[endgameRow*sums.Stride:]
		// Of a tapered term's product with itself, one mixed cell lies below the diagonal, where nothing reads it.
		mixed := times * (now.mixed - then.mixed)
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
