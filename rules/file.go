package rules

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sparchess/spar/rules/internal/gamefile"
)

// fileVariants holds, by ID, the games that have been read from files, so that each
// exists once, and the examples by name too. Nothing in it ever changes or leaves.
var fileVariants sync.Map

// formerReadings holds the pairs of games that one file defines by the first revision and by the latest.
var formerReadings sync.Map

// LoadVariant is [ParseVariant] for what a user types: a source that ends in .toml
// is the path of a game file. An error in a file names its line.
func LoadVariant(source string) (*Variant, error) {
	if !gamefile.IsPath(source) {
		return ParseVariant(source)
	}
	v, err := variantOf(gamefile.Load(source))
	if err != nil {
		return nil, err
	}
	// PGN and CSV hold only an ID, which must be known even if it is of the file's former meaning.
	if former, err := variantOf(gamefile.Load(FormerSource(source))); err == nil && former != v {
		formerReadings.Store([2]*Variant{former, v}, true)
	}
	return v, nil
}

// FormerSource returns the source for what a game file meant in the first revision of
// the notation. Any other source it returns as it is.
func FormerSource(source string) string {
	if !gamefile.IsPath(source) || strings.HasSuffix(source, gamefile.FirstRevisionMark) {
		return source
	}
	return source + gamefile.FirstRevisionMark
}

// WasReadAs reports whether v comes from a file that used to mean another game, the former one.
// Work that was saved under that game keeps it.
func (v *Variant) WasReadAs(former *Variant) bool {
	_, found := formerReadings.Load([2]*Variant{former, v})
	return found
}

// LoadParent returns the game that the file at a source extends, or nil if it extends none.
func LoadParent(source string) (*Variant, error) {
	if !gamefile.IsPath(source) && !isShippedExample(strings.ToLower(source)) {
		return nil, nil
	}
	rules, err := gamefile.Load(source)
	if err != nil || rules.Parent == "" {
		return nil, err
	}
	if rules.Revision == gamefile.FirstRevision {
		return LoadVariant(FormerSource(rules.Parent))
	}
	return LoadVariant(rules.Parent)
}

// ParseRules returns the game that the text of a game file defines. The text may
// extend a shipped game, and no path. Errors call it name. The exact text of a
// [Definition] gives the game that it was saved from.
func ParseRules(name string, text []byte) (*Variant, error) {
	saved, err := gamefile.Parse(name, text, gamefile.FirstRevision)
	if err == nil && saved.Text() == string(text) {
		return variantOf(saved, nil)
	}
	return variantOf(gamefile.Parse(name, text, gamefile.LatestRevision))
}

func variantOf(rules *gamefile.Game, err error) (*Variant, error) {
	if err != nil {
		return nil, err
	}
	if builtIn, _ := parseBuiltIn(rules.Name); builtIn != nil {
		return nil, rules.Fault("name", "is %q, which a built-in game has; choose another", rules.Name)
	}
	v, known := fileVariants.Load(rules.Name + idMark + rules.Hash())
	if !known {
		compiled, err := compile(rules)
		if err != nil {
			return nil, err
		}
		v, _ = fileVariants.LoadOrStore(compiled.ID(), compiled)
	}
	return v.(*Variant), nil
}

// Examples lists the names of the games, other than the built-in ones, whose files ship.
func Examples() (names []string) {
	for _, name := range gamefile.Shipped() {
		if builtIn, _ := parseBuiltIn(name); builtIn == nil {
			names = append(names, name)
		}
	}
	return names
}

func isShippedExample(name string) bool { return slices.Contains(Examples(), name) }

// parseFileName returns a shipped example by its name, or by its ID a game that has been read.
func parseFileName(text string) (*Variant, error) {
	name, _, isID := strings.Cut(text, idMark)
	if _, known := fileVariants.Load(name); !known && isShippedExample(name) {
		v, err := variantOf(gamefile.Load(name))
		if err != nil {
			return nil, err
		}
		fileVariants.Store(name, v)
	}
	if v, known := fileVariants.Load(text); known {
		return v.(*Variant), nil
	}
	if isID {
		return nil, fmt.Errorf("%.80q is a game from a file that has not been read, or other rules under its name; give that file as the variant", text)
	}
	return nil, nil
}

const idMark = "@"

// ID returns the name of a built-in game, and that of a game from a file with the
// hash of its rules, as in "long-rook@5f0c6a1e93b2d847".
func (v *Variant) ID() string {
	if v.game != fromFile {
		return v.name
	}
	return v.design.file.id
}

// IsBuiltIn reports whether the game has its own code, and so needs no file.
func (v *Variant) IsBuiltIn() bool { return v.game != fromFile }

// Definition is what saved work keeps of a game from a file, beside its name, so
// that it opens without that file. It is empty for a built-in game.
type Definition struct {
	Rules     string `json:"rules,omitempty"` // a game file that extends nothing
	RulesHash string `json:"rules_hash,omitempty"`
}

// Definition returns the game's rules, resolved.
func (v *Variant) Definition() Definition {
	if v.game != fromFile {
		return Definition{}
	}
	return Definition{v.design.file.rules.Text(), strings.TrimPrefix(v.ID(), v.name+idMark)}
}

// Restore returns the game that was saved with this definition under a name.
func (d Definition) Restore(name string) (*Variant, error) {
	if d.Rules == "" {
		return ParseVariant(name)
	}
	v, err := variantOf(gamefile.Parse("the saved rules", []byte(d.Rules), gamefile.FirstRevision))
	if err == nil && d.RulesHash != "" && v.ID() != name+idMark+d.RulesHash {
		return nil, fmt.Errorf("the saved rules of %.60s do not match their hash, so they have been edited or damaged", name)
	}
	return v, err
}
