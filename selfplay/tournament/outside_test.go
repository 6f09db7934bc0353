package tournament

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/testenv"
)

// newOutsideFixture seats a scripted engine against one in process, for two short games.
func newOutsideFixture(t *testing.T, vice string, limit Limit) *fixture {
	t.Helper()
	f := newFixture(t, "chess", 2)
	f.Engines[0] = scripted(t, "scripted", vice)
	f.Engines[0].Limit, f.Adjudication.MaxPlies, f.Workers = limit, 14, 1
	f.Timeout, f.Margin = engine.Duration(time.Second), engine.Duration(time.Second)
	return f
}

// together runs subtests that mostly wait, more at once than t.Parallel would.
func together[T any](t *testing.T, cases map[string]T, test func(*testing.T, T)) {
	var running sync.WaitGroup
	for name, c := range cases {
		running.Go(func() { t.Run(name, func(t *testing.T) { test(t, c) }) })
	}
	running.Wait()
}

func TestADeadEngineForfeitsAndIsRestarted(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	limits := map[string]Limit{
		"nodes": {Nodes: 500}, "depth": {Depth: 3}, "movetime": {MoveTime: engine.Duration(10 * time.Millisecond)}, "clock": {TC: "0.1+0.01"},
	}
	for _, c := range []struct{ vice, cause, timedCause, detail string }{
		{"exit", "crash", "crash", `exit status 3, after "out of cheese"`},
		{"illegal", "illegal-move", "illegal-move", `played "a1a1"`},
		{"resign", "illegal-move", "illegal-move", `played ""`},
		{"hang", "stall", "time", `no "bestmove"`},
		{"endless-line", "flood", "flood", "flooded"},
	} {
		t.Run(c.vice, func(t *testing.T) {
			together(t, limits, func(t *testing.T, limit Limit) {
				cause := c.cause
				if limit.TC != "" || limit.MoveTime > 0 {
					cause = c.timedCause
				}
				wantOneForfeit(newOutsideFixture(t, "go:"+c.vice, limit), cause, c.detail)
			})
		})
	}
	t.Run("flood", func(t *testing.T) {
		f := newOutsideFixture(t, "go:flood", limits["nodes"])
		f.Timeout = engine.Duration(time.Hour)
		wantOneForfeit(f, "flood", "flooded")
	})
}

func wantOneForfeit(f *fixture, cause, detail string) {
	f.Helper()
	result := f.run()
	games := f.games()
	if result.Forfeits != 1 || result.Terminations["forfeit-"+cause] != 1 || len(games) != 2 {
		f.Fatalf("got %v, want one forfeit by %s; warnings %q", result.Terminations, cause, f.warnings)
	}
	if tag := games[0].Tags.Get("Forfeit"); games[0].Result.Score() != 0 || !strings.Contains(tag, detail) || len(games[1].Moves) != 14 {
		f.Errorf("game 1 ended %v by %q, and game 2 had %d plies", games[0].Result, tag, len(games[1].Moves))
	}
	f.wantWarning("game 1: scripted forfeits (" + cause + ")")
}

func TestHarmlessVicesCostNothing(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	together(t, map[string]string{
		"exits between games": "between:exit",
		"hangs between games": "between:hang",
		"fills its stderr":    "go:shout",
		"ignores quit":        "quit:hang",
	}, func(t *testing.T, vice string) {
		f := newOutsideFixture(t, vice, Limit{Nodes: 500})
		if result := f.run(); result.Games != 2 || result.Forfeits != 0 {
			t.Errorf("%d games with the warnings %q", result.Games, f.warnings)
		}
	})
}

func TestAnEngineThatCannotPlayIsAnErrorBeforeGameOne(t *testing.T) {
	for want, change := range map[string]func(*fixture){
		`no option "Skil Level"; the nearest is "Skill Level"`: func(f *fixture) { f.Engines[0].Options = map[string]string{"Skil Level": "1"} },
		"not a whole number from 0 to 9":                       func(f *fixture) { f.Engines[0].Options = map[string]string{"skill level": "10"} },
		"no search parameter":                                  func(f *fixture) { f.Engines[1].Options = map[string]string{"Skill Level": "1"} },
		"engine scripted: exec":                                func(f *fixture) { f.Engines[0].Command = []string{"no-such-engine; true"} },
		`exited before "uciok"`:                                func(f *fixture) { f.Engines[0] = scripted(t, "x", "uci:exit") },
		"does not play princes": func(f *fixture) {
			other := newFixture(t, "princes", 2)
			f.Variant, f.Engines[1] = other.Variant, other.Engines[1]
		},
		"ERROR: no network": func(f *fixture) {
			f.Engines[0] = scripted(t, "x", "setoption:complain")
			f.Engines[0].Options = map[string]string{"Skill Level": "1"}
		},
	} {
		f := newOutsideFixture(t, "none", Limit{Nodes: 1})
		change(f)
		f.wantRefusal(want)
		if jobfolder.Tournament.In(f.Dir) {
			t.Errorf("%s: the folder was started", want)
		}
	}
}

// onLine is a log that calls a function at each line that holds its fragment.
type onLine struct {
	fragment string
	do       func()
}

func (o onLine) Write(line []byte) (int, error) {
	if strings.Contains(string(line), o.fragment) {
		o.do()
	}
	return len(line), nil
}

func TestAnInstantEngineLosesNeitherOnTimeNorByStartingSlowly(t *testing.T) {
	f := newOutsideFixture(t, "none", Limit{TC: "0.002"})
	f.Games, f.Workers, f.Adjudication.MaxPlies, f.Margin, f.Timeout = 4, 4, 40, DefaultSettings().Margin, engine.Duration(time.Microsecond)
	if result := f.run(); result.Forfeits != 0 {
		t.Errorf("got the warnings %q", f.warnings)
	}
}

func TestStoppingDuringALongMoveChargesNoLoss(t *testing.T) {
	f := newOutsideFixture(t, "go:hang", Limit{MoveTime: engine.Duration(time.Hour)})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	f.Log = onLine{"< go movetime 3600000", func() { time.AfterFunc(20*time.Millisecond, cancel) }}
	if result, err := Run(ctx, f.Settings, f.Options); !errors.Is(err, context.Canceled) || result.Games != 0 || len(f.games()) != 0 {
		t.Errorf("error %v after %d games", err, result.Games)
	}
}
