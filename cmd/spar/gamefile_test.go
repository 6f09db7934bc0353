package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/selfplay/study"
)

const longRook = "format = 1\nname = \"long-rook\"\nextends = \"quangtrung\"\npieces.rook.moves = \"mR[cR-mR]\"\n"

// gameFile writes a game file into a folder of its own.
func gameFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "game.toml")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSavedWorkOpensWithoutItsGameFile(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for _, name := range []string{"gardner", "menagerie", "pawnless", "seven-kinds"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			game, dir := gameFile(t, readFileText(t, "../../rules/testdata/games/"+name+".toml")), t.TempDir()
			run := func(line string) {
				mustSpar(t, strings.Fields(strings.NewReplacer("GAME", game, "DIR", dir, "SPAR", sparPath(t)).Replace(line))...)
			}
			run("rules --variant GAME")
			run("selfplay --variant GAME --games 30 --nodes 30 --max-plies 60 --win-score 200 --seed 1 --out DIR/data")
			run("tournament --variant GAME --engine material --engine cmd=SPAR,arg=uci --games 2 --nodes 30 --max-plies 40 --strict --out DIR/match")
			run("spsa --variant GAME --games 16 --match-games 0 --nodes 30 --max-plies 20 --out DIR/spsa")
			run("study --variant GAME --weights material --alone --games 4 --nodes 10 --first-move-games 0 --odds-games 8 --max-plies 20 --out DIR/study")
			run("train --variant GAME --network --config " + gameFile(t, "train.linear_generations = 0\nselfplay.adjudication.max_plies = 60") +
				" --generations 1 --games 30 --nodes 20 --gate-games 2 --final-games 2 --match-nodes 20 --hidden 32 --out DIR/run")
			run("dataset export DIR/data --out DIR/rows.csv")
			run("dataset import DIR/rows.csv DIR/match/games.pgn --variant GAME --out DIR/imported")
			if err := os.Remove(game); err != nil {
				t.Fatal(err)
			}
			// A new process has not read the file.
			for line := range strings.Lines(`dataset verify DIR/imported
				dataset stats DIR/data/part-000000.parquet
				tune DIR/data --out DIR/linear.toml
				weights show DIR/run/gen-001/candidate.net
				analyze --weights DIR/linear.toml --nodes 100 --explain
				tournament --engine DIR/run/gen-001/candidate.net --engine DIR/linear.toml --games 2 --nodes 30 --max-plies 20 --config DIR/spsa/params.toml
				report DIR/match --out DIR/match.html
				report DIR/study --out DIR/study.html`) {
				if out, err := sparProcess(t, strings.Fields(strings.ReplaceAll(line, "DIR", dir))...).CombinedOutput(); err != nil {
					t.Errorf("%s: %v: %s", strings.TrimSpace(line), err, out)
				}
			}
		})
	}
}

func TestTwoVersionsOfAGameAreNeverMixed(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	first, second := gameFile(t, longRook), gameFile(t, longRook+"pieces.bishop.moves = \"A\"")
	a, b := t.TempDir(), t.TempDir()
	play := func(game, dir string) outcome {
		return spar(t, "selfplay", "--variant", game, "--weights", "material", "--games", "2", "--nodes", "20", "--out", dir)
	}
	if play(first, a).code != exitDone || play(second, b).code != exitDone {
		t.Fatal("self-play failed")
	}
	play(second, a).wantError(t, exitFailed, "rules_hash")
	spar(t, "dataset", "stats", a, b).wantError(t, exitFailed, "long-rook@")
	match := []string{"tournament", "--engine", "material,name=a", "--engine", "material,name=b", "--games", "2", "--nodes", "20", "--out", t.TempDir()}
	mustSpar(t, append(match, "--variant", first)...)
	spar(t, append(match, "--variant", second)...).wantError(t, exitFailed, "rules_hash")
}

func TestRulesDrawsEachMove(t *testing.T) {
	t.Parallel()
	text := mustSpar(t, "rules", "--variant", gameFile(t, longRook+`pieces.knight.moves = "fmWcF"`))
	want := ` Steps straight forward to an empty square; or steps diagonally to capture.
 8  .  .  .  .  .  .  .  .
 7  .  .  .  .  .  .  .  .
 6  .  .  .  .  .  .  .  .
 5  .  .  c  m  c  .  .  .
 4  .  .  .  N  .  .  .  .
 3  .  .  c  .  c  .  .  .
`
	if !strings.Contains(text, want) || !strings.Contains(text, "Value 800.") {
		t.Errorf("got\n%s\nwhich lacks\n%s", text, want)
	}
}

func TestStudySetsAChangedGameBesideItsParent(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	dir := t.TempDir()
	args := []string{"study", "--variant", gameFile(t, longRook), "--weights", "material", "--nodes", "20", "--first-move-games", "0", "--odds-games", "0", "--out", dir}
	mustSpar(t, append(args, "--games", "4")...)
	kept := sparJSON[study.Result](t, append(args, "--games", "6", "--keep-games")...)
	if len(kept.Setups) != 2 || kept.Setups[0].Name != "quangtrung" || kept.Games != 12 || len(kept.Differences) != 1 {
		t.Fatalf("got %+v", kept)
	}
	if wins := kept.Setups[0].ForcedWins; !slices.ContainsFunc(wins, func(w study.ForcedWin) bool { return w.Line == "1. Kf2 Bf5#" && w.Result == "0-1" }) {
		t.Errorf("the forced wins are %+v", wins)
	}
	for _, setup := range kept.Setups {
		stats := sparJSON[struct{ Games, Positions int64 }](t, "dataset", "stats", filepath.Join(dir, "games", setup.Name, "nodes-20"))
		if plies := float64(stats.Positions)/6 + 4; stats.Games != 6 || plies < setup.Budgets[0].Plies.Value-0.01 || plies > setup.Budgets[0].Plies.Value+0.01 {
			t.Errorf("%s kept %+v of %+v", setup.Name, stats, setup.Budgets[0])
		}
	}
}

func TestFrozenWorkOfAGameFileOpens(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/gamefile1")); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2]string{
		{"dataset verify data", `"games":12`},
		{"selfplay --out data --games 14 --nodes 20 --weights data/_weights.toml", `"games":14`},
		{"weights show small.net", `"variant":"losalamos-lite"`},
		{"report match", `"kind":"tournament"`},
		{"report study", `"kind":"study"`},
		{"train --out run --weights run/start.toml --generations 2", `"generations":2`},
	} {
		process := sparProcess(t, append(strings.Fields(c[0]), "--json")...)
		process.Dir = dir
		if out, err := process.CombinedOutput(); err != nil || !strings.Contains(string(out), c[1]) {
			t.Errorf("%s: %v: %s lacks %s", c[0], err, out, c[1])
		}
	}
}

func TestWorkKeepsItsRulesWhenItsFileIsReadAnew(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/revision1")); err != nil {
		t.Fatal(err)
	}
	const (
		former   = `"rules_hash":"5a1a5478f9616a4f"`
		selfplay = "selfplay --variant mine.toml --games 14 --nodes 20 --max-plies 60 --seed 1 --out "
		match    = "tournament --engine material,name=a --engine material,name=b --games 6 --nodes 20 --seed 1 "
	)
	for _, c := range [][2]string{
		{selfplay + "data", "data keeps the rules that it began with"},
		{"dataset verify data", `"games":14`},
		{match + "--config config.toml --max-plies 40 --out match", former},
		{match + "--variant paired.toml --max-plies 30 --out paired-match", `"games":6`},
		{"study --variant mine.toml --games 6 --nodes 10 --first-move-games 0 --odds-games 0 --max-plies 20 --seed 1 --out study", former},
		{"dataset export data --variant mine.toml --out rows.csv", ""},
		{"dataset import rows.csv match/games.pgn --variant mine.toml --out imported", ""},
		{"analyze match/games.pgn --variant mine.toml --nodes 10", ""},
		{"analyze --weights data/_weights.toml --nodes 10", ""},
		{selfplay + "new", `"games":14`},
	} {
		process := sparProcess(t, append(strings.Fields(c[0]), "--json")...)
		process.Dir = dir
		if out, err := process.CombinedOutput(); err != nil || !strings.Contains(string(out), c[1]) {
			t.Errorf("%s: %v: %.500s lacks %s", c[0], err, out, c[1])
		}
	}
	mustSpar(t, "dataset", "stats", filepath.Join(dir, "data"), filepath.Join(dir, "imported"))
	spar(t, "dataset", "stats", filepath.Join(dir, "data"), filepath.Join(dir, "new")).wantError(t, exitFailed, "mine@5a1a5478f9616a4f")
}
