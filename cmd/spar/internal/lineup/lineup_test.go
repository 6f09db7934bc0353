package lineup

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
)

func TestAnEnginesOwnOptionsWinOverItsFilesAndTheConfigs(t *testing.T) {
	file := filepath.Join(t.TempDir(), "own.toml")
	if err := os.WriteFile(file, []byte("[search]\nrazor_margin = 2\ndelta_margin = 2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	config := configs.Config{
		Search: map[string]int{"razor_margin": 1, "delta_margin": 1, "futility_base": 1}, Options: map[string]any{"Ratio": 0.5},
	}
	engines := []engine.Spec{{OptionsFile: file, Options: map[string]string{"Delta_Margin": "3"}}, {Command: []string{"x"}}}
	variant, err := Equip(&config, engines, configs.Material, nil)
	if err != nil || variant.String() != configs.DefaultVariant || engines[0].Weights == nil || engines[1].Weights != nil {
		t.Fatalf("got %v, %+v and %v", variant, engines, err)
	}
	want := map[string]string{"futility_base": "1", "razor_margin": "2", "Delta_Margin": "3"}
	if !maps.Equal(engines[0].Options, want) || !maps.Equal(engines[1].Options, map[string]string{"Ratio": "0.5"}) {
		t.Errorf("got %v and %v", engines[0].Options, engines[1].Options)
	}
}

func TestNoStandInPassesForShippedWeights(t *testing.T) {
	for name, want := range map[string]int{"chess": 2, "losalamos": 0} {
		variant, err := rules.LoadVariant(name)
		if err != nil {
			t.Fatal(err)
		}
		if len(Shipped(variant, true)) != want || (RefuseStandIn(configs.Tuned, variant) == nil) != (want > 0) {
			t.Errorf("%s: want %d shipped weights", name, want)
		}
	}
}
