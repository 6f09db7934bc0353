package rules

import (
	"fmt"
	"strings"
	"sync"

	"github.com/sparchess/spar/internal/gamefile"
)

// A custom game is one that a game file defines, and that has no code of its own.

// customVariants holds, by ID, the custom games that have been read, so that each
// exists once, and the examples by name too. Nothing in it ever changes or leaves.
var customVariants sync.Map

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
	if former, err := variantOf(gamefile.Load(gamefile.FormerSource(source))); err == nil && former != v {
		gamefile.NoteFormerReading(v.ID(), former.ID())
	}
	return v, nil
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
	v, known := customVariants.Load(rules.Name + idMark + rules.Hash())
	if !known {
		compiled, err := compile(rules)
		if err != nil {
			return nil, err
		}
		v, _ = customVariants.LoadOrStore(compiled.ID(), compiled)
	}
	return v.(*Variant), nil
}

// parseCustomName returns a shipped example by its name, or by its ID a game that has been read.
func parseCustomName(text string) (*Variant, error) {
	name, _, isID := strings.Cut(text, idMark)
	if _, known := customVariants.Load(name); !known && gamefile.IsExample(name) {
		v, err := variantOf(gamefile.Load(name))
		if err != nil {
			return nil, err
		}
		customVariants.Store(name, v)
	}
	if v, known := customVariants.Load(text); known {
		return v.(*Variant), nil
	}
	if isID {
		return nil, fmt.Errorf("%.80q is a game from a file that has not been read, "+
			"or other rules under its name; give that file as the variant", text)
	}
	return nil, nil
}

const idMark = "@"

// ID returns the name of a built-in game, and that of a custom game with the
// hash of its rules, as in "long-rook@5f0c6a1e93b2d847".
func (v *Variant) ID() string {
	if v.game != custom {
		return v.name
	}
	return v.design.custom.id
}

// Definition is what saved work keeps of a custom game, beside its name, so
// that it opens without the game file. It is empty for a built-in game.
type Definition struct {
	Rules     string `json:"rules,omitempty"` // a game file that extends nothing
	RulesHash string `json:"rules_hash,omitempty"`
}

// Definition returns the game's rules, resolved.
func (v *Variant) Definition() Definition {
	if v.game != custom {
		return Definition{}
	}
	return Definition{v.design.custom.rules.Text(), strings.TrimPrefix(v.ID(), v.name+idMark)}
}

// Restore returns the game that was saved with this definition under a name.
func (d Definition) Restore(name string) (*Variant, error) {
	if d.Rules == "" {
		return ParseVariant(name)
	}
	v, err := variantOf(gamefile.Parse("the saved rules", []byte(d.Rules), gamefile.FirstRevision))
	if err == nil && d.RulesHash != "" && v.ID() != name+idMark+d.RulesHash {
		return nil, fmt.Errorf("the saved rules of %.60s do not match their hash, "+
			"so they have been edited or damaged", name)
	}
	return v, err
}
