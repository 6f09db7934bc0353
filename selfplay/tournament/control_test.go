package tournament

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay/internal/game"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/rating"
)

// overSeeds plays a tournament of short games once for each of many seeds.
func overSeeds(t *testing.T, quick, full int, prepare func(*fixture)) (results []Result) {
	seeds := quick
	if testenv.Full() {
		seeds = full
	}
	for seed := range uint64(seeds) {
		f := newFixture(t, "quangtrung", 60)
		f.Dir, f.Seed, f.Workers = "", &seed, 1
		f.Engines[0].Limit, f.Engines[1].Limit = Limit{Nodes: 160}, Limit{Nodes: 100}
		f.Adjudication = game.Adjudication{WinScore: 300, WinPlies: 4, MaxPlies: 80}
		prepare(f)
		results = append(results, f.run())
	}
	return results
}

// countRare counts the wrong results. It fails if they are more than one in twenty, by more than chance explains.
func countRare[T any](t *testing.T, what string, results []T, wrong func(T) bool) (events float64) {
	t.Helper()
	const rate = 0.05
	runs := float64(len(results))
	for _, result := range results {
		if wrong(result) {
			events++
		}
	}
	t.Logf("%s: %g of %g", what, events, runs)
	if events > 1+rate*runs+2.5*math.Sqrt(rate*(1-rate)*runs) {
		t.Errorf("%s: too often", what)
	}
	return events
}

// checkRare also fails if a full run has no wrong result, since its games would then test nothing.
func checkRare[T any](t *testing.T, what string, results []T, wrong func(T) bool) {
	t.Helper()
	if countRare(t, what, results, wrong) == 0 && testenv.Full() {
		t.Errorf("%s: never", what)
	}
}

func misses(elo, halfWidth *float64, truth float64) bool {
	return halfWidth != nil && math.Abs(*elo-truth) > *halfWidth
}

// moody is a runner that draws each engine's budget anew for every game. So the
// engines are exactly equal, and yet play different games.
type moody struct{}

func (moody) Run(ctx context.Context, plan *job.Plan, games job.Range, deliver func(*game.Record) error) error {
	worker, random := job.NewWorker(plan, new(engine.Pool).Borrow), rand.New(rand.NewPCG(plan.Seed, 1))
	defer worker.Close()
	for index := games.First; index < games.End; index++ {
		for i := range plan.Engines {
			plan.Engines[i].Limit.Nodes = 40 + random.Int64N(160)
		}
		record, err := worker.Play(ctx, index)
		if err == nil {
			err = deliver(record)
		}
		if errors.Is(err, job.Stop) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

func TestControlEqualEnginesShowNoDifference(t *testing.T) {
	testenv.Slow(t)
	results := overSeeds(t, 5, 200, func(f *fixture) { f.Runner = moody{} })
	checkRare(t, "a difference", results, func(r Result) bool { return misses(r.Pairings[0].Elo, r.Pairings[0].Elo95, 0) })
	checkRare(t, "LOS above 95%", results, func(r Result) bool { return r.Pairings[0].LOS != nil && *r.Pairings[0].LOS > 0.95 })
}

func TestControlEqualEnginesFailASequentialTest(t *testing.T) {
	results := overSeeds(t, 4, 200, func(f *fixture) { f.Runner, f.Games, f.SPRT = moody{}, 0, "0,120" })
	checkRare(t, "not H0", results, func(r Result) bool { return r.Pairings[0].Verdict != rating.H0 })
	checkRare(t, "a difference", results, func(r Result) bool { return misses(r.Pairings[0].Elo, r.Pairings[0].Elo95, 0) })
}

func TestControlIntervalsCoverWhatAllSeedsFind(t *testing.T) {
	testenv.Slow(t)
	results := overSeeds(t, 4, 200, func(f *fixture) {
		twin := f.Engines[1]
		twin.Name, twin.Limit.Nodes = "twin", twin.Limit.Nodes+2 // It plays most games as the other does.
		f.Engines, f.Gauntlet = append(f.Engines, twin), true
	})
	var pooled []rating.Pairing
	var first rating.Tally
	for _, result := range results {
		pooled = append(pooled, result.Pairings...)
		for i, pairs := range result.Pairings[0].Pentanomial {
			first.Pentanomial[i] += pairs
		}
	}
	truth := *first.Estimate().Elo
	checkRare(t, "a match missed", results, func(r Result) bool { return misses(r.Pairings[0].Elo, r.Pairings[0].Elo95, truth) })

	list, err := rating.NewList(t.Context(), pooled, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, all := range list.Standings {
		var standings []rating.Standing
		for _, result := range results {
			for _, s := range result.Ratings.Standings {
				if s.Name == all.Name {
					standings = append(standings, s)
				}
			}
		}
		missed := func(s rating.Standing) bool { return misses(s.Elo, s.Elo95, *all.Elo) }
		if all.Name == "strong" {
			checkRare(t, "the rating of strong missed", standings, missed)
		} else {
			// The twins' luck cancels between them, so their intervals are wider than they need be.
			countRare(t, "the rating of "+all.Name+" missed", standings, missed)
		}
	}
}
