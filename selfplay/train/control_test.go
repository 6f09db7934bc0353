package train

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/rating"
)

// twin returns one of many weights that differ by a centipawn here and there.
// They play other games, and are as good as equal in strength.
func twin(v *rules.Variant, seed uint64) *eval.Weights {
	w := eval.Material(v)
	shared, own := rand.New(rand.NewPCG(0, 0)), rand.New(rand.NewPCG(seed, 1))
	for i, term := range eval.Terms(v) {
		if term.Group == eval.Squares && v.CanStand(term.Kind, term.Square) {
			value := eval.Score(shared.IntN(21) + own.IntN(2))
			w.Values[i] = eval.Pair{Middlegame: value, Endgame: value}
		}
	}
	return w
}

// playTwins plays a run's match between other equals for each seed. Another deal gives the same players other openings.
func playTwins(t *testing.T, m match, seeds int, deal uint64) (pairings []rating.Pairing) {
	t.Helper()
	v, err := rules.ParseVariant("princes+sixpoint")
	if err != nil {
		t.Fatal(err)
	}
	j, err := job.Open(jobfolder.Run, job.Options{Variant: v}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer j.Close()
	r := &run{Job: j}
	r.Recipe.Train.MatchNodes, r.Recipe.Selfplay = 20, selfplay.DefaultSettings()
	for seed := range uint64(seeds) {
		r.Recipe.Seed = seed + deal<<32
		p, err := r.playMatch(t.Context(), m, player(1, "", twin(v, 2*seed)), player(0, "start", twin(v, 2*seed+1)))
		if err != nil {
			t.Fatal(err)
		}
		pairings = append(pairings, p)
	}
	return pairings
}

// wantRare fails if so many events in so many trials speak against a rate.
func wantRare(t *testing.T, what string, events, trials int, rate float64) {
	t.Helper()
	t.Logf("%s: %d of %d", what, events, trials)
	if (distuv.Binomial{N: float64(trials), P: rate}).Survival(float64(events-1)) < 0.01 {
		t.Errorf("%s: %d of %d, want a rate of at most %v", what, events, trials, rate)
	}
}

func TestControlTheGateSeldomPassesAnEqual(t *testing.T) {
	testenv.Slow(t)
	seeds, games := 12, int64(24)
	if testenv.Full() {
		seeds, games = 200, 200 // as the quick presets have it
	}
	passed := 0
	for _, p := range playTwins(t, match{step: gating, games: games, sprt: "-20,20"}, seeds, 0) {
		if passes(p, true) {
			passed++
		}
	}
	wantRare(t, "equal candidates that passed", passed, seeds, 0.15)
}

// Twins are not exactly equal at so few nodes, so the known answer is that two matches of the same twins agree.
func TestControlTwoClosingMatchesAgree(t *testing.T) {
	testenv.Slow(t)
	seeds, games := 6, int64(24)
	if testenv.Full() {
		seeds, games = 200, 200
	}
	m := match{step: closing, games: games}
	again := playTwins(t, m, seeds, 1)
	missed := 0
	var firsts, seconds []float64
	for i, p := range playTwins(t, m, seeds, 0) {
		if p.Elo95 == nil || again[i].Elo95 == nil {
			t.Fatalf("the twins have no interval: %+v", p.Tally)
		}
		if math.Abs(*p.Elo-*again[i].Elo) > math.Hypot(*p.Elo95, *again[i].Elo95) {
			missed++
		}
		firsts, seconds = append(firsts, *p.Elo), append(seconds, *again[i].Elo)
	}
	t.Logf("the two results correlate by %.2f", stat.Correlation(firsts, seconds, nil))
	wantRare(t, "matches that disagree", missed, seeds, 0.05)
}
