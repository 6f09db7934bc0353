package main

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/tune"
)

// labelledLines is chess in which an extra Pawn scores 70% and an extra Knight 90%.
func labelledLines() string {
	var text strings.Builder
	for board, wins := range map[string]int{"rn1qk3/pp6/8/8/8/8/PPP5/RN1QK3": 7, "r2qk3/pp6/8/8/8/8/PP6/RN1QK3": 9} {
		text.WriteString(strings.Repeat(board+" w - - 0 1 [1.0]\n", 40*wins))
		text.WriteString(strings.Repeat(board+" w - - 0 1 [0.0]\n", 40*(10-wins)))
	}
	return strings.Join(slices.Sorted(strings.Lines(text.String())), "")
}

func TestTuneFromAFileWithAConfig(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"games.epd": labelledLines(),
		"my.toml":   "variant = 'chess'\n[tune]\nterms = ['pieces']\nridge = 5\nholdout = 0.02",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	result := sparJSON[tune.Result](t, "tune", "games.epd", "--weights", "material", "--config", "my.toml",
		"--ridge", "0.5", "--out", "new.toml", "--errors", "errors.csv")

	// logit(0.9) / logit(0.7) is 2.59.
	if knight := result.Pieces["knight"]; *knight.Value < 245 || *knight.Value > 275 || knight.CI95 != nil || knight.Reason == "" {
		t.Errorf("the knight is worth %v, want about 259", knight)
	}
	if result.Positions != 800 || result.Ridge != 0.5 || result.Stop != tune.Converged {
		t.Errorf("%d positions, ridge %v, %s", result.Positions, result.Ridge, result.Stop)
	}
	if w, err := eval.Load("new.toml"); err != nil || !slices.Equal(w.Groups(), []eval.Group{eval.Pieces}) {
		t.Errorf("the file is not piece values alone: %v", err)
	}
	if table, err := os.ReadFile("errors.csv"); err != nil || !strings.Contains(string(table), "observations\npieces.pawn,") {
		t.Errorf("got %q, %v", table, err)
	}
}

func TestTuneFromADataset(t *testing.T) {
	testenv.Slow(t)
	dir := t.TempDir()
	data, out := filepath.Join(dir, "data"), filepath.Join(dir, "new.toml")
	mustSpar(t, "selfplay", "--variant", "princes+sixpoint", "--games", "300", "--nodes", "50", "--seed", "1", "--out", data)
	got := spar(t, "tune", data, "--weights", "material", "--symmetric", "--ridge", "1", "--lambda", "0.5", "--out", out)
	if got.code != exitDone || !strings.Contains(got.stdout, "chariot") || !strings.Contains(got.stderr, "too little data") {
		t.Fatalf("got %+v", got)
	}
	if w, err := eval.Load(out); err != nil || !slices.Contains(w.Groups(), eval.Lead) {
		t.Errorf("the lead was not tuned: %v", err)
	}
}

// A short search fails to mate, and its draws would teach that a Queen is worthless in the endgame.
func TestDefaultGamesOfAWeakEngineTeachSaneValues(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	data := filepath.Join(t.TempDir(), "data")
	mustSpar(t, strings.Fields("selfplay --variant chess --weights material --games 600 --nodes 100 --seed 3 --out "+data)...)
	result := sparJSON[tune.Result](t, "tune", data, "--weights", "material", "--terms", "pieces", "--out", data+".toml")
	rook, queen := result.Terms[3], result.Terms[4]
	if !result.Tuned || queen.Endgame < 700 || rook.Endgame < 350 || rook.Endgame > queen.Endgame {
		t.Errorf("tuned %v: %+v, %+v", result.Tuned, rook, queen)
	}
}

func TestTuneRefusesAndOverwritesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	files := map[string]string{"games.epd": labelledLines(), "old.toml": "precious", "my.toml": "[tune]\nfreeze = ['tempi']"}
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	tuneWith := func(stdin string, args ...string) outcome {
		return sparWithInput(t, stdin, append([]string{"tune", "--variant", "chess", "--weights", "material", "--out", "old.toml"}, args...)...)
	}
	tuneWith("").wantError(t, exitUsage, "DATA")
	tuneWith("", "games.epd", "--lambda", "2").wantError(t, exitUsage, "--lambda must be from 0 to 1")
	tuneWith("", "games.epd", "--terms", "luck").wantError(t, exitUsage, `--terms has "luck"`)
	tuneWith("", "games.epd", "--config", "my.toml").wantError(t, exitFailed, "my.toml:2: tune.freeze", `"tempo"`)
	tuneWith("", "games.epd", "--out", "games.epd").wantError(t, exitUsage, "also an input")
	tuneWith("", "absent").wantError(t, exitFailed, "absent")
	draws := strings.NewReplacer("[1.0]", "[0.5]", "[0.0]", "[0.5]").Replace(labelledLines())
	tuneWith(draws, "-").wantError(t, exitFailed, "every game is a draw")
	for name, want := range files {
		if got, err := os.ReadFile(name); err != nil || string(got) != want {
			t.Errorf("%s was changed: %v", name, err)
		}
	}
}

// Each seed plays other games, by weights that are also the start and give the scores.
func TestControlPieceValuesOfSelfPlayAgreeAcrossSeeds(t *testing.T) {
	testenv.Slow(t)
	seeds, games, nodes := 3, "250", "20"
	if testenv.Full() {
		seeds, games, nodes = 20, "1000", "100"
	}
	values, errors := map[string][]float64{}, map[string][]float64{}
	for seed := range seeds {
		data := filepath.Join(t.TempDir(), "data")
		mustSpar(t, "selfplay", "--variant", "chess", "--games", games, "--nodes", nodes, "--seed", strconv.Itoa(seed), "--out", data)
		result := sparJSON[tune.Result](t, "tune", data, "--lambda", "0.6", "--ridge", "0.5", "--symmetric", "--out", data+".toml")
		for name, piece := range result.Pieces {
			if name != result.Unit && piece.CI95 != nil {
				// A ratio's interval is even on a scale of logarithms.
				values[name] = append(values[name], math.Log(*piece.Value))
				errors[name] = append(errors[name], math.Log(*piece.High / *piece.Low)/(2*1.96))
			}
		}
	}
	var ratios []float64
	for name := range values {
		ratios = append(ratios, stat.StdDev(values[name], nil)/stat.Mean(errors[name], nil))
	}
	t.Logf("the values vary between seeds by %.2f times their errors", ratios)
	if len(ratios) != 4 || !(stat.Mean(ratios, nil) <= 1.3) {
		t.Error("want four of about 1")
	}
}
