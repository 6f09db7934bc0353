package job

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

func quickPlan() *Plan {
	weights := eval.Material(rules.Variants()[0])
	return &Plan{
		Variant: weights.Variant, Seed: 1, Engines: []engine.Spec{{Weights: weights, Limit: engine.Limit{Depth: 1}}},
		Round: [][2]int{{0, 0}}, Openings: &opening.Spec{RandomPlies: 6, MaxImbalance: 100}, Adjudication: game.Adjudication{MaxPlies: 30},
	}
}

func cores(workers int) Cores { return Cores{workers, new(engine.Pool).Borrow} }

func fingerprints(t *testing.T, workers int, games Range) []uint64 {
	t.Helper()
	var all []uint64
	err := cores(workers).Run(t.Context(), quickPlan(), games, func(record *game.Record) error {
		if want := games.First + int64(len(all)); record.Index != want {
			t.Errorf("got game %d, want %d", record.Index, want)
		}
		all = append(all, record.Fingerprint())
		return nil
	})
	if err != nil || int64(len(all)) != games.Len() {
		t.Fatalf("%d games, %v", len(all), err)
	}
	return all
}

func TestAGameDependsOnItsIndexAlone(t *testing.T) {
	testenv.Slow(t)
	whole := fingerprints(t, 1, Range{0, 300})
	if !slices.Equal(whole, fingerprints(t, 8, Range{0, 300})) {
		t.Error("1 worker and 8 play different games")
	}
	if !slices.Equal(whole[290:], fingerprints(t, 2, Range{290, 300})) {
		t.Error("games differ when those before them are not played")
	}
}

func TestEveryPairingGetsTheSameOpenings(t *testing.T) {
	plan := quickPlan()
	plan.Engines = slices.Repeat(plan.Engines, 3)
	plan.Engines[1].Limit, plan.Engines[2].Limit = engine.Limit{Depth: 2}, engine.Limit{Nodes: 300}
	plan.Round = [][2]int{{0, 1}, {1, 0}, {0, 2}, {2, 0}, {1, 2}, {2, 1}}
	var last []rules.Move
	err := cores(4).Run(t.Context(), plan, Range{0, 18}, func(record *game.Record) error {
		if slices.Equal(record.Opening.Moves, last) != (record.Index%6 != 0) {
			t.Errorf("game %d opens %v after %v", record.Index, record.Opening.Moves, last)
		}
		last = record.Opening.Moves
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// census counts what happens to outside engines, each of which crashes at once.
type census struct{ launched, games, closed atomic.Int64 }

func (c *census) launch(context.Context, *rules.Variant, engine.Spec) (engine.Engine, error) {
	c.launched.Add(1)
	return c, nil
}

func (c *census) NewGame(context.Context) error {
	c.games.Add(1)
	return nil
}

func (*census) Search(context.Context, *engine.Query) (engine.Answer, error) {
	return engine.Answer{}, &engine.Fault{Cause: engine.Crash}
}

func (c *census) Close() {
	c.closed.Add(1)
}

func TestAnEndlessRunLooksAheadBoundedlyAndStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		plan := quickPlan()
		plan.Engines[0].Command = []string{"engine"}
		var engines census
		err := Cores{Workers: 2, Borrow: engines.launch}.Run(t.Context(), plan, Range{0, Endless}, func(*game.Record) error {
			synctest.Wait()
			return Stop
		})
		if err != nil || engines.games.Load() != 2*lookAhead || engines.closed.Load() != engines.launched.Load() {
			t.Errorf("%v after %d games, with %d of %d engines closed", err, engines.games.Load(), engines.closed.Load(), engines.launched.Load())
		}
	})
}

func TestErrorsEndTheRun(t *testing.T) {
	full := errors.New("disk full")
	if err := cores(0).Run(t.Context(), quickPlan(), Range{0, Endless}, func(*game.Record) error { return full }); !errors.Is(err, full) {
		t.Errorf("got %v, want the delivery's error", err)
	}
	for want, spoil := range map[string]func(*engine.Spec){
		"no limit":           func(e *engine.Spec) { e.Limit = engine.Limit{} },
		"nonesuch":           func(e *engine.Spec) { e.Options = map[string]string{"nonesuch": "1"} },
		"not a whole number": func(e *engine.Spec) { e.Options = map[string]string{"Hash": "big"} },
	} {
		plan := quickPlan()
		spoil(&plan.Engines[0])
		if err := cores(0).Run(t.Context(), plan, Range{0, 10}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
