package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/testenv"
)

const (
	frozenDataset = "../../datasets/testdata/format1"
	twoChessLines = `rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1 | 20 | 1.0
5rk1/2q2ppp/8/8/8/8/6PP/6K1 b - - 0 30 | -1500 | 0.0
`
)

type dataCounts struct{ Games, Positions int64 }

func TestDatasetCommandsAgreeOnCounts(t *testing.T) {
	want := sparJSON[dataCounts](t, "dataset", "stats", frozenDataset)
	file, imported := filepath.Join(t.TempDir(), "all.csv.gz"), filepath.Join(t.TempDir(), "data")
	if got := sparJSON[dataCounts](t, "dataset", "export", frozenDataset, "--out", file); got.Positions != want.Positions || want.Games == 0 {
		t.Errorf("export: %+v, want %+v", got, want)
	}
	for _, args := range [][]string{
		{"verify", frozenDataset}, {"show", frozenDataset}, {"import", file, "--out", imported}, {"verify", imported},
	} {
		if got := sparJSON[dataCounts](t, append([]string{"dataset"}, args...)...); got != want {
			t.Errorf("%s: %+v, want %+v", args[0], got, want)
		}
	}
}

func TestDatasetReadsAndWritesPipes(t *testing.T) {
	got := sparWithInput(t, twoChessLines, "dataset", "export", "-", "--format", "epd", "--min-ply", "1", "--side-to-move", "--out", "-")
	if want := "5rk1/2q2ppp/8/8/8/8/6PP/6K1 b - - 0 30 c9 \"1-0\";\n"; got.stdout != want {
		t.Errorf("got %q, want %q", got.stdout, want)
	}
	if !strings.Contains(got.stderr, "is read as chess") {
		t.Errorf("the guess goes unsaid: %q", got.stderr)
	}
}

func TestBulletformatIsQuietAndShuffledByDefault(t *testing.T) {
	const games = "../../datasets/testdata/special-moves.binpack"
	export := func(flags ...string) string {
		return mustSpar(t, append([]string{"dataset", "export", games, "--format=bullet", "--seed=1", "--out=-"}, flags...)...)
	}
	usual, inOrder, all := export(), export("--shuffle=false"), export("--shuffle=false", "--quiet=false")
	const recordBytes = 32
	if usual != export("--quiet", "--shuffle") || usual == inOrder || len(usual) != len(inOrder) {
		t.Error("want the same positions in another order")
	}
	if len(all) != 19*recordBytes || len(usual) != 13*recordBytes {
		t.Errorf("%d positions of %d, want 13 of 19", len(usual)/recordBytes, len(all)/recordBytes)
	}
}

func TestADatasetBecomesAnUnbalancedBook(t *testing.T) {
	book := filepath.Join(t.TempDir(), "book.epd")
	filters := strings.Fields("--min-ply 16 --max-ply 60 --min-score 80 --max-score 150 --quiet --no-duplicates --shuffle")
	written := sparJSON[struct {
		Positions int64
		Seed      *uint64
	}](t, append([]string{"dataset", "export", frozenDataset, "--out", book}, filters...)...)
	match := strings.Fields("tournament --engine tuned --engine material --depth 1 --games 2 --book")
	played := sparJSON[dataCounts](t, append(match, book)...)
	if written.Positions == 0 || written.Seed == nil || played.Games != 2 {
		t.Errorf("wrote %+v, and played %+v", written, played)
	}
}

func TestDatasetText(t *testing.T) {
	const game = "[Result \"0-1\"]\n\n1. f3 e5 {+0.50/9} 2. g4 Qh4# 0-1"
	for command, fragments := range map[string][]string{
		"stats": {"0 won by White, 0 drawn, 1 won by Black", "checkmate", "100.0%"},
		"show":  {"Black plays e5 (e7e5), score -0.50", "Final position: rnb1kbnr/", "Result: 0 for White (checkmate)"},
	} {
		got := sparWithInput(t, game, "dataset", command, "-")
		for _, fragment := range fragments {
			if !strings.Contains(got.stdout, fragment) {
				t.Errorf("%s lacks %q:\n%s%s", command, fragment, got.stdout, got.stderr)
			}
		}
	}
}

func TestDatasetErrors(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	for _, c := range []struct {
		args []string
		code int
		want string
	}{
		{[]string{"stats"}, exitUsage, "name the data"},
		{[]string{"stats", "nowhere"}, exitFailed, "nowhere"},
		{[]string{"stats", frozenDataset, "--variant", "chess"}, exitFailed, "cannot be mixed"},
		{[]string{"show", frozenDataset, "--game", "99"}, exitFailed, "no game 99"},
		{[]string{"import", frozenDataset}, exitUsage, "--out is required"},
		{[]string{"import", "-", "--out", out}, exitFailed, "standard input holds no positions"},
		{[]string{"export", frozenDataset, "--out", out}, exitUsage, "ending tells it: epd, "},
		{[]string{"export", frozenDataset, "--out", out + ".epd", "--sample", "NaN"}, exitUsage, "sample"},
		{[]string{"export", frozenDataset, "--out", out + ".epd", "--min-ply", "9", "--max-ply", "0"}, exitUsage, "plies"},
		{[]string{"export", frozenDataset, "--out", out + ".epd", "--min-score", "-5"}, exitUsage, "--min-score is -5"},
		{[]string{"export", frozenDataset, "--out", out + ".epd", "--min-score=9", "--max-score=8"}, exitUsage, "start at 9"},
		{[]string{"export", frozenDataset, "--out", out + ".epd", "--shuffle", "--min-ply=9999"}, exitFailed, "no position passes"},
		{[]string{"export", frozenDataset, "--out", out + ".epd", "--min-ply", "9999"}, exitFailed, "no position passes"},
	} {
		spar(t, append([]string{"dataset"}, c.args...)...).wantError(t, c.code, c.want)
	}
	if left, _ := os.ReadDir(filepath.Dir(out)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestKilledImportStartsOver(t *testing.T) {
	testenv.Slow(t)
	out := filepath.Join(t.TempDir(), "data")
	args := []string{"dataset", "import", "-", "--variant", "chess", "--out", out}
	process := sparProcess(t, args...)
	stdin, err := process.StdinPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	// Only an import that has begun takes so much, and the pipe stays open, so it cannot finish.
	if _, err := stdin.Write([]byte(strings.Repeat(twoChessLines, 20_000))); err != nil {
		t.Fatal(err)
	}
	sparWithInput(t, twoChessLines, args...).wantError(t, exitFailed, "in use by another spar process")

	_ = process.Process.Kill()
	_ = process.Wait()
	spar(t, "dataset", "stats", out).wantError(t, exitFailed, "did not finish")
	sparWithInput(t, twoChessLines, args...)
	if got := sparJSON[dataCounts](t, "dataset", "verify", out); got != (dataCounts{2, 2}) {
		t.Errorf("after the rerun: %+v", got)
	}
}
