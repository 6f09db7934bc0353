package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay/spsa"
)

// A margin of zero gives up on any position that looks good enough as it stands.
func TestSPSABringsABadParameterBackAndWinsItsMatch(t *testing.T) {
	testenv.Slow(t)
	got := sparJSON[spsa.Result](t, "spsa", "--weights", "material", "--param", "reverse_futility_margin=0,step=40",
		"--depth", "3", "--games", "96", "--pairs", "4", "--match-games", "60", "--max-imbalance", "0", "--seed", "1", "--out", t.TempDir())
	value := got.Params[0].Value
	if value < 25 || *got.Match.Elo-*got.Match.Elo95 <= 0 {
		t.Errorf("ended at %v, with %.0f ± %.0f Elo over the start", value, *got.Match.Elo, *got.Match.Elo95)
	}
	answer := sparWithInput(t, "uci\n", "uci", "--config", got.File).stdout
	if want := fmt.Sprintf("reverse_futility_margin type spin default %v ", value); !strings.Contains(answer, want) {
		t.Errorf("the file of values does not give %q", want)
	}
}

func TestSPSATunesAnOutsideEngineWithoutRestartingIt(t *testing.T) {
	testenv.Slow(t)
	dir := t.TempDir()
	log := filepath.Join(dir, "uci.log")
	args := []string{"spsa", "--engine", sparEngine(t, "x"), "--depth", "1", "--games", "6", "--pairs", "1", "--match-games", "0", "--workers", "1"}
	got := sparJSON[spsa.Result](t, append(args, "--param", "move overhead,max=100", "--param", "razor_margin=500", "--out", dir, "--log", log)...)
	if want := (spsa.Param{Name: "Move Overhead", Start: 10, Max: 100, Step: 5}); got.Params[0].Param != want || got.Games != 6 || got.Match != nil {
		t.Errorf("got %+v", got)
	}
	dialogue, _ := os.ReadFile(log)
	if starts, sets := strings.Count(string(dialogue), "< uci\n"), strings.Count(string(dialogue), "name razor_margin value"); starts != 2 || sets != 6 {
		t.Errorf("%d engines started and %d values set, want 2 and 6", starts, sets)
	}

	spar(t, args...).wantError(t, exitFailed, "--param")
	spar(t, append(args, "--param", "Weights")...).wantError(t, exitFailed, "only spin options")
	spar(t, append(args, "--param", "Hash,step=x")...).wantError(t, exitUsage, "step")
}

func TestAnSPSARunHasAPage(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	mustSpar(t, strings.Fields("spsa --param razor_margin --games 32 --match-games 10 --nodes 30 --max-plies 30 --seed 1 --out "+dir)...)
	mustSpar(t, "report", dir, "--out", dir+"/page.html")
	page := readFileText(t, dir+"/page.html")
	for _, want := range []string{"razor_margin", "Steps moved", "<svg viewBox", "Closing match", "30 nodes"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}
