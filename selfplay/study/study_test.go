package study

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay"
)

func (e Estimate) covers(truth float64) bool { return e.CI95[0] <= truth && truth <= e.CI95[1] }

func TestEqualResultsAreNoCertainty(t *testing.T) {
	for _, p := range []points{{Wins: 5}, {Draws: 5}, {Losses: 5}} {
		if e := score([]points{p}); e.CI95[1]-e.CI95[0] < 0.4 || !e.covers(e.Value) {
			t.Errorf("%+v gives %+v", p, e)
		}
	}
}

func TestOddsThatShowNothingValueNothing(t *testing.T) {
	variant := rules.Variants()[0]
	for result, want := range map[rules.Result]string{rules.Draw: "500 of 500 odds games were drawn", rules.FirstWins: "one side won"} {
		var tally oddsTally
		for _, army := range shortOdds.armies(variant.Start(), 1, 500) {
			tally.cell(imbalanceOf(&army.Start)).add(result, rules.First)
		}
		values, _, why := oddsGames{&tally}.pieceValues([]*eval.Weights{eval.Material(variant)})
		if values[1].Odds != nil || !strings.Contains(why, want) || strings.Contains(why, "--odds-games") {
			t.Errorf("%v in every game gives %v: %s", result, values, why)
		}
	}
}

func TestAWorthlessPieceIsNoUnit(t *testing.T) {
	variant := rules.Variants()[0]
	games := simulatedOdds(rand.New(rand.NewPCG(1, 1)), imbalance{-20, 300, 250, 500, 800}, 1, 0)
	values, unit, why := games.pieceValues([]*eval.Weights{eval.Material(variant)})
	if unit != "bishop" || values[2].Odds.Value != 250 || values[3].Odds.Value < 400 || !strings.Contains(why, "against a bishop of 250") {
		t.Errorf("against the %s, the rook is %v: %s", unit, values[3].Odds, why)
	}
}

func TestArmiesAreUnequalButFair(t *testing.T) {
	for _, variant := range rules.Variants() {
		armies := shortOdds.armies(variant.Start(), 1, 50)
		if len(armies) != 50 || !reflect.DeepEqual(armies[:20], shortOdds.armies(variant.Start(), 1, 20)) {
			t.Fatalf("%v: %d armies, or the first depend on their number", variant, len(armies))
		}
		for _, army := range armies {
			surplus, odds := imbalanceOf(&army.Start), 0
			for i, count := range surplus {
				odds += count * int(variant.Piece(rules.Pawn+rules.Kind(i)).Value)
			}
			if surplus == (imbalance{}) || max(odds, -odds) > int(shortOdds.most) {
				t.Errorf("%s gives odds of %d", army.Start.FEN(), odds)
			}
		}
	}
}

func quickStudy(t *testing.T, fen string) (Settings, Options) {
	t.Helper()
	chess, err := rules.ParseVariant("chess")
	if err != nil {
		t.Fatal(err)
	}
	settings := DefaultSettings()
	settings.Nodes, settings.Games, settings.FirstMoveGames, settings.OddsGames = []int64{40, 10}, 12, 1, 10
	settings.Adjudication.MaxPlies = 40
	return settings, Options{Setups: []Setup{{Weights: eval.Material(chess), FEN: fen}}, Options: selfplay.Options{Seed: new(uint64(1))}}
}

func mustRun(t *testing.T, settings Settings, options Options) Result {
	t.Helper()
	result, err := Run(t.Context(), settings, options)
	if err != nil {
		t.Fatal(err)
	}
	result.Seconds = 0
	return result
}

func TestScoresBelongToTheRightSide(t *testing.T) {
	settings, options := quickStudy(t, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/4K3 b kq -")
	settings.Adjudication.WinPlies = 4
	found := mustRun(t, settings, options).Setups[0]
	if b := found.Budgets[0]; b.Nodes != 10 || b.Losses != 12 || b.FirstPlayerScore.Value != 0 || b.Endings[0].Share.Value != 1 {
		t.Errorf("the first player, without pieces, has %+v", b)
	}
	if move := found.FirstMoves[0]; move.Centipawns < 1000 || move.Score.Value != 1 {
		t.Errorf("the second player's best move has %+v, %+v", move, move.Score)
	}
	if sample := found.Samples[0]; sample.Result != "0-1" || slices.Max(sample.Scores) > -1000 {
		t.Errorf("sample: %+v", sample)
	}
}

func TestBranchingCountsLegalMoves(t *testing.T) {
	_, options := quickStudy(t, "")
	position := options.Setups[0].Weights.Variant.Start()
	start := position
	var moves []rules.Move
	for _, text := range []string{"e2e4", "e7e5", "g1f3"} {
		move, err := position.ParseMove(text)
		if err != nil {
			t.Fatal(err)
		}
		position.Play(move)
		moves = append(moves, move)
	}
	if got := branching(start, moves); got != (20+20+29)/3.0 {
		t.Errorf("got %v, want 23", got)
	}
}

func TestAStoppedOrExtendedStudyEndsAsAnUnbrokenOne(t *testing.T) {
	testenv.Slow(t)
	settings, options := quickStudy(t, "")
	options.Workers = 1
	want := mustRun(t, settings, options)

	options.Dir, options.Workers = t.TempDir(), 3
	fewer := settings
	fewer.Games, fewer.OddsGames = 5, 4
	mustRun(t, fewer, options)

	ctx, cancel := context.WithCancel(t.Context())
	options.Seed = nil
	options.Progress = func(p selfplay.Progress) {
		done := p.Done
		if done == 37 {
			cancel()
		}
	}
	if _, err := Run(ctx, settings, options); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the cancellation", err)
	}
	options.Progress = func(p selfplay.Progress) {
		done := p.Done
		if done < 37 {
			t.Errorf("resumed from game %d, want 37 or later", done)
		}
	}
	if got := mustRun(t, settings, options); !reflect.DeepEqual(got, want) {
		t.Errorf("got\n%+v\nwant\n%+v", got, want)
	}

	other := settings
	other.RandomPlies = new(5)
	for key, changed := range map[string]Settings{"games": fewer, "random_plies": other} {
		if _, err := Run(t.Context(), changed, options); err == nil || !strings.Contains(err.Error(), key) {
			t.Errorf("got %v, want %s refused", err, key)
		}
	}
}

func testGame(t *testing.T, name string) *rules.Variant {
	t.Helper()
	variant, err := rules.LoadVariant(name)
	if err != nil {
		t.Fatal(err)
	}
	return variant
}

// byMaterial studies the balance of some games, and nothing else.
func byMaterial(t *testing.T, games, nodes int64, names ...string) (Settings, Options) {
	t.Helper()
	settings, options := DefaultSettings(), Options{Options: selfplay.Options{Seed: new(uint64(1))}}
	settings.Nodes, settings.Games, settings.FirstMoveGames, settings.OddsGames = []int64{nodes}, games, 0, 0
	for _, name := range names {
		options.Setups = append(options.Setups, Setup{Weights: eval.Material(testGame(t, name))})
	}
	return settings, options
}

func TestRepeatedGamesCountOnceAndEndTheRun(t *testing.T) {
	settings, options := byMaterial(t, 5000, 5, "chess")
	settings.RandomPlies, settings.MaxImbalance, settings.Adjudication.MaxPlies = new(1), 0, 4
	settings.FirstMoveGames, options.Dir = 2, t.TempDir()
	result := mustRun(t, settings, options)
	b := result.Setups[0].Budgets[0]
	if b.DistinctGames != 20 || b.Draws != 20 || b.Games > 500 || b.DrawRate != score([]points{{Wins: 20}}) {
		t.Errorf("twenty openings give %+v", b)
	}
	kept, err := jobfolder.ReadWarnings(options.Dir)
	if err != nil || len(kept) != 1 || !strings.Contains(kept[0], "nodes-5 ended early") {
		t.Errorf("kept %q, %v", kept, err)
	}
	if again := mustRun(t, settings, options); !reflect.DeepEqual(again, result) {
		t.Errorf("run again, it has %d games for %d", again.Games, result.Games)
	}
}

func TestOpeningsAreLongEnoughToDiffer(t *testing.T) {
	testenv.Slow(t)
	settings, options := byMaterial(t, 1000, 10, "testdata/small-board.toml")
	settings.Adjudication.MaxPlies = 24
	result := mustRun(t, settings, options)
	if b := result.Setups[0].Budgets[0]; b.DistinctGames < 950 {
		t.Errorf("%d of 1000 games differ after %d random plies", b.DistinctGames, result.RandomPlies)
	}
}

func TestAGameWithoutPawnsIsValuedAgainstItsCheapestPiece(t *testing.T) {
	testenv.Slow(t)
	settings, options := byMaterial(t, 2, 10, "testdata/pawnless.toml")
	settings.OddsGames, settings.Adjudication.MaxPlies = 200, 30
	settings.Adjudication.WinScore, settings.Adjudication.WinPlies = 250, 4
	found := mustRun(t, settings, options).Setups[0]
	ferz, knight := found.Pieces[0].Odds, found.Pieces[2].Odds
	if found.Unit != "ferz" || ferz == nil || ferz.Value != 140 || knight.Value <= ferz.Value {
		t.Errorf("against the %s, the ferz is %v and the knight %v: %v", found.Unit, ferz, knight, found.Warnings)
	}
}

func TestOddsAreLongWhereASmallLeadCannotWin(t *testing.T) {
	testenv.Slow(t)
	settings, options := byMaterial(t, 2, 50, "testdata/pawnless.toml")
	settings.OddsGames, settings.Adjudication.MaxPlies = 300, 100
	found := mustRun(t, settings, options).Setups[0]
	if found.Unit == "" || found.Pieces[0].Odds == nil {
		t.Errorf("no values: %v", found.Warnings)
	}
}

func TestPiecesThatMoveAlikeComeOutEqual(t *testing.T) {
	testenv.Slow(t)
	settings, options := byMaterial(t, 2, 10, "testdata/knight-is-queen.toml")
	settings.OddsGames, settings.Adjudication.WinPlies, settings.Adjudication.MaxPlies = 300, 2, 60
	values := map[string]PieceValue{}
	for _, piece := range mustRun(t, settings, options).Setups[0].Pieces {
		values[piece.Piece] = piece
	}
	knight, queen := values["knight"], values["queen"]
	// Whichever is the unit has no interval.
	if knight.Middlegame != queen.Middlegame || knight.Odds == nil ||
		!knight.Odds.covers(queen.Odds.Value) && !queen.Odds.covers(knight.Odds.Value) {
		t.Errorf("the knight is %+v, %v and the queen %+v, %v", knight, knight.Odds, queen, queen.Odds)
	}
}

func TestTrainingResumesAndIsKept(t *testing.T) {
	testenv.Slow(t)
	settings, options := byMaterial(t, 6, 10)
	settings.Players, settings.TrainGames = 3, 30
	options.Setups = []Setup{{Variant: testGame(t, "testdata/small-board.toml")}}
	want := mustRun(t, settings, options)
	players := want.Setups[0].Players
	hashes := append([]string{eval.Material(options.Setups[0].Variant).Hash()}, players.Hashes...)
	if slices.Sort(hashes); len(slices.Compact(hashes)) != 4 || players.TrainingGames != 30 {
		t.Fatalf("want three players, unlike each other and material: %+v", players)
	}

	ctx, cancel := context.WithCancel(t.Context())
	options.Dir, options.Workers = t.TempDir(), 1
	options.Progress = func(p selfplay.Progress) {
		done := p.Done
		if done >= 45 {
			cancel()
		}
	}
	if _, err := Run(ctx, settings, options); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the cancellation", err)
	}
	options.Seed, settings.TrainGames = nil, 0
	options.Progress = func(p selfplay.Progress) {
		done := p.Done
		if p.Task == "Training" && done < 45 {
			t.Errorf("training went back to game %d", done)
		}
	}
	if got := mustRun(t, settings, options); !reflect.DeepEqual(got, want) {
		t.Errorf("got\n%+v\nwant\n%+v", got, want)
	}

	path := filepath.Join(options.Dir, "players", "small-board", "player-2.toml")
	if err := eval.Material(options.Setups[0].Variant).Save(path); err != nil {
		t.Fatal(err)
	}
	if _, err := Run(t.Context(), settings, options); err == nil || !strings.Contains(err.Error(), "player-2.toml has changed") {
		t.Errorf("got %v, want the changed player refused", err)
	}
}

func TestAGameThatTeachesNothingIsStillStudied(t *testing.T) {
	testenv.Slow(t)
	settings, options := byMaterial(t, 6, 20)
	settings.Players, settings.TrainGames = 3, 20
	options.Setups = []Setup{{Variant: testGame(t, "chess"), FEN: "6k1/5ppp/8/8/8/8/5PPP/R5K1 w - -"}}
	found := mustRun(t, settings, options).Setups[0]
	if b := found.Budgets[0]; b.Wins != 1 || b.DistinctGames != 1 || !strings.Contains(found.Warnings[0].Text, "learnt nothing") {
		t.Errorf("a mate in one gives %+v, %v", b, found.Warnings)
	}
}

func TestTrainingIsInProportion(t *testing.T) {
	usual := DefaultSettings()
	small, large := usual, usual
	small.Games, small.FirstMoveGames, small.OddsGames, large.Games = 100, 0, 0, 10_000
	if a, b, c := small.proportionateTraining(), usual.proportionateTraining(), large.proportionateTraining(); 5*a > b || 4*b > c {
		t.Errorf("a small, a usual and a large study train on %d, %d and %d games", a, b, c)
	}
}

// frozen copies a folder that an earlier version wrote.
func frozen(t *testing.T, name string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", name))); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestAnEarlierStudyLosesItsRepeats(t *testing.T) {
	settings, options := byMaterial(t, 60, 5, "princes")
	settings.RandomPlies, settings.Adjudication.MaxPlies, options.Dir = new(1), 8, frozen(t, "repeats1")
	old, err := Load(options.Dir)
	if err != nil || !strings.Contains(old.NoVerdict, "repeat") {
		t.Fatalf("got %q, %v", old.NoVerdict, err)
	}
	result := mustRun(t, settings, options)
	was, now := old.Setups[0].Budgets[0], result.Setups[0].Budgets[0]
	if now.Games != 60 || now.Wins+now.Draws+now.Losses != was.DistinctGames || result.NoVerdict != "" {
		t.Errorf("%+v became %+v: %s", was, now, result.NoVerdict)
	}
}

func TestOddsServeManyKindsAndNoGameThatIsWonByLosing(t *testing.T) {
	for name, want := range map[string]string{"shogi": "odds games are under", "antichess": "wins by losing"} {
		variant := testGame(t, name)
		var tally oddsTally
		for _, army := range shortOdds.armies(variant.Start(), 1, 10) {
			tally.cell(imbalanceOf(&army.Start)).add(rules.Draw, rules.First)
		}
		if _, _, why := (oddsGames{&tally}).pieceValues([]*eval.Weights{eval.Material(variant)}); !strings.Contains(why, want) {
			t.Errorf("%s: %s", name, why)
		}
	}
}
