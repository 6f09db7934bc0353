package engine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/internal/subprocess"
)

func parseView(text string) (View, error) {
	switch strings.ToLower(text) {
	case "side-to-move", "mover":
		return Mover, nil
	case string(FirstPlayer), "white":
		return FirstPlayer, nil
	}
	return Mover, fmt.Errorf("scores must be first-player or side-to-move, not %q", text)
}

const optionPrefix = "option."

// weightsOption is the UCI option that weights= sets in an outside program.
const weightsOption = "Weights"

var specKeys = []string{
	"name", "weights", "cmd", "arg", "dir", "git", "build", "scores", "restart",
	"nodes", "depth", "movetime", "tc", "search", "options",
}

var limitKeys = []string{"nodes", "depth", "movetime", "tc"}

// spacedPair matches a pair that follows a space, as other match runners have them.
var spacedPair = regexp.MustCompile(`\s(name|cmd|args?|dir|proto|nodes|depth|tc|st|option\.[^=]+)=`)

// pair is one key=value of a spec.
type pair struct{ key, value string }

func (p pair) is(keys ...string) bool { return slices.Contains(keys, strings.ToLower(p.key)) }

// pairStart matches what opens a key=value pair. A comma that is not followed
// by one is part of a value.
var pairStart = regexp.MustCompile(`^\s*((?i:option)\.[^=,]+|[A-Za-z_-]+)\s*=`)

// ParseSpec reads a weights file or name, or key=value pairs joined by commas.
// It leaves Weights for the caller to load from Source.
// It adds those of the shared pairs that apply to the engine and that it does not set itself.
func ParseSpec(text, shared string) (Spec, error) {
	pairs, err := readPairs(text)
	if err != nil {
		return Spec{}, err
	}
	if shared != "" {
		common, err := readPairs(shared)
		if err != nil {
			return Spec{}, fmt.Errorf("in what all engines share: %w", err)
		}
		pairs = append(pairs, inherited(common, pairs)...)
	}
	var spec Spec
	var program string
	for _, p := range pairs {
		if p.is("cmd") {
			program = strings.TrimSpace(p.value)
		} else if err := spec.set(p.key, p.value); err != nil {
			return Spec{}, err
		}
	}
	switch {
	case program == "" && (has(pairs, "cmd") || has(pairs, "arg", "dir") && spec.Git == ""):
		return Spec{}, errors.New("cmd must name a program")
	case spec.Build != nil && spec.Git == "":
		return Spec{}, errors.New("build needs git to name a commit")
	case program == "" && spec.Git == "" && spec.Scores != Mover:
		return Spec{}, errors.New("scores describes an outside program, so it needs cmd or git")
	case program == "" && spec.Git == "" && spec.Restart:
		return Spec{}, errors.New("restart is for an outside program, so it needs cmd or git")
	case program != "" || spec.Git != "":
		spec.Command = slices.Insert(spec.Command, 0, program)
		if spec.Source != "" {
			spec.setOption(weightsOption, spec.Source)
			spec.Source = ""
		}
	}
	return spec, spec.Limit.Validate()
}

func has(pairs []pair, keys ...string) bool {
	return slices.ContainsFunc(pairs, func(p pair) bool { return p.is(keys...) })
}

func inherited(common, own []pair) []pair {
	all := slices.Concat(own, common)
	return slices.DeleteFunc(common, func(p pair) bool {
		return has(own, strings.ToLower(p.key)) || p.is(limitKeys...) && has(own, limitKeys...) ||
			p.is("arg", "dir", "scores", "restart") && !has(all, "cmd", "git") || p.is("build") && !has(all, "git")
	})
}

func readPairs(text string) (pairs []pair, _ error) {
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("want a weights file or name, or key=value pairs")
	}
	// A file that exists wins, whatever characters its name holds.
	info, err := os.Stat(text)
	if err == nil && info.Mode().IsRegular() {
		if info.Mode()&0o111 != 0 && !strings.EqualFold(filepath.Ext(text), ".toml") {
			return nil, fmt.Errorf("write cmd=%s for a UCI program, or weights=%[1]s for weights", text)
		}
		return []pair{{"weights", text}}, nil
	}
	for _, part := range splitPairs(text) {
		p := pair{"weights", part}
		if match := pairStart.FindStringSubmatch(part); match != nil {
			p = pair{strings.TrimSpace(match[1]), part[len(match[0]):]}
		}
		switch {
		case has(pairs, strings.ToLower(p.key)) && !p.is("arg"):
			return nil, fmt.Errorf("%s is given twice", p.key)
		case p.is("cmd", "name", "dir", "git", "tc") && spacedPair.MatchString(p.value):
			return nil, errors.New("pairs are joined by commas, not by spaces as for fastchess and cutechess; " +
				"docs/tournaments.md has a table of their flags")
		}
		pairs = append(pairs, p)
	}
	return pairs, nil
}

func splitPairs(text string) []string {
	var pairs []string
	for i, part := range strings.Split(strings.TrimRight(text, ", "), ",") {
		if i == 0 || pairStart.MatchString(part) {
			pairs = append(pairs, part)
		} else {
			pairs[len(pairs)-1] += "," + part
		}
	}
	return pairs
}

func (s *Spec) set(key, text string) (err error) {
	value := strings.TrimSpace(text)
	switch lower := strings.ToLower(key); {
	case strings.HasPrefix(lower, optionPrefix):
		s.setOption(key[len(optionPrefix):], value)
	case lower == "arg":
		s.Command = append(s.Command, text)
	case !slices.Contains(specKeys, lower):
		nearest := setting.Nearest(lower, specKeys)
		return fmt.Errorf("unknown key %q; the nearest is %s, and an option is written option.%s", key, nearest, key)
	case value == "":
		return fmt.Errorf("%s has no value", key)
	case lower == "name":
		s.Name = value
	case lower == "weights":
		s.Source = value
	case lower == "dir":
		s.Dir = value
	case lower == "git":
		s.Git = value
	case lower == "scores":
		s.Scores, err = parseView(value)
	case lower == "restart":
		s.Restart, err = parseSwitch(key, value)
	case lower == "build":
		s.Build, err = subprocess.Split(value)
		if err != nil {
			return fmt.Errorf("build: %w", err)
		}
		needsShell := func(word string) bool { return word == "&&" || word == "|" || word == ";" }
		if slices.ContainsFunc(s.Build, needsShell) {
			return errors.New("build runs without a shell; put its steps in a script, or write build=sh -c '...'")
		}
	case lower == "search" || lower == "options":
		if s.OptionsFile != "" {
			return errors.New("give search or options, not both")
		}
		s.OptionsFile = value
	case lower == "tc":
		s.Limit.TC = value
	case lower == "movetime":
		if err := s.Limit.MoveTime.UnmarshalText([]byte(value)); err != nil {
			return fmt.Errorf("movetime: %w", err)
		}
	case lower == "nodes":
		s.Limit.Nodes, err = positive(key, value)
	case lower == "depth":
		var depth int64
		depth, err = positive(key, value)
		s.Limit.Depth = int(depth)
	}
	return err
}

// parseSwitch also knows the words of fastchess and cutechess.
func parseSwitch(key, value string) (bool, error) {
	switch strings.ToLower(value) {
	case "true", "on":
		return true, nil
	case "false", "off":
		return false, nil
	}
	return false, fmt.Errorf("%s must be true or false, not %q", key, value)
}

func positive(key, value string) (int64, error) {
	number, err := strconv.ParseInt(value, 10, 64)
	if err != nil || number < 1 {
		return 0, fmt.Errorf("%s must be a whole number above 0, not %q", key, value)
	}
	return number, nil
}

func (s *Spec) setOption(name, value string) {
	if s.Options == nil {
		s.Options = map[string]string{}
	}
	s.Options[name] = value
}
