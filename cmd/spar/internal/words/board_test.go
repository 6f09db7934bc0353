package words

import (
	"strings"
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

func TestBoardShowsAJumpCaptureFromEitherSide(t *testing.T) {
	variant, err := rules.ParseVariant("princes")
	if err != nil {
		t.Fatal(err)
	}
	position, err := variant.ParseFEN("k7/8/8/8/8/8/3p4/8/3C3K w - - 0 7")
	if err != nil {
		t.Fatal(err)
	}
	jump, err := position.ParseMove("d1d5")
	if err != nil {
		t.Fatal(err)
	}
	if got := position.Line(jump); got != "7. Cxd5" {
		t.Errorf("Line = %q", got)
	}
	position.Play(jump)

	const want = ` 1  K  .  .  . (.) .  .  .
 2  .  .  .  .  .  .  .  .
 3  .  .  .  .  x  .  .  .
 4  .  .  .  .  .  .  .  .
 5  ~  ~  ~  ~ [C] ~  ~  ~  river
 6  .  .  .  .  .  .  .  .
 7  .  .  .  .  .  .  .  .
 8  .  .  .  .  .  .  .  .
 9  .  .  .  .  .  .  .  k
    h  g  f  e  d  c  b  a
`
	if got := (Board{Bottom: rules.Second}).Draw(&position, jump); got != want {
		t.Errorf("got\n%s", got)
	}
	if got := (Board{Color: true}).Draw(&position, jump); !strings.HasPrefix(got, " 9 \x1b[") || !strings.Contains(got, "124;48;5;185m C ") {
		t.Errorf("want a red Chariot on a marked square in %q", got)
	}
}

func TestScore(t *testing.T) {
	for score, want := range map[eval.Score]string{0: "+0.00", -35: "-0.35", eval.WinIn(5): "#3", eval.LossIn(4): "#-2"} {
		if got := Score(score); got != want {
			t.Errorf("Score(%d) = %s, want %s", score, got, want)
		}
	}
}
