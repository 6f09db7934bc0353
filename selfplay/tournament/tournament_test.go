package tournament

import (
	"context"
	"errors"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/ledger"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/rating"
)

func TestMoreNodesWinAndEveryMoveIsAnnotated(t *testing.T) {
	f := newFixture(t, "princes", 40)
	result := f.run()
	pairing := result.Pairings[0]
	if result.Games != 40 || result.DistinctGames != 40 || pairing.Pentanomial.Pairs() != 20 || *pairing.LOS < 0.99 || len(f.warnings) > 0 {
		t.Errorf("got %+v with warnings %q", result, f.warnings)
	}
	game := f.games()[0]
	if _, scored := pgn.ParseEvaluation(game.Moves[8].Comment); !scored || game.Moves[7].Comment != "book" ||
		game.Tags.Get("Variant") != "princes" || result.Terminations[game.Tags.Get("Termination")] == 0 {
		t.Errorf("tags %v, comments %q and %q", game.Tags, game.Moves[7].Comment, game.Moves[8].Comment)
	}
}

func TestSeedsDecideTheGamesAndWorkersDoNot(t *testing.T) {
	play := func(seed *uint64, workers int) []string {
		f := newFixture(t, "quangtrung", 8)
		f.Seed, f.Workers = seed, workers
		f.run()
		return f.transcript()
	}
	share := func(a, b []string) bool {
		return slices.ContainsFunc(a, func(game string) bool { return slices.Contains(b, game) })
	}
	first := play(new(uint64(1)), 1)
	if !slices.Equal(first, play(new(uint64(1)), 8)) {
		t.Error("eight workers played other games than one")
	}
	if share(first, play(new(uint64(2)), 2)) || share(play(nil, 2), play(nil, 2)) {
		t.Error("two seeds share a game")
	}
}

func TestAllPairingsGetTheSameOpeningsFromBothSides(t *testing.T) {
	f := newFixture(t, "quangtrung", 6)
	// The slow engine's games end out of order.
	f.Engines, f.Workers = append(f.Engines, Engine{Name: "slow", Weights: f.Engines[0].Weights, Limit: Limit{Nodes: 600}}), 6
	result := f.run()

	seatings := map[string][]string{}
	for _, game := range f.games() {
		opening := game.Tags.Get("Round") + " " + moveList(game.Moves[:8])
		seatings[opening] = append(seatings[opening], game.Tags.Get("White")+"-"+game.Tags.Get("Black"))
	}
	want := []string{"strong-weak", "weak-strong", "strong-slow", "slow-strong", "weak-slow", "slow-weak"}
	for opening, got := range seatings {
		if !slices.Equal(got, want) {
			t.Errorf("opening %s was played by %v", opening, got)
		}
	}
	var ledger ledger.Ledger
	if err := ledger.ReadFile(t.Context(), f.path(gamesFile)); err != nil {
		t.Fatal(err)
	}
	if got := ledger.Account("", nil).Pairings; len(seatings) != 3 || !reflect.DeepEqual(got, result.Pairings) {
		t.Errorf("%d openings; the PGN gives %+v, the tournament %+v", len(seatings), got, result.Pairings)
	}
	if standings := result.Ratings.Standings; standings[0].Name != "slow" || standings[2].Name != "weak" {
		t.Errorf("got the order %+v", standings)
	}
}

func TestGauntletAndMadeUpNames(t *testing.T) {
	f := newFixture(t, "quangtrung", 1)
	twin := Engine{Source: "runs/best.toml", Weights: f.Engines[0].Weights}
	f.Engines, f.Gauntlet = []Engine{twin, twin, twin}, true
	var got []string
	for _, pairing := range f.run().Pairings {
		got = append(got, pairing.A+" "+pairing.B)
	}
	if !slices.Equal(got, []string{"best best-2", "best best-3"}) || len(f.games()) != 4 {
		t.Errorf("got the pairings %q", got)
	}
	f.wantWarning("become 2")

	f.Engines[0].Name, f.Engines[2].Name = "x", "x"
	f.wantRefusal(`two engines are named "x"`)
}

func TestASmallGameGetsLongerOpeningsAndAFolderKeepsItsOwn(t *testing.T) {
	testenv.Slow(t)
	tiny, err := rules.ParseRules("tiny.toml", []byte("format = 1\nname = 'tiny'\nextends = 'chess'\nstart = '1k2/pppp/4/PPPP/1K2 w - - 0 1'\n"+
		"[pieces]\npawn.moves = 'fmWfcF'\npawn.promotes = { on = '5', to = ['queen'] }\n"))
	if err != nil {
		t.Fatal(err)
	}
	f := newFixture(t, "chess", 2)
	f.Variant, f.Engines[0].Weights, f.Engines[1].Weights = tiny, eval.Material(tiny), eval.Material(tiny)
	f.Openings.RandomPlies = new(8)
	f.run()
	f.Openings.RandomPlies, f.Games = nil, 4
	extended := f.run().Terms.Openings.RandomPlies
	f.Dir = ""
	if fresh := f.run().Terms.Openings.RandomPlies; extended != 8 || fresh <= 8 {
		t.Errorf("%d plies in the folder, and %d in a new tournament", extended, fresh)
	}
}

func TestProgressKeepsAFieldsRatingsButCountsEveryGame(t *testing.T) {
	f := newFixture(t, "quangtrung", 2)
	f.Engines = append(f.Engines, Engine{Weights: f.Engines[0].Weights})
	var shown []job.Progress
	f.Progress = func(result job.Progress) { shown = append(shown, result) }
	j, err := job.Open(jobfolder.Tournament, f.Options, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer j.Close()
	running, err := prepare(t.Context(), j, f.Settings, job.Deal{})
	if err != nil {
		t.Fatal(err)
	}
	running.report()
	running.state.add(outcome{result: rules.Draw})
	running.reported, running.rateAgain = time.Time{}, time.Now().Add(time.Hour)
	running.report()
	running.reported, running.rateAgain = time.Time{}, time.Time{}
	running.report()
	if shown[1].Done != 1 || shown[1].Ratings != shown[0].Ratings || shown[2].Ratings == shown[1].Ratings {
		t.Errorf("got %+v", shown)
	}
}

func TestSPRTRunsToItsVerdict(t *testing.T) {
	testenv.Slow(t)
	for verdict, bounds := range map[rating.Verdict]string{rating.H1: "0,100", rating.H0: "900,1200"} {
		f := newFixture(t, "quangtrung", 0)
		f.SPRT = bounds
		result := f.run()
		summary, err := Load(f.Dir)
		if err != nil {
			t.Fatal(err)
		}
		path := summary.Paths[0]
		lower, upper := summary.Test.Bounds()
		before, last := path[len(path)-2], path[len(path)-1]
		if pairing := result.Pairings[0]; pairing.Verdict != verdict || *pairing.LLR != last.LLR || int64(last.Games) != result.Games ||
			len(path) > 5 && (before.LLR <= lower || before.LLR >= upper) {
			t.Errorf("%s: %s after %d games by %v", bounds, pairing.Verdict, result.Games, path)
		}
		if got := f.account().Pairings; !got[0].Stopped || !reflect.DeepEqual(got, result.Pairings) {
			t.Errorf("the PGN gives %+v, the tournament %+v", got, result.Pairings)
		}
		if again := f.run(); !reflect.DeepEqual(again, result) {
			t.Errorf("a decided test went on to %+v", again)
		}
	}
}

func TestAGameLimitLeavesAnSPRTInconclusive(t *testing.T) {
	f := newFixture(t, "quangtrung", 12)
	f.SPRT = "0,5"
	if result := f.run(); result.Games != 12 || result.Pairings[0].Verdict != rating.Inconclusive {
		t.Errorf("got %+v", result)
	}
}

func TestALongPathIsThinnedEvenly(t *testing.T) {
	var m course
	for m.last.Games = 2; m.last.Games <= 10_000; m.last.Games += 2 {
		m.samplePath()
	}
	for i, point := range m.path {
		if point.Games != 32*(i+1) {
			t.Fatalf("point %d is at game %d", i, point.Games)
		}
	}
	if len(m.path) != 10_000/32 {
		t.Errorf("kept %d points", len(m.path))
	}
}

func TestAHugeRequestStartsAtOnceInLittleMemory(t *testing.T) {
	testenv.Slow(t)
	f := newFixture(t, "quangtrung", 20_000_000)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var memory runtime.MemStats
	f.Progress = func(result job.Progress) {
		// A report after the cancel would miss the workers that have already left.
		if result.Done > 0 && ctx.Err() == nil {
			runtime.GC()
			runtime.ReadMemStats(&memory)
			cancel()
		}
	}
	result, err := Run(ctx, f.Settings, f.Options)
	if !errors.Is(err, context.Canceled) || result.Games == 0 || memory.HeapAlloc > 32<<20 {
		t.Errorf("error %v after %d games in %d bytes", err, result.Games, memory.HeapAlloc)
	}
}

func TestOnlyAVerdictThatNeedsItsForfeitsSaysSo(t *testing.T) {
	test := rating.NewSPRT(0, 50)
	for _, forfeitsAreWins := range []bool{true, false} {
		var m match
		for pair := 0; !m.decided(); pair++ {
			first := outcome{result: rules.Draw}
			if pair%2 == 0 {
				first = outcome{result: rules.FirstWins, forfeited: forfeitsAreWins}
			} else if pair == 1 && !forfeitsAreWins {
				first = outcome{result: rules.SecondWins, forfeited: true}
			}
			m.add(first, outcome{result: rules.Draw}, &test)
		}
		if got := m.pairing("a", "b", &test); got.Verdict != rating.H1 || strings.Contains(got.Note, "forfeits decided") != forfeitsAreWins {
			t.Errorf("got %+v", got)
		}
	}
}
