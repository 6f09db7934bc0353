package gamefile

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparchess/spar/configs/games"
	"github.com/sparchess/spar/internal/tomlfile"
)

// maxLayers is the longest chain of files that extend each other.
const maxLayers = 16

// options holds what each option of a built-in game changes in its file.
var options = map[string]string{
	"princes+doublestep": `pieces.pawn.moves = ["fF", { move = "fW", from = "5-9" }, { move = "fmnD", from = "3" }]`,
	"princes+shortboat":  `pieces.boat.moves = "[F-R]"`,
	"princes+sixpoint": `endings.lead = { wins = 6, name = "sixpoint", ` +
		`points = { pawn = 1, cannon = 2, knight = 2, boat = 3, chariot = 6 } }`,
}

// IsPath reports whether a game is named by the path of its file.
func IsPath(source string) bool {
	return strings.EqualFold(filepath.Ext(strings.TrimSuffix(source, firstRevisionMark)), ".toml")
}

// shipped lists the games whose files ship.
func shipped() []string {
	names, _ := fs.Glob(games.Files, "*.toml") // only a bad pattern fails
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".toml")
	}
	return names
}

// builtIn lists the shipped games that also have their own code.
var builtIn = []string{"chess", "princes", "quangtrung"}

// Examples lists the other shipped games.
func Examples() []string {
	return slices.DeleteFunc(shipped(), func(name string) bool { return slices.Contains(builtIn, name) })
}

// IsExample reports whether a name is one of the [Examples].
func IsExample(name string) bool { return slices.Contains(Examples(), name) }

// Parent returns the source of the game that a custom game extends, or "" if there is none.
func Parent(source string) (string, error) {
	if !IsPath(source) && !IsExample(strings.ToLower(source)) {
		return "", nil
	}
	game, err := Load(source)
	if err != nil {
		return "", err
	}
	if game.Revision == FirstRevision {
		return FormerSource(game.Parent), nil
	}
	return game.Parent, nil
}

// Load reads the file at a path, or that of a shipped game, which may have options.
func Load(source string) (*Game, error) {
	l := newLoader(LatestRevision)
	source, marked := strings.CutSuffix(source, firstRevisionMark)
	if marked {
		l.revision = FirstRevision
	}
	if err := l.open(source); err != nil {
		return nil, err
	}
	return l.game()
}

// Parse reads a file that extends no other path. Errors call it name. The revision
// holds unless the file names its own.
func Parse(name string, data []byte, revision Revision) (*Game, error) {
	layer, err := tomlfile.Parse(name, data)
	if err != nil {
		return nil, err
	}
	l := newLoader(revision)
	if err := l.add(layer, ""); err != nil {
		return nil, err
	}
	return l.game()
}

// layers are the files of a game, each extending the one before.
type layers []*tomlfile.File

// Fault returns an error about a dotted key, in words that read on from it.
func (l layers) Fault(key, format string, args ...any) error {
	return l.errorf(key, "%s %s", label(key), fmt.Sprintf(format, args...))
}

// errorf returns an error at the line that set a dotted key, or else at the table around it.
func (l layers) errorf(key, format string, args ...any) error {
	parts := strings.Split(key, ".")
	// Keys are replaced whole at this depth, so the file that has the outer one is to blame.
	depth := map[string]int{"pieces": 3, "endings": 2, "castling": 2, "hands": 2, "captures": 2}[parts[0]]
	for n := min(max(depth, 1), len(parts)); n > 0; n-- {
		for _, layer := range slices.Backward(l) {
			if !layer.Has(strings.Join(parts[:n], ".")) {
				continue
			}
			if last := l[len(l)-1]; layer != last {
				inherited := layer.Errorf(key, format, args...)
				return last.Errorf("extends", "this file does not fit what it extends: %v", inherited)
			}
			return layer.Errorf(key, format, args...)
		}
	}
	return l[len(l)-1].Errorf(key, format, args...)
}

// table is a TOML table as decoded, with its keys in lower case.
type table = map[string]any

// loader lays files over each other.
type loader struct {
	layers
	keys     table
	opened   []fs.FileInfo
	parent   string
	revision Revision // unless a file names one
	// formers holds, by piece, the moves for which its value was given, if it has others since.
	formers map[string]any
}

func newLoader(revision Revision) *loader {
	return &loader{revision: revision, formers: map[string]any{}}
}

func (l *loader) open(source string) error {
	if !IsPath(source) {
		return l.openShipped(source)
	}
	info, err := os.Stat(source)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", source, errors.Unwrap(err))
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not an ordinary file", source)
	case slices.ContainsFunc(l.opened, func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }):
		return fmt.Errorf("%s extends itself, in a loop", source)
	case len(l.opened) == maxLayers:
		return fmt.Errorf("more than %d files extend each other", maxLayers)
	}
	l.opened = append(l.opened, info)
	layer, err := tomlfile.Read(source)
	if err != nil {
		return err
	}
	return l.add(layer, filepath.Dir(source))
}

func (l *loader) openShipped(name string) error {
	parts := strings.Split(strings.ToLower(strings.TrimSpace(name)), "+")
	data, err := games.Files.ReadFile(parts[0] + ".toml")
	if err != nil {
		names := strings.Join(shipped(), ", ")
		return fmt.Errorf("%.60q is neither a path that ends in .toml nor one of %s", name, names)
	}
	layer, err := tomlfile.Parse("the game "+parts[0], data)
	if err != nil {
		return err
	}
	if err := l.add(layer, ""); err != nil {
		return err
	}
	chosen := slices.Sorted(slices.Values(parts[1:]))
	for _, option := range slices.Compact(chosen) {
		if err := l.addOption(parts[0], option); err != nil {
			return err
		}
	}
	return nil
}

// addOption lays an option of a built-in game over that game's keys.
func (l *loader) addOption(game, option string) error {
	text, ok := options[game+"+"+option]
	if !ok {
		return fmt.Errorf("a game file cannot have the option %.60q of %s", option, game)
	}
	layer, err := tomlfile.Parse("the option +"+option, []byte(text))
	if err != nil {
		return err
	}
	var keys table
	if err := layer.Decode(&keys); err != nil {
		return err
	}
	l.layers = append(l.layers, layer)
	overlay(l.keys, keys, "")
	return nil
}

// add lays a file over what it extends. With no dir, it may extend only a shipped game.
func (l *loader) add(layer *tomlfile.File, dir string) error {
	var keys table
	if err := layer.Decode(&keys); err != nil {
		return err
	}
	lowerKeys(keys)
	r := reader{layers: layers{layer}, revision: l.revision}
	top := value{&r, "", keys}
	if !top.at("format").isSet() {
		return layer.Errorf("format", "not a game file: it has no line format = %d", Format)
	}
	if format := top.at("format").number(1, 1<<30); format > Format {
		return layer.Errorf("format", "game format %d is newer than this Spar, which reads format %d; upgrade Spar",
			format, Format)
	}
	if top.at("variant").isSet() {
		return layer.Errorf("variant", "not a game file: with the key variant, it looks like weights or a config")
	}
	switch revision := Revision(top.at("revision").number(1, 1<<30)); {
	case revision > LatestRevision:
		return layer.Errorf("revision", "revision %d is newer than this Spar, which reads up to %d; upgrade Spar",
			revision, LatestRevision)
	case revision > 0:
		r.revision = revision
	}
	top.only("format", "revision", "name", "extends", "remove", "title", "sides", "start", "symmetry", "river",
		"castling", "hands", "captures", "check", "royals_face", "dead_ends", "pieces", "endings")
	top.at("name").required()
	parent, removed := top.at("extends").text(), top.at("remove").list()
	if r.err != nil {
		return r.err
	}

	if IsPath(parent) && dir == "" {
		return layer.Errorf("extends", "extends: these rules are in no file, so they cannot name a path")
	} else if IsPath(parent) && !filepath.IsAbs(parent) {
		parent = filepath.Join(dir, parent)
	}
	l.keys = (table{})
	if parent != "" {
		if err := l.open(parent); err != nil {
			return layer.Errorf("extends", "extends: %v", err)
		}
	}
	delete(l.keys, "title") // it would pass the game off as its parent
	for _, name := range removed {
		if !l.remove(strings.ToLower(name.text())) {
			name.fail("names %.60q, which is no piece of the game that this one extends", name.text())
		}
	}
	l.layers, l.parent = append(l.layers, layer), parent
	l.noteNewMoves(top.at("pieces"))
	overlay(l.keys, keys, "")
	return r.err
}

// noteNewMoves notes the pieces to which a file gives moves, and no value to go with them.
func (l *loader) noteNewMoves(pieces value) {
	inherited, _ := l.keys["pieces"].(table)
	for _, name := range pieces.names() {
		old, _ := inherited[name].(table)
		switch piece := pieces.at(name); {
		case piece.at("value").isSet() || old["value"] == nil:
			delete(l.formers, name)
		case piece.at("moves").isSet() && l.formers[name] == nil:
			l.formers[name] = old["moves"]
		}
	}
}

// remove takes a piece out of the game so far, and out of the lists that name it.
func (l *loader) remove(name string) bool {
	inner := func(outer any, key string) table {
		t, _ := outer.(table)
		t, _ = t[key].(table)
		return t
	}
	isName := func(item any) bool { text, _ := item.(string); return strings.EqualFold(text, name) }
	pieces := inner(l.keys, "pieces")
	_, found := pieces[name]
	delete(pieces, name)
	delete(inner(inner(inner(l.keys, "endings"), "lead"), "points"), name)
	castling, endings := inner(l.keys, "castling"), inner(l.keys, "endings")
	if isName(l.keys["castling"]) || isName(castling["with"]) || isName(castling["by"]) {
		delete(l.keys, "castling")
	}
	unlist := func(t table, key string) {
		if names, isList := t[key].([]any); isList {
			t[key] = slices.DeleteFunc(names, isName)
		}
	}
	unlist(castling, "with")
	unlist(inner(l.keys, "captures"), "spares")
	unlist(endings, "progress")
	unlist(inner(endings, "extinction"), "pieces")
	unlist(inner(endings, "goal"), "piece")
	for _, piece := range pieces {
		keys, _ := piece.(table)
		for _, promotes := range (value{item: keys["promotes"]}).list() {
			promotion, _ := promotes.item.(table)
			unlist(promotion, "to")
		}
	}
	return found
}

// overlay sets keys in base. The tables at the top of a file, and each piece, are set key by key.
func overlay(base, keys table, within string) {
	for key, item := range keys {
		old, wasTable := base[key].(table)
		inner, isTable := item.(table)
		switch {
		case wasTable && isTable && within == "":
			overlay(old, inner, key)
		case wasTable && isTable && within == "pieces":
			maps.Copy(old, inner)
		default:
			base[key] = item
		}
	}
}

func lowerKeys(item any) {
	switch item := item.(type) {
	case []any:
		for _, element := range item {
			lowerKeys(element)
		}
	case table:
		for key, inner := range maps.Clone(item) {
			lowerKeys(inner)
			delete(item, key)
			overlay(item, table{strings.ToLower(key): inner}, "")
		}
	}
}
