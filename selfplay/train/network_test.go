package train_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/train"
	"github.com/sparchess/spar/tune"
)

func networkPlan(generations int64) train.Plan {
	plan := smallPlan(generations)
	plan.Train.Network, plan.Train.LinearGenerations, plan.Train.Growth, plan.Train.MaxGames = true, 1, 0.5, 100
	plan.Network = tune.DefaultNetworkSettings()
	plan.Network.Hidden, plan.Network.Epochs, plan.Network.Batch = 32, 3, 256
	return plan
}

func TestANetworkRunGrowsAndResumes(t *testing.T) {
	testenv.Slow(t)
	options := optionsIn(t.TempDir())
	options.Rivals = map[string]*eval.Weights{"plain": options.Weights}
	want := mustRun(t, networkPlan(3), options)
	for i, games := range []int64{60, 90, 100} {
		if g := want.History[i]; g.Games != games || g.Network != (i > 0) {
			t.Errorf("generation %d has %d games, and network = %v", g.Number, g.Games, g.Network)
		}
	}
	if len(want.Rivals) != 1 || want.Rivals[0].B != "plain" || want.Rivals[0].Games() != 12 {
		t.Errorf("the rivals are %+v", want.Rivals)
	}

	options.Dir, options.Workers = t.TempDir(), 1
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options.Progress = func(p selfplay.Progress) {
		if p.Task == "Generation 3/3, tuning (training)" && p.Done > p.Total/2 {
			cancel()
		}
	}
	if _, err := train.Run(ctx, networkPlan(3), options); !errors.Is(err, context.Canceled) {
		t.Fatalf("interrupting gave %v", err)
	}
	options.Progress = nil
	if got := mustRun(t, networkPlan(3), options); essence(got) != essence(want) {
		t.Errorf("got  %s\nwant %s", essence(got), essence(want))
	}
}

func TestOpensAFrozenRunOfNetworks(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format1-network")); err != nil {
		t.Fatal(err)
	}
	summary, err := train.Load(dir)
	if err != nil || summary.Best.Network == nil || filepath.Base(summary.Result.Weights) != "best.net" {
		t.Fatalf("got %+v, %v", summary, err)
	}
	start, err := eval.Load(filepath.Join(dir, "start.net"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := train.Run(t.Context(), smallPlan(1), train.Options{Options: selfplay.Options{Dir: t.TempDir(), Weights: start}}); err == nil || !strings.Contains(err.Error(), "add --network") {
		t.Errorf("a linear run from a network gave %v", err)
	}
	summary.Plan.Train.Generations++
	if extended := mustRun(t, summary.Plan, train.Options{Options: selfplay.Options{Dir: dir, Weights: start}}); !extended.History[1].Network {
		t.Errorf("extending it gave %+v", extended)
	}
}

func TestARunTakesTheRemediesThatATuningAdvises(t *testing.T) {
	testenv.Slow(t)
	options, plan := optionsIn(t.TempDir()), networkPlan(2)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options.Progress = func(p selfplay.Progress) {
		if strings.HasPrefix(p.Task, "Generation 2/") && strings.HasSuffix(p.Task, "testing") {
			cancel()
		}
	}
	if _, err := train.Run(ctx, plan, options); !errors.Is(err, context.Canceled) {
		t.Fatalf("interrupting gave %v", err)
	}
	options.Progress = nil
	plan.Network.Rate, plan.Network.Decay, plan.Network.MaxPositions = 0.001, 0.2, 2000
	result := mustRun(t, plan, options)
	if !strings.Contains(strings.Join(result.Warnings, "\n"), "generation 2: the settings of the tuning differ") {
		t.Errorf("the warnings are %q", result.Warnings)
	}
	plan.Network.Rate = 0.002
	if _, err := train.Run(t.Context(), plan, options); err == nil || !strings.Contains(err.Error(), "network.rate") {
		t.Errorf("changing a finished run gave %v", err)
	}
}

func TestARunByTheHourEndsAndCanBeExtended(t *testing.T) {
	plan, dir := networkPlan(50), t.TempDir()
	plan.Train.Hours = 1e-9
	if got := mustRun(t, plan, optionsIn(dir)); got.Generations != 1 || got.Final == nil {
		t.Errorf("%d generations, and the closing match %v", got.Generations, got.Final)
	}
	if got := mustRun(t, networkPlan(2), optionsIn(dir)); got.Generations != 2 {
		t.Errorf("%d generations", got.Generations)
	}
}

func TestTheTimeBeforeAnInterruptionCounts(t *testing.T) {
	options := optionsIn(t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options.Progress = func(p selfplay.Progress) {
		if strings.Contains(p.Task, "tuning") {
			cancel()
		}
	}
	if _, err := train.Run(ctx, smallPlan(2), options); !errors.Is(err, context.Canceled) {
		t.Fatalf("interrupting gave %v", err)
	}
	// A day takes the place of the time that was stored, so that the test needs no clock.
	path := filepath.Join(options.Dir, "run.json")
	var state map[string]json.RawMessage
	if err := safefile.LoadState(path, 1, &state); err != nil || state["stopped_seconds"] == nil {
		t.Fatalf("the time was not stored: %v", err)
	}
	state["stopped_seconds"] = json.RawMessage("86400")
	delete(state, "format")
	delete(state, "checksum")
	if err := safefile.SaveState(path, 1, state); err != nil {
		t.Fatal(err)
	}
	options.Progress = nil
	if h := mustRun(t, smallPlan(2), options).History; h[0].Seconds < 86400 || h[1].Seconds >= 86400 {
		t.Errorf("the generations took %v and %v seconds", h[0].Seconds, h[1].Seconds)
	}
}
