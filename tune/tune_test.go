package tune

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/tune/internal/fit"
	"github.com/sparchess/spar/tune/internal/sparse"
)

func TestRecoversKnownWeights(t *testing.T) {
	slow(t)
	truth := knownWeights(true)
	settings := DefaultSettings()
	settings.K = trueK
	// Each label is the exact expected result, so little data is enough.
	result := mustTune(t, labelExactly(wander(1, 3000, 8), truth), eval.Material(chess), settings)

	for _, e := range result.Terms {
		if e.Term == "tempo.move" && (e.Middlegame != 20 || e.Endgame != 10) {
			t.Errorf("tempo is %d, %d, want 20, 10", e.Middlegame, e.Endgame)
		}
	}
	want, got := eval.NewEvaluator(truth), eval.NewEvaluator(result.Weights)
	for _, row := range wander(2, 200, 1) {
		if a, b := got.Evaluate(&row.Position), want.Evaluate(&row.Position); max(a-b, b-a) > 8 {
			t.Errorf("%s scores %d, want %d", row.Position.FEN(), a, b)
		}
	}
	if result.Stop != Converged || result.HoldoutLoss > result.HoldoutLossBefore/1000 {
		t.Errorf("%s, with a held-out loss of %v from %v", result.Stop, result.HoldoutLoss, result.HoldoutLossBefore)
	}
}

func TestMethodsAndLossesReachTheTruth(t *testing.T) {
	truth := knownWeights(false)
	rows := labelExactly(wander(1, 600, 2), truth)
	for _, method := range []string{LBFGS, BFGS, ConjugateGradient} {
		for _, loss := range []string{SquaredError, CrossEntropy} {
			settings := piecesOnly()
			settings.Method, settings.Loss, settings.K, settings.Ridge = method, loss, trueK, new(0.0)
			result := mustTune(t, rows, eval.Material(chess), settings)
			if d := distance(result.Weights, truth); d > 4 || result.Stop != Converged {
				t.Errorf("%s, %s: %s after %d passes, %d from the truth", method, loss, result.Stop, result.Passes, d)
			}
		}
	}
}

func TestWeightsDoNotDependOnWorkers(t *testing.T) {
	slow(t)
	text := asText(labelByChance(wander(1, 1200, 8), knownWeights(true), 1))
	settings := DefaultSettings()
	settings.Symmetric, settings.Lambda, settings.MaxPositions = true, 0.5, 9000
	var results []Result
	for _, workers := range []int{1, 7} {
		result, err := tuneText(t, text, settings, Options{Workers: workers, Seed: 5})
		if err != nil {
			t.Fatal(err)
		}
		result.Seconds, result.LoadSeconds, result.PassSeconds = 0, 0, 0
		results = append(results, result)
	}
	if !reflect.DeepEqual(results[0], results[1]) || !bytes.Equal(results[0].Weights.Marshal(), results[1].Weights.Marshal()) {
		t.Error("1 worker and 7 differ")
	}
	for kind := rules.Pawn; kind <= rules.Royal; kind++ {
		table := results[0].Weights.Table(kind)
		for s := range table {
			if table[s] != table[s^7] {
				t.Fatalf("kind %d is not symmetric at %s", kind, rules.Square(s))
			}
		}
	}
}

func TestScaleCannotDrift(t *testing.T) {
	testenv.Slow(t)
	rows := labelByChance(wander(1, 3000, 1), knownWeights(false), 1)
	doubled := eval.Material(chess)
	for i, pair := range doubled.Values {
		doubled.Values[i] = eval.Pair{Middlegame: 2 * pair.Middlegame, Endgame: 2 * pair.Endgame}
	}
	weights := doubled
	for range 3 {
		weights = mustTune(t, rows, weights, piecesOnly()).Weights
		var army eval.Score
		for i, count := range []eval.Score{8, 2, 2, 2, 1} {
			army += count * (weights.Values[i].Middlegame + weights.Values[i].Endgame) / 2
		}
		if army < 3890 || army > 3910 {
			t.Errorf("the army is worth %d, want the nominal 3900", army)
		}
	}
}

func TestValuesIgnoreHowTheyAreSplitWithTheTable(t *testing.T) {
	slow(t)
	rows := labelByChance(wander(1, 3000, 1), knownWeights(false), 1)
	shifted := eval.Material(chess)
	shifted.Values[termIndex("pieces.knight")] = eval.Pair{Middlegame: 400, Endgame: 400}
	for s := range shifted.Table(rules.Knight) {
		shifted.Table(rules.Knight)[s] = eval.Pair{Middlegame: -100, Endgame: -100}
	}
	shifted.Table(rules.Pawn)[0] = eval.Pair{Middlegame: 5000, Endgame: 5000} // no Pawn stands on a1

	settings := DefaultSettings()
	settings.Symmetric, settings.Ridge = true, new(1.0)
	plain := mustTuneWith(t, rows, eval.Material(chess), settings, Options{Gated: true})
	other := mustTuneWith(t, rows, shifted, settings, Options{Gated: true})
	for name, p := range plain.Pieces {
		if math.Abs(*p.Value-*other.Pieces[name].Value) > 0.01 {
			t.Errorf("%s is worth %v or %v", name, p, other.Pieces[name])
		}
	}
	if d := distance(plain.Weights, other.Weights); d > 1 {
		t.Errorf("the weights differ by %d", d)
	}
}

func TestRareSquareStaysNearItsStart(t *testing.T) {
	slow(t)
	const corner = rules.Square(63)
	rows := labelByChance(wander(1, 4000, 1), eval.Material(chess), 1)
	// Leave a Knight on h8 in three games, and let its side win them all.
	seen := 0
	rows = slices.DeleteFunc(rows, func(r row) bool {
		if r.Position.At(corner) == rules.PieceOf(rules.First, rules.Knight) {
			seen++
			return seen > 3
		}
		return r.Position.At(chess.Relative(rules.Second, corner)) == rules.PieceOf(rules.Second, rules.Knight)
	})
	for i := range rows {
		if rows[i].Position.At(corner) == rules.PieceOf(rules.First, rules.Knight) {
			rows[i].Result = 1
		}
	}
	settings := DefaultSettings()
	settings.Holdout = 0.001
	result := mustTune(t, rows, eval.Material(chess), settings)
	e := result.Terms[slices.IndexFunc(result.Terms, func(e TermEstimate) bool { return e.Term == "squares.knight.h8" })]
	if e.Observations != 3 || max(e.Middlegame, -e.Middlegame, e.Endgame, -e.Endgame) > 15 {
		t.Errorf("got %+v, want 3 observations and weights near 0", e)
	}
}

func TestFrozenTermsAndChosenGroups(t *testing.T) {
	testenv.Slow(t)
	start := knownWeights(true)
	settings := DefaultSettings()
	settings.Terms, settings.Freeze = []string{"material", "squares"}, []string{"squares", "Pieces.Rook"}
	result := mustTune(t, labelByChance(wander(1, 2000, 1), eval.Material(chess), 1), start, settings)
	for i, term := range eval.Terms(chess) {
		got, was := result.Weights.Values[i], start.Values[i]
		switch {
		case term.Group == eval.Squares, term.Key() == "pieces.rook":
			if got != was {
				t.Errorf("frozen %s moved from %v to %v", term.Key(), was, got)
			}
		case term.Group == eval.Pieces && got == was:
			t.Errorf("%s was not tuned", term.Key())
		case term.Group != eval.Pieces && got != eval.Pair{}:
			t.Errorf("%s was not chosen, but is %v", term.Key(), got)
		}
	}
	wantWarning(t, result, "tempo terms are not among the chosen")
}

func TestLambdaLearnsFromScores(t *testing.T) {
	truth := knownWeights(false)
	rows := labelByChance(wander(1, 500, 1), truth, 1)
	settings := piecesOnly()
	fromResults := mustTuneWith(t, rows, eval.Material(chess), settings, Options{Gated: true})
	settings.Lambda = 1
	fromScores := mustTune(t, rows, eval.Material(chess), settings)
	unit := float64(fromScores.Weights.Values[0].Middlegame+fromScores.Weights.Values[0].Endgame) / 100
	for name, want := range trueValues {
		term := termIndex("pieces." + name)
		got, noisy := fromScores.Terms[term], fromResults.Terms[term]
		if math.Abs(float64(got.Middlegame+got.Endgame)/unit-want) > 0.01*want || *got.EndgameError > *noisy.EndgameError/5 {
			t.Errorf("%s is %+v from scores and %+v from results, want %v", name, got, noisy, want)
		}
	}
}

func TestUselessDataGetsAMessage(t *testing.T) {
	good := labelByChance(wander(1, 400, 1), knownWeights(false), 1)
	changed := func(change func(*row)) string {
		rows := slices.Clone(good)
		for i := range rows {
			change(&rows[i])
		}
		return asText(rows)
	}
	for _, c := range []struct {
		text, want string
		change     func(*Settings)
	}{
		{changed(func(r *row) { r.Result = 0.5 }), "every game is a draw", nil},
		{changed(func(r *row) { r.Result = 1 - r.Result }), "results run against", nil},
		{changed(func(r *row) { r.Score = eval.WinIn(3) }), "none of the 400 positions is valid and quiet", nil},
		{asText(good[:2]), "too few games", nil},
		{changed(func(r *row) { r.HasScore = false }), "no search scores", func(s *Settings) { s.Lambda = 0.5 }},
		{changed(func(r *row) { r.Score = -r.Score }), "scores run against", func(s *Settings) { s.Lambda = 0.5 }},
		{asText(good), `the nearest is "pieces.knight"`, func(s *Settings) { s.Freeze = []string{"pieces.night"} }},
		{asText(good), "leaves nothing to tune", func(s *Settings) { s.Freeze = []string{"pieces"} }},
		{asText(good), "the groups of chess are pieces, squares", func(s *Settings) { s.Terms = []string{"luck"} }},
		{asText(good), "lambda must be from 0 to 1", func(s *Settings) { s.Lambda = math.NaN() }},
	} {
		settings := piecesOnly()
		if c.change != nil {
			c.change(&settings)
		}
		if _, err := tuneText(t, c.text, settings, Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestDoubtsGetAWarning(t *testing.T) {
	rows := labelByChance(wander(1, 100, 1), knownWeights(false), 1)
	zero := &eval.Weights{Variant: chess, Values: make([]eval.Pair, len(eval.Terms(chess)))}
	settings := piecesOnly()
	settings.MaxPasses, settings.Ridge = 2, new(0.01)
	result := mustTune(t, rows, zero, settings)
	wantWarning(t, result, "the starting weights are all zero")
	wantWarning(t, result, "too little data")
	wantWarning(t, result, "raise --max-passes")
	if result.Terms[0].EndgameError != nil {
		t.Error("a fit that has not converged has errors")
	}
}

func TestResultsThatSayNothingLeaveTheWeightsAsTheyWere(t *testing.T) {
	for seed := range uint64(10) {
		// Each position is won once and lost once.
		rows := labelByChance(repeat(wander(seed, 30, 1), 2), eval.Material(chess), seed)
		for i := range rows {
			rows[i].Game, rows[i].Result = int64(i), float32(i%2)
		}
		result := mustTune(t, rows, eval.Material(chess), piecesOnly())
		wantWarning(t, result, "K cannot be fitted")
		if d := distance(result.Weights, eval.Material(chess)); d > 0 || result.Tuned || result.Pieces["rook"].CI95 != nil {
			t.Errorf("seed %d: moved by %d, with a rook of %v", seed, d, result.Pieces["rook"])
		}
	}
}

func TestMaxPositionsSamplesWholeGamesEvenly(t *testing.T) {
	const games, length, limit = 2000, 5, 2502
	rows := wander(1, games, length)
	// The label tells where in the file a game stands.
	for i := range rows {
		rows[i].Result = float32(rows[i].Game) / games
	}
	settings := piecesOnly()
	settings.MaxPositions = limit
	tuning, _ := prepare(t, eval.Material(chess), settings)
	loaded := &recorder{evaluation: tuning.evaluation}
	tuning.evaluation = loaded
	data, err := tuning.load(t.Context(), openText(t, asText(rows)))
	if err != nil {
		t.Fatal(err)
	}
	var quarters [4]int
	sizes := map[[2]float32]int{} // by game and bucket
	for _, r := range loaded.rows {
		bucket, _ := tuning.assign(&r)
		sizes[[2]float32{r.Result, float32(bucket)}]++
		quarters[int(4*r.Result)]++
	}
	for _, size := range sizes {
		if size != length {
			t.Fatalf("a game has %d positions in one bucket", size)
		}
	}
	if data.Positions != limit/length*length || slices.Min(quarters[:]) < limit/5 {
		t.Errorf("%d positions, by quarter of the file %v", data.Positions, quarters)
	}
}

func TestLoadThatWillNotFitIsRefusedWithAdvice(t *testing.T) {
	slow(t)
	text := asText(labelByChance(wander(1, 20000, 1), knownWeights(false), 1))
	var read int64
	options := Options{MemoryBytes: 100_000, Workers: 1, Progress: func(p Progress) { read = p.Done }}
	_, err := tuneText(t, text, piecesOnly(), options)
	if err == nil || read > 10000 {
		t.Fatalf("got %v after %d positions", err, read)
	}
	settings := piecesOnly()
	_, advice, _ := strings.Cut(err.Error(), "--max-positions ")
	if _, scanErr := fmt.Sscan(advice, &settings.MaxPositions); scanErr != nil {
		t.Fatalf("no advice in %q", err)
	}
	if _, err := tuneText(t, text, settings, options); err != nil {
		t.Errorf("the advice does not work: %v", err)
	}
}

func TestResolvePlaysOutCaptures(t *testing.T) {
	// A quiet position, a Queen that hangs, and one that hangs while it gives check.
	const text = "game,fen,result\n0,4k1q1/8/8/8/8/8/8/K7 b - - 0 1,1\n0,4k3/8/8/3q4/4P3/8/8/4K3 w - - 0 1,1\n" +
		"0,4k3/8/8/8/8/8/4q3/4K3 w - - 0 1,1\n"
	for resolve, want := range map[bool][]float64{false: {-900, -800}, true: {-900, 0, 100}} {
		settings := piecesOnly()
		settings.Resolve = resolve
		tuning, m := prepare(t, eval.Material(chess), settings)
		layout := tuning.problem.Layout
		b := fit.NewBatch(layout)
		pack := func(rows iter.Seq[*row]) (*fit.Batch, error) {
			m.pack(tuning, rows, b)
			return b, nil
		}
		if _, err := datasets.Scan(t.Context(), openText(t, text), datasets.ScanOptions{Keep: tuning.usable}, pack, func(*fit.Batch) error { return nil }); err != nil {
			t.Fatal(err)
		}
		got := sparse.NewWorker(layout).AppendScores(nil, new(b.Cut()), layout.Table(tuning.problem.Model.Start))
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("resolve %v: scores %v, want %v", resolve, got, want)
		}
	}
}

func TestCancellingAtAnyStageReturnsNoWeights(t *testing.T) {
	text := asText(labelByChance(wander(1, 500, 1), knownWeights(false), 1))
	settings := piecesOnly()
	settings.MaxPositions = 400
	for _, stage := range []Stage{Sampling, Loading, Preparing, ChoosingRidge, Fitting, Measuring} {
		ctx, cancel := context.WithCancel(t.Context())
		result, err := Run(ctx, openText(t, text), eval.Material(chess), settings, Options{Progress: func(p Progress) {
			if p.Stage == stage {
				cancel()
			}
		}})
		if cancel(); !errors.Is(err, context.Canceled) || result.Weights != nil {
			t.Errorf("%s: got %v", stage, err)
		}
	}
}

func TestOverlappingWindowsHoldOutTheSameGames(t *testing.T) {
	slow(t)
	var paths []string
	for seed := range uint64(2) {
		paths = append(paths, filepath.Join(t.TempDir(), "games.csv"))
		if err := os.WriteFile(paths[seed], []byte(asText(labelByChance(wander(seed, 2500, 2), knownWeights(false), seed))), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	heldOut := func(first, end int) int64 {
		source, err := datasets.Open(t.Context(), paths[first:end], datasets.ReadOptions{Variant: chess})
		if err != nil {
			t.Fatal(err)
		}
		defer source.Close()
		result, err := Run(t.Context(), source, eval.Material(chess), piecesOnly(), Options{Seed: 2, FirstInput: first})
		if err != nil {
			t.Fatal(err)
		}
		return result.HoldoutPositions
	}
	if older, newer, both := heldOut(0, 1), heldOut(1, 2), heldOut(0, 2); older+newer != both || older == newer {
		t.Errorf("%d and %d positions were held out of each input alone, and %d of both", older, newer, both)
	}
}
