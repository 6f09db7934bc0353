package ledger

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/sparchess/spar/selfplay/rating"
)

func tallyOf(t *testing.T, text string) rating.Tally {
	t.Helper()
	var ledger Ledger
	if err := ledger.Read(t.Context(), "games", strings.NewReader(text)); err != nil {
		t.Fatal(err)
	}
	return ledger.Account("", nil).Pairings[0].Tally
}

func TestPairsSurviveDottedRoundsAndGaps(t *testing.T) {
	for file, want := range map[string]struct{ games, pairs int }{"dotted-rounds": {24, 12}, "one-game-missing": {23, 11}} {
		content, err := os.ReadFile("testdata/" + file + ".pgn")
		if err != nil {
			t.Fatal(err)
		}
		for _, mark := range []string{"{book}", "{Book, mb=+0+0}", ""} {
			got := tallyOf(t, strings.ReplaceAll(string(content), "{book}", mark))
			if got.Games() != want.games || got.Pentanomial != (rating.Pentanomial{2: want.pairs}) {
				t.Errorf("%s with the mark %q: got %+v, want %+v", file, mark, got, want)
			}
		}
	}
}

func TestOnlyGamesOfOneOpeningPair(t *testing.T) {
	const ruy, italian, scotch = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6", "e4 e5 Bc4 Bc5 c3 Nf6 d3 d6", "e4 e5 d4 exd4 c3 dxc3 Bc4 cxb2"
	for name, c := range map[string]struct {
		games []string // round, the first mover, the result and the moves
		want  rating.Pentanomial
	}{
		"one round, other first moves": {[]string{"1 a 1-0 e4 e5", "1 b 1-0 d4 d5"}, rating.Pentanomial{}},
		"one round, other book moves":  {[]string{"1 a 1-0 e4 {book} e5 {book} f4 {book}", "1 b 1-0 e4 {book} e5 {book} d4 {book}"}, rating.Pentanomial{}},
		"parting after the book":       {[]string{"1 a 1-0 e4 {book} e5 {0.1/3}", "2 b 1-0 e4 {book} c5 {0.1/3}"}, rating.Pentanomial{2: 1}},
		"one opening, dotted rounds":   {[]string{"1.9 a 1-0 e4", "1.11 a 0-1 e4", "1.12 b 1-0 e4", "1.10 b 0-1 e4"}, rating.Pentanomial{0: 1, 4: 1}},
		"two that lost their partners": {[]string{"1 a 1-0 " + italian, "4 b 0-1 " + scotch, "5 a 0-1 " + ruy + " O-O", "6 b 0-1 " + ruy + " d3"}, rating.Pentanomial{2: 1}},
		"return games in a second leg": {[]string{"1 a 1-0 " + ruy, "2 a 0-1 " + scotch, "3 b 0-1 " + scotch, "4 b 1-0 " + ruy}, rating.Pentanomial{2: 2}},
	} {
		var text strings.Builder
		for _, game := range c.games {
			f := strings.SplitN(game, " ", 4)
			fmt.Fprintf(&text, "[Round %q]\n[White %q]\n[Black %q]\n\n%s %s\n\n", f[0], f[1], strings.Replace("ab", f[1], "", 1), f[3], f[2])
		}
		if got := tallyOf(t, text.String()); got.Pentanomial != c.want || got.Games() != len(c.games) {
			t.Errorf("%s: got %+v, want the pairs %v", name, got, c.want)
		}
	}
}
