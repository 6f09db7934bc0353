package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay/rating"
)

type ratedGames struct {
	Games    int
	Pairings []rating.Pairing
}

// The file is a match that fastchess played three games at a time. The figures
// are those that it printed, and differ from Spar's by the 0.001 in the empty cell.
func TestRatingAgreesWithFastchess(t *testing.T) {
	got := sparJSON[ratedGames](t, "rating", "testdata/fastchess.pgn.gz", "--sprt", "0,10").Pairings[0]
	want := rating.Tally{Wins: 20, Draws: 14, Losses: 6, Pentanomial: rating.Pentanomial{0, 3, 4, 9, 4}}
	if got.A != "new" || got.Tally != want {
		t.Errorf("got %+v for %s, want %+v", got.Tally, got.A, want)
	}
	for name, c := range map[string]struct{ got, want, tolerance float64 }{
		"Elo": {*got.Elo, 126.97, 0.05}, "Elo95": {*got.Elo95, 85.04, 0.05}, "nElo": {*got.NElo, 180.28, 0.1},
		"LOS": {*got.LOS, 0.9995, 0.00005}, "LLR": {*got.LLR, 0.47, 0.005},
	} {
		if math.Abs(c.got-c.want) > c.tolerance {
			t.Errorf("%s = %g, want %g", name, c.got, c.want)
		}
	}
	// fastchess prints 107.67, which leaves out the error of the spread.
	if *got.NElo95 < 107.67 || *got.NElo95 > 200 {
		t.Errorf("nElo95 = %g", *got.NElo95)
	}
}

func TestRatingTellsPlayersOfOneNameApart(t *testing.T) {
	dir := t.TempDir()
	play := func(out, newer, older string) string {
		out = filepath.Join(dir, out)
		mustSpar(t, "tournament", "--engine", "material,name=HEAD,nodes="+newer, "--engine", "material,name=HEAD~1,nodes="+older,
			"--games", "2", "--max-plies", "20", "--seed", "1", "--out", out)
		return out
	}
	first, second := play("m1", "20", "10"), play("m2", "30", "20")
	for _, paths := range [][]string{{first, second}, {first + "/games.pgn", second + "/games.pgn"}} {
		got := sparJSON[struct{ Ratings rating.List }](t, append([]string{"rating"}, paths...)...)
		if players := got.Ratings.Standings; len(players) != 3 {
			t.Errorf("%v: got %+v", paths, players)
		}
	}
	spar(t, "rating", first, second, "--player", "HEAD").wantError(t, exitFailed, `--player "HEAD (20 nodes)"`)
}

func TestRatingOfCounts(t *testing.T) {
	args := []string{"rating", "--pentanomial", "120,441,787,516,166", "--sprt", "0,5", "--model", "logistic"}
	if text := mustSpar(t, args...); !strings.Contains(text, "+14.3 ± 7.7") || !strings.Contains(text, "3.84  H1") {
		t.Errorf("got %s", text)
	}
	text := mustSpar(t, "rating", "--pentanomial", "0,0,0,0,50", "--json")
	for _, key := range []string{"wins", "elo", "elo95", "nelo", "los", "llr", "verdict"} {
		if !strings.Contains(text, `"`+key+`":null`) {
			t.Errorf("%s is not null in %s", key, text)
		}
	}
	if text := mustSpar(t, "rating", "--pentanomial", "0,0,0,1,0"); !strings.Contains(text, "too few games") || strings.Contains(text, "±") {
		t.Errorf("got %s", text)
	}
}

func TestRatingRefusesBadInput(t *testing.T) {
	spar(t, "rating").wantError(t, exitUsage, "either PGN files or --pentanomial")
	spar(t, "rating", "--pentanomial", "1,2").wantError(t, exitUsage, "want 5")
	spar(t, "rating", "--pentanomial", "1,2,3,4,5", "--sprt", "5,0").wantError(t, exitUsage, "--sprt", "below")
	spar(t, "rating", "--pentanomial", "1,2,3,4,5", "--model", "bayes").wantError(t, exitUsage, "--model")
	spar(t, "rating", "missing.pgn").wantError(t, exitFailed, "missing.pgn")
	spar(t, "rating", "testdata/fastchess.pgn.gz", "--player", "nobody").wantError(t, exitFailed, "nobody")
	sparWithInput(t, "", "rating", "-").wantError(t, exitFailed, "no games")
}

func TestRatingCountsAFileOnce(t *testing.T) {
	const folder = "../../selfplay/tournament/testdata/format1"
	got := spar(t, "rating", "--json", folder, folder+"/./games.pgn")
	if want := mustSpar(t, "rating", "--json", folder); got.stdout != want {
		t.Errorf("got %s, want %s", got.stdout, want)
	}
	wantText(t, got.stderr, "games.pgn is named more than once")
}

func TestRatingOfALargeFieldPrintsALineAPlayer(t *testing.T) {
	testenv.Slow(t)
	const players = 600
	var games strings.Builder
	for i := range players {
		fmt.Fprintf(&games, "[White \"p%d\"]\n[Black \"p%d\"]\n\n1/2-1/2\n\n", i, (i+1)%players)
	}
	games.WriteString("[White \"p1\"]\n[Black \"p2\"]\n\n1. e4 ) 1-0\n")
	sparWithInput(t, games.String(), "rating", "-").wantError(t, exitFailed, "--skip-invalid")
	got := sparWithInput(t, games.String(), "rating", "-", "--skip-invalid")
	wantText(t, got.stdout, "p599", "--json gives all 600 pairings")
	wantText(t, got.stderr, "invalid games left out: 1")
	if len(got.stdout) > 50*players || strings.Count(got.stderr, "\n") > 10 {
		t.Errorf("%d bytes of output, and these warnings:\n%s", len(got.stdout), got.stderr)
	}
}

func TestParsePentanomial(t *testing.T) {
	if got, err := parsePentanomial("[1, 2, 3, 4, 5]"); err != nil || got != (rating.Pentanomial{1, 2, 3, 4, 5}) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, text := range []string{"", "1,2,3", "1,2,3,4,5,6", "1,2,x,4,5", "1,2,-3,4,5", "1,2,3.5,4,5", "1,2,3,4,99999999999"} {
		if _, err := parsePentanomial(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
