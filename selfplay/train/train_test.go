package train_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/train"
	"github.com/sparchess/spar/tune"
)

func smallPlan(generations int64) train.Plan {
	plan := train.Plan{
		Train:    train.Settings{Generations: generations, Window: 2, GateGames: 12, FinalGames: 12, MatchNodes: 30},
		Selfplay: selfplay.DefaultSettings(),
		Tune:     tune.DefaultSettings(),
	}
	plan.Selfplay.Games, plan.Selfplay.Nodes, plan.Selfplay.ShardGames = 60, 30, 20
	plan.Tune.Terms, plan.Tune.Ridge = []string{"pieces", "tempo", "lead"}, new(1e-6)
	return plan
}

func sixPoint() *rules.Variant {
	v, err := rules.ParseVariant("princes+sixpoint") // its games are the shortest
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func optionsIn(dir string) train.Options {
	return train.Options{Options: selfplay.Options{Dir: dir, Weights: eval.Material(sixPoint()), Seed: new(uint64(7)), Workers: 2}}
}

func mustRun(t *testing.T, plan train.Plan, options train.Options) train.Result {
	t.Helper()
	result, err := train.Run(t.Context(), plan, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// essence is all of a result that depends on neither clock nor folder.
func essence(r train.Result) string {
	text := fmt.Sprint(r.Best, r.Positions, r.Final.Tally)
	for _, g := range r.History {
		text += fmt.Sprint(" ", g.Candidate, g.Gate.Tally, g.HoldoutLoss)
	}
	return text
}

func TestInterruptedAndExtendedRunsEndLikeAnUnbrokenOne(t *testing.T) {
	testenv.Slow(t)
	want := essence(mustRun(t, smallPlan(3), optionsIn(t.TempDir())))

	options := optionsIn(t.TempDir())
	options.Workers = 1
	for _, step := range []string{"2/2, playing", "2/2, tuning", "2/2, testing", "Closing match"} {
		ctx, cancel := context.WithCancel(t.Context())
		options.Progress = func(p selfplay.Progress) {
			if strings.Contains(p.Task, step) {
				cancel()
			}
		}
		if _, err := train.Run(ctx, smallPlan(2), options); err != nil && !errors.Is(err, context.Canceled) || ctx.Err() == nil {
			t.Fatalf("interrupting while %s gave %v", step, err)
		}
		cancel()
		options.Seed = nil
	}
	options.Progress = nil
	mustRun(t, smallPlan(2), options)
	if err := os.WriteFile(filepath.Join(options.Dir, "gen-002", "data", "part-000001.parquet"), []byte("cut"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := essence(mustRun(t, smallPlan(3), options)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestOnlyAWinnerBecomesTheBest(t *testing.T) {
	testenv.Slow(t)
	var accepted, rejected int
	for seed := uint64(1); accepted == 0 || rejected == 0; seed++ {
		if seed > 10 {
			t.Fatalf("%d candidates were accepted and %d rejected; want some of each", accepted, rejected)
		}
		options := optionsIn(t.TempDir())
		options.Seed = &seed
		result, want := mustRun(t, smallPlan(2), options), options.Weights.Hash()
		for _, g := range result.History {
			if g.Gate.Points() > float64(g.Gate.Games())/2 {
				accepted, want = accepted+1, g.Candidate
			} else {
				rejected++
			}
		}
		if best, err := eval.Load(result.Weights); err != nil || best.Hash() != want {
			t.Fatalf("seed %d: %s is not the last winner: %v", seed, result.Weights, err)
		}
	}
}

func TestTheClosingMatchHasNewOpenings(t *testing.T) {
	options := optionsIn(t.TempDir())
	mustRun(t, smallPlan(1), options)
	summary, err := train.Load(options.Dir)
	if err != nil {
		t.Fatal(err)
	}
	gate, final := firstLines(t, filepath.Join(options.Dir, "gen-001", "match")), firstLines(t, summary.FinalMatch)
	for opening := range final {
		if gate[opening] {
			t.Errorf("both matches begin %s", opening)
		}
	}
	if len(final) < 6 {
		t.Errorf("the closing match has %d openings, want 6", len(final))
	}
}

// firstLines returns the text of each game's first four moves.
func firstLines(t *testing.T, dir string) map[string]bool {
	t.Helper()
	games, err := os.ReadFile(filepath.Join(dir, "games.pgn"))
	if err != nil {
		t.Fatal(err)
	}
	lines := map[string]bool{}
	for _, game := range strings.Split(string(games), "\n1. ")[1:] {
		opening, _, _ := strings.Cut(strings.Join(strings.Fields(game), " "), " 5. ")
		lines[opening] = true
	}
	return lines
}

func TestRefusals(t *testing.T) {
	done := optionsIn(t.TempDir())
	mustRun(t, smallPlan(1), done)
	best, err := os.ReadFile(filepath.Join(done.Dir, "best.toml"))
	if err != nil {
		t.Fatal(err)
	}
	fresh := filepath.Join(t.TempDir(), "new")
	for want, change := range map[string]func(*train.Plan, *train.Options){
		"seed":                func(_ *train.Plan, o *train.Options) { o.Seed = new(uint64(8)) },
		"weights":             func(_ *train.Plan, o *train.Options) { o.Weights.Values[0].Endgame++ },
		"selfplay.nodes":      func(p *train.Plan, _ *train.Options) { p.Selfplay.Nodes++ },
		"no run to resume":    func(_ *train.Plan, o *train.Options) { o.Dir = filepath.Join(o.Dir, "gen-001") },
		"train.window must":   func(p *train.Plan, o *train.Options) { p.Train.Window, o.Dir = 0, fresh },
		"nothing.epd":         func(p *train.Plan, o *train.Options) { p.Selfplay.Openings.Book, o.Dir = "nothing.epd", fresh },
		"tune.terms":          func(p *train.Plan, o *train.Options) { p.Tune.Terms, o.Dir = []string{"luck"}, fresh },
		"no search parameter": func(p *train.Plan, o *train.Options) { p.Search, o.Dir = map[string]int{"luck": 1}, fresh },
	} {
		plan, options := smallPlan(2), optionsIn(done.Dir)
		change(&plan, &options)
		if _, err := train.Run(t.Context(), plan, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if now, err := os.ReadFile(filepath.Join(done.Dir, "best.toml")); err != nil || !bytes.Equal(now, best) {
		t.Errorf("a refusal changed the best weights: %v", err)
	}
	if _, err := os.Stat(fresh); err == nil {
		t.Error("a refusal left a folder")
	}
}

func TestABookMayMoveButNotChangeAndAnEditedBestIsKept(t *testing.T) {
	options, plan, start := optionsIn(t.TempDir()), smallPlan(1), sixPoint().Start()
	plan.Selfplay.Openings.RandomPlies = new(6)
	runWith := func(book string) error {
		plan.Selfplay.Openings.Book = filepath.Join(t.TempDir(), "book.epd")
		if err := os.WriteFile(plan.Selfplay.Openings.Book, []byte(book), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := train.Run(t.Context(), plan, options)
		return err
	}
	if err := errors.Join(runWith(start.FEN()), runWith(start.FEN())); err != nil {
		t.Fatal(err)
	}
	if err := runWith(strings.Replace(start.FEN(), " w ", " b ", 1)); err == nil || !strings.Contains(err.Error(), "book") {
		t.Errorf("another book gave %v", err)
	}
	edited := options.Weights.Clone()
	edited.Values[0].Endgame = 1234
	if err := edited.Save(filepath.Join(options.Dir, "best.toml")); err != nil {
		t.Fatal(err)
	}
	if err := runWith(start.FEN()); err == nil || !strings.Contains(err.Error(), "best.toml has changed") {
		t.Errorf("an edited best gave %v", err)
	}
}

func TestOpensAFrozenRunOfFormat1(t *testing.T) {
	summary, err := train.Load("testdata/format1")
	if err != nil {
		t.Fatal(err)
	}
	if r := summary.Result; r.Variant != "princes+sixpoint" || r.Games != 12 || r.Final.Games() != 2 || summary.Plan.Selfplay.Nodes != 400 {
		t.Errorf("got %+v", r)
	}

	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format1")); err != nil {
		t.Fatal(err)
	}
	summary.Plan.Train.Generations++
	extended := mustRun(t, summary.Plan, train.Options{Options: selfplay.Options{Dir: dir, Weights: eval.Material(sixPoint())}})
	if extended.Games != 24 || extended.History[0].Candidate != summary.Result.History[0].Candidate {
		t.Errorf("extending it gave %+v", extended)
	}
}

func TestDamageIsNeverReadInSilence(t *testing.T) {
	options := optionsIn(t.TempDir())
	mustRun(t, smallPlan(1), options)
	for _, name := range []string{"run.json", "gen-001/candidate.toml", "gen-001/tune.json"} {
		path := filepath.Join(options.Dir, name)
		whole, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		flipped := bytes.Clone(whole)
		flipped[bytes.LastIndexAny(whole, "2345")] ^= 1
		for _, content := range [][]byte{whole[:len(whole)/2], flipped, whole} {
			if err := os.WriteFile(path, content, 0o600); err != nil {
				t.Fatal(err)
			}
			_, err := train.Load(options.Dir)
			if intact := bytes.Equal(content, whole); intact != (err == nil) || !intact && !strings.Contains(err.Error(), filepath.Base(name)) {
				t.Errorf("%s, intact %v: got %v", name, intact, err)
			}
		}
	}
}

func TestAnUntestedRunAcceptsAllAndPlaysNoMatch(t *testing.T) {
	options := optionsIn(t.TempDir())
	options.Untested = true
	options.Progress = func(p selfplay.Progress) {
		if strings.HasSuffix(p.Task, "testing") || p.Task == "Closing match" {
			t.Fatalf("a match was played: %+v", p)
		}
	}
	if result := mustRun(t, smallPlan(2), options); result.Best != 2 || result.Final != nil {
		t.Errorf("got %+v", result)
	}
}

func TestRepeatedGamesCountOnce(t *testing.T) {
	testenv.Slow(t)
	options, plan := optionsIn(t.TempDir()), smallPlan(1)
	options.Untested, plan.Selfplay.Games, plan.Selfplay.Openings.RandomPlies = true, 200, new(1)
	var err error
	if options.Weights, err = configs.Weights(configs.Tuned, sixPoint(), nil); err != nil {
		t.Fatal(err)
	}
	g := mustRun(t, plan, options).History[0]
	summary, err := train.Load(options.Dir)
	if err != nil {
		t.Fatal(err)
	}
	if g.DistinctGames > g.Games/4 || summary.Fit.Games > g.DistinctGames {
		t.Errorf("%d of %d games are distinct, and the fit counts %d", g.DistinctGames, g.Games, summary.Fit.Games)
	}
}

func Example() {
	dir, err := os.MkdirTemp("", "run")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	plan := train.Plan{Train: train.DefaultSettings(), Selfplay: selfplay.DefaultSettings(), Tune: tune.DefaultSettings()}
	plan.Train.Generations, plan.Train.GateGames, plan.Train.FinalGames, plan.Train.MatchNodes = 1, 10, 10, 50
	plan.Selfplay.Games, plan.Selfplay.Nodes = 50, 50
	result, err := train.Run(context.Background(), plan, train.Options{Options: selfplay.Options{Dir: dir, Weights: eval.Material(sixPoint()), Seed: new(uint64(1))}})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(result.Games, "games; the best weights are in", filepath.Base(result.Weights))
	// Output: 50 games; the best weights are in best.toml
}
