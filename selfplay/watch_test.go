package selfplay_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay/tournament"
)

func TestEachKindOfFaultIsCountedAndCanBeRepeated(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for habit, kind := range map[string]engine.Cause{
		"illegal-pv": engine.IllegalPV, "pv-differs": engine.PVDiffers, "over-nodes": engine.OverNodes,
		"mute-as-black": engine.NoScore, "no-nodes": engine.NoNodes, "false-mate": engine.FalseMate,
	} {
		settings := tournament.DefaultSettings()
		settings.Games, settings.Nodes, settings.Adjudication.MaxPlies = 2, 300, 40
		options := tournament.Options{
			Engines: []engine.Spec{withHabit(t, habit), withHabit(t, "none")}, Variant: variantNamed(t, "chess"),
			Seed: new(uint64(1)), Workers: 1, Dir: t.TempDir(),
		}
		result, err := tournament.Run(t.Context(), settings, options)
		if err != nil {
			t.Fatalf("%s: %v", habit, err)
		}
		faulty, sound := result.Engines[0], result.Engines[1]
		if len(faulty.Faults) != 1 || faulty.Faults[kind] == 0 || len(sound.Faults) > 0 || result.Forfeits > 0 {
			t.Fatalf("%s: got %+v and %+v", habit, faulty, sound)
		}
		commands := strings.Join(faulty.FirstFaults[0].Commands, "\n")
		if !regexp.MustCompile(`(?s)^uci\n.*Hash value 1\n.*\nposition startpos moves .*\ngo nodes 300$`).MatchString(commands) {
			t.Errorf("%s is repeated by\n%s", habit, commands)
		}
		games, _ := os.ReadFile(filepath.Join(options.Dir, "games.pgn"))
		if got := int64(bytes.Count(games, []byte("fault="+kind))); got != faulty.Faults[kind] {
			t.Errorf("%s: the games mark %d faults of %d", habit, got, faulty.Faults[kind])
		}

		// The folder remembers, and a strict run stops at the first.
		settings.Strict, settings.Games = true, 100
		for _, dir := range []string{options.Dir, ""} {
			options.Dir = dir
			again, err := tournament.Run(t.Context(), settings, options)
			if !errors.Is(err, tournament.ErrStrict) || again.Games > 2 || again.Engines[0].FirstFaults[0].Cause != kind {
				t.Errorf("%s: a strict run gave %v after %d games", habit, err, again.Games)
			}
		}
	}
}

func TestResultsSayHowEachEngineSearched(t *testing.T) {
	t.Parallel()
	deep, clocked := withHabit(t, "none", "depth=3"), withHabit(t, "no-cp", "tc=100+1,nodes=200")
	result, err := match(t, tournament.Limit{}, 2, deep, clocked)
	if err != nil {
		t.Fatal(err)
	}
	if got := result.Engines[0]; *got.Depth != 3 || got.TimeUsed != nil || *got.NodesPerSecond <= 0 {
		t.Errorf("at depth 3: %+v", got)
	}
	got := result.Engines[1]
	if *got.NodesPerMove < 100 || *got.NodesPerMove > 300 || *got.TimeUsed <= 0 || *got.TimeUsed > 0.5 || *got.LeastSecondsLeft > 100 {
		t.Errorf("on a clock: %+v", got)
	}
}

func TestRestartGivesEachGameANewProcess(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for pair, want := range map[string]int{"restart=true": 4, "restart=false": 1} {
		var log strings.Builder
		settings := tournament.DefaultSettings()
		settings.Games, settings.Nodes, settings.Adjudication.MaxPlies = 4, 50, 12
		_, err := tournament.Run(t.Context(), settings, tournament.Options{
			Engines: []engine.Spec{withHabit(t, "leaks", pair), withHabit(t, "none")}, Variant: variantNamed(t, "chess"),
			Workers: 1, Log: &log,
		})
		if got := strings.Count(log.String(), "a new process"); err != nil || got != want {
			t.Errorf("%s: %d processes, want %d; %v", pair, got, want, err)
		}
	}
}
