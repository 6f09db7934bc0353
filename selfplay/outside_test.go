package selfplay_test

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/gamefile"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/tournament"
)

func variantNamed(t *testing.T, name string) *rules.Variant {
	t.Helper()
	variant, err := rules.LoadVariant(name)
	if err != nil {
		t.Fatal(err)
	}
	return variant
}

// playChess has an engine play games of so many plies, each into a shard of its own.
func playChess(t *testing.T, player engine.Spec, dir string, games int64, plies int) (selfplay.Result, error) {
	settings := selfplay.DefaultSettings()
	settings.Games, settings.Nodes, settings.ShardGames, settings.Adjudication.MaxPlies = games, 100, 1, plies
	options := selfplay.Options{Dir: dir, Engine: player, Variant: variantNamed(t, "chess"), Seed: new(uint64(1)), Workers: 1}
	return selfplay.Generate(t.Context(), settings, options)
}

func mustPlayChess(t *testing.T, player engine.Spec, games int64, plies int) string {
	t.Helper()
	dir := t.TempDir()
	if _, err := playChess(t, player, dir, games, plies); err != nil {
		t.Fatal(err)
	}
	return dir
}

func rescoreBy(t *testing.T, player engine.Spec, data, dir string) (selfplay.RescoreResult, error) {
	player.Limit.Nodes = 100
	return selfplay.Rescore(t.Context(), openData(t, data), selfplay.Options{Dir: dir, Engine: player, Workers: 1})
}

func match(t *testing.T, limit tournament.Limit, games int64, engines ...engine.Spec) (tournament.Result, error) {
	settings := tournament.DefaultSettings()
	settings.Games, settings.Limit = games, limit
	options := tournament.Options{Engines: engines, Variant: variantNamed(t, "chess"), Seed: new(uint64(1)), Workers: 1}
	return tournament.Run(t.Context(), settings, options)
}

func TestScoresFromTheWrongSideAreRefusedBeforeAnyIsStored(t *testing.T) {
	testenv.Slow(t)
	data := mustPlayChess(t, withHabit(t, "none"), 1, 12)
	for cure, player := range map[string]engine.Spec{
		"add scores=first-player":  withHabit(t, "white-view"),
		"drop scores=first-player": withHabit(t, "none", "scores=first-player"),
	} {
		// So short a game is level, and shows nothing by itself.
		played, rescored := t.TempDir(), t.TempDir()
		_, playErr := playChess(t, player, played, 1, 12)
		_, rescoreErr := rescoreBy(t, player, data, rescored)
		for dir, err := range map[string]error{played: playErr, rescored: rescoreErr} {
			shards, _ := filepath.Glob(filepath.Join(dir, "*.parquet"))
			if !errors.Is(err, datasets.ErrWrongView) || !strings.Contains(err.Error(), cure) || len(shards) > 0 {
				t.Errorf("got %v and %v, want %q and no shard", err, shards, cure)
			}
		}
	}
	_, err := match(t, tournament.Limit{Nodes: 100}, 200, withHabit(t, "none"), withHabit(t, "white-view"))
	if !errors.Is(err, datasets.ErrWrongView) || !strings.Contains(err.Error(), "engine white-view") {
		t.Errorf("a match gave %v", err)
	}
}

func TestAnEngineThatDisagreesWithItsOpponentIsNotBlamedForItsView(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	got, err := match(t, tournament.Limit{Nodes: 2000}, 4, withHabit(t, "none"), withHabit(t, "boasts", "depth=1"))
	if err != nil || got.Games != 4 {
		t.Errorf("got %d games and %v", got.Games, err)
	}
}

func TestScoresThatNoOptionCuresAreRefusedWithTheirCause(t *testing.T) {
	testenv.Slow(t)
	for habit, want := range map[string]error{"negated": labelled.ErrInverted, "white-view-mates": labelled.ErrMateView} {
		settings := selfplay.DefaultSettings()
		settings.Games, settings.Nodes, settings.Adjudication.WinPlies = 30, 1000, 0 // play on to mate
		options := selfplay.Options{
			Dir: t.TempDir(), Engine: withHabit(t, habit), Variant: variantNamed(t, "chess"), Seed: new(uint64(1)), Workers: 1,
		}
		_, err := selfplay.Generate(t.Context(), settings, options)
		shards, _ := filepath.Glob(filepath.Join(options.Dir, "*.parquet"))
		if !errors.Is(err, want) || strings.Contains(err.Error(), "first-player") || len(shards) > 0 {
			t.Errorf("%s: got %v and %v", habit, err, shards)
		}
	}
}

// The trial passes a sound engine and fails one that scores for White, in every game.
func TestControlTrialOfScores(t *testing.T) {
	names, limits := []string{"quangtrung", "princes+sixpoint"}, []int64{100}
	if testenv.Full() {
		names, limits = slices.Concat(names, gamefile.Examples(), []string{"chess+960"}), []int64{1, 100, 1000, 10_000}
	}
	for _, name := range names {
		for _, nodes := range limits {
			for habit, want := range map[string]error{"none": nil, "white-view": datasets.ErrWrongView} {
				spec := withHabit(t, habit)
				spec.Limit.Nodes = nodes
				err := spec.TryScores(t.Context(), variantNamed(t, name))
				if !errors.Is(err, want) {
					t.Errorf("%s at %d nodes, with the habit %s: got %v", name, nodes, habit, err)
				}
			}
		}
	}
}

func TestOddScoresAreReadAsASoundEnginesAre(t *testing.T) {
	testenv.Slow(t)
	data := mustPlayChess(t, withHabit(t, "none"), 2, 400)
	want := rowsIn(t, data)
	for _, player := range []engine.Spec{withHabit(t, "white-view", "scores=first-player"), withHabit(t, "no-cp")} {
		if got := rowsIn(t, mustPlayChess(t, player, 2, 400)); !slices.Equal(got, want) {
			t.Errorf("%s gives other rows", player.Name)
		}
	}
}

func TestMissingScoresAreCountedThroughResumes(t *testing.T) {
	testenv.Slow(t)
	player, dir, rescored := withHabit(t, "mute-as-black"), t.TempDir(), t.TempDir()
	for _, games := range []int64{1, 2, 2} {
		if got, err := playChess(t, player, dir, games, 18); err != nil || got.MissingScores != 5*games {
			t.Errorf("got %+v, %v", got, err)
		}
	}
	for range 2 {
		if got, err := rescoreBy(t, player, dir, rescored); err != nil || got.Unscored != 10 {
			t.Errorf("rescored %+v, %v", got, err)
		}
	}
	for _, dir := range []string{dir, rescored} {
		kept, err := jobfolder.ReadWarnings(dir)
		if err != nil || len(kept) != 1 || !strings.HasPrefix(kept[0], "10 of 20 positions have no score") {
			t.Errorf("kept %q, %v", kept, err)
		}
	}
}

func TestAnEngineThatIgnoresItsLimitForfeits(t *testing.T) {
	testenv.Slow(t)
	player := withHabit(t, "ignores-limits")
	for cause, limit := range map[string]tournament.Limit{"forfeit-over-nodes": {Nodes: 100}, "forfeit-over-depth": {Depth: 2}} {
		got, err := match(t, limit, 2, player, withHabit(t, "none"))
		if err != nil || got.Terminations[cause] != 2 || got.Pairings[0].Losses != 2 {
			t.Errorf("got %+v, %v", got, err)
		}
	}
	_, err := rescoreBy(t, player, mustPlayChess(t, withHabit(t, "none"), 1, 30), t.TempDir())
	if err == nil || !strings.Contains(err.Error(), "ignored the limit on nodes") {
		t.Errorf("rescoring gave %v", err)
	}
}

// Real engines overshoot small limits, and score for the mover.
func TestControlStockfishesCommitNoFault(t *testing.T) {
	testenv.Slow(t)
	games, limits := int64(2), []tournament.Limit{{Nodes: 1}}
	if testenv.Full() {
		games, limits = 20, []tournament.Limit{{Nodes: 1}, {Nodes: 100}, {Nodes: 1000}, {Depth: 1}, {Depth: 4}}
	}
	stockfish := engine.Spec{Command: []string{testenv.Program(t, "stockfish")}}
	fairy := engine.Spec{Command: []string{testenv.Program(t, "fairy-stockfish")}}
	for _, limit := range limits {
		if got, err := match(t, limit, games, stockfish, fairy); err != nil || got.Games != games ||
			got.Forfeits != 0 || len(got.Engines[0].Faults) > 0 {
			t.Errorf("%s: got %+v, %v", limit.Describe(), got.Engines, err)
		}
	}
}
