package report

import (
	"strings"
	"testing"

	"github.com/sparchess/spar/tune"
)

func TestATuningCountsGamesOnlyIfItKnowsThem(t *testing.T) {
	for games, want := range map[int64]string{50: "900 of 50 games, 90 held out", 900: "900, 90 held out"} {
		got := fitTable(tune.Result{Games: games, Positions: 900, HoldoutPositions: 90}, "").String()
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}
