package eval_test

import (
	"fmt"
	"log"
	"math/rand/v2"
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/linear"
	"github.com/sparchess/spar/internal/taper"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

func noisyWeights(v *rules.Variant, random *rand.Rand) *eval.Weights {
	w := eval.Material(v)
	for i := range w.Values {
		w.Values[i].Middlegame += eval.Score(random.IntN(101) - 50)
		w.Values[i].Endgame += eval.Score(random.IntN(101) - 50)
	}
	return w
}

// forMoves runs check on each move of seeded random games, with random weights.
func forMoves(t *testing.T, check func(w *eval.Weights, e *eval.Evaluator, p *rules.Position, m rules.Move)) {
	t.Helper()
	games := 40
	if testing.Short() {
		games = 6
	}
	for _, v := range rules.Variants() {
		random := rand.New(rand.NewPCG(1, 1))
		w := noisyWeights(v, random)
		e := eval.NewEvaluator(w)
		for range games {
			p := v.Start()
			for ply, moves := 0, p.LegalMoves(); ply < 250 && len(moves) > 0 && !t.Failed(); ply, moves = ply+1, p.LegalMoves() {
				m := moves[random.IntN(len(moves))]
				check(w, e, &p, m)
				p.Play(m)
			}
		}
	}
}

func TestIncrementalTallyMatchesARecount(t *testing.T) {
	var partnerPromotions, castlings int
	forMoves(t, func(_ *eval.Weights, e *eval.Evaluator, p *rules.Position, _ rules.Move) {
		for _, m := range p.LegalMoves() {
			next := *p
			next.Play(m)
			if e.Drifts(p, &next, m) {
				t.Errorf("%s %s: the tally drifts", p.FEN(), m)
			}
			if from, _, ok := m.Partner(); ok && m.IsPromotion() {
				partnerPromotions++
			} else if ok && from != m.To() {
				castlings++
			}
		}
	})
	if !testing.Short() && (partnerPromotions == 0 || castlings == 0) {
		t.Errorf("the games offered %d promoting swaps and %d castlings; want some of each", partnerPromotions, castlings)
	}
}

func TestFeaturesAddUpToTheScore(t *testing.T) {
	testenv.Slow(t)
	extractors := map[*rules.Variant]*linear.Extractor{}
	for _, v := range rules.Variants() {
		extractors[v] = linear.NewExtractor(v, linear.Groups(v))
	}
	forMoves(t, func(w *eval.Weights, e *eval.Evaluator, p *rules.Position, _ rules.Move) {
		features, phase := extractors[w.Variant].Features(p, nil)
		var sum eval.Score
		for _, f := range features {
			weight := w.Values[f.Term]
			sum += eval.Score(f.Count) * (weight.Middlegame*eval.Score(phase) + weight.Endgame*eval.Score(taper.FullPhase-phase))
		}
		if p.Turn() == rules.Second {
			sum = -sum
		}
		if got, want := e.Evaluate(p), sum/eval.Score(taper.FullPhase); got != want {
			t.Errorf("%s: scored %d, but its features make %d", p.FEN(), got, want)
		}
	})
}

func TestTheStartIsWorthOnlyTheMove(t *testing.T) {
	for _, v := range rules.Variants() {
		w, start := noisyWeights(v, rand.New(rand.NewPCG(2, 2))), v.Start()
		for i, term := range eval.Terms(v) {
			if term.Group == eval.Tempo {
				w.Values[i] = eval.Pair{Middlegame: 17, Endgame: 99}
			}
		}
		if got := eval.NewEvaluator(w).Evaluate(&start); got != 17 {
			t.Errorf("%s: the start scores %d, want the middlegame tempo, 17", v, got)
		}
	}
}

func TestNoWeightsFakeAForcedWin(t *testing.T) {
	v := rules.Variants()[0]
	w := eval.Material(v)
	w.Values[0] = eval.Pair{Middlegame: 30000, Endgame: 30000}
	p, err := v.ParseFEN("7k/8/8/8/8/PPPP4/8/K7 w - -")
	if score := eval.NewEvaluator(w).Evaluate(&p); err != nil || score.IsDecisive() || score <= 0 {
		t.Errorf("got %d, %v", score, err)
	}
}

func Example() {
	variant, err := rules.ParseVariant("quangtrung")
	if err != nil {
		log.Fatal(err)
	}
	position, err := variant.ParseFEN("3r3k/8/8/8/8/3P4/8/KQ6 w - - 0 1")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(eval.NewEvaluator(eval.Material(variant)).Evaluate(&position))
	// Output: 500
}
