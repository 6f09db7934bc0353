package main

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/datasets"
	"github.com/sparchess/spar/internal/data/store"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay"
)

// quickSelfplay is a command line for short, shallow games. Later flags win.
func quickSelfplay(dir string, more ...string) []string {
	args := strings.Fields("selfplay --weights material --depth 1 --max-plies 40 --games 30 --shard-games 8")
	return slices.Concat(args, []string{"--out", dir}, more)
}

// playedRows returns every row of a dataset, in order.
func playedRows(t *testing.T, dir string) []datasets.Row {
	t.Helper()
	source, err := datasets.Open(t.Context(), []string{dir}, datasets.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close()
	var all []datasets.Row
	_, err = datasets.Scan(t.Context(), source, datasets.ScanOptions{Details: true},
		func(rows iter.Seq[*datasets.Row]) (batch []datasets.Row, _ error) {
			for row := range rows {
				batch = append(batch, *row)
			}
			return batch, nil
		},
		func(batch []datasets.Row) error {
			all = append(all, batch...)
			return nil
		})
	if err != nil || len(all) == 0 {
		t.Fatalf("%s: %d rows, %v", dir, len(all), err)
	}
	return all
}

// unbrokenRows returns the rows of a quick run in a new folder.
func unbrokenRows(t *testing.T, more ...string) []datasets.Row {
	t.Helper()
	dir := t.TempDir()
	mustSpar(t, quickSelfplay(dir, more...)...)
	return playedRows(t, dir)
}

func wantPlayedRows(t *testing.T, dir string, want []datasets.Row) {
	t.Helper()
	if got := playedRows(t, dir); !slices.Equal(got, want) {
		t.Errorf("%s has %d rows that differ from the %d of an unbroken run", dir, len(got), len(want))
	}
}

func TestSelfplayRowsDoNotDependOnWorkersOrShards(t *testing.T) {
	testenv.Slow(t)
	for _, variant := range []string{"quangtrung", "princes+sixpoint", "chess"} {
		want, dir := unbrokenRows(t, "--variant", variant, "--seed", "1", "--workers", "1"), t.TempDir()
		result := sparJSON[selfplay.Result](t, quickSelfplay(dir, "--variant", variant, "--seed", "1", "--workers", "8", "--shard-games", "7")...)
		wantPlayedRows(t, dir, want)
		if result.Games != 30 || result.DistinctGames != 30 || result.Positions != int64(len(want)) || result.Nodes < result.Positions || result.Variant != variant {
			t.Errorf("%s: %+v for %d rows", variant, result, len(want))
		}
	}
}

func TestSelfplayRunsShareNoGame(t *testing.T) {
	testenv.Slow(t)
	starts := map[string]bool{}
	for _, seed := range [][]string{nil, nil, {"--seed", "1"}, {"--seed", "2"}} {
		for _, row := range unbrokenRows(t, seed...) {
			if row.Ply == 8 {
				starts[row.Position.FEN()] = true
			}
		}
	}
	if len(starts) != 4*30 {
		t.Errorf("four runs of 30 games have %d different openings", len(starts))
	}
}

func TestSelfplayLabelsAreTheFirstPlayers(t *testing.T) {
	book := filepath.Join(t.TempDir(), "mate.pgn")
	if err := os.WriteFile(book, []byte("1. f3 e5 2. g4 *"), 0o600); err != nil {
		t.Fatal(err)
	}
	rows := unbrokenRows(t, "--variant", "chess", "--book", book, "--games", "1", "--depth", "3")
	if row := rows[0]; len(rows) != 1 || row.Ply != 3 || row.Move.String() != "d8h4" || row.Score != -31999 || row.Result != 0 || row.Quiet {
		t.Errorf("got %d rows, the first %+v; want Qh4 mate, scored and lost for the first player", len(rows), row)
	}
}

func TestSelfplayEndsWithItsOpeningsOrCountsRepeats(t *testing.T) {
	got := spar(t, quickSelfplay(t.TempDir(), "--random-plies", "0", "--json")...)
	if !strings.Contains(got.stdout, `{"games":1,`) || !strings.Contains(got.stderr, "play ends after 1 of 30 games") {
		t.Errorf("got %+v", got)
	}
	got = spar(t, quickSelfplay(t.TempDir(), "--random-plies", "1", "--seed", "1")...)
	if !strings.Contains(got.stderr, " of 30 games repeat") {
		t.Errorf("got %+v", got)
	}
}

func TestSelfplayExtendsWithItsOwnSeed(t *testing.T) {
	testenv.Slow(t)
	dir := t.TempDir()
	first := sparJSON[selfplay.Result](t, quickSelfplay(dir, "--games", "19")...)
	second := sparJSON[selfplay.Result](t, quickSelfplay(dir)...)
	third := sparJSON[selfplay.Result](t, quickSelfplay(dir)...)
	if second.Seed != first.Seed || second.Played != 14 || third.Played != 0 || third.DistinctGames != 30 {
		t.Errorf("got %+v, then %+v, then %+v", first, second, third)
	}
	wantPlayedRows(t, dir, unbrokenRows(t, "--seed", fmt.Sprint(first.Seed)))
}

func TestSelfplayPlaysLostShardsAgain(t *testing.T) {
	dir := t.TempDir()
	mustSpar(t, quickSelfplay(dir)...)
	want := playedRows(t, dir)
	if err := os.Remove(filepath.Join(dir, "part-000000.parquet")); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(filepath.Join(dir, "part-000002.parquet"), 100); err != nil {
		t.Fatal(err)
	}
	got := spar(t, quickSelfplay(dir, "--json")...)
	if !strings.Contains(got.stdout, `"played":16,`) || !strings.Contains(got.stderr, "part-000000") || !strings.Contains(got.stderr, "part-000002") {
		t.Errorf("got %+v", got)
	}
	wantPlayedRows(t, dir, want)
}

func TestSelfplayRefusesOtherSettingsByName(t *testing.T) {
	dir := t.TempDir()
	mustSpar(t, quickSelfplay(dir, "--seed", "1")...)
	want := playedRows(t, dir)
	for flag, key := range map[string]string{
		"--seed=2": "seed", "--depth=2": "depth", "--variant=chess": "variant", "--games=10": "games",
		"--random-plies=3": "random_plies", "--win-score=900": "win_score",
	} {
		spar(t, quickSelfplay(dir, flag)...).wantError(t, exitFailed, key)
	}
	wantPlayedRows(t, dir, want)
}

func TestSelfplayRefusesBadInputBeforeWriting(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	for _, test := range []struct {
		flag string
		code int
		want string
	}{
		{"--games=0", exitUsage, "--games"},
		{"--depth=0", exitUsage, "--depth"},
		{"--nodes=10", exitUsage, "nodes"},
		{"--random-plies=-1", exitUsage, "--random-plies"},
		{"--book-order=random", exitUsage, "--book-order"},
		{"--max-plies=-1", exitUsage, "--max-plies"},
		{"--variant=go", exitUsage, "quangtrung"},
		{"--book=missing.epd", exitFailed, "missing.epd"},
		{"--weights=missing.toml", exitFailed, "missing.toml"},
	} {
		spar(t, quickSelfplay(dir, test.flag)...).wantError(t, test.code, test.want)
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("a refused run made its folder")
	}
}

func TestSelfplayFlagsWinOverTheConfig(t *testing.T) {
	config := filepath.Join(t.TempDir(), "spar.toml")
	text := "variant = 'princes'\nseed = 5\n[selfplay]\nnodes = 1\ngames = 999\n[selfplay.openings]\nrandom_plies = 5\n"
	if err := os.WriteFile(config, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	mustSpar(t, quickSelfplay(dir, "--config", config, "--depth", "2")...)
	wantPlayedRows(t, dir, unbrokenRows(t, "--variant", "princes", "--seed", "5", "--random-plies", "5", "--depth", "2"))
}

func TestSelfplayTakesTheStrongestWeightsOrTheFoldersOwn(t *testing.T) {
	for first, want := range map[string]string{"--variant=princes": "_weights.net", "--weights=tuned": "_weights.toml"} {
		dir := filepath.Join(t.TempDir(), "data")
		mustSpar(t, "selfplay", "--nodes=20", "--games=2", "--out", dir, first)
		got := sparJSON[selfplay.Result](t, "selfplay", "--nodes=20", "--games=3", "--out", dir)
		if got.Games != 3 || filepath.Base(store.WeightsIn(dir)) != want {
			t.Errorf("%s: %d games by %s", first, got.Games, store.WeightsIn(dir))
		}
	}
}

func TestRescoringGoesOnWithTheOldDefault(t *testing.T) {
	data, old := filepath.Join(t.TempDir(), "data"), filepath.Join(t.TempDir(), "old")
	mustSpar(t, "selfplay", "--nodes=20", "--games=1", "--out", data)
	mustSpar(t, "dataset", "rescore", data, "--nodes=20", "--out", old, "--weights=tuned")
	for dir, want := range map[string]string{old: configs.Tuned, t.TempDir(): configs.Network} {
		if got, err := weightsForDataset(dir, ""); got != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}

func TestSelfplayKeepsToOneThreadAGame(t *testing.T) {
	spar(t, "selfplay", "--engine=option.Threads=2", "--games=1", "--out", t.TempDir()).wantError(t, exitFailed, "one thread a game")
}
