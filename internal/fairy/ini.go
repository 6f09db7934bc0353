// Package fairy converts the games of Fairy-Stockfish's variants.ini into game files.
// A game either plays as it does there, or is refused by the key that is to blame.
package fairy

import (
	_ "embed"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/sparchess/spar/internal/setting"
	"github.com/sparchess/spar/internal/textin"
)

const (
	maxLines  = 100_000
	maxLayers = 64 // sections that inherit from each other
)

// A place is a line of a file.
type place struct {
	file string // "" for a game that Fairy-Stockfish has built in
	line int
}

// An assignment is one line of a section.
type assignment struct {
	key, value string
	place
	section string
}

type section struct {
	name, parent string
	place
	assignments map[string]assignment // the last of each key
	stray       place                 // the first line that is no assignment
}

// builtInText describes Fairy-Stockfish's own games, so that a section can inherit from them.
//
//go:embed parents.ini
var builtInText string

var builtIn = sync.OnceValue(func() []*section {
	sections, err := readSections("", strings.NewReader(builtInText))
	if err != nil {
		panic(err) // the text is tested
	}
	return sections
})

func readSections(name string, r io.Reader) (sections []*section, _ error) {
	lines := textin.NewLines(name, r)
	for lines.Scan() {
		text, here := strings.TrimSpace(lines.Text()), place{name, lines.Number()}
		key, value, isAssignment := strings.Cut(text, "=")
		switch {
		case here.line > maxLines:
			return nil, lines.Errorf("the file goes over the limit of %d lines", maxLines)
		case text == "" || text[0] == '#' || text[0] == ';':
		case text[0] == '[':
			title, _, closed := strings.Cut(text[1:], "]")
			if !closed {
				return nil, lines.Errorf("the name of a section has no closing ]")
			}
			own, parent, _ := strings.Cut(title, ":")
			sections = append(sections, &section{
				name: strings.TrimSpace(own), parent: strings.TrimSpace(parent),
				place: here, assignments: map[string]assignment{},
			})
		case sections == nil:
		case isAssignment:
			s, key := sections[len(sections)-1], strings.TrimSpace(key)
			s.assignments[key] = assignment{key, strings.TrimSpace(value), here, s.name}
		case sections[len(sections)-1].stray.line == 0:
			sections[len(sections)-1].stray = here
		}
	}
	return sections, lines.Err()
}

func (p place) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", p.file, p.line, fmt.Sprintf(format, args...))
}

// find returns the one section with a name, or nil.
func find(sections []*section, name string) (found *section, _ error) {
	for _, s := range sections {
		if s.name == name && found != nil {
			return nil, s.errorf("[%.60s] is defined twice; the first is on line %d", name, found.line)
		} else if s.name == name {
			found = s
		}
	}
	return found, nil
}

// lineage returns the section with a name, after those that it inherits from.
func lineage(file string, sections []*section, name string) ([]*section, error) {
	s, err := find(sections, name)
	if err != nil {
		return nil, err
	}
	if s == nil {
		return nil, missing(file, sections, name)
	}
	line := []*section{s}
	for s.parent != "" {
		parent, _ := find(builtIn(), s.parent)
		if s.file != "" {
			own, err := find(sections[:slices.Index(sections, s)], s.parent)
			switch {
			case err != nil:
				return nil, err
			case own != nil && parent != nil:
				return nil, s.errorf("the parent %q is both a section and a game of Fairy-Stockfish's own, "+
					"which is the one that it would take; rename the section", s.parent)
			case own != nil:
				parent = own
			}
		}
		switch {
		case parent == nil:
			return nil, s.errorf("the parent %.60q is neither an earlier section nor a game that Spar knows", s.parent)
		case len(line) == maxLayers:
			return nil, s.errorf("more than %d sections inherit from each other", maxLayers)
		}
		s, line = parent, append(line, parent)
	}
	slices.Reverse(line)
	return line, nil
}

func missing(file string, sections []*section, name string) error {
	if sections == nil {
		return fmt.Errorf("%s has no [section], so it is no variants.ini", file)
	}
	var names []string
	for _, s := range sections {
		names = append(names, s.name)
	}
	return fmt.Errorf("%s has no section [%.60s]; the nearest is %.60q", file, name, setting.Nearest(name, names))
}
