package configs

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/rules"
)

// Options is the [options] table: the UCI options of outside engines, by name.
type Options map[string]any

// Validate reports the first value that is neither text, a number nor true or false.
func (o Options) Validate() error {
	for _, name := range slices.Sorted(maps.Keys(o)) {
		switch o[name].(type) {
		case string, int64, float64, bool:
		default:
			return setting.Invalid(name, "must be text, a number, true or false")
		}
	}
	return nil
}

func (o Options) texts() map[string]string {
	texts := make(map[string]string, len(o))
	for name, value := range o {
		texts[name] = fmt.Sprint(value)
		if number, ok := value.(float64); ok {
			texts[name] = strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	return texts
}

// Equip loads the weights and options that the engines name, and returns the
// game that they play: the config's, or else that of the first weights file. An
// engine that names neither weights nor a program gets defaultWeights. Notice,
// unless it is nil, is told of files that were made for another variant.
func (c *Config) Equip(engines []engine.Spec, defaultWeights string, notice func(string)) (*rules.Variant, error) {
	for i := range engines {
		if spec := &engines[i]; !spec.Outside() {
			spec.Source = cmp.Or(spec.Source, defaultWeights)
		}
	}
	variant, err := variantOfEngines(c.Variant, engines)
	for i := 0; err == nil && i < len(engines); i++ {
		err = equipEngine(&engines[i], variant, c, notice)
	}
	return variant, err
}

func variantOfEngines(name string, engines []engine.Spec) (*rules.Variant, error) {
	for _, spec := range engines {
		source := weightsOfEngine(spec)
		if name != "" || source == "" || IsNamed(source) {
			continue
		}
		weights, err := Weights(source, nil, nil)
		if err == nil {
			return weights.Variant, nil
		}
		// A program's file may be in a format of its own, or on workers only.
		if !spec.Outside() {
			return nil, err
		}
	}
	return rules.LoadVariant(cmp.Or(name, DefaultVariant))
}

// weightsOfEngine returns the weights that an engine names, which a program
// has as an option.
func weightsOfEngine(spec engine.Spec) string {
	for name, value := range spec.Options {
		if spec.Outside() && strings.EqualFold(name, "Weights") {
			if spec.Dir != "" && !filepath.IsAbs(value) && value != Material && value != Tuned {
				return filepath.Join(spec.Dir, value)
			}
			return value
		}
	}
	return spec.Source
}

// equipEngine loads what an engine names. Its own options win over its file's,
// and those over the config's: [options] for a program, and otherwise [search].
func equipEngine(spec *engine.Spec, variant *rules.Variant, shared *Config, notice func(string)) error {
	own, err := Load(spec.OptionsFile)
	if err != nil {
		return err
	}
	options := shared.Options.texts()
	if !spec.Outside() {
		spec.Weights, err = Weights(spec.Source, variant, notice)
		if err != nil {
			return err
		}
		options = shared.Search.Options()
	}
	if madeFor, _ := rules.LoadVariant(own.Variant); notice != nil && own.Variant != "" && madeFor != variant {
		notice(fmt.Sprintf("%s was made for %s and is used for %s", spec.OptionsFile, own.Variant, variant))
	}
	for _, layer := range []map[string]string{own.Search.Options(), own.Options.texts(), spec.Options} {
		for name, value := range layer {
			maps.DeleteFunc(options, func(old, _ string) bool { return strings.EqualFold(old, name) })
			options[name] = value
		}
	}
	spec.Options = options
	return nil
}
