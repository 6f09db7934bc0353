package configs

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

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

// fallbacks lists the named weights from the strongest down.
var fallbacks = []string{Network, Tuned, Material}

// Strongest returns the name of the strongest weights that ship for a variant or its game.
func Strongest(v *rules.Variant) string {
	return fallbacks[slices.IndexFunc(fallbacks, func(name string) bool { return Ships(name, v) })]
}

// Ships reports whether weights of a name ship for a variant or its game.
func Ships(name string, v *rules.Variant) bool {
	w, _ := findShipped(shipped, name, v)
	return w != nil
}

// MadeFor returns the weights of a name that ship for a variant itself, or nil if they would be stand-ins.
func MadeFor(name string, v *rules.Variant) *eval.Weights {
	if w, _ := findShipped(shipped, name, v); w != nil && w.Variant.ID() == v.ID() {
		w.Variant = v
		return w
	}
	return nil
}

// formerNetworks holds the start of the hash of each network that an earlier release shipped, in its base game.
var formerNetworks = []string{"847f6fb889cf1e72", "e5819e45b91e0ac9", "4a7a1f36a46b6725", "7fedd621c36c57e5"}

// FormerNetwork reports whether Network named w in an earlier release. Work that was begun under that name keeps w.
func FormerNetwork(w *eval.Weights) bool {
	base, err := w.For(w.Variant.Base())
	return err == nil && slices.Contains(formerNetworks, base.Hash()[:16])
}

// shippedWeights falls back from a variant to its game, and from a network to
// linear weights and then to material.
func shippedWeights(files fs.FS, source string, v *rules.Variant, notice func(string)) (w *eval.Weights, err error) {
	var found string
	for _, found = range fallbacks[slices.Index(fallbacks, source):] {
		if w, err = findShipped(files, found, v); err != nil {
			return nil, err
		} else if w != nil {
			break
		}
	}
	switch {
	case found != source:
		notice(fmt.Sprintf("no %s weights ship for %s; using %s", source, v, found))
	case w.Variant.ID() != v.ID():
		notice(fmt.Sprintf("no %s weights ship for %s; using those of %s", source, v, w.Variant))
	}
	return w.For(v)
}

// findShipped returns the weights of a name for a variant, or else for its game, or else nil.
func findShipped(files fs.FS, name string, v *rules.Variant) (*eval.Weights, error) {
	if name == Material {
		return eval.Material(v), nil
	}
	extension := map[string]string{Tuned: eval.LinearExtension, Network: eval.NetworkExtension}[name]
	for _, made := range []*rules.Variant{v, v.Base()} {
		path := "weights/" + made.String() + extension
		data, err := fs.ReadFile(files, path)
		if err != nil {
			continue
		}
		// A user's file may give other rules the name of a shipped game.
		if w, err := eval.Parse(path, data); err != nil || w.Variant.ID() == made.ID() {
			return w, err
		}
	}
	return nil, nil
}
