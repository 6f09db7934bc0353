package filefen

import (
	"slices"
	"strings"
	"testing"
)

const (
	stale = "1r2k2r/ppp2ppp/8/8/8/8/PPP2PPP/3R2K1 w q - 0 1"
	sound = "r3k2r/ppp2ppp/8/8/8/8/PPP2PPP/R3K2R w KQkq - 0 1"
)

func TestShowsChess960(t *testing.T) {
	for name, c := range map[string]struct {
		fens []string
		want bool
	}{
		"one stale right":       {[]string{stale}, false},
		"stale among sound":     {slices.Repeat([]string{stale, sound}, 10), false},
		"odd rights throughout": {slices.Repeat([]string{stale}, 4), true},
		"a right by its file":   {[]string{strings.Replace(stale, " q ", " b ", 1)}, true},
		"a whole shuffled rank": {[]string{"bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq -"}, true},
	} {
		if got := ShowsChess960(c.fens...); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestAStaleRightHasBothRemedies(t *testing.T) {
	_, err := Parse(orthodox, stale)
	if err == nil || !strings.Contains(err.Error(), "remove a stale right, or for Chess960") {
		t.Errorf("got %v", err)
	}
}
