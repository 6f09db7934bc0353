package configs

import (
	"maps"
	"slices"

	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// Search is the [search] table: values for search parameters, by name.
type Search map[string]int

// Validate reports the first unknown name or impossible value. Both are the
// same for every variant.
func (s Search) Validate() error {
	params := search.DefaultParams(rules.Variants()[0])
	list := params.List()
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if params.Set(name, s[name]) == nil {
			continue
		}
		at := slices.IndexFunc(list, func(param search.Param) bool { return param.Name == name })
		if at < 0 {
			return setting.Invalid(name, "is no search parameter; the nearest valid key is %q",
				nearestParam(name, list))
		}
		return setting.Invalid(name, "must be from %d to %d, not %d", list[at].Min, list[at].Max, s[name])
	}
	return nil
}

func nearestParam(name string, list []search.Param) string {
	names := make([]string, len(list))
	for i, param := range list {
		names[i] = param.Name
	}
	return setting.Nearest(name, names)
}

// Options returns the table as an engine's options.
func (s Search) Options() map[string]string { return engine.OptionsOf(s) }
