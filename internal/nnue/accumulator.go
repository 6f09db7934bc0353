package nnue

import "github.com/sparchess/spar/rules"

// An accumulator is what a network keeps of a position.
type accumulator struct {
	sums []int16 // of the hidden layer, for both sides, in alternating blocks of Lanes
	buckets
}

// buckets are those that a position chooses. They stay zero in a network without any.
type buckets struct {
	start  rowPair // of each side's royal bucket
	views  [2]view
	pieces uint8 // on the board
}

// A view is twice the bucket of a [View], plus one if it is mirrored.
type view uint8

func packView(v View) view {
	if v.Mirrored {
		return view(2*v.Bucket + 1)
	}
	return view(2 * v.Bucket)
}

func (n *Network) factsFor(b *buckets) *factTable { return n.facts[b.views[0]&1|b.views[1]&1<<1] }

// follow brings the buckets up to date with a change.
func (n *Network) follow(b *buckets, removed, added []rules.Fact) {
	for _, fact := range removed {
		if onBoard(fact) {
			b.pieces--
		}
		if fact.Piece.Kind() == rules.Royal {
			n.placeRoyal(b, fact.Piece.Side(), NoRoyal)
		}
	}
	for _, fact := range added {
		if onBoard(fact) {
			b.pieces++
		}
		if fact.Piece.Kind() == rules.Royal {
			n.placeRoyal(b, fact.Piece.Side(), rules.Square(fact.Place))
		}
	}
}

func (n *Network) placeRoyal(b *buckets, side rules.Side, s rules.Square) {
	b.views[side&1] = n.views[side&1][s]
	b.start = pairOf(n.bucketStart(int(b.views[0]/2)), n.bucketStart(int(b.views[1]/2)))
}

// fill works out an accumulator from scratch, and returns its score.
func (n *Network) fill(a *accumulator, facts []rules.Fact, lead int, turn rules.Side) rules.Centipawns {
	a.buckets = buckets{}
	if n.bucketed {
		n.placeRoyal(&a.buckets, rules.First, NoRoyal)
		n.placeRoyal(&a.buckets, rules.Second, NoRoyal)
		n.follow(&a.buckets, nil, facts)
	}
	for block := 0; block < len(a.sums); block += Lanes {
		copy(a.sums[block:][:Lanes], n.biases()[block/(2*Lanes)*Lanes:])
	}
	n.changeLead(a, a, 0, lead, turn)
	return n.play(a, a, nil, facts, turn)
}

// play writes the sums of previous, changed, to next, and scores them. It takes the rows
// of previous's views, so a side's sums are wrong if its view has changed.
func (n *Network) play(next, previous *accumulator, removed, added []rules.Fact, turn rules.Side) rules.Centipawns {
	facts, start := n.factsFor(&previous.buckets), previous.start
	for {
		s := step{add: start, remove: start, removeToo: start, rows: 2}
		if len(added) > 0 {
			s.add += facts.of(added[0])
		}
		if len(removed) > 0 {
			s.remove += facts.of(removed[0])
		}
		if len(removed) > 1 {
			s.removeToo, s.rows = start+facts.of(removed[1]), 3
		}
		if len(added) > 1 {
			s.addToo, s.rows = start+facts.of(added[1]), 4
		}
		score := n.apply(next, previous, &s, turn)
		if len(added) <= 2 && len(removed) <= 2 {
			return score
		}
		previous, added, removed = next, added[min(len(added), 2):], removed[min(len(removed), 2):]
	}
}

// changeLead is play for a change in the first player's lead.
func (n *Network) changeLead(next, previous *accumulator, from, to int, turn rules.Side) rules.Centipawns {
	s := step{add: previous.start + n.lead(to), remove: previous.start + n.lead(from), rows: 2}
	return n.apply(next, previous, &s, turn)
}

// keep is play for no change.
func (n *Network) keep(next, previous *accumulator, turn rules.Side) rules.Centipawns {
	return n.apply(next, previous, &step{rows: 2}, turn)
}

func (n *Network) apply(next, previous *accumulator, s *step, turn rules.Side) rules.Centipawns {
	out := n.outputs[next.pieces]
	sum := advance(next.sums, previous.sums, n.rows, out.weights[turn&1], s)
	score := (sum/HiddenScale + out.bias) * ScoreScale / (HiddenScale * OutputScale)
	return rules.Centipawns(min(max(score, -MaxScore), MaxScore))
}
