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
	Tuned    = "tuned"    // the shipped linear weights
	Network  = "network"  // the shipped network
)

// IsNamed reports whether source is a name of weights, and so no file's.
func IsNamed(source string) bool { return source == Material || source == Tuned || source == Network }

// DefaultVariant is the game that is played when nothing names one.
const DefaultVariant = "quangtrung"

// Weights returns the weights that source names: [Material], [Tuned], [Network],
// or else the path of a file. They are for v, or with a nil v for the file's own variant
// or [DefaultVariant]. When they were made under other rules than v's,
// notice, unless it is nil, is told so.
func Weights(source string, v *rules.Variant, notice func(string)) (*eval.Weights, error) {
	if notice == nil {
		notice = func(string) {}
	}
	if !IsNamed(source) {
		return weightsFile(source, v, notice)
	}
	if v == nil {
		var err error
		v, err = rules.ParseVariant(DefaultVariant)
		if err != nil {
			return nil, err
		}
	}
	return shippedWeights(shipped, source, v, notice)
}

func weightsFile(path string, v *rules.Variant, notice func(string)) (*eval.Weights, error) {
	if path == "" {
		return nil, fmt.Errorf("no weights named; give a file, %s, %s or %s", Network, Tuned, Material)
	}
	w, err := eval.Load(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; weights are a file, %s, %s or %s", err, Network, Tuned, Material)
	}
	if err != nil || v == nil || v == w.Variant {
		return w, err
	}
	moved, err := w.For(v)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	notice(fmt.Sprintf("%s was made for %s and is used for %s", path, w.Variant.ID(), v.ID()))
	return moved, nil
}

// shippedWeights falls back from a variant to its game, and from a network to
// linear weights and then to material.
func shippedWeights(files fs.FS, source string, v *rules.Variant, notice func(string)) (*eval.Weights, error) {
	missing, extension, next := "no tuned weights ship", eval.LinearExtension, Material
	switch source {
	case Material:
		return eval.Material(v), nil
	case Network:
		missing, extension, next = "no network weights ship", eval.NetworkExtension, Tuned
	}
	for _, made := range []*rules.Variant{v, v.Base()} {
		name := "weights/" + made.String() + extension
		data, err := fs.ReadFile(files, name)
		if err != nil || !made.Info().BuiltIn {
			continue
		}
		w, err := eval.Parse(name, data)
		if err != nil {
			return nil, err
		}
		if made != v {
			notice(fmt.Sprintf("%s for %s; using those of %s", missing, v, made))
		}
		return w.For(v)
	}
	notice(fmt.Sprintf("%s for %s; using %s", missing, v, next))
	return shippedWeights(files, next, v, notice)
}
