package standings

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay/rating"
)

// chain plays each commit against the one before, with true gains in Elo.
func chain(random *rand.Rand, pairs int, gains ...float64) (series []builtPlayer, pairings []rating.Pairing) {
	series = []builtPlayer{{name: "0"}}
	for i, gain := range gains {
		series = append(series, builtPlayer{name: strconv.Itoa(i + 1)})
		game := func() float64 { // Two in five are drawn.
			score := 1 / (1 + math.Pow(10, -gain/400))
			draws := min(0.4, 2*score, 2-2*score)
			switch luck := random.Float64(); {
			case luck < draws:
				return 0.5
			case luck < score+draws/2:
				return 1
			}
			return 0
		}
		var tally rating.Tally
		for range pairs {
			tally.AddPair(game(), game())
		}
		pairings = append(pairings, rating.NewPairing(series[i+1].name, series[i].name, tally, nil))
	}
	return series, pairings
}

func history(t *testing.T, series []builtPlayer, pairings []rating.Pairing) (commits []Commit, falls []int) {
	t.Helper()
	list, err := rating.NewList(t.Context(), pairings, nil)
	if err == nil {
		commits, err = follow(t.Context(), series, list, pairings)
	}
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range commits {
		if c.Fell {
			falls = append(falls, i)
		}
	}
	return commits, falls
}

func TestControlAHistoryWithoutALossNamesNone(t *testing.T) {
	runs := 300
	if testenv.Full() {
		runs = 4000
	}
	random := rand.New(rand.NewPCG(1, 2))
	alarms, covered := 0, 0
	for range runs {
		series, pairings := chain(random, 50, 0, 0, 0, 0, 0, 0, 0, 0)
		commits, falls := history(t, series, pairings)
		alarms += min(len(falls), 1)
		if last := commits[8]; math.Abs(*last.Elo) <= *last.Elo95 {
			covered++
		}
	}
	t.Logf("%d of %d histories name a fall, and %d cover the last commit's Elo", alarms, runs, covered)
	chance := int(2 * math.Sqrt(float64(runs)*0.05*0.95))
	if alarms > runs/20+chance || covered < runs*92/100 || covered > runs*99/100 {
		t.Error("want at most 5%, and about 95%")
	}
}

func TestTheStepThatFellIsNamed(t *testing.T) {
	for _, loss := range []float64{-120, -5000} { // The second loses every game.
		series, pairings := chain(rand.New(rand.NewPCG(3, 4)), 100, 30, 10, loss, 40)
		commits, falls := history(t, series, pairings)
		if !slices.Equal(falls, []int{3}) || *commits[0].Elo != 0 || commits[4].Step == nil {
			t.Errorf("a loss of %v: the falls are %v in %+v", loss, falls, commits)
		}
	}
}

func TestCommitsGoByTheirHistoryAndAlikeOnesTogether(t *testing.T) {
	commit := func(hash string, second int64, number int, nodes int64) builtPlayer {
		history := engine.History{Time: time.Unix(second, 0), Number: number}
		return builtPlayer{Identity: engine.Identity{Commit: hash, History: history, Limit: engine.Limit{Nodes: nodes}}}
	}
	var got string
	for _, p := range longestSeries([]builtPlayer{commit("c", 9, 3, 1), commit("x", 1, 1, 2), commit("b", 9, 2, 1), commit("a", 5, 7, 1)}) {
		got += p.Commit
	}
	if got != "abc" {
		t.Errorf("got %s", got)
	}
}

func TestAnchors(t *testing.T) {
	for text, want := range map[string]Anchor{
		"base=2800": {"base", 2800}, "a = -3.5": {"a", -3.5}, "main": {"main", 0},
		"x (hash=16)": {"x (hash=16)", 0}, "x (hash=16)=5": {"x (hash=16)", 5},
	} {
		if got, err := ParseAnchor(text); err != nil || *got != want {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"base=", "=5", "base=NaN", "base=2,800"} {
		if got, err := ParseAnchor(text); err == nil {
			t.Errorf("%s was read as %v", text, got)
		}
	}
}

func TestAStepIsFromAnAncestorAndNotFromAnotherBranch(t *testing.T) {
	series, pairings := chain(rand.New(rand.NewPCG(3, 4)), 100, 300, -300) // The second is a strong patch, and the third changes nothing.
	for i, ancestors := range []string{"", "aaaaaaaa", "aaaaaaaa"} {
		series[i].Commit = strings.Repeat("abc"[i:i+1], 40)
		series[i].History = engine.History{Number: 1 + len(ancestors)/8, Ancestors: ancestors}
	}
	commits, falls := history(t, series, pairings)
	if len(falls) > 0 || commits[2].Base != commits[0].Hash || math.Abs(*commits[2].Step) > 150 {
		t.Errorf("the falls are %v in %+v", falls, commits)
	}
	series[2].History = engine.History{Number: 500, Ancestors: "dddddddd"} // Both are too far back to tell.
	if _, falls := history(t, series, pairings); !slices.Equal(falls, []int{2}) {
		t.Errorf("the falls are %v", falls)
	}
}
