// Package gameinfo answers what package rules does not: which game another program's
// name means, and what a game's file says beyond [rules.Info].
package gameinfo

import (
	"strings"
	"sync"
	"unicode"

	"github.com/sparchess/spar/internal/gamefile"
	"github.com/sparchess/spar/rules"
)

// aliases are other programs' names for Spar's games, by their keys. It is never modified.
var aliases = map[string]string{
	"standard": "chess", "normal": "chess", "orthodox": "chess", "classical": "chess", "fromposition": "chess",
	"960": "chess+960", "wildfr": "chess+960", "freestyle": "chess+960",
	"koth": "kingofthehill", "zh": "crazyhouse", "mini": "minishogi", "chinese": "xiangqi",
}

// shipped lists the games that ship as files. They are read but not compiled, which takes far longer.
var shipped = sync.OnceValue(func() (games []*gamefile.Game) {
	for _, name := range gamefile.Examples() {
		if game, err := gamefile.Load(name); err == nil {
			games = append(games, game)
		}
	}
	return games
})

// Named is [rules.ParseVariant] that also knows titles and other programs' names, however
// they are spelled: "Three-check", "Racing Kings". Own, which may be nil, wins where names clash.
func Named(name string, own *rules.Variant) (*rules.Variant, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	if own != nil && name == own.String() {
		return own, nil
	}
	variant, err := rules.ParseVariant(name)
	if err == nil {
		return variant, nil
	}
	if titled := titled(keyOf(name), own); titled != nil {
		return titled, nil
	}
	return nil, err
}

func titled(key string, own *rules.Variant) *rules.Variant {
	if name, isAlias := aliases[key]; isAlias {
		variant, _ := Named(name, own) // it ships
		return variant
	}
	bears := func(v *rules.Variant) bool { return key == keyOf(v.Info().Title) || key == keyOf(v.String()) }
	if own != nil && bears(own) {
		return own
	}
	if variant, err := rules.ParseVariant(key); err == nil {
		return variant
	}
	for _, variant := range rules.Variants() {
		if bears(variant) {
			return variant
		}
	}
	for _, game := range shipped() {
		if key == keyOf(game.Title) {
			variant, _ := rules.ParseVariant(game.Name) // it ships
			return variant
		}
	}
	return nil
}

// keyOf reduces a title to what all its spellings share: "los alamos chess" is "losalamos".
func keyOf(title string) string {
	key := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, strings.TrimPrefix(strings.ToLower(title), "the "))
	if key == "chess" {
		return key
	}
	return strings.TrimSuffix(key, "chess")
}

// Shipped returns the names of the games that ship as files, and whose boards pass a test.
func Shipped(fits func(files, ranks int) bool) (names []string) {
	for _, game := range shipped() {
		if fits(game.Files, game.Ranks) {
			names = append(names, game.Name)
		}
	}
	return names
}
