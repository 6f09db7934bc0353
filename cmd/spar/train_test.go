package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sparchess/spar/selfplay/train"
)

func TestTrainLayersPresetConfigAndFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	config := "variant = 'princes+sixpoint'\n[selfplay]\ngames = 9999\nnodes = 30\n[train]\ngate_games = 4\nfinal_games = 6\nmatch_nodes = 30\n"
	if err := os.WriteFile("my.toml", []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	args := []string{"train", "--config", "my.toml", "--games", "50", "--generations", "1", "--seed", "3"}
	got := sparJSON[map[string]any](t, args...)
	dir := filepath.Join("runs", "princes+sixpoint")
	if _, hasElo := got["elo95"]; got["weights"] != filepath.Join(dir, "best.toml") || got["generations"] != 1.0 || got["games"] != 50.0 || !hasElo {
		t.Errorf("got %v", got)
	}
	summary, err := train.Load(dir)
	if err != nil || summary.Plan.Selfplay.Nodes != 30 || summary.Result.Final.Games() != 6 {
		t.Fatalf("got %+v, %v", summary, err)
	}
	if text := mustSpar(t, args...); !strings.Contains(text, "against the start") || !strings.Contains(text, "best.toml") {
		t.Errorf("a finished run printed %s", text)
	}
	spar(t, append(args, "--nodes", "40")...).wantError(t, exitFailed, "selfplay.nodes")
}

func TestTrainRefusesBadInputBeforeMakingAFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("my.toml", []byte("[train]\n\ngenrations = 2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	spar(t, "train", "--config", "my.toml").wantError(t, exitFailed, "my.toml:3", "generations")
	if err := os.WriteFile("deep.toml", []byte("[selfplay]\nrandom_plies = 4\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	spar(t, "train", "--config", "deep.toml").wantError(t, exitFailed, "it belongs in [selfplay.openings]\n")
	spar(t, "train", "--generations", "0").wantError(t, exitUsage, "--generations must be")
	spar(t, "train", "--variant", "shogi").wantError(t, exitUsage, "shogi")
	spar(t, "train", "--weights", "my.toml").wantError(t, exitFailed, "my.toml")
	if _, err := os.Stat("runs"); err == nil {
		t.Error("a refusal left a folder")
	}
}
