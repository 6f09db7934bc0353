package configs

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/rules"
)

func writeFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "my.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func variant(t *testing.T, name string) *rules.Variant {
	t.Helper()
	v, err := rules.ParseVariant(name)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestDefaultsAndEveryPresetAreValid(t *testing.T) {
	defaults := Default()
	if err := defaults.validate(); err != nil {
		t.Error(err)
	}
	if !slices.Contains(presets(), DefaultVariant) {
		t.Errorf("no preset for the default game among %v", presets())
	}
	for _, preset := range presets() {
		if _, err := Load(preset); err != nil {
			t.Error(err)
		}
	}
}

func TestAWholeRunsPresetTakesNoScheduleFromTheQuickOnes(t *testing.T) {
	for _, preset := range presets() {
		if preset != "long" && !strings.Contains(preset, "-") || preset == onwardPreset {
			continue
		}
		alone, _ := Load(preset)
		layered, err := ForRun(t.TempDir(), eval.Material(variant(t, cmp.Or(alone.Variant, "chess"))), alone.Train.Network)
		if err := cmp.Or(err, layered.Apply(preset)); err != nil {
			t.Fatal(err)
		}
		if alone.Train.Growth == 0 {
			layered.Train.MaxGames = 0 // which limits only growth
		}
		if layered.Train != alone.Train || !alone.Train.Network && layered.Tune.Symmetric != alone.Tune.Symmetric {
			t.Errorf("%s runs as %+v and %+v", preset, layered.Train, layered.Tune)
		}
	}
}

func TestFileIsAppliedOverThePreset(t *testing.T) {
	c, err := Load("chess")
	if err != nil {
		t.Fatal(err)
	}
	holdout, path := c.Tune.Holdout, writeFile(t, "seed = 7\n[tune]\nridge = 2\nfreeze = ['x']")
	if err := c.Apply(path); err != nil {
		t.Fatal(err)
	}
	if c.Variant != "chess" || *c.Seed != 7 || *c.Tune.Ridge != 2 || c.Tune.Holdout != holdout {
		t.Errorf("got %+v", c)
	}
	if !c.Has("variant") || !c.Has("tune.ridge") || c.Has("tune.max_passes") {
		t.Error("Has does not follow the files")
	}
	err = c.Locate("tune", setting.Invalid("freeze", "names no term"))
	if want := path + ":4: tune.freeze names no term"; err.Error() != want {
		t.Errorf("got %q, want %q", err, want)
	}
}

func TestBadFilesAreRefusedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"[tune]\nlamda = 1":        `:2: unknown key "lamda" in [tune]; the nearest valid key is "lambda"`,
		"[tune]\n\nlambda = 1.5":   ":3: tune.lambda must be from 0 to 1, not 1.5",
		"\nvariant = 'janggi'":     `:2: variant is not valid: unknown variant "janggi"`,
		"variant = ''\nseed = 7":   ":1: variant is empty",
		"[tournament]\nsprt = ' '": ":2: tournament.sprt is empty",
		"[tune]\nterms = []":       ":2: tune.terms is empty",
		"[spsa]\nparams = ['']":    ":2: spsa.params is empty",
		"seed = -1":                ":1: seed must not be negative",
	} {
		path := writeFile(t, text)
		if _, err := Load(path); err == nil || !strings.HasPrefix(err.Error(), path+want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
	if _, err := Load("chesss"); err == nil || !strings.Contains(err.Error(), "the presets are chess") {
		t.Errorf("got %v, want a list of presets", err)
	}
}

func TestTunedFallsBackWithANotice(t *testing.T) {
	base := eval.Material(variant(t, "princes"))
	base.Values[0].Endgame = 123
	files := fstest.MapFS{"weights/princes.toml": {Data: base.Marshal()}}
	for _, c := range []struct {
		variant, notice string
		pawn            eval.Score
	}{
		{"princes", "", 123},
		{"princes+shortboat", "no tuned weights ship for princes+shortboat; using those of princes", 123},
		{"chess", "no tuned weights ship for chess; using material", 100},
	} {
		notice := ""
		w, err := shippedWeights(files, Tuned, variant(t, c.variant), func(text string) { notice = text })
		if err != nil || w.Variant.String() != c.variant || w.Values[0].Endgame != c.pawn || notice != c.notice {
			t.Errorf("%s: error %v, notice %q", c.variant, err, notice)
		}
	}
}

func TestTunedWeightsLoadForEveryVariant(t *testing.T) {
	for _, v := range rules.Variants() {
		if w, err := Weights(Tuned, v, nil); err != nil || w.Variant != v {
			t.Errorf("%s: %v", v, err)
		}
	}
}

// An edit to a game's file changes its ID, and would leave the game to play by material.
func TestEveryShippedNetworkServesItsGame(t *testing.T) {
	paths, err := filepath.Glob("weights/*.net")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %v: %v", paths, err)
	}
	for _, path := range paths {
		v, err := rules.LoadVariant(strings.TrimSuffix(filepath.Base(path), eval.NetworkExtension))
		if err != nil {
			t.Fatal(err)
		}
		if w := MadeFor(Network, v); w == nil || w.Network == nil || Strongest(v) != Network {
			t.Errorf("%s does not serve %s", path, v.ID())
		}
		if info, err := os.Stat(path); err != nil || info.Size() >= 2e6 {
			t.Errorf("%s is not under 2 MB: %v", path, err)
		}
	}
}

func TestWeightsFileMustBeOfTheSameGame(t *testing.T) {
	path := writeFile(t, string(eval.Material(variant(t, "princes")).Marshal()))
	if w, err := Weights(path, nil, nil); err != nil || w.Variant.String() != "princes" {
		t.Errorf("the file's own variant was not used: %v", err)
	}
	if _, err := Weights(path, variant(t, "chess"), nil); err == nil || err.Error() != path+": the weights are for princes, not chess" {
		t.Errorf("got %v", err)
	}
	notice := ""
	w, err := Weights(path, variant(t, "princes+sixpoint"), func(text string) { notice = text })
	if err != nil || !w.Variant.Info().HasLead || !strings.Contains(notice, "was made for princes") {
		t.Errorf("error %v, notice %q", err, notice)
	}
}

func Example() {
	config, err := Load("princes")
	if err != nil {
		panic(err)
	}
	variant, err := rules.ParseVariant(config.Variant)
	if err != nil {
		panic(err)
	}
	weights, err := Weights(Material, variant, nil)
	if err != nil {
		panic(err)
	}
	fmt.Println(weights.Variant, weights.Groups())
	// Output: princes [pieces]
}
