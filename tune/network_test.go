package tune

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

func smallNetwork() NetworkSettings {
	s := DefaultNetworkSettings()
	s.Hidden, s.Epochs, s.Batch, s.Lambda, s.Holdout = 32, 6, 128, 1, 0.1
	return s
}

func someBuckets(v *rules.Variant) (list []int) {
	for square := range (v.Files() + 1) / 2 * v.Ranks() {
		list = append(list, square%3)
	}
	return list
}

func TestANetworkLearnsItsTeachersScores(t *testing.T) {
	slow(t)
	truth := knownWeights(true)
	source := openText(t, asText(labelExactly(wander(1, 4000, 3), truth)))
	result, err := TrainNetwork(t.Context(), source, eval.Material(chess), smallNetwork(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if result.HoldoutPositions%3 != 0 || result.HoldoutLoss > result.HoldoutLossBefore/2 {
		t.Errorf("on %d held-out positions the loss went from %v to %v", result.HoldoutPositions, result.HoldoutLossBefore, result.HoldoutLoss)
	}
	// The loss is the trainer's, in floats. The evaluator must find the same in whole numbers.
	settings := smallNetwork()
	settings.Epochs, settings.Rate = 1, 1e-9
	again, err := TrainNetwork(t.Context(), source, result.Weights, settings, Options{Gated: true})
	if err != nil {
		t.Fatal(err)
	}
	if math.Abs(again.HoldoutLossBefore/result.HoldoutLoss-1) > 0.02 || again.Weights.Hash() != result.Weights.Hash() {
		t.Errorf("the evaluator's loss is %v and the trainer's %v, or a step of nothing changed the network", again.HoldoutLossBefore, result.HoldoutLoss)
	}
	settings.Hidden, settings.RoyalBuckets, settings.OutputBuckets = 96, someBuckets(chess), 4
	grown, err := TrainNetwork(t.Context(), source, result.Weights, settings, Options{Gated: true})
	if err != nil || grown.HoldoutLoss > 1.05*result.HoldoutLoss {
		t.Errorf("with more neurons and buckets the loss goes from %v to %v: %v", result.HoldoutLoss, grown.HoldoutLoss, err)
	}
}

func TestANetworkDependsOnNeitherWorkersNorMemoryNorInterruptions(t *testing.T) {
	testenv.Slow(t)
	text := asText(labelExactly(wander(2, 300, 3), knownWeights(true)))
	train := func(ctx context.Context, options Options) (NetworkResult, error) {
		options.Gated = true // so few games may teach less than material knows
		settings := smallNetwork()
		settings.RoyalBuckets, settings.OutputBuckets = someBuckets(chess), 2
		return TrainNetwork(ctx, openText(t, text), eval.Material(chess), settings, options)
	}
	want, err := train(t.Context(), Options{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	options := Options{Workers: 3, MemoryBytes: 5000, Checkpoint: filepath.Join(t.TempDir(), "checkpoint")}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options.Progress = func(p Progress) {
		if p.Stage == Training && p.Done > p.Total*7/12 {
			cancel()
		}
	}
	if _, err := train(ctx, options); !errors.Is(err, context.Canceled) {
		t.Fatalf("interrupting gave %v", err)
	}
	options.Progress = func(p Progress) {
		if p.Stage == Training && p.Done <= p.Total/2 {
			t.Fatalf("a finished epoch was trained again, at %d of %d", p.Done, p.Total)
		}
	}
	got, err := train(t.Context(), options)
	if err != nil || got.Weights.Hash() != want.Weights.Hash() || !slices.Equal(got.History, want.History) {
		t.Fatalf("the resumed training differs: %v", err)
	}
	if left, _ := os.ReadDir(filepath.Dir(options.Checkpoint)); got.StreamedBytes == 0 || want.StreamedBytes != 0 || len(left) != 1 {
		t.Errorf("%d bytes were streamed, and %d with memory to spare; the folder has %v", got.StreamedBytes, want.StreamedBytes, left)
	}

	options.Progress, options.Seed = nil, 1
	if got, err = train(t.Context(), options); err != nil || got.Weights.Hash() == want.Weights.Hash() || !strings.Contains(strings.Join(got.Warnings, ""), "other data or settings") {
		t.Errorf("another seed gave the warnings %q, and %v", got.Warnings, err)
	}
	if err := os.Truncate(options.Checkpoint, 1000); err != nil {
		t.Fatal(err)
	}
	if got, err = train(t.Context(), options); err != nil || !strings.Contains(strings.Join(got.Warnings, ""), "is damaged") {
		t.Errorf("a cut checkpoint gave the warnings %q, and %v", got.Warnings, err)
	}
}

func TestNetworkRefusals(t *testing.T) {
	rows := labelExactly(wander(3, 100, 2), knownWeights(false))
	for cause, change := range map[string]func(*NetworkSettings, *Options, *[]row){
		"make room, give --out on another disk": func(_ *NetworkSettings, o *Options, _ *[]row) {
			o.MemoryBytes, o.Checkpoint = 1000, "network_test.go/is no folder"
		},
		"royal_buckets must have 32 numbers": func(s *NetworkSettings, _ *Options, _ *[]row) { s.RoyalBuckets = []int{0} },
		"hidden must be a multiple of 32":    func(s *NetworkSettings, _ *Options, _ *[]row) { s.Hidden = 48 },
		"rate must be":                       func(s *NetworkSettings, _ *Options, _ *[]row) { s.Rate = math.NaN() },
		"too few games":                      func(_ *NetworkSettings, _ *Options, rows *[]row) { *rows = (*rows)[:2] },
	} {
		settings, options, rows := smallNetwork(), Options{}, rows
		change(&settings, &options, &rows)
		if _, err := TrainNetwork(t.Context(), openText(t, asText(rows)), eval.Material(chess), settings, options); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestANetworkThatPredictsWorseThanItsStartIsRefused(t *testing.T) {
	truth := knownWeights(true)
	source := openText(t, asText(labelExactly(wander(4, 200, 2), truth)))
	_, err := TrainNetwork(t.Context(), source, truth, smallNetwork(), Options{})
	if err == nil || !strings.Contains(err.Error(), "worse than the starting weights") {
		t.Errorf("a network that began at the truth gave %v", err)
	}
}

func TestANetworkCountsARepeatedGameOnce(t *testing.T) {
	const games = 100
	rows := labelExactly(wander(6, games, 4), knownWeights(true))
	twice := slices.Clone(rows)
	for _, r := range rows {
		r.Game += games
		twice = append(twice, r)
	}
	options := Options{Gated: true}
	result, err := TrainNetwork(t.Context(), openText(t, asText(twice)), eval.Material(chess), smallNetwork(), options)
	if err != nil || result.RepeatedGames != games || result.Positions != int64(len(rows)) {
		t.Errorf("got %d repeats and %d positions, want %d and %d: %v", result.RepeatedGames, result.Positions, games, len(rows), err)
	}
}

func TestANetworkRefusesScoresForWhite(t *testing.T) {
	rows := labelExactly(wander(5, 200, 20), knownWeights(true))
	for i := range rows {
		if rows[i].Position.Turn() == rules.Second {
			rows[i].Score = -rows[i].Score
		}
	}
	_, err := TrainNetwork(t.Context(), openText(t, asText(rows)), eval.Material(chess), smallNetwork(), Options{})
	if !errors.Is(err, datasets.ErrWrongView) {
		t.Errorf("got %v", err)
	}
}

// crowdedRows returns positions of 34 to 50 pieces. Their results depend on the
// Knights of the last two ranks, which come last in a sample.
func crowdedRows(t *testing.T, v *rules.Variant, count int64) (rows []row) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 0))
	knights := func(letter string, n int) string { return strings.Repeat(letter, n) + strings.Repeat("1", 8-n) }
	for game := range count {
		white, black := random.IntN(9), random.IntN(9)
		fen := knights("n", black) + "/pppkpppp/pppppppp/p7/P7/PPPPPPPP/PPPKPPPP/" + knights("N", white) + " w - - 0 1"
		p, err := v.ParseFEN(fen)
		if err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row{Game: game, Position: p, Quiet: true, Result: 0.5 + float32(white-black)/20})
	}
	return rows
}

func TestANetworkLearnsFromLargeArmies(t *testing.T) {
	path := filepath.Join(t.TempDir(), "crowd.toml")
	game := "format = 1\nname = 'crowd'\nextends = 'chess'\n" +
		"start = 'nnnnnnnn/pppkpppp/pppppppp/p7/P7/PPPPPPPP/PPPKPPPP/NNNNNNNN w - - 0 1'\n"
	if err := os.WriteFile(path, []byte(game), 0o600); err != nil {
		t.Fatal(err)
	}
	v, err := rules.LoadVariant(path)
	if err != nil {
		t.Fatal(err)
	}
	const positions = 1500
	text := strings.NewReader(asText(crowdedRows(t, v, positions)))
	source, err := datasets.Open(t.Context(), []string{"-"}, datasets.ReadOptions{Variant: v, Stdin: text})
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close()
	settings := smallNetwork()
	settings.Lambda, settings.Epochs = 0, 24
	result, err := TrainNetwork(t.Context(), source, eval.Material(v), settings, Options{})
	if err != nil || result.Positions != positions {
		t.Fatalf("used %d of %d positions: %v", result.Positions, positions, err)
	}
	evaluator := eval.NewEvaluator(result.Weights)
	for _, r := range crowdedRows(t, v, 50) {
		predicted := 1 / (1 + math.Exp(-float64(evaluator.Evaluate(&r.Position))/float64(settings.Sigmoid)))
		if math.Abs(predicted-float64(r.Result)) > 0.04 {
			t.Errorf("%s is predicted as %.3f, want %.3f", r.Position.FEN(), predicted, r.Result)
		}
	}
}
