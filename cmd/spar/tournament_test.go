package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/cmd/spar/internal/lineup"
	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay/tournament"
)

// sparEngine returns the SPEC of this program as an outside engine.
func sparEngine(t *testing.T, name string) string {
	t.Helper()
	return "name=" + name + ",cmd=" + sparPath(t) + ",arg=uci,weights=material,option.Hash=1"
}

func TestTournamentOfTwoSparProcessesOnAClock(t *testing.T) {
	testenv.Slow(t)
	for _, variant := range []string{"quangtrung", "princes+sixpoint", "chess"} {
		dir := t.TempDir()
		log := filepath.Join(dir, "uci.log")
		got := sparJSON[tournament.Result](t, "tournament", "--variant", variant, "--engine", sparEngine(t, "new"), "--engine", sparEngine(t, "old"),
			"--tc", "0.05+0.002", "--margin", "10s", "--games", "2", "--max-plies", "40", "--workers", "1", "--out", dir, "--log", log)
		if got.Games != 2 || got.Forfeits != 0 || got.Pairings[0].A != "new" {
			t.Errorf("%s: got %+v", variant, got)
		}
		dialogue, _ := os.ReadFile(log)
		for _, want := range []string{"< setoption name UCI_Variant value " + variant, "< go wtime 50 btime 50 winc 2 binc 2", "> bestmove ", "< quit"} {
			if !strings.Contains(string(dialogue), want) {
				t.Errorf("%s: the log has no %q", variant, want)
			}
		}
		if rated := sparJSON[ratedGames](t, "rating", dir); rated.Pairings[0].Tally != got.Pairings[0].Tally {
			t.Errorf("%s: the PGN gives %+v", variant, rated)
		}
	}
}

func TestTournamentWithStockfishSatisfiesPGNExtract(t *testing.T) {
	testenv.Slow(t)
	stockfish, fairy, extract := testenv.Program(t, "stockfish"), testenv.Program(t, "fairy-stockfish"), testenv.Program(t, "pgn-extract")
	dir := t.TempDir()
	got := sparJSON[tournament.Result](t, "tournament", "--variant", "chess", "--engine", `name=Spar "in process" {1}`,
		"--engine", "cmd="+stockfish+",option.Use NNUE=false", "--engine", "cmd="+fairy,
		"--nodes", "200", "--games", "2", "--win-plies", "0", "--workers", "1", "--seed", "1", "--out", dir)
	if got.Games != 6 || got.Forfeits != 0 || len(got.Ratings.Standings) != 3 {
		t.Errorf("got %+v", got)
	}

	var complaints strings.Builder
	check := exec.CommandContext(t.Context(), extract, "--quiet", "-s", "--nobadresults", filepath.Join(dir, "games.pgn"))
	check.Stderr = &complaints
	accepted, err := check.Output()
	if games := strings.Count(string(accepted), "[Event "); err != nil || games != 6 || complaints.Len() > 0 {
		t.Errorf("pgn-extract accepted %d games (%v): %s", games, err, complaints.String())
	}

	spar(t, "tournament", "--engine", "material", "--engine", "cmd="+fairy).wantError(t, exitFailed, "does not play quangtrung")
}

func TestTournamentTakesItsGameFromWeightsAndItsSettingsFromAConfig(t *testing.T) {
	princes, err := rules.ParseVariant("princes")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	weights, config := filepath.Join(dir, "a=b,c=d.toml"), filepath.Join(dir, "config.toml")
	if err := eval.Material(princes).Save(weights); err != nil {
		t.Fatal(err)
	}
	settings := "seed = 5\n[tournament]\ngames = 2\ntc = '60'\ntimeout = '5s'\n[tournament.adjudication]\nmax_plies = 20\n[search]\nrazor_margin = 7\n"
	if err := os.WriteFile(config, []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	out := filepath.Join(dir, "out")
	text := mustSpar(t, "tournament", "--engine", weights, "--engine", "material,option.Razor_Margin=9", "--config", config, "--depth", "1", "--out", out)
	if !strings.Contains(text, "2 games of princes") || !strings.Contains(text, "seed 5") || !strings.Contains(text, "a=b,c=d vs material") {
		t.Errorf("got %s", text)
	}
	summary, err := tournament.Load(out)
	if err != nil {
		t.Fatal(err)
	}
	first, second := summary.Engines[0], summary.Engines[1]
	if first.Limit != (engine.Limit{Depth: 1}) || first.Options["razor_margin"] != "7" || len(second.Options) != 1 || second.Options["Razor_Margin"] != "9" {
		t.Errorf("got the engines %+v", summary.Engines)
	}
}

func TestResultsStateTheirConditions(t *testing.T) {
	const book = "../../selfplay/tournament/testdata/three-openings.epd"
	conditions := strings.Fields("--variant chess --depth 1 --max-plies 10 --games 2 --book " + book)
	match := append(strings.Fields("tournament --engine material --engine tuned,nodes=20"), conditions...)
	wantText(t, mustSpar(t, match...), "Limit: 20 nodes for tuned; depth 1 for material", "Openings: "+book, "a draw at ply 10")
	terms := sparJSON[tournament.Result](t, match...).Terms
	if terms.Limits["tuned"].Nodes != 20 || terms.Openings.Book != book || terms.Openings.Digest == "" || terms.Adjudication.MaxPlies != 10 {
		t.Errorf("got %+v", terms)
	}
	tuning := append(strings.Fields("spsa --param razor_margin --pairs 1 --match-games 0"), conditions...)
	wantText(t, mustSpar(t, tuning...), "Limit: depth 1\n", "Openings: "+book, "a draw at ply 10")
}

func TestTournamentRefusesBadInput(t *testing.T) {
	two := func(args ...string) outcome {
		return spar(t, append([]string{"tournament", "--engine", "material", "--engine", "material"}, args...)...)
	}
	spar(t, "tournament", "--engine", "material").wantError(t, exitUsage, "at least twice")
	two("--engine", "nodez=5").wantError(t, exitUsage, "nodez", "nodes")
	two("--games", "0").wantError(t, exitUsage, "--games")
	two("--nodes", "-1").wantError(t, exitUsage, "--nodes")
	two("--tc", "blitz").wantError(t, exitUsage, "--tc", "blitz")
	two("--movetime", "100").wantError(t, exitUsage, "--movetime", "unit")
	two("--sprt", "5").wantError(t, exitUsage, "--sprt")
	two("--variant", "janggi").wantError(t, exitUsage, "janggi")
	two("--engine", "missing.toml").wantError(t, exitFailed, "missing.toml")
	two("--book", "missing.epd").wantError(t, exitFailed, "missing.epd")
	two("--engine", "cmd="+sparPath(t)+",arg=uci,weights=missing.toml").wantError(t, exitFailed, "refused its options", "missing.toml")
}

func TestAnOutsideEnginesWeightsChooseTheGameAndMayNotChange(t *testing.T) {
	testenv.Slow(t)
	princes, err := rules.ParseVariant("princes")
	if err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{"tournament --engine material", "spsa --param razor_margin --pairs 1 --match-games 0"} {
		weights, path := eval.Material(princes), filepath.Join(t.TempDir(), "weights.toml")
		args := append(strings.Fields(command+" --games 2 --depth 1 --max-plies 12 --workers 1"),
			"--out", t.TempDir(), "--engine", "cmd="+sparPath(t)+",arg=uci,option.Hash=1,weights="+path)
		if err := weights.Save(path); err != nil {
			t.Fatal(err)
		}
		wantText(t, mustSpar(t, args...), "2 games of princes")
		mustSpar(t, args...)
		weights.Values[0].Endgame++
		if err := weights.Save(path); err != nil {
			t.Fatal(err)
		}
		spar(t, args...).wantError(t, exitFailed, "was started with engine", ".weights = ")
	}
}

func TestAProgramsForeignWeightsChooseNoGame(t *testing.T) {
	foreign := engine.Spec{Command: []string{"lc0"}, Options: map[string]string{"Weights": "testdata/fastchess.pgn.gz"}}
	if got, err := lineup.Equip(new(configs.Config), []engine.Spec{foreign}, configs.Material, nil); err != nil || got.String() != "quangtrung" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestWhatCannotFitIsRefusedAtOnce(t *testing.T) {
	spar(t, "tournament", "--engine", "material,option.Hash=65536", "--engine", "material", "--workers", "4096").wantError(t, exitFailed, "lower Hash or --workers")
	spar(t, "spsa", "--engine", "option.Hash=65536", "--workers", "4096").wantError(t, exitFailed, "lower Hash or --workers")
	spar(t, append([]string{"tournament"}, slices.Repeat([]string{"--engine", "material"}, 501)...)...).wantError(t, exitFailed, "at most 500 engines")
}

func TestALineForAnotherRunnerIsPointedToTheTable(t *testing.T) {
	for _, line := range [][]string{
		strings.Fields("tournament -engine cmd=a name=A -engine cmd=b name=B -each tc=8+0.08 -rounds 100"),
		strings.Fields("-engine cmd=a name=A -engine cmd=b"),
		strings.Fields("tournament --engine cmd=a name=A --engine cmd=b"),
		strings.Fields("tournament --engine cmd=a --engine cmd=b -concurrency 4"),
		{"tournament", "--engine", "cmd=a name=A", "--engine", "cmd=b"},
	} {
		spar(t, line...).wantError(t, exitUsage, "fastchess", "docs/tournaments.md")
	}
}
