package rating

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func played(a, b string, wins, draws, losses int) Pairing {
	return NewPairing(a, b, Tally{Wins: wins, Draws: draws, Losses: losses}, nil)
}

func listOf(t testing.TB, pairings []Pairing) List {
	t.Helper()
	list, err := NewList(t.Context(), pairings, nil)
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func TestListRecoversConsistentRatings(t *testing.T) {
	// Odds of 3:1 twice over, and 9:1 between the ends.
	list := listOf(t, []Pairing{played("mid", "top", 25, 0, 75), played("mid", "low", 70, 10, 20), played("top", "low", 90, 0, 10)})
	step := 400 * math.Log10(3)
	for i, name := range []string{"top", "mid", "low"} {
		standing := list.Standings[i]
		if standing.Name != name || standing.Games != 200 {
			t.Errorf("place %d: %+v, want %s with 200 games", i+1, standing, name)
		}
		checkFigure(t, name, standing.Elo, step*float64(1-i), 1e-6)
	}
}

func TestListSurvivesSweepsAndGaps(t *testing.T) {
	swept := listOf(t, []Pairing{
		played("last", "c", 0, 0, 20), played("b", "c", 75, 0, 25), played("first", "c", 20, 0, 0), played("b", "last", 20, 0, 0),
	})
	if !strings.Contains(swept.Note, "won or lost every game") {
		t.Errorf("note is %q", swept.Note)
	}
	// The sweeps say nothing of how far apart the other two are.
	checkFigure(t, "b", swept.Standings[1].Elo, 400*math.Log10(3)/2, 1e-6)
	for place, name := range map[int]string{0: "first", 3: "last"} {
		if s := swept.Standings[place]; s.Name != name || s.Elo != nil || s.Elo95 != nil {
			t.Errorf("place %d has %+v, want %s without a rating", place+1, s, name)
		}
	}
	chain := listOf(t, []Pairing{played("b", "c", 9, 0, 0), played("b", "a", 0, 0, 9)})
	if s := chain.Standings; s[0].Name != "a" || s[2].Name != "c" || s[1].Elo != nil {
		t.Errorf("got %+v", chain)
	}

	split := listOf(t, []Pairing{played("a", "b", 5, 5, 5), played("c", "d", 5, 5, 5)})
	if split.Standings[0].Elo != nil || !strings.Contains(split.Note, "not linked") {
		t.Errorf("separate groups were rated: %+v", split)
	}
	if empty := listOf(t, nil); !strings.Contains(empty.Note, "too few games") {
		t.Errorf("note is %q", empty.Note)
	}
}

func TestControlListIntervalsCoverTheTruth(t *testing.T) {
	truth := map[string]float64{"a": 100, "b": -20, "c": -80}
	random := rand.New(rand.NewPCG(5, 6))
	play := func(a, b string) Pairing {
		const drawRate = 0.4
		game := func() float64 {
			switch x, wins := random.Float64(), scoreOfElo(truth[a]-truth[b])-drawRate/2; {
			case x < wins:
				return 1
			case x < wins+drawRate:
				return 0.5
			}
			return 0
		}
		var tally Tally
		for range 100 {
			tally.AddPair(game(), game())
		}
		return NewPairing(a, b, tally, nil)
	}
	const lists = 500
	coverage := 0.0
	for range lists {
		for _, s := range listOf(t, []Pairing{play("a", "b"), play("a", "c"), play("b", "c")}).Standings {
			if math.Abs(*s.Elo-truth[s.Name]) <= *s.Elo95 {
				coverage += 1.0 / (3 * lists)
			}
		}
	}
	checkFigure(t, "coverage", &coverage, 0.95, 0.02)
}
