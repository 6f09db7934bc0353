package record

import (
	"errors"
	"testing"

	"github.com/sparchess/spar/eval"
)

func TestHeadersInAnySpelling(t *testing.T) {
	header, err := ParseHeader([]string{" Score (cp)", "Notes", `"WDL"`, "Position", "Game ID"}, false)
	if err != nil || header[Score] != 0 || header[Result] != 2 || header[FEN] != 3 || header[Game] != 4 || header[Ply] != -1 {
		t.Errorf("got %v, %v", header, err)
	}
	if _, err := ParseHeader([]string{"fen", "eval"}, false); err == nil {
		t.Error("a table without results is accepted")
	}
}

func TestResultsOnAScale(t *testing.T) {
	scale, err := ParseScale("-1,0,1")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]float32{"-1": 0, "0": 0.5, "0,5": 0.75, "1-0": 1, "½-½": 0.5} {
		if got, _, err := scale.ParseResult(Field(text)); err != nil || got != want {
			t.Errorf("%s is %v, %v; want %v", text, got, err, want)
		}
	}
	if _, _, err := scale.ParseResult(Field("2")); !errors.As(err, new(*ScaleError)) {
		t.Errorf("a result off the scale gives %v", err)
	}
}

func TestScores(t *testing.T) {
	const none = eval.Score(1 << 20)
	for text, want := range map[string]eval.Score{
		"-35": -35, "#2": eval.WinIn(3), "-M2": -eval.WinIn(4), "32767": eval.Mate, "32002": none, "NA": none,
	} {
		got, known, err := ParseScore(Field(text), Field(""), false, 1)
		if !known {
			got = none
		}
		if err != nil || got != want {
			t.Errorf("%s is %d, %v; want %d", text, got, err, want)
		}
	}
	for _, ambiguous := range []string{"0.35", "2,000"} {
		if _, _, err := ParseScore(Field(ambiguous), Field(""), false, 1); err == nil {
			t.Errorf("%s is accepted", ambiguous)
		}
	}
}
