package tune

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

func TestWeightsThatPredictWorseAreLeftToAMatchOrNotOffered(t *testing.T) {
	slow(t)
	truth := knownWeights(true)
	rows := labelByChance(repeat(wander(1, 300, 1), 4), truth, 1)
	settings := DefaultSettings()
	settings.Symmetric, settings.Ridge = true, new(0.01)
	gated := mustTuneWith(t, rows, truth, settings, Options{Gated: true})
	if !gated.Tuned || gated.HoldoutLoss <= gated.HoldoutLossBefore {
		t.Fatalf("the loss went from %v to %v", gated.HoldoutLossBefore, gated.HoldoutLoss)
	}
	steps := map[float64]int{}
	for seed := range uint64(6) {
		result := mustTune(t, labelByChance(rows, truth, seed), truth, settings)
		if steps[result.Step]++; result.HoldoutLoss > result.HoldoutLossBefore {
			t.Errorf("the loss went from %v to %v", result.HoldoutLossBefore, result.HoldoutLoss)
		}
		if result.Tuned {
			continue
		}
		wantWarning(t, result, "not tuned: the fit predicts the held-out games worse")
		if distance(result.Weights, truth) != 0 || result.Terms[0].EndgameError != nil || !strings.HasPrefix(result.Weights.Note, "Not tuned") {
			t.Errorf("moved by %d, with the note %q", distance(result.Weights, truth), result.Weights.Note)
		}
	}
	if steps[0] == 0 || steps[0.25]+steps[0.5] == 0 {
		t.Errorf("the steps were %v", steps)
	}
}

func TestTheRidgeHoldsGoodScalars(t *testing.T) {
	slow(t)
	truth, games := knownWeights(false), repeat(wander(1, 300, 1), 4)
	settings := piecesOnly()
	settings.K = trueK
	var chosen, loose eval.Score
	strongest := 0.0
	for seed := range uint64(8) {
		rows := labelByChance(games, truth, seed)
		settings.Ridge = nil
		result := mustTuneWith(t, rows, truth, settings, Options{Gated: true})
		chosen, strongest = chosen+distance(result.Weights, truth), max(strongest, result.ScalarRidge)
		settings.Ridge = new(729.0)
		loose += distance(mustTuneWith(t, rows, truth, settings, Options{Gated: true}).Weights, truth)
	}
	if chosen > loose/2 || strongest <= 729 {
		t.Errorf("ridges of up to %v moved the weights by %d in all, and one of 729 by %d", strongest, chosen, loose)
	}
}

func TestPieceValuesOweNothingToTheStartOrTheScores(t *testing.T) {
	slow(t)
	text := asText(labelByChance(repeat(wander(1, 800, 1), 4), knownWeights(false), 1))
	settings := DefaultSettings()
	settings.Symmetric, settings.Ridge = true, new(1.0)
	want, err := tuneText(t, text, settings, Options{})
	if err != nil || want.Unit != "pawn" || want.Pieces["rook"].CI95 == nil {
		t.Fatalf("got %+v, %v", want, err)
	}
	settings.Lambda, settings.Ridge, settings.Freeze = 1, new(1e6), []string{"pieces.rook"}
	for _, noValues := range []bool{false, true} {
		got, err := Run(t.Context(), openText(t, text), mistaken(), settings, Options{NoValues: noValues})
		if err != nil || reflect.DeepEqual(got.Pieces, want.Pieces) == noValues {
			t.Errorf("got %v, %v; the results alone give %v", got.Pieces, err, want.Pieces)
		}
	}
}

func TestRepeatedGamesCountOnce(t *testing.T) {
	rows := labelByChance(wander(1, 200, 8), knownWeights(false), 1)
	again := slices.Clone(rows)
	for i := range again {
		again[i].Game += 200
	}
	want, got := mustTune(t, rows, mistaken(), piecesOnly()), mustTune(t, slices.Concat(rows, again), mistaken(), piecesOnly())
	wantWarning(t, got, "left out 200 games that repeat")
	if got.Games != 200 || !reflect.DeepEqual(got.Pieces, want.Pieces) {
		t.Errorf("%d games give %v, want %v", got.Games, got.Pieces, want.Pieces)
	}
}

func TestShuffledGamesKeepTheirIntervalsOnlyIfNamed(t *testing.T) {
	slow(t)
	rows := labelByChance(repeat(wander(1, 400, 1), 6), knownWeights(false), 1)
	want := mustTune(t, rows, eval.Material(chess), piecesOnly())
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })

	named, err := tuneText(t, asText(rows), piecesOnly(), Options{})
	if err != nil || named.Games != 400 || math.Abs(*named.Pieces["rook"].CI95 / *want.Pieces["rook"].CI95 - 1) > 0.01 {
		t.Errorf("%d games give %v, %v; want %v", named.Games, named.Pieces, err, want.Pieces)
	}

	var text strings.Builder
	for line := range strings.Lines(asText(rows)) {
		_, unnamed, _ := strings.Cut(line, ",")
		text.WriteString(unnamed)
	}
	settings := DefaultSettings()
	settings.Symmetric = true
	unnamed, err := tuneText(t, text.String(), settings, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if rook := unnamed.Pieces["rook"]; rook.Value == nil || rook.CI95 != nil || !strings.Contains(rook.Reason, "share a game") {
		t.Errorf("got %+v", rook)
	}
	if unnamed.Terms[0].EndgameError != nil || !strings.Contains(unnamed.NoErrors, "share a game") || unnamed.Ridge < 27 {
		t.Errorf("got %+v at a ridge of %v, and %q", unnamed.Terms[0], unnamed.Ridge, unnamed.NoErrors)
	}
}

// A few games that contradict the prior must not seem to be many.
func TestShuffledGamesGiveThePieceValuesOfWholeOnes(t *testing.T) {
	slow(t)
	rows := labelByChance(wander(2, 300, 20), knownWeights(false), 2)
	// The side with an extra Queen fails to win each of its games.
	for i := range rows {
		if board, _, _ := strings.Cut(rows[i].Position.FEN(), " "); strings.Count(board, "Q") != strings.Count(board, "q") {
			rows[i].Result = 0.5
		}
	}
	want := mustTune(t, rows, eval.Material(chess), piecesOnly())
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	var text strings.Builder
	for _, r := range rows {
		fmt.Fprintf(&text, "%s [%.1f]\n", r.Position.FEN(), r.Result)
	}
	got, err := tuneText(t, text.String(), piecesOnly(), Options{})
	if err != nil || !got.GamesUnknown || !strings.Contains(got.Weights.Note, "6000 positions") ||
		strings.Contains(got.Weights.Note, "6000 games") {
		t.Fatalf("got %+v, %v", got.Weights, err)
	}
	for name, piece := range want.Pieces {
		if miss := math.Abs(*got.Pieces[name].Value - *piece.Value); miss > 0.02**piece.Value {
			t.Errorf("the %s is worth %v, but %v in whole games", name, got.Pieces[name], piece)
		}
	}
}

func TestValuesWithoutPawnsAreAgainstTheCheapestPiece(t *testing.T) {
	variant, err := rules.LoadVariant("testdata/pawnless.toml")
	if err != nil {
		t.Fatal(err)
	}
	// An extra Ferz is worth half a logit, and an extra Knight one and a half.
	var text strings.Builder
	text.WriteString("game,fen,result\n")
	for game := range 400 {
		row := []string{"F1K2 w - - 0 1,0.6225", "N1K2 w - - 0 1,0.8176", "F1K2 b - - 0 1,0.6225", "N1K2 b - - 0 1,0.8176"}[game%4]
		fmt.Fprintf(&text, "%d,2k2/5/5/5/5/%s\n", game, row)
	}
	source, err := datasets.Open(t.Context(), []string{"-"}, datasets.ReadOptions{Variant: variant, Stdin: strings.NewReader(text.String())})
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close()
	result, err := Run(t.Context(), source, eval.Material(variant), DefaultSettings(), Options{})
	if err != nil || result.Unit != "ferz" {
		t.Fatalf("got %+v, %v", result, err)
	}
	if ratio := *result.Pieces["knight"].Value / *result.Pieces["ferz"].Value; math.Abs(ratio-3) > 0.3 {
		t.Errorf("a Knight is worth %v times a Ferz, want 3", ratio)
	}
	if wazir := result.Pieces["wazir"]; wazir.Value != nil || wazir.Reason != "no side is ever a wazir ahead" {
		t.Errorf("got %+v", wazir)
	}
}

func TestAGatedTuningAdvisesNoFlagForLabels(t *testing.T) {
	rows := labelByChance(wander(1, 400, 1), knownWeights(false), 1)
	for name, change := range map[string]func(*row){
		"draws": func(r *row) { r.Result = 0.5 },
		"noisy": func(r *row) { r.Score = eval.WinIn(3) },
	} {
		changed := slices.Clone(rows)
		for i := range changed {
			change(&changed[i])
		}
		_, err := tuneText(t, asText(changed), piecesOnly(), Options{Gated: true})
		if !errors.Is(err, ErrNothingToLearn) || strings.Contains(err.Error(), "--") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestLabelsForTheMoverAreRefused(t *testing.T) {
	rows := labelByChance(wander(1, 600, 1), knownWeights(false), 1)
	results, scores := slices.Clone(rows), slices.Clone(rows)
	for i, r := range rows {
		if r.Position.Turn() == rules.Second {
			results[i].Result, results[i].HasScore = 1-r.Result, false
			scores[i].Score = -r.Score
		}
	}
	if _, err := tuneText(t, asText(results), piecesOnly(), Options{}); err == nil || !strings.Contains(err.Error(), "--side-to-move") {
		t.Errorf("got %v", err)
	}
	if _, err := tuneText(t, asText(scores), piecesOnly(), Options{}); !errors.Is(err, datasets.ErrWrongView) {
		t.Errorf("got %v", err)
	}
	if _, err := RunTrace(t.Context(), openText(t, asText(scores)), tracerWith(""), DefaultSettings(), Options{}); !errors.Is(err, datasets.ErrWrongView) {
		t.Errorf("got %v", err)
	}
}
