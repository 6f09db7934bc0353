package tomlfile

import (
	"encoding"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/sparchess/spar/internal/setting"
)

// maxWordLength bounds the text that is quoted back.
const maxWordLength = 60

// unknownKey explains a key that shape has no field for.
func unknownKey(shape reflect.Type, key []string) string {
	table, depth := descend(shape, key)
	if depth == len(key) {
		return fmt.Sprintf("unknown key %.*q", maxWordLength, strings.Join(key, "."))
	}
	word := key[depth]
	message := fmt.Sprintf("unknown key %.*q", maxWordLength, word)
	if depth > 0 {
		message += fmt.Sprintf(" in [%s]", strings.Join(key[:depth], "."))
	}
	homes := homesOf(table, key[:depth], word) // the writer most likely meant a table within this one
	if len(homes) == 0 {
		homes = homesOf(shape, nil, word)
	}
	if len(homes) > 0 {
		return message + "; it belongs " + strings.Join(homes, " or ")
	}
	if nearest := setting.Nearest(word, slices.Sorted(maps.Keys(fields(table)))); nearest != "" {
		return fmt.Sprintf("%s; the nearest valid key is %q", message, nearest)
	}
	return message
}

// homesOf lists the places, at or below the table with the given path, where word is a key.
func homesOf(shape reflect.Type, path []string, word string) (homes []string) {
	keys := fields(shape)
	switch _, here := keys[word]; {
	case here && len(path) == 0:
		return []string{"at the top level"}
	case here:
		return []string{"in [" + strings.Join(path, ".") + "]"}
	}
	for _, table := range slices.Sorted(maps.Keys(keys)) {
		homes = append(homes, homesOf(keys[table], append(slices.Clip(path), table), word)...)
	}
	return homes
}

// badValue explains why the value of key does not fit its field.
func badValue(shape reflect.Type, key []string, cause string) string {
	if len(key) == 0 {
		return cause
	}
	field, depth := descend(shape, key)
	name := strings.Join(key[:depth], ".")
	switch {
	case strings.HasPrefix(cause, "cannot decode TOML"), strings.HasPrefix(cause, "cannot store"):
		return fmt.Sprintf("%s must be %s", name, describe(field))
	case strings.HasPrefix(cause, "negative integer"):
		return name + " must not be negative"
	case strings.Contains(cause, "cannot be stored"):
		return name + " is too large"
	default:
		return name + ": " + cause
	}
}

// describe names a type as the file's author sees it.
func describe(t reflect.Type) string {
	zero := reflect.Zero(t)
	switch {
	case t.Kind() == reflect.Pointer:
		return describe(t.Elem())
	case t.Kind() == reflect.String, reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return "text in quotes"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case zero.CanInt(), zero.CanUint():
		return "a whole number"
	case zero.CanFloat():
		return "a number"
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		return "a list in brackets, each item " + describe(t.Elem())
	default:
		return "a table"
	}
}

// descend follows key through shape as far as it goes, and returns the type
// there and the number of parts that it followed.
func descend(shape reflect.Type, key []string) (reflect.Type, int) {
	for depth, part := range key {
		if table := element(shape); table.Kind() == reflect.Map {
			shape = table.Elem()
			continue
		}
		next, ok := fields(shape)[strings.ToLower(part)]
		if !ok {
			return shape, depth
		}
		shape = next
	}
	return shape, len(key)
}

// fields returns the keys of a struct, with those of the structs it embeds.
func fields(shape reflect.Type) map[string]reflect.Type {
	keys := map[string]reflect.Type{}
	shape = element(shape)
	if shape.Kind() != reflect.Struct {
		return keys
	}
	for field := range shape.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
		switch {
		case name == "" && field.Anonymous:
			maps.Copy(keys, fields(field.Type))
		case name == "-" || !field.IsExported():
		case name == "":
			keys[strings.ToLower(field.Name)] = field.Type
		default:
			keys[name] = field.Type
		}
	}
	return keys
}

// element looks through pointers and arrays of tables.
func element(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	return t
}
