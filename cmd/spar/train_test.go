package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay/train"
)

func TestTrainLayersPresetConfigAndFlags(t *testing.T) {
	testenv.Slow(t)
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
	spar(t, "train", "--variant", "janggi").wantError(t, exitUsage, "janggi")
	spar(t, "train", "--weights", "my.toml").wantError(t, exitFailed, "my.toml")
	if _, err := os.Stat("runs"); err == nil {
		t.Error("a refusal left a folder")
	}
}

// tinyRun is the flags of a run that takes a moment.
const tinyRun = "--games 40 --nodes 20 --gate-games 2 --final-games 2 --match-nodes 20 --seed 1"

func trainJSON(t *testing.T, line string) train.Result {
	t.Helper()
	return sparJSON[train.Result](t, strings.Fields("train "+line)...)
}

func writeTrainFile(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestTrainTakesItsGameWeightsAndSettingsFromTheFolder(t *testing.T) {
	testenv.Slow(t)
	t.Chdir(t.TempDir())
	writeTrainFile(t, "mine.toml", "format = 1\nname = 'mine'\nextends = 'princes+sixpoint'\n")
	writeTrainFile(t, "my.toml", "[train]\nwindow = 2\n")
	trainJSON(t, "--variant mine.toml --config my.toml --generations 1 --out mine "+tinyRun)
	trainJSON(t, "--weights mine/gen-001/candidate.toml --generations 1 --out later "+tinyRun)
	if err := os.Remove("mine.toml"); err != nil {
		t.Fatal(err)
	}
	for line, generations := range map[string]int64{
		"--out later": 1,
		"--out mine --config my.toml --generations 2":   2,
		"--out mine --weights material --generations 2": 2,
	} {
		if got := trainJSON(t, line); got.Variant != "mine" || got.Generations != generations || got.History[0].Games != 40 {
			t.Errorf("train %s gave %+v", line, got)
		}
	}
	spar(t, "train", "--out", "mine", "--variant", "chess").wantError(t, exitFailed, `variant = "mine"`)
	spar(t, "train", "--out", "later", "--weights", "material").wantError(t, exitFailed, "weights = ")
}

func TestAShortRunOfNetworksSaysThatItTrainsNone(t *testing.T) {
	testenv.Slow(t)
	t.Chdir(t.TempDir())
	text := mustSpar(t, strings.Fields("train --variant princes+sixpoint --network --generations 1 --out run "+tinyRun)...)
	if !strings.Contains(text, "no network was trained") || !strings.Contains(text, "--generations 5 --out run") {
		t.Errorf("the run printed\n%s", text)
	}
	result := trainJSON(t, "--out run")
	if result.Network || !strings.Contains(strings.Join(result.Warnings, "\n"), "trains no network") {
		t.Errorf("got %+v", result)
	}
	page, err := os.ReadFile("run/report.html")
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"No network was trained", "eneration 1: too little data"} {
		if count := strings.Count(string(page), want); count != 1 {
			t.Errorf("the page says %q %d times, want once", want, count)
		}
	}
}

func TestTrainAdvisesOnlyItsOwnFlags(t *testing.T) {
	testenv.Slow(t)
	t.Chdir(t.TempDir())
	writeTrainFile(t, "pawnless.toml", `format = 1
name = "pawnless"
start = "fwkwf/1n1n1/5/5/1N1N1/FWKWF w - - 0 1"
[pieces]
king = { letter = "K", role = "royal", moves = "K" }
ferz = { letter = "F", moves = "F" }
wazir = { letter = "W", moves = "W" }
knight = { letter = "N", moves = "N" }
`)
	help := mustSpar(t, "train", "--help")
	// The shortest games are all drawn.
	for _, plies := range []string{"9", "60"} {
		writeTrainFile(t, "short.toml", "[selfplay.adjudication]\nmax_plies = "+plies+"\n")
		result := trainJSON(t, "--variant pawnless.toml --config short.toml --generations 2 --out run"+plies+" "+tinyRun)
		if barren := result.History[0].NoCandidate != ""; barren != (plies == "9") || result.Generations != 2 {
			t.Errorf("games of %s plies gave %+v", plies, result)
		}
		for _, flag := range regexp.MustCompile(`--[a-z-]+`).FindAllString(strings.Join(result.Warnings, " "), -1) {
			if !strings.Contains(help, flag+" ") {
				t.Errorf("train lacks %s, but advises it in %q", flag, result.Warnings)
			}
		}
	}
}
