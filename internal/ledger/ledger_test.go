package ledger

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/sparchess/spar/selfplay/rating"
)

// pgnOf writes games given as "round white black result [tag=value]".
func pgnOf(games ...string) string {
	var text strings.Builder
	for _, game := range games {
		f := strings.SplitN(game, " ", 5)
		fmt.Fprintf(&text, "[Round %q]\r\n[White %q]\r\n[Black %q]\r\n[Result %q]\r\n", f[0], f[1], f[2], f[3])
		if len(f) > 4 {
			name, value, _ := strings.Cut(f[4], "=")
			fmt.Fprintf(&text, "[%s %q]\r\n", name, value)
		}
		fmt.Fprintf(&text, "\r\n1. N@f3 {+0.1/3 0.1s} %s\r\n\r\n", f[3])
	}
	return text.String()
}

func TestLedgerPairsGamesByOpening(t *testing.T) {
	for name, c := range map[string]struct {
		games   []string
		want    rating.Tally
		warning string
	}{
		"shared rounds, ending out of order": {
			games: []string{"1 a b 1-0", "2 b a 1-0", "2 a b 0-1", "1 b a 0-1"},
			want:  rating.Tally{Wins: 2, Losses: 2, Pentanomial: rating.Pentanomial{1, 0, 0, 0, 1}},
		},
		"a round for each game": {
			games: []string{"1 a b 1-0", "4 b a 1-0", "3 a b 0-1", "2 b a 0-1"},
			want:  rating.Tally{Wins: 2, Losses: 2, Pentanomial: rating.Pentanomial{1, 0, 0, 0, 1}},
		},
		"no rounds but FENs": {
			games: []string{"? a b 1-0 FEN=x", "? b a 1-0 FEN=y", "? a b 1/2-1/2 FEN=y", "? b a 0-1 FEN=x"},
			want:  rating.Tally{Wins: 2, Draws: 1, Losses: 1, Pentanomial: rating.Pentanomial{0, 1, 0, 0, 1}},
		},
		"stopped with two pairs half played": {
			games:   []string{"1 a b 1-0", "1 b a 1-0", "2 a b 1-0", "3 b a 1-0", "3 a b *"},
			want:    rating.Tally{Wins: 2, Losses: 2, Pentanomial: rating.Pentanomial{0, 0, 1, 0, 0}},
			warning: "no result: 1",
		},
		"every opening once": {
			games:   []string{"1 a b 1-0 FEN=x", "2 b a 0-1 FEN=y", "3 a a 1-0"},
			want:    rating.Tally{Wins: 2},
			warning: "each is rated on its own",
		},
	} {
		var ledger Ledger
		if err := ledger.Read(t.Context(), name, strings.NewReader(pgnOf(c.games...))); err != nil {
			t.Fatal(err)
		}
		warnings := strings.Join(ledger.Account("", nil).Warnings, "\n")
		if got := ledger.Account("", nil).Pairings; len(got) != 1 || got[0].Tally != c.want ||
			!strings.Contains(warnings, c.warning) || (warnings == "") != (c.warning == "") {
			t.Errorf("%s: got %+v with warnings %q", name, got, warnings)
		}
	}
}

func TestLedgerCountsForfeitsAndTakesEitherSide(t *testing.T) {
	ledger := Ledger{Unpaired: true}
	games := pgnOf("1 a b 1-0 Termination=time forfeit", "1 b a 0-1 Termination=adjudication")
	if err := ledger.Read(t.Context(), "games", strings.NewReader(games)); err != nil {
		t.Fatal(err)
	}
	if got := ledger.Account("b", nil).Pairings[0]; got.A != "b" || got.Tally != (rating.Tally{Losses: 2}) || got.Forfeits != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestLedgerNamesWhatItCannotRead(t *testing.T) {
	for text, want := range map[string]string{
		"":              "x.pgn holds no games",
		"\n1. e4 1-0\n": "x.pgn:2: the game has no White and Black tags",
		strings.Replace(pgnOf("1 a b 1-0"), "} 1-0", "} 0-1", 1): "x.pgn:6: the moves end in 0-1",
	} {
		var ledger Ledger
		if err := ledger.Read(t.Context(), "x.pgn", strings.NewReader(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLedgerSkipsBadGamesButNotBadFiles(t *testing.T) {
	const path = "testdata/one-bad-game.pgn"
	if err := new(Ledger).ReadFile(t.Context(), path); err == nil || !strings.Contains(err.Error(), ":20: ") {
		t.Errorf("got %v, want the bad game's line", err)
	}
	ledger := Ledger{SkipInvalid: true}
	if err := ledger.ReadFile(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	if got, warnings := ledger.Account("", nil).Pairings[0], ledger.Account("", nil).Warnings; got.Wins != 2 || got.Games() != 2 || !strings.Contains(warnings[0], "left out: 1") {
		t.Errorf("got %+v and %q", got.Tally, warnings)
	}
	if err := ledger.Read(t.Context(), "x", strings.NewReader("1. e4 1-0\n")); err == nil || !strings.Contains(err.Error(), "no valid game") {
		t.Errorf("got %v for a file of bad games", err)
	}
}

// blankLines never ends, and cancels a context once it is read.
type blankLines struct{ cancel func() }

func (b blankLines) Read(p []byte) (int, error) {
	b.cancel()
	return copy(p, strings.Repeat("\n", len(p))), nil
}

func TestLedgerStopsAmidBlankLines(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if err := new(Ledger).Read(ctx, "x", blankLines{cancel}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
