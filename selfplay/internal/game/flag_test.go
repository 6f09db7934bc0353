package game

import (
	"context"
	"testing"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

// faulty fails at its first move.
type faulty struct{ cause engine.Cause }

func (faulty) NewGame(context.Context) error { return nil }
func (faulty) Close()                        {}
func (f faulty) Search(context.Context, *engine.Query) (engine.Answer, error) {
	return engine.Answer{}, &engine.Fault{Cause: f.cause}
}

func TestAFlagFallsToADrawIfTheOpponentCannotWin(t *testing.T) {
	chess, _ := rules.ParseVariant("chess")
	for _, c := range []struct {
		fen   string
		cause engine.Cause
		want  rules.Result
	}{
		{"4k3/8/8/8/8/8/4P3/Q3K3 w - - 0 1", engine.TimeLoss, rules.Draw},
		{"4k3/8/8/8/8/8/4P3/Q3K3 w - - 0 1", engine.Crash, rules.SecondWins},
		{"4k3/8/8/8/8/8/4P3/Q3K3 b - - 0 1", engine.TimeLoss, rules.FirstWins},
		{"4kn2/8/8/8/8/8/8/Q3K3 w - - 0 1", engine.TimeLoss, rules.Draw},
		{"4kn2/8/8/8/8/8/8/R3K3 w - - 0 1", engine.TimeLoss, rules.SecondWins},
		{"4kb2/8/8/8/8/8/8/R1B1K3 w - - 0 1", engine.TimeLoss, rules.Draw},
		{"4kb2/8/8/8/8/8/8/R3KB2 w - - 0 1", engine.TimeLoss, rules.SecondWins},
	} {
		start, err := chess.ParseFEN(c.fen)
		if err != nil {
			t.Fatal(err)
		}
		seat := Seat{Engine: faulty{c.cause}}
		record, err := Play(t.Context(), opening.Line{Start: start}, [2]Seat{seat, seat}, Adjudication{})
		if err != nil || record.Outcome.Result != c.want || record.Check(Adjudication{}) != nil {
			t.Errorf("%s by %s: got %v, %v", c.fen, c.cause, record.Outcome, err)
		}
	}
}

func TestWhereABareKingCanWin(t *testing.T) {
	for _, c := range []struct {
		game, fen string
		want      bool
	}{
		{"3check", "4k3/8/8/8/8/8/4P3/Q3K3 w - - 3+3", false},
		{"3check", "4kn2/8/8/8/8/8/8/Q3K3 w - - 3+3", true},
		{"atomic", "4k3/8/8/8/8/8/4P3/Q3K3 w - -", false},
		{"crazyhouse", "4k3/8/8/8/8/8/4P3/Q3K3[] w - -", true},
		{"antichess", "4k3/8/8/8/8/8/4P3/Q3K3 w - -", true},
		{"horde", "4k3/8/8/8/8/8/4P3/8 w - -", true},
		{"racingkings", "8/8/8/8/8/8/k7/6RK w - -", true},
	} {
		if start := lineOf(t, c.game, c.fen).Start; canWin(&start, rules.Second) != c.want {
			t.Errorf("%s in %s: want %t", c.fen, c.game, c.want)
		}
	}
}
