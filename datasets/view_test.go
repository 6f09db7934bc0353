package datasets

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/data/labelled"
	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

// playedGames are the rows of random games of chess, which material predicts only loosely.
var playedGames = sync.OnceValue(func() (games [][]Row) {
	count := int64(120)
	if testenv.Full() {
		count = 4000
	}
	for index, game := range randomGames(chess, store.Range{Count: count}) {
		row := Row{
			Game: int64(index), Ply: game.FirstPly, Position: game.Start, HasScore: true,
			Result: float32(game.Outcome.Result.Score()), Termination: game.Outcome.Termination,
		}
		var rows []Row
		for _, turn := range game.Turns {
			row.Move, row.Score = turn.Move, turn.Score
			row.Quiet = labelled.LooksQuiet(&row)
			rows = append(rows, row)
			row.Position.Play(turn.Move)
			row.Ply++
		}
		games = append(games, rows)
	}
	return games
})

func playedRows(games int) []Row { return slices.Concat(playedGames()[:games]...) }

func shuffled(rows []Row, seed uint64) []Row {
	rows = slices.Clone(rows)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return rows
}

func forMover(rows []Row) []Row {
	rows = slices.Clone(rows)
	for i := range rows {
		rows[i].Score = labelled.ForMover(rows[i].Score, &rows[i].Position)
	}
	return rows
}

func fileOf(t *testing.T, format ExportFormat, rows []Row) string {
	t.Helper()
	ex := exporter{format: format.codec()}
	write := ex.formatRows
	if ex.format.AppendGame != nil {
		write = ex.formatGames
	}
	batch := must(write(func(yield func(*Row) bool) {
		for i := range rows {
			if !yield(&rows[i]) {
				return
			}
		}
	}))
	var file strings.Builder
	blocks := blockWriter{w: &file, format: ex.format, stopped: t.Context().Err}
	check(blocks.add(batch.text))
	check(blocks.flush())
	return writeFile(t, nameFor(format), file.String())
}

// rowsToVerdict asks whenever a game ends, and returns 0 if there is never a verdict.
func rowsToVerdict(rows []Row) int {
	var view labelled.ViewCheck
	for i := range rows {
		view.Add(&rows[i])
		if endsGame := i+1 == len(rows) || rows[i+1].Game != rows[i].Game; endsGame && view.Err() != nil {
			return i + 1
		}
	}
	return 0
}

func verdictOn(rows []Row) error {
	var view labelled.ViewCheck
	for i := range rows {
		view.Add(&rows[i])
	}
	return view.Err()
}

func negated(rows []Row) []Row {
	rows = slices.Clone(rows)
	for i := range rows {
		rows[i].Score *= -1
	}
	return rows
}

func TestControlViewCheck(t *testing.T) {
	const gamesATrial = 10
	for _, order := range []string{"in order", "shuffled"} {
		var alarms, noisyAlarms, misses, invertedMisses int
		var needed []int
		for games := range slices.Chunk(playedGames(), gamesATrial) {
			rows := slices.Concat(games...)
			seed := uint64(rows[0].Game)
			if order == "shuffled" {
				rows = shuffled(rows, seed)
				for i := range rows {
					rows[i].Game = int64(i)
				}
			}
			alarms += min(rowsToVerdict(rows), 1)
			if n := rowsToVerdict(forMover(rows)); n > 0 {
				needed = append(needed, n)
			} else {
				misses++
			}
			if !errors.Is(verdictOn(negated(rows)), labelled.ErrInverted) {
				invertedMisses++
			}
			// A weak engine errs by Pawns, and overrates having the move.
			random := rand.New(rand.NewPCG(seed, 1))
			for i := range rows {
				rows[i].Score += labelled.ForMover(100+eval.Score(200*random.NormFloat64()), &rows[i].Position)
			}
			noisyAlarms += min(rowsToVerdict(rows), 1)
		}
		slices.Sort(needed)
		t.Logf("%s, %d trials: %d false alarms, %d with noise, %d misses, %d when negated, median %d rows to a verdict",
			order, len(needed)+misses, alarms, noisyAlarms, misses, invertedMisses, needed[len(needed)/2])
		if alarms+noisyAlarms > 0 || 50*max(misses, invertedMisses) > len(needed) {
			t.Errorf("%s: too many errors", order)
		}
	}
}

func TestEveryFormatIsRefusedInTheWrongView(t *testing.T) {
	testenv.Slow(t)
	rows := playedRows(12)
	for format, cure := range map[ExportFormat]string{
		Text: "--scores-side-to-move", CSV: "--scores-side-to-move", StandardEPD: "--scores-first-player",
		PGN: "--scores-first-player", Plain: "--scores-first-player", Viri: "rescore", Binpack: "rescore", Bullet: "rescore",
	} {
		must(tryRows(t, ReadOptions{Format: format}, fileOf(t, format, rows)))
		options := ReadOptions{Format: format}
		path := fileOf(t, format, forMover(rows))
		_, err := importInto(t, t.TempDir(), options, path)
		if !errors.Is(err, ErrWrongView) || !strings.Contains(err.Error(), cure) {
			t.Errorf("%s: got %v, want it to name %s", format, err, cure)
		}
		if cure != "rescore" {
			options.ScoresSideToMove, options.ScoresFirstPlayer = cure == "--scores-side-to-move", cure == "--scores-first-player"
			if got := must(tryRows(t, options, path)); got[101].Score != rows[101].Score {
				t.Errorf("%s with %s: got %s", format, cure, describe(got[101]))
			}
		}
	}
	_, err := tryRows(t, ReadOptions{}, fault("02"))
	wantError(t, err, "02-white-view-scores.pgn", "--scores-first-player")
	_, err = FindGame(t.Context(), open(t, ReadOptions{}, fault("02")), 0)
	wantError(t, err, "--scores-first-player")
}

func TestDoubtfulScoresNeedAFlag(t *testing.T) {
	for _, text := range []string{
		strings.Repeat(secondFEN+" ce -900; c9 \"0-1\";\n", 5),
		"1. e4 {+0.90/9} f6 {+0.95/9} 2. d4 {+1.10/9} g6 {+1.20/9} 1-0",
	} {
		path := writeFile(t, "a", text)
		_, err := tryRows(t, ReadOptions{}, path)
		wantError(t, err, "--scores-first-player", "--scores-side-to-move")
		must(tryRows(t, ReadOptions{ScoresFirstPlayer: true}, path))
		must(tryRows(t, ReadOptions{ScoresSideToMove: true}, path))
	}
}

func TestADatasetInTheWrongViewOpensAndIsCuredByRescoring(t *testing.T) {
	games := randomGames(chess, store.Range{Count: 2})
	for _, game := range games {
		for ply := 1; ply < len(game.Turns); ply += 2 {
			game.Turns[ply].Score *= -1
		}
	}
	dir, recipe := t.TempDir(), testRecipe(chess)
	recipe.Weights = "" // an outside engine's
	w := must(openWriter(t.Context(), dir, recipe, 2, nil))
	check(errors.Join(w.Commit(must(store.EncodeShard(0, games))), w.Close()))

	_, err := verify(t, dir)
	wantError(t, err, ErrWrongView.Error(), "scores=first-player", "rescore")
	_, err = Export(t.Context(), open(t, ReadOptions{}, dir), io.Discard, ExportSettings{Format: Bullet}, JobOptions{})
	wantError(t, err, ErrWrongView.Error())
	src := open(t, ReadOptions{}, dir)
	stats := must(Summarize(t.Context(), src, JobOptions{}))
	if stats.Games != 2 || !strings.Contains(fmt.Sprint(src.warnings), ErrWrongView.Error()) {
		t.Errorf("got %+v and %q", stats, src.warnings)
	}
	must(FindGame(t.Context(), src, 1))

	cured := t.TempDir()
	must(Rescore(t.Context(), src, held(t, cured), byMaterial, JobOptions{}))
	must(verify(t, cured))
}

func TestNegatedScoresAreRefusedThoughTheResultsAgree(t *testing.T) {
	games := randomGames(chess, store.Range{Count: 10})
	for i, game := range games {
		for ply := range game.Turns {
			game.Turns[ply].Score *= -1
		}
		if game.Outcome.Termination == rules.AdjudicatedWin {
			games[i].Outcome.Result = rules.FirstWins + rules.SecondWins - game.Outcome.Result
		}
	}
	dir, recipe := t.TempDir(), testRecipe(chess)
	recipe.Weights, recipe.ShardGames = "", 10 // an outside engine's
	w := must(openWriter(t.Context(), dir, recipe, 10, nil))
	check(errors.Join(w.Commit(must(store.EncodeShard(0, games))), w.Close()))

	_, verifyErr := verify(t, dir)
	_, scanErr := tryRows(t, ReadOptions{}, dir)
	_, flaggedErr := tryRows(t, ReadOptions{ScoresFirstPlayer: true}, fileOf(t, Text, negated(playedRows(10))))
	for _, err := range []error{verifyErr, scanErr, flaggedErr} {
		if !errors.Is(err, labelled.ErrInverted) || strings.Contains(err.Error(), "first-player") {
			t.Errorf("got %v", err)
		}
	}
}

var byMaterial = Scorer{Settings: "material", Score: func(_ context.Context, rows []Row, _ func(int)) error {
	for i := range rows {
		rows[i].Score, rows[i].HasScore = eval.Score(labelled.MaterialLead(&rows[i].Position)), true
	}
	return nil
}}

func TestWrongResultsAreNotBlamedOnScores(t *testing.T) {
	rows := shuffled(playedRows(12), 1)
	for i := range rows {
		if rows[i].Position.Turn() == rules.Second {
			rows[i].Result = 1 - rows[i].Result
		}
	}
	_, err := tryRows(t, ReadOptions{}, fileOf(t, Text, rows))
	wantError(t, err, "its results run against", "--side-to-move")
}
