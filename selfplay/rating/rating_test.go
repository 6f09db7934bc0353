package rating

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"
)

func pairs(counts ...int) Tally { return Tally{Pentanomial: Pentanomial(counts)} }

func number(t *testing.T, text string) float64 {
	t.Helper()
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func checkFigure(t *testing.T, name string, got *float64, want, tolerance float64) {
	t.Helper()
	if got == nil {
		t.Errorf("%s is unknown, want %g", name, want)
	} else if math.IsNaN(*got) || math.Abs(*got-want) > tolerance {
		t.Errorf("%s = %g, want %g ± %g", name, *got, want, tolerance)
	}
}

func TestAgreesWithFishtest(t *testing.T) {
	text, err := os.ReadFile("testdata/sprt.tsv")
	if err != nil {
		t.Fatal(err)
	}
	reader := csv.NewReader(strings.NewReader(string(text)))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatalf("%d rows, error %v", len(rows), err)
	}
	for _, row := range rows[1:] {
		name := strings.Join(row[:5], ",")
		t.Run(name, func(t *testing.T) {
			var counts Pentanomial
			err := json.Unmarshal([]byte("["+name+"]"), &counts)
			if err != nil {
				t.Fatal(err)
			}
			tally := Tally{Pentanomial: counts}
			test := NewSPRT(number(t, row[5]), number(t, row[6]))
			for i, model := range []Model{Normalized, Logistic} {
				test.Model = model
				llr, _ := test.Test(tally)
				checkFigure(t, string(model)+" LLR", &llr, number(t, row[7+i]), 1e-4)
			}
			estimate := tally.Estimate()
			for i, got := range []*float64{estimate.Elo, estimate.Elo95, estimate.LOS, estimate.NElo} {
				column, want := rows[0][9+i], row[9+i]
				if want != "" {
					checkFigure(t, column, got, number(t, want), 1e-4)
				} else if got != nil {
					t.Errorf("%s = %g, want it unknown", column, *got)
				}
			}
		})
	}
}

func TestNoFalseCertainty(t *testing.T) {
	for _, c := range []struct {
		tally  Tally
		hasElo bool
		note   string
	}{
		{pairs(0, 0, 0, 0, 0), false, "too few games"},
		{pairs(0, 0, 0, 1, 0), true, "too few games"},
		{pairs(0, 0, 1, 2, 0), true, "too few games"},
		{pairs(0, 0, 500, 0, 0), true, "never varied"},
		{pairs(0, 0, 0, 0, 50), false, "won every game"},
		{pairs(50, 0, 0, 0, 0), false, "won every game"},
	} {
		test := NewSPRT(0, 5)
		got := NewPairing("a", "b", c.tally, &test)
		text, err := json.Marshal(got)
		if err != nil {
			t.Fatalf("%v: %v", c.tally, err)
		}
		if (got.Elo != nil) != c.hasElo || got.Elo95 != nil || got.LOS != nil || got.NElo != nil ||
			!strings.Contains(got.Note, c.note) || got.Verdict != Inconclusive {
			t.Errorf("got %s, want no interval, no verdict and the note %q", text, c.note)
		}
	}
}

func TestLopsidedScoreHasAFiniteInterval(t *testing.T) {
	estimate := pairs(0, 0, 0, 1, 49).Estimate()
	checkFigure(t, "Elo", estimate.Elo, 919, 2)
	checkFigure(t, "Elo95", estimate.Elo95, 1018, 5) // One pair says little of the spread.
}

func TestSingleGamesAreRatedWhenThereAreNoPairs(t *testing.T) {
	estimate := Tally{Wins: 60, Draws: 20, Losses: 20}.Estimate()
	// The score is 0.7 with a standard error of 0.04.
	checkFigure(t, "Elo", estimate.Elo, 147.19, 0.01)
	checkFigure(t, "Elo95", estimate.Elo95, 66.01, 0.01)
	checkFigure(t, "nElo", estimate.NElo, 173.72, 0.01)
}

func TestTallyCountsPairsFromEitherSide(t *testing.T) {
	var tally Tally
	tally.AddPair(1, 0.5)
	tally.AddPair(1, 0)
	tally.AddPair(1, 1)
	tally.AddGame(0.5)
	want := Tally{Wins: 1, Draws: 2, Losses: 4, Pentanomial: Pentanomial{1, 1, 1, 0, 0}}
	if got := tally.Reversed(); got != want {
		t.Errorf("reversed tally is %+v, want %+v", got, want)
	}
}
