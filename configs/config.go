// Package configs holds the presets and weights that ship inside the binary,
// and reads configuration files. An unknown key or an impossible value is
// refused with its file and line.
package configs

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/internal/tomlfile"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/spsa"
	"github.com/sparchess/spar/selfplay/study"
	"github.com/sparchess/spar/selfplay/tournament"
	"github.com/sparchess/spar/selfplay/train"
	"github.com/sparchess/spar/tune"
)

//go:embed presets weights
var shipped embed.FS

// Config is the shape of a configuration file. Each command reads the tables
// that it needs, so one file can serve them all.
type Config struct {
	Variant string  `toml:"variant"` // empty if unset
	Seed    *uint64 `toml:"seed"`    // nil if unset

	Tune       tune.Settings        `toml:"tune"`
	Network    tune.NetworkSettings `toml:"network"`
	Tournament tournament.Settings  `toml:"tournament"`
	SPSA       spsa.Settings        `toml:"spsa"`
	Search     map[string]int       `toml:"search"`
	Options    map[string]any       `toml:"options"`
	Selfplay   selfplay.Settings    `toml:"selfplay"`
	Study      study.Settings       `toml:"study"`
	Train      train.Settings       `toml:"train"`

	files []*tomlfile.File // in the order applied
}

// emptyMeansNone lists the keys and the tables in which an empty value says just that.
var emptyMeansNone = []string{"train.gate_sprt", "tune.freeze", "options"}

// Default returns the configuration that holds without a file.
func Default() Config {
	return Config{
		Train:      train.DefaultSettings(),
		Tune:       tune.DefaultSettings(),
		Network:    tune.DefaultNetworkSettings(),
		Tournament: tournament.DefaultSettings(),
		SPSA:       spsa.DefaultSettings(),
		Selfplay:   selfplay.DefaultSettings(),
		Study:      study.DefaultSettings(),
	}
}

// Load returns the defaults with a preset or a file applied.
func Load(source string) (Config, error) {
	c := Default()
	err := c.Apply(source)
	return c, err
}

// Apply sets the keys that a preset or a file holds, and leaves the others. The
// name of a preset wins over a file of that name. An empty source sets nothing.
func (c *Config) Apply(source string) error {
	if source == "" {
		return nil
	}
	file, err := open(source)
	if err != nil {
		return err
	}
	if err := file.Decode(c); err != nil {
		return err
	}
	if err := file.RefuseEmpty(emptyMeansNone...); err != nil {
		return err
	}
	c.files = append(slices.Clip(c.files), file)
	return file.Locate(c.validate())
}

// Has reports whether a preset or file that was applied sets a dotted key.
func (c *Config) Has(key string) bool {
	return slices.ContainsFunc(c.files, func(file *tomlfile.File) bool { return file.Has(key) })
}

// Locate adds the file and line to an error that a job returned about a
// setting of the named table. Any other error it returns as it is.
func (c *Config) Locate(table string, err error) error {
	bad, ok := errors.AsType[*setting.Error](err)
	for _, file := range slices.Backward(c.files) {
		if ok && file.Has(table+"."+bad.Key) {
			return file.Locate(setting.Under(table, err))
		}
	}
	return err
}

// presets lists the names of the presets.
func presets() []string {
	files, _ := fs.Glob(shipped, "presets/*.toml") // only a bad pattern fails
	for i, file := range files {
		files[i] = strings.TrimSuffix(path.Base(file), ".toml")
	}
	slices.Sort(files)
	return files
}

func open(source string) (*tomlfile.File, error) {
	if data, err := shipped.ReadFile("presets/" + source + ".toml"); err == nil {
		return tomlfile.Parse("preset "+source, data)
	}
	file, err := tomlfile.Read(source)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; the presets are %s", err, strings.Join(presets(), ", "))
	}
	return file, err
}

// validate checks the top-level keys, and every table that has a Validate method.
func (c *Config) validate() error {
	if c.Variant != "" {
		if _, err := rules.LoadVariant(c.Variant); err != nil {
			return setting.Invalid("variant", "is not valid: %v", err)
		}
	}
	if err := validateSearch(c.Search); err != nil {
		return setting.Under("search", err)
	}
	if err := validateOptions(c.Options); err != nil {
		return setting.Under("options", err)
	}
	for field, value := range reflect.ValueOf(c).Elem().Fields() {
		if !field.IsExported() {
			continue
		}
		if table, ok := value.Addr().Interface().(interface{ Validate() error }); ok {
			if err := table.Validate(); err != nil {
				return setting.Under(field.Tag.Get("toml"), err)
			}
		}
	}
	return nil
}
