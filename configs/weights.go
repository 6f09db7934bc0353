package configs

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
)

// The weights that have names.
const (
	Material = "material" // the fixed baseline
	Tuned    = "tuned"    // the shipped weights
)

// DefaultVariant is the game that is played when nothing names one.
const DefaultVariant = "quangtrung"

// Weights returns the weights that source names: [Material], [Tuned], or else
// the path of a file. They are for v, or with a nil v for the file's own variant
// or [DefaultVariant]. When they were made under other rule options than v's,
// notice, unless it is nil, is told so.
func Weights(source string, v *rules.Variant, notice func(string)) (*eval.Weights, error) {
	if notice == nil {
		notice = func(string) {}
	}
	if source != Material && source != Tuned {
		return weightsFile(source, v, notice)
	}
	if v == nil {
		var err error
		if v, err = rules.ParseVariant(DefaultVariant); err != nil {
			return nil, err
		}
	}
	if source == Material {
		return eval.Material(v), nil
	}
	return tunedWeights(shipped, v, notice)
}

func weightsFile(path string, v *rules.Variant, notice func(string)) (*eval.Weights, error) {
	if path == "" {
		return nil, fmt.Errorf("no weights named; give a file, %s or %s", Tuned, Material)
	}
	w, err := eval.Load(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; weights are a file, %s or %s", err, Tuned, Material)
	}
	if err != nil || v == nil || v == w.Variant {
		return w, err
	}
	moved, err := w.For(v)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	notice(fmt.Sprintf("%s was made for %s and is used for %s", path, w.Variant, v))
	return moved, nil
}

func tunedWeights(files fs.FS, v *rules.Variant, notice func(string)) (*eval.Weights, error) {
	for _, made := range []*rules.Variant{v, v.Base()} {
		name := "weights/" + made.String() + ".toml"
		data, err := fs.ReadFile(files, name)
		if err != nil {
			continue
		}
		w, err := eval.Parse(name, data)
		if err != nil {
			return nil, err
		}
		if made != v {
			notice(fmt.Sprintf("no tuned weights ship for %s; using those of %s", v, made))
		}
		return w.For(v)
	}
	notice(fmt.Sprintf("no tuned weights ship for %s; using %s", v, Material))
	return eval.Material(v), nil
}
