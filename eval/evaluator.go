package eval

import (
	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/internal/taper"
	"github.com/sparchess/spar/rules"
)

// packed is a Pair in one integer, so that one addition sums both halves.
type packed int64

func pack(p Pair) packed { return packed(p.Endgame)<<32 + packed(p.Middlegame) }

func (p packed) middlegame() int64 { return int64(int32(p)) }
func (p packed) endgame() int64    { return int64(p+1<<31) >> 32 }

// A tally is the part of an evaluation that is a sum over facts, which a search
// carries from move to move.
type tally struct {
	sum   packed
	force int32
}

// Evaluator scores positions by fixed weights. It is safe for concurrent use.
type Evaluator struct {
	network     *nnue.Network                           // if not nil, the rest has no say
	facts       *[rules.PieceCount][rules.Places]packed // for the first player
	tempo, lead packed
	families    rules.TraitSet // those with a weight that is not zero
	traits      []traitWeights // by block
	taper       taper.Table
}

// NewEvaluator returns an evaluator for the weights as they are now.
func NewEvaluator(w *Weights) *Evaluator {
	if w.Network != nil {
		return &Evaluator{network: w.Network}
	}
	v, l := w.Variant, layoutOf(w.Variant)
	e := &Evaluator{taper: taper.NewTable(v), tempo: pack(w.Values[l.tempo])}
	if l.hasLead {
		e.lead = pack(w.Values[l.lead])
	}
	for i, trait := range v.Traits() {
		if weight := w.Values[int(l.firstTrait)+i]; weight != (Pair{}) {
			e.families |= trait.Family
			block, index := trait.Index/len(e.traits[0][0]), trait.Index%len(e.traits[0][0])
			e.traits = append(e.traits, make([]traitWeights, max(block+1-len(e.traits), 0))...)
			e.traits[block].set(index, weight)
		}
	}
	e.facts = new([rules.PieceCount][rules.Places]packed)
	for i, t := range l.terms {
		if w.Values[i] == (Pair{}) {
			continue
		}
		for _, own := range t.Facts(v) {
			for side := rules.First; side <= rules.Second; side++ {
				fact := v.FactFor(side, own)
				e.facts[fact.Piece][fact.Place] += sign(side) * pack(w.Values[i])
			}
		}
	}
	return e
}

// sign turns a side's sum into the first player's.
func sign(side rules.Side) packed { return 1 - 2*packed(side) }

// Evaluate returns a position's static score for the side to move.
func (e *Evaluator) Evaluate(p *rules.Position) Score {
	if e.network != nil {
		return Score(e.network.Evaluate(p))
	}
	return e.score(p, e.tally(p), new(rules.TraitCounts))
}

// tally sums a position from scratch.
func (e *Evaluator) tally(p *rules.Position) tally {
	var buffer [rules.MaxSquares]rules.Fact
	return e.after(tally{}, rules.Change{Added: p.AppendFacts(buffer[:0])})
}

// after returns the tally that follows a change.
func (e *Evaluator) after(t tally, c rules.Change) tally {
	for _, fact := range c.Added {
		t.sum += e.facts[fact.Piece%rules.PieceCount][fact.Place]
		t.force += e.taper.Force[fact.Piece.Kind()]
	}
	for _, fact := range c.Removed {
		t.sum -= e.facts[fact.Piece%rules.PieceCount][fact.Place]
		t.force -= e.taper.Force[fact.Piece.Kind()]
	}
	return t
}

// afterPlain is after for a plain move.
func (e *Evaluator) afterPlain(t tally, before, after *rules.Position, m rules.Move) tally {
	was, is := before.At(m.From()), after.At(m.To())
	t.sum += e.facts[is%rules.PieceCount][m.To()] - e.facts[was%rules.PieceCount][m.From()]
	if is != was {
		t.force += e.taper.Force[is.Kind()] - e.taper.Force[was.Kind()]
	}
	if m.IsCapture() {
		victim := before.At(m.Victim())
		t.sum -= e.facts[victim%rules.PieceCount][m.Victim()]
		t.force -= e.taper.Force[victim.Kind()]
	}
	return t
}

// score is Evaluate for linear weights and a position whose tally is known. The counts are scratch space.
func (e *Evaluator) score(p *rules.Position, t tally, counts *rules.TraitCounts) Score {
	sum := t.sum + e.lead*packed(p.Lead())
	if e.families != 0 {
		sum += e.sumTraits(p, counts)
	}
	sum = sum*sign(p.Turn()) + e.tempo
	phase := int64(e.taper.Phase(t.force))
	score := (sum.middlegame()*phase + sum.endgame()*(int64(taper.FullPhase)-phase)) / int64(taper.FullPhase)
	return Score(min(max(score, -int64(maxStatic)), int64(maxStatic)))
}

func (e *Evaluator) sumTraits(p *rules.Position, counts *rules.TraitCounts) (sum packed) {
	p.CountTraits(e.families, counts)
	// A family that was not counted has no weights.
	for i := range e.traits {
		middlegame, endgame := weigh(&counts.Blocks[i], &e.traits[i])
		sum += pack(Pair{middlegame, endgame})
	}
	return sum
}
