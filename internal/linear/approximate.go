package linear

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/internal/taper"
	"github.com/sparchess/spar/rules"
)

// Approximate returns linear weights that sum up a network, for people to read. A
// piece's value is what taking it off costs on average, in positions of the
// network's own quick games. Its table is what standing on each square would add
// to that. Weights that are linear already are returned as they are.
func Approximate(w *eval.Weights) *eval.Weights {
	if w.Network == nil {
		return w
	}
	s := sampler{
		probe: w.Network.NewProbe(), leadStep: w.Network.Layout().Inputs.LeadStep,
		terms: NewExtractor(w.Variant, Groups(w.Variant)),
		means: make([]phaseMean, len(eval.Terms(w.Variant))),
	}
	for p := range quickGames(w) {
		s.observe(p)
	}

	const note = "A network of %s. " +
		"Each value here is what taking that piece off costs it on average, and each table what a square adds.\n%s"
	approximation := &eval.Weights{Variant: w.Variant, Note: fmt.Sprintf(note, w.Network.Shape(), w.Note)}
	for i, term := range eval.Terms(w.Variant) {
		worth := s.means[i].pair()
		if term.Group == eval.Hands && worth != (eval.Pair{}) { // its term is what it has beyond its value
			value := s.means[s.terms.pieces[term.Kind]].pair()
			worth = eval.Pair{Middlegame: worth.Middlegame - value.Middlegame, Endgame: worth.Endgame - value.Endgame}
		}
		approximation.Values = append(approximation.Values, worth)
	}
	return approximation
}

// A phaseMean averages a term's worth over middlegames and over endgames.
type phaseMean struct{ sums, weights [2]float64 }

func (m *phaseMean) add(worth rules.Centipawns, phase taper.Phase) {
	for i, share := range [2]float64{float64(phase), float64(taper.FullPhase - phase)} {
		m.sums[i] += share * share * float64(worth)
		m.weights[i] += share * share
	}
}

func (m *phaseMean) pair() eval.Pair {
	half := func(i int) eval.Score { return eval.Score(math.Round(m.sums[i] / max(m.weights[i], 1))) }
	return eval.Pair{Middlegame: half(0), Endgame: half(1)}
}

// A sampler averages what a network makes of small changes to positions.
type sampler struct {
	probe    *nnue.Probe
	leadStep int
	terms    *Extractor
	means    []phaseMean // by term
}

// observe asks what each small change to a position would do to its score.
func (s *sampler) observe(p *rules.Position) {
	v, turn, none, score := p.Variant(), p.Turn(), nnue.NoFact, s.probe.Set(p)
	_, phase := s.terms.Features(p, nil)
	gain := func(side rules.Side, add, remove rules.Fact) rules.Centipawns {
		return (s.probe.Replace(add, remove) - score) * rules.Centipawns(sign(side^turn))
	}

	s.means[s.terms.tempo].add((score+s.probe.Passed())/2, phase)
	if v.Info().HasLead {
		stepWorth := (s.probe.WithLead(p.Lead()+s.leadStep) - score) * rules.Centipawns(sign(turn))
		s.means[s.terms.lead].add(stepWorth/rules.Centipawns(s.leadStep), phase)
	}
	for from := range p.Occupied().All() {
		piece := p.At(from)
		side, kind, here := piece.Side(), piece.Kind(), rules.OnSquare(piece, from)
		if kind != rules.Royal {
			s.means[s.terms.pieces[kind]].add(-gain(side, none, here), phase)
		}
		for to := range v.Squares().All() {
			free := to == from || p.At(to) == rules.NoPiece
			if free && v.CanStand(kind, v.Relative(side, to)) {
				s.means[s.terms.squares[piece][to]].add(gain(side, rules.OnSquare(piece, to), here), phase)
			}
		}
	}
	// A count is worth what its last piece or check adds.
	for _, fact := range p.AppendFacts(nil) {
		isLast := p.Held(fact.Piece) <= max(int(fact.Place)-rules.MaxSquares+1, 0)
		if terms := s.terms.counts[fact]; terms != nil && isLast {
			instead := none
			if fact.Piece.Kind() == rules.NoKind {
				instead = rules.NeedsChecks(fact.Piece.Side(), v.Info().Checks)
			}
			s.means[terms[0]].add(-gain(fact.Piece.Side(), instead, fact), phase)
		}
	}
}

// quickGames yields a seeded sample of undecided positions.
func quickGames(w *eval.Weights) iter.Seq[*rules.Position] {
	const games, plies, everyPlies, decided = 60, 160, 5, 600
	return func(yield func(*rules.Position) bool) {
		stack, random := eval.NewStack(w, 1), rand.New(rand.NewPCG(1, 1))
		for range games {
			p := w.Variant.Start()
			for ply := 0; ply < plies && p.Outcome().Result == rules.InPlay; ply++ {
				stack.Begin(&p)
				score := stack.Score(0, &p)
				sampled := ply == 0 || ply%everyPlies == 0 && max(score, -score) < decided
				if sampled && !yield(&p) {
					return
				}
				p = afterQuickMove(&p, stack, random)
			}
		}
	}
}

// afterQuickMove looks one move ahead from the stack's root, with some noise, and gives nothing away.
func afterQuickMove(p *rules.Position, stack *eval.Stack, random *rand.Rand) rules.Position {
	const noise, blunder = 150, 10_000
	choice, best := *p, eval.Score(math.MinInt32)
	for _, m := range p.LegalMoves() {
		next := *p
		next.Play(m)
		stack.Push(0, p, &next, m)
		score := eval.Score(random.IntN(noise)) - stack.Score(1, &next)
		if !p.GainsAtLeast(m, 0) {
			score -= blunder
		}
		if score > best {
			choice, best = next, score
		}
	}
	return choice
}
