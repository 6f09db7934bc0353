package eval

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/nnue"
	"github.com/sparchess/spar/rules"
)

func TestBucketsFollowPlay(t *testing.T) {
	const plies = 120
	exploded := false
	for _, name := range []string{"chess", "princes", "atomic", "crazyhouse", "3check", "minishogi", "xiangqi", "shogi", "grand"} {
		v := named(t, name)
		w, random := randomShaped(t, v, withBuckets(v)), rand.New(rand.NewPCG(3, 3))
		stack, fresh, parameters := NewStack(w, plies+1), NewEvaluator(w), w.Network.Parameters()
		check := func(height int, p *rules.Position) {
			if got, want := stack.Score(height, p), fresh.Evaluate(p); got != want {
				t.Fatalf("%s: %s scores %d, and afresh %d", name, p.FEN(), got, want)
			}
		}
		for game := range 3 {
			p := afterRandomPlies(v.Start(), 10*game, random)
			stack.Begin(&p)
			check(0, &p)
			for height, moves := 0, p.LegalMoves(); height < plies && len(moves) > 0; height, moves = height+1, p.LegalMoves() {
				if got, want := fresh.Evaluate(&p), floatScore(w, parameters, &p); math.Abs(float64(got)-want) > 1.1 {
					t.Fatalf("%s: %s scores %d, and %.2f in real numbers", name, p.FEN(), got, want)
				}
				for _, m := range moves {
					if m.IsCapture() || p.Mover(m).Kind() == rules.Royal {
						next := p
						next.Play(m)
						stack.Push(height, &p, &next, m)
						check(height+1, &next)
						exploded = exploded || next.Outcome().Termination == rules.Explosion
					}
				}
				// The move that is played is not scored, so the next must put its sums right.
				before, m := p, moves[random.IntN(len(moves))]
				if !p.Forced() && random.IntN(8) == 0 {
					m = rules.NoMove
					p.Pass()
				} else {
					p.Play(m)
				}
				stack.Push(height, &before, &p, m)
			}
		}
	}
	if !exploded {
		t.Error("no royal piece was blown up")
	}
}

func TestViewsAndOutputs(t *testing.T) {
	shogi := named(t, "minishogi")
	shape := nnue.Shape{Hidden: 16, RoyalBuckets: []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14}, OutputBuckets: 3}
	l, err := nnue.NewLayout(shogi, shape)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		side       rules.Side
		file, rank int
		want       nnue.View
	}{
		{rules.First, 2, 1, nnue.View{Bucket: 5}},
		{rules.First, 3, 0, nnue.View{Bucket: 1, Mirrored: true}},
		{rules.Second, 4, 4, nnue.View{}},
		{rules.Second, 0, 3, nnue.View{Bucket: 3, Mirrored: true}},
	} {
		if got := l.View(c.side, rules.SquareAt(c.file, c.rank)); got != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
	for pieces, want := range map[int]int{0: 0, 5: 0, 6: 1, 12: 2, 25: 2} {
		if got := l.Output(pieces); got != want {
			t.Errorf("%d pieces choose output %d, want %d", pieces, got, want)
		}
	}
}

func TestShapesThatDoNotSuitAGameAreRefused(t *testing.T) {
	lopsided, err := rules.ParseRules("lopsided.toml", []byte("format = 1\nname = 'lopsided'\nextends = 'chess'\n[pieces.knight]\nmoves = 'NlW'\n"))
	if err != nil {
		t.Fatal(err)
	}
	for v, cause := range map[*rules.Variant]string{
		lopsided: "tell left from right", named(t, "horde"): "one royal piece a side", named(t, "antichess"): "one royal piece a side",
		named(t, "shogi"): "must have 45 numbers in shogi, for files a to e",
	} {
		if _, err := nnue.NewLayout(v, withBuckets(named(t, "chess"))); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", v, err, cause)
		}
		if _, err := nnue.NewLayout(v, nnue.Shape{Hidden: 16, OutputBuckets: 4}); err != nil {
			t.Errorf("%s: %v", v, err)
		}
	}
}

func reshaped(t *testing.T, w *Weights, shape nnue.Shape) *Weights {
	t.Helper()
	l, err := nnue.NewLayout(w.Variant, shape)
	if err != nil {
		t.Fatal(err)
	}
	parameters, _ := w.Network.Reshaped(l)
	network, err := nnue.New(w.Variant, shape, parameters)
	if err != nil {
		t.Fatal(err)
	}
	return &Weights{Variant: w.Variant, Network: network}
}

func TestAReshapedOrCarriedNetworkKeepsItsScores(t *testing.T) {
	chess := named(t, "chess")
	const fen = "r4rk1/1pp2ppp/p1n5/3q4/8/2N2N2/PP3PPP/R2QK2R w - - 0 1"
	const mirrored = "1kr4r/ppp2pp1/5n1p/4q3/8/2N2N2/PPP3PP/R2KQ2R w - - 0 1"
	const apart = "1k3r2/1pp2ppp/p1n5/3q4/8/8/PP3PPP/R5K1 b - - 0 1"
	const apartMirrored = "2r3k1/ppp2pp1/5n1p/4q3/8/8/PPP3PP/1K5R b - - 0 1"
	score := func(w *Weights, fen string) Score {
		p, err := w.Variant.ParseFEN(fen)
		if err != nil {
			t.Fatal(err)
		}
		return NewEvaluator(w).Evaluate(&p)
	}
	carried := func(w *Weights, name string) *Weights {
		w, err := w.For(named(t, name))
		if err != nil {
			t.Fatal(err)
		}
		return w
	}
	plain, shape := randomNetwork(t, chess), withBuckets(chess)
	bucketed, split := randomShaped(t, chess, shape), nnue.Shape{Hidden: 48, OutputBuckets: 5}
	for square := range shape.RoyalBuckets {
		split.RoyalBuckets = append(split.RoyalBuckets, square)
	}
	grown := reshaped(t, plain, shape)
	for name, pair := range map[string][2]Score{
		"wider":                       {score(reshaped(t, plain, nnue.Shape{Hidden: 48, OutputBuckets: 8}), apart), score(plain, apart)},
		"with buckets":                {score(grown, fen), score(plain, fen)},
		"mirrored":                    {score(grown, mirrored), score(plain, fen)},
		"split":                       {score(reshaped(t, bucketed, split), apart), score(bucketed, apart)},
		"in atomic":                   {score(carried(bucketed, "atomic"), apart), score(bucketed, apart)},
		"in a game of no royal piece": {score(carried(grown, "antichess"), apart), score(carried(plain, "antichess"), apart)},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s it scores %d, want %d", name, pair[0], pair[1])
		}
	}
	// Halving the output weights rounds them.
	shape.Hidden = 32
	if got, want := score(reshaped(t, plain, shape), apart), (score(plain, apart)+score(plain, apartMirrored))/2; max(got-want, want-got) > 8 {
		t.Errorf("with mirror images it scores %d, want %d", got, want)
	}
}

func TestOnlyAsManyPiecesAsAGameHasCanOverflow(t *testing.T) {
	shogi, shape := named(t, "shogi"), nnue.Shape{Hidden: 16}
	l, _ := nnue.NewLayout(shogi, shape)
	for weight, fits := range map[int16]bool{819: true, 820: false, -819: true, -820: false} { // 40 pieces
		parameters := append(slices.Repeat([]int16{weight}, l.Biases()), make([]int16, l.Parameters()-l.Biases())...)
		if _, err := nnue.New(shogi, shape, parameters); (err == nil) != fits {
			t.Errorf("weights of %d gave %v", weight, err)
		}
	}
}
