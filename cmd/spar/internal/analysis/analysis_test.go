package analysis

import (
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/textin"
	"github.com/sparchess/spar/rules"
)

const backRank = "6k1/5ppp/8/8/8/8/8/R3K3 w - -"

func chessAnalyst(t *testing.T) *Analyst {
	t.Helper()
	chess, err := rules.ParseVariant("chess")
	if err != nil {
		t.Fatal(err)
	}
	analyst := &Analyst{Variant: chess, Engine: engine.Spec{Weights: eval.Material(chess), Limit: engine.Limit{Depth: 3}}}
	t.Cleanup(analyst.Close)
	return analyst
}

// analyse puts texts through one batch.
func analyse(t *testing.T, texts ...string) (*Batch, string, error) {
	analyst := chessAnalyst(t)
	batch := &Batch{
		Workers: 2, Progress: func(_, _ int64) {},
		ForGame:      func(*rules.Variant) (*Analyst, error) { return analyst, nil },
		ForPositions: func(*textin.Text) (*Analyst, error) { return analyst, nil },
	}
	var out strings.Builder
	for _, text := range texts {
		add := func(text *textin.Text) error { return batch.Add(t.Context(), text, &out) }
		if err := textin.ReadFrom("input", strings.NewReader(text), add); err != nil {
			return batch, out.String(), err
		}
	}
	return batch, out.String(), nil
}

func TestAPositionComesBackWithItsBestMoveAndScore(t *testing.T) {
	batch, out, err := analyse(t, backRank+` id "mate";`+"\n")
	if err != nil || batch.Positions != 1 || !strings.HasPrefix(out, backRank+` id "mate"; bm Ra8#; ce 32766;`) {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestABlunderIsMarkedOnceHoweverOftenItsGameIsAnalysed(t *testing.T) {
	batch, once, err := analyse(t, "1. f3 e5 2. g4 {mine} Qh4# 0-1\n")
	if err != nil || batch.Games().Blunders != 1 || !strings.Contains(once, "mine") {
		t.Fatalf("got %q, %v", once, err)
	}
	if _, twice, err := analyse(t, once); err != nil || twice != once {
		t.Errorf("got %q, %v after %q", twice, err, once)
	}
	if _, _, err := analyse(t, once, backRank+"\n"); err == nil || !strings.Contains(err.Error(), "cannot share one output") {
		t.Errorf("games and positions together gave %v", err)
	}
}

func TestAPositionIsSolvedOnlyIfAllItsTestsPass(t *testing.T) {
	var lines string
	for _, tests := range []string{`bm Ra8#; dm 1; id "solved";`, `bm Ra8#; dm -1; id "sign";`, `am Ra8#; id "avoided";`} {
		lines += backRank + " " + tests + "\n"
	}
	var suite Suite
	analyst := chessAnalyst(t)
	read := func(text *textin.Text) error { return suite.Read(t.Context(), text, analyst.Variant) }
	if err := textin.ReadFrom("suite.epd", strings.NewReader(lines), read); err != nil {
		t.Fatal(err)
	}
	result, err := suite.Run(t.Context(), analyst, 2, func(_, _ int64) {})
	if err != nil || result.Solved != 1 || !slices.Equal(result.Failed, []string{"sign", "avoided"}) {
		t.Errorf("got %+v, %v", result, err)
	}
}
