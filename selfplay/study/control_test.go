package study

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

func trials(quick, full int) int {
	if testenv.Full() {
		return full
	}
	return quick
}

// rate counts how often something held.
type rate struct{ held, all int }

func (r *rate) add(held bool) {
	if r.all++; held {
		r.held++
	}
}

// want fails unless the rate may be from 95% to most, given so many independent trials.
func (r rate) want(t *testing.T, what string, most float64, trials int) {
	t.Helper()
	got, slack := float64(r.held)/float64(r.all), 2.5*math.Sqrt(0.95*0.05/float64(trials))
	t.Logf("%s: %.1f%% of %d", what, 100*got, r.all)
	if got < 0.95-slack || got > most+slack/2 {
		t.Errorf("%s: %d of %d hold", what, r.held, r.all)
	}
}

// A crowd is so many players, whose true figures differ by some share of a game's spread.
type crowd struct {
	name    string
	players int
	spread  float64
	most    float64 // coverage: the wider of two intervals errs on the safe side
}

var crowds = []crowd{{"one player", 1, 0, 0.96}, {"six alike", 6, 0, 0.985}, {"six unlike", 6, 0.25, 0.97}}

// drawResult returns a result whose mean is the given score, with so many draws.
func drawResult(random *rand.Rand, score, draws float64) rules.Result {
	switch x := random.Float64(); {
	case x < draws:
		return rules.Draw
	case x < score+draws/2:
		return rules.FirstWins
	}
	return rules.SecondWins
}

// The truth of the simulated games.
const trueScore, trueDraws, truePlies, trueBranching = 0.56, 0.25, 120, 25

func (c crowd) simulate(random *rand.Rand, games int) Balance {
	var tallies []*balanceTally
	for range c.players {
		own := func(truth, deviation float64) float64 { return truth + c.spread*deviation*random.NormFloat64() }
		score, draws, plies, branching := own(trueScore, 0.3), own(trueDraws, 0.3), own(truePlies, 60), own(trueBranching, 3)
		tally := newSeatTally(1).Budgets[0]
		for range games / c.players {
			tally.Points.add(drawResult(random, score, draws), rules.First)
			tally.Plies.add(plies + 60*(random.ExpFloat64()-1))
			tally.Branching.add(branching + 3*random.NormFloat64())
		}
		tallies = append(tallies, tally)
	}
	return balanceOf(tallies, 1, int64(games))
}

func TestControlBalanceCoversTheTruth(t *testing.T) {
	testenv.Slow(t)
	n, random := trials(300, 10_000), rand.New(rand.NewPCG(1, 1))
	for _, c := range crowds {
		var score, draws, plies, firstMove, even rate
		for range n {
			b := c.simulate(random, 300)
			score.add(b.FirstPlayerScore.covers(trueScore))
			draws.add(b.DrawRate.covers(trueDraws))
			plies.add(b.Plies.covers(truePlies))
			even.add(b.Branching.covers(trueBranching))
			// A first move's interval is that of a score, from far fewer games.
			firstMove.add(c.simulate(random, 24).FirstPlayerScore.covers(trueScore))
		}
		score.want(t, c.name+", score", c.most, n)
		draws.want(t, c.name+", draws", c.most, n)
		plies.want(t, c.name+", length", c.most, n)
		even.want(t, c.name+", branching", c.most, n)
		firstMove.want(t, c.name+", first move", 0.99, n)
	}
}

func (d Difference) isClear() bool {
	figures := []Estimate{d.FirstPlayerScore, d.DrawRate, d.Plies, d.Branching}
	return slices.ContainsFunc(figures, func(e Estimate) bool { return !e.covers(0) })
}

func TestControlEqualSetupsShowNoDifference(t *testing.T) {
	testenv.Slow(t)
	n, random := trials(100, 10_000), rand.New(rand.NewPCG(2, 2))
	for _, c := range crowds {
		var quiet, found rate
		for range n {
			setups := make([]SetupResult, 3)
			for i := range setups {
				setups[i].Players.Count = c.players
				setups[i].Budgets = []Balance{c.simulate(random, 300), c.simulate(random, 300)}
			}
			quiet.add(!slices.ContainsFunc(differences(setups), Difference.isClear))
			plies := &setups[1].Budgets[0].Plies
			*plies = Estimate{plies.Value + 70, [2]float64{plies.CI95[0] + 70, plies.CI95[1] + 70}}
			found.add(!differences(setups)[0].Plies.covers(0))
		}
		quiet.want(t, c.name+", no difference among 16", 0.995, n)
		found.want(t, c.name+", 70 plies more are found", 1, n)
	}
}

var simulatedArmies = sync.OnceValue(func() (surpluses []imbalance) {
	for _, army := range shortOdds.armies(rules.Variants()[0].Start(), 1, 2400) {
		surpluses = append(surpluses, imbalanceOf(&army.Start))
	}
	return surpluses
})

// simulatedOdds gives each player its own values, which differ from the truth by a share.
func simulatedOdds(random *rand.Rand, truth imbalance, players int, spread float64) (games oddsGames) {
	for armies := range slices.Chunk(simulatedArmies(), len(simulatedArmies())/players) {
		var values [len(truth)]float64
		for i, value := range truth {
			values[i] = float64(value) * (1 + spread*random.NormFloat64())
		}
		tally := &oddsTally{}
		for _, surplus := range armies {
			lead := 30.0
			for i, count := range surplus {
				lead += float64(count) * values[i]
			}
			score := 1 / (1 + math.Exp(-lead/250))
			tally.cell(surplus).add(drawResult(random, score, min(score, 1-score)/2), rules.First)
		}
		games = append(games, tally)
	}
	return games
}

func TestControlOddsRecoverKnownValues(t *testing.T) {
	testenv.Slow(t)
	n, random := trials(40, 1000), rand.New(rand.NewPCG(3, 3))
	truth, players := imbalance{100, 340, 210, 450, 700}, []*eval.Weights{eval.Material(rules.Variants()[0])}
	for _, c := range crowds {
		var covered rate
		var queens float64
		for range n {
			values, _, _ := simulatedOdds(random, truth, c.players, c.spread/4).pieceValues(players)
			queens += values[4].Odds.Value / float64(n)
			for i := 1; i < len(values); i++ {
				covered.add(values[i].Odds.covers(float64(truth[i])))
			}
		}
		// The four intervals of a trial share the Pawn's error, so they count as one.
		covered.want(t, c.name+", piece values", c.most, n)
		if math.Abs(queens-700) > 35 {
			t.Errorf("%s: the dearest piece averages %.0f, want 700", c.name, queens)
		}
	}
}

func TestControlAGameDoesNotDifferFromItself(t *testing.T) {
	testenv.Slow(t)
	settings, options := byMaterial(t, int64(trials(300, 10_000)), 30, "quangtrung", "testdata/same.toml")
	settings.Adjudication.MaxPlies = trials(30, 400)
	options.Seed = new(uint64(2))
	d := mustRun(t, settings, options).Differences[0]
	t.Logf("%+v", d)
	if d.isClear() {
		t.Error("a difference is announced")
	}
}
