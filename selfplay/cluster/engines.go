package cluster

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/sparchess/spar/internal/subprocess"
	"github.com/sparchess/spar/internal/tomlfile"
	"github.com/sparchess/spar/selfplay/internal/job"
)

// Engine is an outside UCI program that a worker is willing to run.
type Engine struct {
	Command string   `toml:"cmd"`
	Args    []string `toml:"args"`
	// Dir is its working folder, where Command is also looked for first.
	Dir string `toml:"dir"`
	// Options are the names of the UCI options that a run may set. Others are
	// refused, since an option can make an engine read or write a file.
	Options []string `toml:"options"`
}

// LoadEngines reads a worker's config: one [engines.NAME] table for each program.
func LoadEngines(path string) (map[string]Engine, error) {
	file, err := tomlfile.Read(path)
	if err != nil {
		return nil, err
	}
	var config struct {
		Engines map[string]Engine `toml:"engines"`
	}
	if err := file.Decode(&config); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(config.Engines)) {
		if _, err := subprocess.Find(config.Engines[name].Dir, config.Engines[name].Command); err != nil {
			return nil, file.Errorf("engines."+name+".cmd", "engine %s cannot be run: %v", name, err)
		}
	}
	return config.Engines, nil
}

// permits reports the first option that a run may not set.
func (e Engine) permits(options map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(options)) {
		if !slices.ContainsFunc(e.Options, func(listed string) bool { return strings.EqualFold(listed, name) }) {
			return fmt.Errorf("the worker's config does not list its option %q", name)
		}
		if strings.ContainsFunc(options[name], unicode.IsControl) {
			return fmt.Errorf("the value of option %q holds a control character", name)
		}
	}
	return nil
}

// enterPrograms holds a plan's outside engines to the files that this worker has
// now, and says by name what each of them is.
func enterPrograms(ctx context.Context, plan *job.Plan) map[string]string {
	programs := map[string]string{}
	for i := range plan.Engines {
		if spec := &plan.Engines[i]; spec.Outside() {
			spec.Pin(ctx)
			identity := spec.Identity()
			// The options that name no file are the submitter's, and the same for every worker.
			identity.Options = maps.Clone(identity.Options)
			maps.DeleteFunc(identity.Options, func(_, value string) bool { return identity.Files[value] == "" })
			programs[spec.Name] = identity.Player()
		}
	}
	return programs
}
