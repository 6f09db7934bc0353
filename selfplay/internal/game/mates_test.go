package game

import (
	"context"
	"strings"
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
)

func TestAMateIsFalseOnlyIfItNeverComes(t *testing.T) {
	const fools, late = "f2f3 e7e5 g2g4 d8h4", "f2f3 e7e5 a2a3 a7a6 b2b3 b7b6 c2c3 c7c6 a3a4 a6a5 g2g4 d8h4"
	for name, c := range map[string]struct {
		moves      string
		ply, plies int // who announces a mate in how many
		then       eval.Score
		want       string
	}{
		"true":               {fools, 3, 1, 900, ""},
		"not at once":        {fools, 1, 1, 900, "forces none so soon"},
		"not forced":         {late, 1, 3, 900, "forces none so soon"},
		"long, and late":     {late, 1, 7, 900, ""},
		"long, and given up": {late, 1, 7, 0, "4 moves later it scored the game 0"},
		"long, and lost":     {late, 0, 7, 900, "ended 0-1 by checkmate"},
	} {
		moves := strings.Fields(c.moves)
		player := announcer{replaying(moves, func(number int, _ *engine.Query, ply *engine.Ply) {
			ply.Score, ply.Scored = c.then, true
			if number == c.ply {
				ply.Score = eval.WinIn(c.plies)
			}
		})}
		lapses := mustPlay(t, player, player, engine.Limit{}, Adjudication{}).Lapses
		if c.want == "" && len(lapses) > 0 || c.want != "" && (len(lapses) != 1 || !strings.Contains(lapses[0].Detail, c.want)) {
			t.Errorf("%s: got %+v, want %q", name, lapses, c.want)
		}
	}
}

// announcer answers as an outside engine does.
type announcer struct{ *scripted }

func (a announcer) Search(ctx context.Context, query *engine.Query) (engine.Answer, error) {
	answer, err := a.scripted.Search(ctx, query)
	answer.Commands = []string{"go"}
	return answer, err
}

func TestAMateMayEndOnTheLosersMove(t *testing.T) {
	moves := []string{"a1a7", "h7a7"}
	player := announcer{replaying(moves, func(number int, _ *engine.Query, ply *engine.Ply) {
		if number == 0 {
			ply.Score, ply.Scored = eval.WinIn(1), true
		}
	})}
	seat := Seat{Engine: player}
	record, err := Play(t.Context(), lineOf(t, "antichess", "8/7r/8/8/8/8/8/R7 w - -"), [2]Seat{seat, seat}, Adjudication{})
	if err != nil || record.Outcome.Result != rules.FirstWins || len(record.Lapses) > 0 {
		t.Errorf("got %v with %+v, and %v", record.Outcome, record.Lapses, err)
	}
}

func TestAChaseThatAnEngineTakesForAWinIsNoFalseMate(t *testing.T) {
	moves := strings.Fields(strings.Repeat("a1a2 a10a9 a2a1 a9a10 ", 2))
	seat := Seat{Engine: announcer{replaying(moves, func(number int, _ *engine.Query, ply *engine.Ply) {
		if number == len(moves)-1 {
			ply.Score, ply.Scored = eval.WinIn(1), true
		}
	})}}
	record, err := Play(t.Context(), lineOf(t, "xiangqi", ""), [2]Seat{seat, seat}, Adjudication{})
	if err != nil || record.Outcome.Termination != rules.Repetition || len(record.Lapses) > 0 {
		t.Errorf("got %v with %+v, and %v", record.Outcome, record.Lapses, err)
	}
}
