package configs

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/search"
)

// validateSearch reports the first unknown name or impossible value of a [search] table.
func validateSearch(table map[string]int) error {
	params := search.Params()
	var names []string
	for _, param := range params {
		names = append(names, param.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		_, err := search.ParseOptions(map[string]string{name: strconv.Itoa(table[name])})
		at := slices.Index(names, name)
		switch {
		case err == nil && !strings.EqualFold(name, "Hash"):
		case at < 0:
			nearest := setting.Nearest(name, names)
			return setting.Invalid(name, "is no search parameter; the nearest valid key is %q", nearest)
		default:
			return setting.Invalid(name, "must be from %d to %d, not %d", params[at].Min, params[at].Max, table[name])
		}
	}
	return nil
}

// validateOptions reports the first value of an [options] table that is neither text, a number nor true or false.
func validateOptions(o map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(o)) {
		switch o[name].(type) {
		case string, int64, float64, bool:
		default:
			return setting.Invalid(name, "must be text, a number, true or false")
		}
	}
	return nil
}
