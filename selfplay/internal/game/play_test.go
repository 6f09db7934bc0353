package game

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

// scripted answers each turn with a function of it.
type scripted struct {
	answer  func(*engine.Query) (engine.Ply, error)
	newGame error
}

func (s *scripted) NewGame(context.Context) error { return s.newGame }
func (s *scripted) Search(_ context.Context, query *engine.Query) (engine.Answer, error) {
	ply, err := s.answer(query)
	return engine.Answer{Ply: ply}, err
}

const margin = 100 * time.Millisecond

func (*scripted) Close() {}

// A chess game of twelve plies that no rule ends.
var quietGame = strings.Fields("a2a3 a7a6 b2b3 b7b6 c2c3 c7c6 d2d3 d7d6 e2e3 e7e6 h2h3 h7h6")

// replaying plays the moves, and lets dress add to each ply.
func replaying(moves []string, dress func(number int, turn *engine.Query, ply *engine.Ply)) *scripted {
	return &scripted{answer: func(turn *engine.Query) (engine.Ply, error) {
		number := len(turn.Game.Moves())
		move, err := turn.Game.Position().ParseMove(moves[number])
		ply := engine.Ply{Move: move}
		dress(number, turn, &ply)
		return ply, err
	}}
}

func plain(int, *engine.Query, *engine.Ply) {}

func chessStart(t *testing.T) opening.Line {
	t.Helper()
	chess, err := rules.ParseVariant("chess")
	if err != nil {
		t.Fatal(err)
	}
	return opening.Line{Start: chess.Start()}
}

func mustPlay(t *testing.T, first, second engine.Engine, limit engine.Limit, adjudication Adjudication) Record {
	t.Helper()
	record, err := Play(t.Context(), chessStart(t), [2]Seat{{first, limit, margin}, {second, limit, margin}}, adjudication)
	if err != nil {
		t.Fatal(err)
	}
	if err := record.Check(adjudication); err != nil {
		t.Fatalf("the record fails its own check: %v", err)
	}
	return record
}

func TestAdjudication(t *testing.T) {
	const unscored = 12345
	adjudication := Adjudication{WinScore: 500, WinPlies: 3, DrawScore: 10, DrawPlies: 3, DrawAfter: 6, MaxPlies: 8}
	for name, test := range map[string]struct {
		scores []eval.Score // the first player's
		plies  int
		result rules.Result
		ending rules.Termination
	}{
		"both agree on a win":      {[]eval.Score{0, 500, 600, 700}, 4, rules.FirstWins, rules.AdjudicatedWin},
		"the second player wins":   {[]eval.Score{-500, -500, -500}, 3, rules.SecondWins, rules.AdjudicatedWin},
		"each thinks it wins":      {[]eval.Score{900, -900, 900, -900, 900, -900, 900, -900}, 8, rules.Draw, rules.MaxPlies},
		"a dip restarts the count": {[]eval.Score{500, 500, 499, 500, 500, 500}, 6, rules.FirstWins, rules.AdjudicatedWin},
		"a draw waits for its ply": {[]eval.Score{0, 0, 0, 10, -10, 0}, 6, rules.Draw, rules.AdjudicatedDraw},
		"silence is no agreement":  {[]eval.Score{0, unscored, 0, unscored, 0, unscored, 0, unscored}, 8, rules.Draw, rules.MaxPlies},
	} {
		player := replaying(quietGame, func(number int, _ *engine.Query, ply *engine.Ply) {
			if score := test.scores[number]; score != unscored {
				ply.Score, ply.Scored = score*eval.Score(1-number%2*2), true
			}
		})
		record := mustPlay(t, player, player, engine.Limit{}, adjudication)
		if want := (rules.Outcome{Result: test.result, Termination: test.ending}); record.Outcome != want || len(record.Plies) != test.plies {
			t.Errorf("%s: %v after %d plies, want %v after %d", name, record.Outcome, len(record.Plies), want, test.plies)
		}
	}
}

func TestRulesOutrankAdjudication(t *testing.T) {
	player := replaying(strings.Fields("f2f3 e7e5 g2g4 d8h4"), plain)
	record := mustPlay(t, player, player, engine.Limit{}, Adjudication{MaxPlies: 4})
	if want := (rules.Outcome{Result: rules.SecondWins, Termination: rules.Checkmate}); record.Outcome != want {
		t.Errorf("got %v, want %v", record.Outcome, want)
	}
}

func TestClocks(t *testing.T) {
	limit := engine.Limit{TC: "2/10+1"}
	var remaining []time.Duration
	first := replaying(quietGame, func(_ int, turn *engine.Query, ply *engine.Ply) {
		remaining = append(remaining, turn.Clocks[rules.First].Remaining/time.Second)
		ply.Elapsed = 3 * time.Second
	})
	mustPlay(t, first, replaying(quietGame, plain), limit, Adjudication{MaxPlies: 8})
	if want := []time.Duration{10, 8, 16, 14}; !slices.Equal(remaining, want) {
		t.Errorf("seconds remaining: %d, want %d", remaining, want)
	}
}

func TestOnePlayerInBothSeatsGetsTwoClocks(t *testing.T) {
	player := replaying(quietGame, func(_ int, turn *engine.Query, _ *engine.Ply) {
		if turn.Clocks[rules.Second].Remaining != time.Second {
			t.Errorf("the second clock shows %v", turn.Clocks[rules.Second].Remaining)
		}
	})
	mustPlay(t, player, player, engine.Limit{TC: "1"}, Adjudication{MaxPlies: 2})
}

func TestForfeits(t *testing.T) {
	taking := func(d time.Duration) *scripted {
		return replaying(quietGame, func(_ int, _ *engine.Query, ply *engine.Ply) { ply.Elapsed = d })
	}
	clock := engine.Limit{TC: "1"}
	for name, test := range map[string]struct {
		second *scripted
		limit  engine.Limit
		cause  engine.Cause
	}{
		"flag falls":        {taking(1101 * time.Millisecond), clock, engine.TimeLoss},
		"within the margin": {taking(1100 * time.Millisecond), clock, ""},
		"move time":         {taking(2 * time.Second), engine.Limit{MoveTime: engine.Duration(time.Second)}, engine.TimeLoss},
		"slow but untimed":  {taking(time.Hour), engine.Limit{Nodes: 1}, ""},
		"no move":           {&scripted{answer: func(*engine.Query) (engine.Ply, error) { return engine.Ply{}, nil }}, clock, engine.IllegalMove},
		"silence": {&scripted{answer: func(*engine.Query) (engine.Ply, error) {
			return engine.Ply{}, &engine.Fault{Cause: engine.Stall, Detail: "no answer"}
		}}, clock, engine.Stall},
		"dead at the start": {&scripted{newGame: &engine.Fault{Cause: engine.Crash, Detail: "exit status 1"}}, clock, engine.Crash},
	} {
		record := mustPlay(t, replaying(quietGame, plain), test.second, test.limit, Adjudication{MaxPlies: 2})
		switch f := record.Forfeit; {
		case test.cause == "" && f == nil:
		case f == nil || f.Cause != test.cause || f.Side != rules.Second || record.Outcome.Result != rules.FirstWins:
			t.Errorf("%s: %v with forfeit %+v, want cause %q", name, record.Outcome, f, test.cause)
		}
	}
}

func TestStoppingChargesNoLoss(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	seat := Seat{Engine: &scripted{answer: func(*engine.Query) (engine.Ply, error) {
		cancel()
		return engine.Ply{}, &engine.Fault{Cause: engine.Crash, Detail: "interrupted"}
	}}}
	if _, err := Play(ctx, chessStart(t), [2]Seat{seat, seat}, Adjudication{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the cancellation", err)
	}
}

func TestSearcherNeverLosesOnTime(t *testing.T) {
	line := chessStart(t)
	chess := line.Start.Variant()
	player, err := new(engine.Pool).Borrow(t.Context(), chess, engine.Spec{Weights: eval.Material(chess)})
	if err != nil {
		t.Fatal(err)
	}
	seat := Seat{Engine: player, Limit: engine.Limit{MoveTime: engine.Duration(time.Nanosecond)}}
	record, err := Play(t.Context(), line, [2]Seat{seat, seat}, Adjudication{MaxPlies: 20})
	if err != nil || record.Forfeit != nil {
		t.Errorf("forfeit: %+v, %v", record.Forfeit, err)
	}
}

func TestCheckFindsTampering(t *testing.T) {
	adjudication := Adjudication{MaxPlies: 6}
	for name, tamper := range map[string]func(*Record){
		"result":       func(r *Record) { r.Outcome.Result = rules.FirstWins },
		"termination":  func(r *Record) { r.Outcome.Termination = rules.Repetition },
		"illegal move": func(r *Record) { r.Plies[2].Move = r.Plies[0].Move },
		"cut short":    func(r *Record) { r.Plies = r.Plies[:5] },
		"unfinished":   func(r *Record) { r.Plies, r.Outcome = r.Plies[:5], rules.Outcome{} },
		"played on":    func(r *Record) { r.Plies = append(r.Plies, r.Plies[0]) },
	} {
		player := replaying(quietGame, plain)
		record := mustPlay(t, player, player, engine.Limit{}, adjudication)
		if tamper(&record); record.Check(adjudication) == nil {
			t.Errorf("%s: the record still passes", name)
		}
	}
}

// lineOf starts a game from a FEN, or from its own start.
func lineOf(t *testing.T, game, fen string) opening.Line {
	t.Helper()
	variant, err := rules.ParseVariant(game)
	if err != nil {
		t.Fatal(err)
	}
	start := variant.Start()
	if fen != "" {
		if start, err = variant.ParseFEN(fen); err != nil {
			t.Fatal(err)
		}
	}
	return opening.Line{Start: start}
}

func TestAdjudicationTrustsScoresAsFarAsTheGameAllows(t *testing.T) {
	for _, c := range []struct {
		game  string
		score eval.Score
		want  rules.Termination
	}{
		{"3check", 500, rules.AdjudicatedWin}, {"3check", 0, rules.AdjudicatedDraw},
		{"crazyhouse", 999, ""}, {"crazyhouse", 1000, rules.AdjudicatedWin}, {"crazyhouse", 0, ""},
		{"antichess", 3000, ""}, {"antichess", eval.WinIn(99), rules.AdjudicatedWin}, {"antichess", 0, ""},
		{"horde", 3000, ""},
	} {
		r, _ := newReferee(lineOf(t, c.game, ""), Adjudication{WinScore: 500, WinPlies: 1, DrawPlies: 1})
		err := r.play(engine.Ply{Move: r.game.Position().LegalMoves()[0], Score: c.score, Scored: true})
		if got := r.outcome().Termination; err != nil || got != c.want {
			t.Errorf("%d in %s: got %q and %v, want %q", c.score, c.game, got, err, c.want)
		}
	}
}
