package main

import (
	"os"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/selfplay/study"
	"github.com/sparchess/spar/selfplay/tournament"
)

// testdata/format2 has a tournament of format 2 with faults and warnings, and a study with
// trained players. Never write it again.
func TestFrozenFoldersWithFaultsAndTrainedPlayersOpen(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format2")); err != nil {
		t.Fatal(err)
	}
	match, err := tournament.Load(dir + "/match")
	if err != nil {
		t.Fatal(err)
	}
	if mute := match.Result.Engines[0]; match.Result.Games != 2 || mute.Faults[engine.NoScore] != mute.Moves || mute.Moves == 0 {
		t.Errorf("got %+v", match.Result)
	}
	mustSpar(t, "report", dir+"/match", "--out", dir+"/page.html")
	wantText(t, readFileText(t, dir+"/page.html"), "mute has a fault (no-score)", "go nodes 20")

	const begun = "study --variant chess --nodes 10 --players 3 --train-games 20 --first-move-games 0 --odds-games 0 --max-plies 30"
	extended := sparJSON[study.Result](t, strings.Fields(begun+" --games 9 --out "+dir+"/study")...)
	if extended.Games != 9 || extended.Seed != 1 || extended.Setups[0].Players.Count != 3 {
		t.Errorf("got %+v", extended)
	}
}
