package datasets

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/rules"
)

func TestSummarize(t *testing.T) {
	shuffles := strings.Repeat("Nf3 Nf6 Ng1 Ng8 ", 2)
	shard := must(store.EncodeShard(0, []store.Game{
		scriptedGame("f3 e5 g4 Qh4#", 0, rules.Outcome{Result: rules.SecondWins, Termination: rules.Checkmate}),
		scriptedGame(shuffles, 0, rules.Outcome{Result: rules.Draw, Termination: rules.Repetition}),
	}))
	got := must(Summarize(t.Context(), open(t, ReadOptions{}, datasetOf(t, shard)), JobOptions{}))
	distinct := 7.0
	want := &Stats{
		Variant: "chess", Games: 2, Positions: 12, FirstPlayerScore: 0.25, Draws: 1, SecondWins: 1,
		Terminations: map[rules.Termination]int64{rules.Checkmate: 1, rules.Repetition: 1},
		Lengths:      &Lengths{Min: 4, Median: 4, Mean: 6, Max: 8, Bins: []lengthBin{{From: 0, To: 19, Games: 2}}},
		QuietShare:   1, DuplicateShare: 1 - distinct/12,
		Bytes: new(int64(len(shard.Data))), BytesPerPosition: new(float64(len(shard.Data)) / 12),
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v %+v, want %+v", got, got.Lengths, want)
	}
}

func TestGameThatSpansBatchesCountsOnce(t *testing.T) {
	path := writeFile(t, "a.csv", "game,fen,result\n"+strings.Repeat("abc,"+trapFEN+",0\n", batchRows+1))
	stats := must(Summarize(t.Context(), open(t, asChess, path), JobOptions{}))
	imported := must(importInto(t, t.TempDir(), asChess, path))
	if verified := must(verify(t, path)); stats.Games != 1 || imported.Games != 1 || verified.Games != 1 {
		t.Errorf("games: %d in stats, %d imported, %d verified; want 1", stats.Games, imported.Games, verified.Games)
	}
}

func TestFindGame(t *testing.T) {
	dir := newDataset(t, quangTrung, 5)
	all, csv := readRows(t, dir), writeFile(t, "a.csv", exported(t, ExportSettings{Format: CSV}, dir))
	for _, path := range []string{dir, csv} {
		src := open(t, ReadOptions{}, path)
		for game := range int64(5) {
			wantRows(t, must(FindGame(t.Context(), src, game)), slices.DeleteFunc(slices.Clone(all), func(r Row) bool { return r.Game != game }))
		}
		_, err := FindGame(t.Context(), src, 5)
		wantError(t, err, "no game 5 among the 5")
	}

	check(os.Remove(filepath.Join(dir, store.ShardName(1))))
	check(must(openWriter(t.Context(), dir, testRecipe(quangTrung), 5, nil)).Close())
	src := open(t, ReadOptions{}, dir)
	_, err := FindGame(t.Context(), src, 2)
	wantError(t, err, "not been played")
	if game := must(FindGame(t.Context(), src, 4))[0].Game; game != 4 {
		t.Errorf("beyond a gap, game 4 is %d", game)
	}
}
