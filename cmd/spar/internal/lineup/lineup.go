// Package lineup loads the weights and options of the engines that a command names.
package lineup

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/rules"
)

func texts(o map[string]any) map[string]string {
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
func Equip(
	c *configs.Config, engines []engine.Spec, defaultWeights string, notice func(string),
) (*rules.Variant, error) {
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
		if name != "" || source == "" || configs.IsNamed(source) {
			continue
		}
		weights, err := configs.Weights(source, nil, nil)
		if err == nil {
			return weights.Variant, nil
		}
		// A program's file may be in a format of its own, or on workers only.
		if !spec.Outside() {
			return nil, err
		}
	}
	return rules.LoadVariant(cmp.Or(name, configs.DefaultVariant))
}

// weightsOfEngine returns the weights that an engine names, which a program
// has as an option.
func weightsOfEngine(spec engine.Spec) string {
	for name, value := range spec.Options {
		if spec.Outside() && strings.EqualFold(name, "Weights") {
			if spec.Dir != "" && !filepath.IsAbs(value) && !configs.IsNamed(value) {
				return filepath.Join(spec.Dir, value)
			}
			return value
		}
	}
	return spec.Source
}

// equipEngine loads what an engine names. Its own options win over its file's,
// and those over the config's: [options] for a program, and otherwise [search].
func equipEngine(spec *engine.Spec, variant *rules.Variant, shared *configs.Config, notice func(string)) error {
	own, err := configs.Load(spec.OptionsFile)
	if err != nil {
		return err
	}
	options := texts(shared.Options)
	if !spec.Outside() {
		spec.Weights, err = configs.Weights(spec.Source, variant, notice)
		if err != nil {
			return err
		}
		options = engine.OptionsOf(shared.Search)
	}
	if madeFor, _ := rules.LoadVariant(own.Variant); notice != nil && own.Variant != "" && madeFor != variant {
		notice(fmt.Sprintf("%s was made for %s and is used for %s", spec.OptionsFile, own.Variant, variant))
	}
	merged := engine.Spec{Options: options}.With(engine.OptionsOf(own.Search)).With(texts(own.Options))
	spec.Options = merged.With(spec.Options).Options
	return nil
}
