package nnue

import (
	"slices"

	"github.com/sparchess/spar/rules"
)

// A Probe scores small changes to one position, whether or not the rules allow them.
// Its scores are for that position's side to move.
type Probe struct {
	network       *Network
	position      rules.Position
	facts, others []rules.Fact
	sums, changed accumulator
}

// NoFact is the fact that changes no score.
var NoFact rules.Fact

// NewProbe returns a probe that has no position yet.
func (n *Network) NewProbe() *Probe {
	p := &Probe{network: n}
	p.sums.sums, p.changed.sums = make([]int16, 2*n.Hidden()), make([]int16, 2*n.Hidden())
	return p
}

// Set gives the probe a position, and scores it.
func (p *Probe) Set(position *rules.Position) rules.Centipawns {
	p.position, p.facts = *position, position.AppendFacts(p.facts[:0])
	return p.network.fill(&p.sums, p.facts, position.Lead(), position.Turn())
}

// Replace scores the position with one fact added, and one of its own removed. Either may be NoFact.
func (p *Probe) Replace(add, remove rules.Fact) rules.Centipawns {
	n, removed, added := p.network, []rules.Fact{remove}, []rules.Fact{add}
	p.changed.buckets = p.sums.buckets
	if n.bucketed {
		n.follow(&p.changed.buckets, removed, added)
	}
	if p.changed.views == p.sums.views {
		return n.play(&p.changed, &p.sums, removed, added, p.position.Turn())
	}
	p.others = append(p.others[:0], p.facts...)
	p.others = append(slices.DeleteFunc(p.others, func(fact rules.Fact) bool { return fact == remove }), add)
	return n.fill(&p.changed, p.others, p.position.Lead(), p.position.Turn())
}

// WithLead scores the position as if the first player led by some points.
func (p *Probe) WithLead(points int) rules.Centipawns {
	p.changed.buckets = p.sums.buckets
	return p.network.changeLead(&p.changed, &p.sums, p.position.Lead(), points, p.position.Turn())
}

// Passed returns the other side's score if it were to move.
func (p *Probe) Passed() rules.Centipawns {
	return p.network.keep(&p.sums, &p.sums, p.position.Turn().Other())
}
