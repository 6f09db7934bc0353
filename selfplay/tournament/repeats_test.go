package tournament

import (
	"context"
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/ledger"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/rating"
)

// onThreeOpenings is a test that would reach a verdict by playing three pairs over and over.
func onThreeOpenings(t *testing.T) *fixture {
	f := newFixture(t, "chess", 0)
	f.SPRT, f.Openings.Book = "0,200", "testdata/three-openings.epd"
	f.Adjudication = game.Adjudication{WinScore: 100, WinPlies: 2, DrawScore: 10, DrawPlies: 24, DrawAfter: 120, MaxPlies: 24}
	return f
}

func (f *fixture) account() ledger.Account {
	f.Helper()
	var ledger ledger.Ledger
	summary, err := Load(f.Dir)
	if err == nil {
		err = ledger.ReadFileOf(f.Context(), summary.PGN, summary.Players)
	}
	if err != nil {
		f.Fatal(err)
	}
	test, _ := f.Test()
	return ledger.Account("", test)
}

func TestATestOnThreeOpeningsEndsWithoutAVerdict(t *testing.T) {
	f := onThreeOpenings(t)
	result := f.run()
	if p := result.Pairings[0]; result.Games != 6 || !result.Exhausted || p.Verdict != rating.Inconclusive || p.Elo95 != nil {
		t.Errorf("got %+v", result)
	}
	f.wantWarning("the openings give no new game")
	if kept, err := jobfolder.ReadWarnings(f.Dir); err != nil || !slices.Equal(kept, result.warnings()) {
		t.Errorf("the folder keeps %q (%v)", kept, err)
	}
	if again := f.run(); !reflect.DeepEqual(again, result) {
		t.Errorf("a second run went on to %+v", again)
	}
}

func TestPlayersThatMightVaryAreStoppedOnceTheyDoNot(t *testing.T) {
	f := onThreeOpenings(t)
	f.Engines[0].Limit.TC = "9999" // a clock that never binds
	result := f.run()
	if p := result.Pairings[0]; result.Games != 46 || !result.Exhausted || p.Games() != 6 || p.Repeats != 40 || result.Repeats != 40 {
		t.Errorf("got %+v", result)
	}
}

func TestRepeatsCountOnceThroughResumesAndInPGN(t *testing.T) {
	testenv.Slow(t)
	start := func() *fixture {
		f := newFixture(t, "chess", 0)
		f.SPRT, f.Openings.RandomPlies, f.Adjudication.MaxPlies = "0,0.1", new(1), 6
		return f
	}
	want := start().run()
	counted := int64(0)
	for _, games := range want.Terminations {
		counted += games
	}
	// Chess has twenty first moves.
	if p := want.Pairings[0]; !want.Exhausted || p.Pentanomial.Pairs() != 20 || counted != 40 || want.Repeats != want.Games-40 {
		t.Errorf("got %+v", want)
	}

	f := start()
	for _, stop := range []int{25, 101} {
		f.Runner = stopAfter(stop)
		got, err := Run(t.Context(), f.Settings, f.Options)
		if p := got.Pairings[0]; !errors.Is(err, context.Canceled) || p.Games()+p.Repeats != stop {
			t.Fatalf("stopped at %d with %+v (%v)", stop, p, err)
		}
	}
	f.Runner, f.Workers = nil, 5
	if got := f.run(); !reflect.DeepEqual(got, want) {
		t.Errorf("resumed to %+v, want %+v", got, want)
	}
	if got := f.account().Pairings; !reflect.DeepEqual(got, want.Pairings) {
		t.Errorf("the PGN gives %+v, want %+v", got, want.Pairings)
	}
}

func TestEqualEnginesMakeOneTrialOfEachOpening(t *testing.T) {
	f := newFixture(t, "quangtrung", 6)
	f.Engines[0].Limit = Limit{}
	result := f.run()
	if p := result.Pairings[0]; p.Pentanomial != (rating.Pentanomial{2: 3}) || result.Repeats != 0 {
		t.Errorf("got %+v", result)
	}
	if got := f.account().Pairings; !reflect.DeepEqual(got, result.Pairings) {
		t.Errorf("the PGN gives %+v", got)
	}
	if tag := f.games()[0].Tags.Get(ledger.BlackIdentityTag); !strings.HasSuffix(tag, ", 30 nodes, copy 2") {
		t.Errorf("the second engine is %q", tag)
	}
}

// testdata/repeats was written by the second release, whose verdict rested on repeats. Never write it again.
func TestAnOldFolderIsCountedAgain(t *testing.T) {
	f := onThreeOpenings(t)
	if err := os.CopyFS(f.Dir, os.DirFS("testdata/repeats")); err != nil {
		t.Fatal(err)
	}
	summary, err := Load(f.Dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range []Result{summary.Result, f.run()} {
		if p := result.Pairings[0]; result.Games <= 6 || p.Games() != 6 || p.Verdict != rating.Inconclusive {
			t.Errorf("got %+v", result)
		}
	}
	if int64(len(summary.Repeats)) != summary.Result.Repeats || summary.Repeats[0] != 6 {
		t.Errorf("the repeats are games %v", summary.Repeats)
	}
	f.wantWarning("the openings give no new game")
}
