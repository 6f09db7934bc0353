package page

import (
	"testing"

	"github.com/sparchess/spar/selfplay/rating"
	"github.com/sparchess/spar/selfplay/train"
)

func TestAStartThatPlayedItselfNeedsNoCaveat(t *testing.T) {
	even := rating.Pairing{Tally: rating.Tally{Wins: 10, Losses: 10}}
	even.Note = "the score never varied"
	for best, want := range map[int64]int{0: 0, 1: 1} {
		var p Page
		p.addTrainAnswer(&train.Summary{Result: train.Result{Best: best, Final: &even}})
		if got := p.Headlines[0].Warnings; len(got) != want {
			t.Errorf("with generation %d as the best, it warns %q", best, got)
		}
	}
}
