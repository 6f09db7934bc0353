package search

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// MaxHashMegabytes is the largest table that the option Hash may ask for.
const MaxHashMegabytes = 1 << 16

// ThreadsOption names the option that sets [Options.Threads].
const ThreadsOption = "Threads"

// ParseOptions reads an engine's options: search parameters by name, Threads, and Hash in
// megabytes. Without Hash, TableBytes is 0.
func ParseOptions(texts map[string]string) (Options, error) {
	options := Options{params: new(newParams())}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		value, err := strconv.Atoi(texts[name])
		switch {
		case err != nil:
			err = fmt.Errorf("option %s: %q is not a whole number", name, texts[name])
		case strings.EqualFold(name, ThreadsOption):
			if options.Threads = value; value < 1 || value > MaxThreads {
				err = fmt.Errorf("option %s: %d is not between 1 and %d", ThreadsOption, value, MaxThreads)
			}
		case !strings.EqualFold(name, "Hash"):
			err = options.params.set(name, value)
		case value < 1 || value > MaxHashMegabytes:
			err = fmt.Errorf("option Hash: %d is not between 1 and %d megabytes", value, MaxHashMegabytes)
		default:
			options.TableBytes = value << 20
		}
		if err != nil {
			return Options{}, err
		}
	}
	return options, nil
}
