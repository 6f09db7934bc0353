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

// A tally is the material-and-squares part of an evaluation, which a search
// carries from move to move.
type tally struct {
	sum   packed
	force int32
}

// Evaluator scores positions by fixed weights. It is safe for concurrent use.
type Evaluator struct {
	network     *nnue.Network                // if not nil, the rest has no say
	placed      [16][rules.MaxSquares]packed // piece and square together, for the first player
	tempo, lead packed
	families    rules.TraitSet // those with a weight that is not zero
	traits      traitWeights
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
			e.traits.set(trait.Index, weight)
		}
	}
	for _, piece := range v.Pieces() {
		var value packed
		if piece.Kind != rules.Royal {
			value = pack(w.Values[l.pieces[piece.Kind]])
		}
		for s, bonus := range w.Table(piece.Kind) {
			for side := rules.First; side <= rules.Second; side++ {
				square := v.Relative(side, rules.Square(s))
				e.placed[rules.PieceOf(side, piece.Kind)][square] = sign(side) * (value + pack(bonus))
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
	return e.score(p, e.tally(p))
}

// tally sums a position from scratch.
func (e *Evaluator) tally(p *rules.Position) (t tally) {
	for s := range p.Occupied().All() {
		t.sum += e.placed[p.At(s)&15][s]
		t.force += e.taper.Force[p.At(s).Kind()]
	}
	return t
}

// after returns the tally that follows when m is played on p, whose tally is t.
func (e *Evaluator) after(t tally, p *rules.Position, m rules.Move) tally {
	mover := &e.placed[p.At(m.From())&15]
	t.sum += mover[m.To()] - mover[m.From()]
	if m.IsCapture() {
		victim := p.At(m.Victim())
		t.sum -= e.placed[victim&15][m.Victim()]
		t.force -= e.taper.Force[victim.Kind()]
	}
	if from, to, ok := m.Partner(); ok {
		partner := &e.placed[p.At(from)&15]
		t.sum += partner[to] - partner[from]
	}
	if kind := m.Promotion(); kind != rules.NoKind {
		was, square := p.Promoter(m)
		t.sum += e.placed[rules.PieceOf(p.Turn(), kind)][square] - e.placed[was&15][square]
		t.force += e.taper.Force[kind] - e.taper.Force[was.Kind()]
	}
	return t
}

// score is Evaluate for linear weights and a position whose tally is known.
func (e *Evaluator) score(p *rules.Position, t tally) Score {
	sum := t.sum + e.lead*packed(p.Lead())
	if e.families != 0 {
		sum += e.sumTraits(p)
	}
	sum = sum*sign(p.Turn()) + e.tempo
	phase := int64(e.taper.Phase(t.force))
	score := (sum.middlegame()*phase + sum.endgame()*(int64(taper.FullPhase)-phase)) / int64(taper.FullPhase)
	return Score(min(max(score, -int64(maxStatic)), int64(maxStatic)))
}

func (e *Evaluator) sumTraits(p *rules.Position) packed {
	var counts rules.TraitCounts
	p.CountTraits(e.families, &counts)
	// A family that was not counted has no weights.
	middlegame, endgame := weigh(&counts, &e.traits)
	return pack(Pair{middlegame, endgame})
}
