package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// Spec describes one player.
type Spec struct {
	// Name may be empty, and is then made from Command or Source.
	Name string
	// Weights make the player a search in this process. Source is the file or
	// name that they come from.
	Weights *eval.Weights
	Source  string
	// Command makes the player an outside UCI program, with these arguments.
	Command []string
	// Dir is the program's working folder, where it is also looked for first.
	Dir string
	// Git makes the program a commit of the repository in Dir, built by the command
	// Build, or else by make. Command may then begin with "", for what that builds.
	// Ready sets Commit to its hash.
	Git    string
	Build  []string
	Commit string
	// Options are UCI options or, in process, search parameters and Hash.
	Options map[string]string
	// OptionsFile names a configuration whose [search] and [options] tables the
	// caller adds to Options.
	OptionsFile string
	// Scores says whose view a program's scores take.
	Scores View
	// Restart gives a program a new process for each game.
	Restart bool
	// Limit, unless it is zero, replaces the job's.
	Limit Limit
	// Margin is the overrun that is forgiven under a clock or a move time, and
	// Timeout bounds a program's silence where neither applies. Zero takes the job's.
	Margin, Timeout time.Duration

	history History // of Commit
	pins    *pins   // nil until Pin
}

// View is the side for which an engine's positive score is good.
type View string

// The protocol asks for the mover's view, but some engines give White's.
const (
	Mover       View = ""
	FirstPlayer View = "first-player"
)

// Label returns the player's name, or one made from its commit, program or weights.
func (s Spec) Label() string {
	path := cmp.Or(s.Source, "engine")
	if len(s.Command) > 0 {
		path = s.Command[0]
	}
	return cmp.Or(s.Name, s.Git, strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), ".toml"), ".exe"))
}

// Outside reports whether the player is a program of its own.
func (s Spec) Outside() bool { return len(s.Command) > 0 || s.Git != "" }

// Check reports what would stop the player from playing a variant, as far as
// that can be told without starting it.
func (s Spec) Check(variant *rules.Variant) error {
	if err := s.Limit.Validate(); err != nil || s.Outside() {
		return err
	}
	switch {
	case s.Weights == nil:
		return errors.New("neither weights nor a command")
	case s.Weights.Variant != variant:
		return fmt.Errorf("its weights are for %v, not %v", s.Weights.Variant, variant)
	}
	_, err := s.SearchOptions()
	return err
}

// SearchOptions returns the table size and parameters of a search in this process.
func (s Spec) SearchOptions() (search.Options, error) {
	options, err := search.ParseOptions(s.Options)
	options.TableBytes = cmp.Or(options.TableBytes, search.TableBytesFor(s.Limit.First()))
	return options, err
}

// Threads returns how many cores one search takes in this process. An outside engine's are its own affair.
func (s Spec) Threads() int {
	options, err := s.SearchOptions()
	if err != nil || s.Outside() {
		return 1
	}
	return max(options.Threads, 1)
}

// Repeatable reports whether the player is sure to play the same game from the same opening.
func (s Spec) Repeatable() bool { return !s.Outside() && !s.Limit.Timed() && s.Threads() == 1 }

// With returns the player with some options set, in place of any that differ only in letter case.
func (s Spec) With(options map[string]string) Spec {
	merged := map[string]string{}
	maps.Copy(merged, s.Options)
	for name, value := range options {
		maps.DeleteFunc(merged, func(old, _ string) bool { return strings.EqualFold(old, name) })
		merged[name] = value
	}
	s.Options = merged
	return s
}

// OnThreads returns the player with its option Threads set.
func (s Spec) OnThreads(threads int) Spec {
	return s.With(map[string]string{search.ThreadsOption: strconv.Itoa(threads)})
}

// OptionsOf returns search parameters as a player's Options.
func OptionsOf(params map[string]int) map[string]string {
	options := make(map[string]string, len(params))
	for name, value := range params {
		options[name] = strconv.Itoa(value)
	}
	return options
}
