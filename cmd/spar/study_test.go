package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/cmd/spar/internal/report"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay/study"
)

func quickStudy(more ...string) []string {
	return slices.Concat(strings.Fields("study --weights material --seed 1 --nodes 10,20 --games 6 --first-move-games 1 --odds-games 4 --max-plies 30"), more)
}

func TestStudySetsVariantsSideBySide(t *testing.T) {
	testenv.Slow(t)
	dir := t.TempDir()
	args := quickStudy("--variant", "princes", "--variant", "princes+doublestep", "--out", dir)
	result := sparJSON[study.Result](t, args...)
	if len(result.Setups) != 2 || len(result.Setups[1].FirstMoves) != len(result.Setups[0].FirstMoves)+8 {
		t.Fatalf("want two set-ups, the second with eight double steps more: %+v", result.Setups)
	}
	if saved, err := study.Load(dir); err != nil || saved.Games != result.Games {
		t.Errorf("saved %d games of %d: %v", saved.Games, result.Games, err)
	}
	text := mustSpar(t, args...)
	for _, want := range []string{"princes+doublestep", "First player", "max-plies", "first moves", "chariot"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestStudyRefusesBadInput(t *testing.T) {
	spar(t, quickStudy("--games", "1")...).wantError(t, exitUsage, "--games")
	spar(t, quickStudy("--nodes", "0")...).wantError(t, exitUsage, "--nodes")
	spar(t, quickStudy("--random-plies", "0")...).wantError(t, exitUsage, "--random-plies")
	spar(t, quickStudy("--fen", "8/8 w - -")...).wantError(t, exitFailed, "ranks")
	spar(t, quickStudy("--variant", "chess", "--variant", "chess")...).wantError(t, exitFailed, "twice")
	spar(t, quickStudy("--variant", "chess", "--fen", "7k/5Q2/6K1/8/8/8/8/8 b - -")...).wantError(t, exitFailed, "already over")
}

func TestStudyPrintsAMateAsOne(t *testing.T) {
	table := report.FirstMoves([]study.FirstMove{{Centipawns: 31999}, {Centipawns: 35}, {Centipawns: -31996}})
	for i, want := range []string{"#1", "+0.35", "#-2"} {
		if got := table.Rows[i][1]; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestStudyTrainsItsPlayersAndSaysSo(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	dir := t.TempDir()
	args := strings.Fields("study --variant losalamos --alone --nodes 5 --games 3 --first-move-games 0 --odds-games 0 " +
		"--players 3 --train-games 20 --keep-games --seed 1 --out " + dir)
	const want = "played by 3 players, each trained for it on 20 games at 5 nodes"
	wantText(t, mustSpar(t, args...), want)
	wantText(t, reportText(t, dir), want)
	mustSpar(t, "dataset", "verify", filepath.Join(dir, "games", "losalamos", "nodes-5", "player-3"))
	spar(t, append(args, "--weights", "material")...).wantError(t, exitUsage, "--players")
}

func TestStudyOfAnEarlierReleaseExtendsByItsCommand(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/study1")); err != nil {
		t.Fatal(err)
	}
	wantText(t, reportText(t, dir), "The set-ups cannot be compared")
	same := gameFile(t, "format = 1\nname = 'same'\nextends = 'quangtrung'")
	args := strings.Fields("study --games 5 --first-move-games 0 --odds-games 0 --max-plies 6 --seed 1")
	result := sparJSON[study.Result](t, append(args, "--variant", same, "--out", dir)...)
	found := result.Setups[1]
	if result.Games != 20 || found.Budgets[1].Nodes != 1600 || found.Players.Source != "material" || len(result.Differences) > 0 {
		t.Errorf("got %+v", result)
	}
}

func TestStudyAnswerNamesOnlyClearDifferences(t *testing.T) {
	near, lower := study.Estimate{Value: 1, CI95: [2]float64{-1, 3}}, study.Estimate{Value: -2, CI95: [2]float64{-3, -1}}
	result := study.Result{
		Setups:      []study.SetupResult{{Name: "a", Budgets: []study.Balance{{Nodes: 5}}}},
		Differences: []study.Difference{{Setup: "b", Nodes: 5, DrawRate: near, Plies: lower}, {Setup: "c", Nodes: 5, Plies: near}},
	}
	const want = "At 5 nodes, compared with a, b has shorter games; c shows no clear difference."
	if got := report.StudyAnswer(result); got != want {
		t.Errorf("got %q", got)
	}
}

func TestAShippedGameIsComparedOnlyWithABuiltInOne(t *testing.T) {
	for name, want := range map[string]int{"losalamos": 2, "antichess": 1} {
		if games, err := studiedGames([]string{name}, true); err != nil || len(games) != want {
			t.Errorf("%s: got %v and %v", name, games, err)
		}
	}
}
