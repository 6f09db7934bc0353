package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"strings"
)

// writeJSON writes result as one line of JSON, with null for NaN and infinity.
func writeJSON(w io.Writer, result any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(finite(reflect.ValueOf(result)))
}

// finite returns v for encoding. Only the parts that hold a number which JSON
// cannot express are rebuilt, with nil in its place.
func finite(v reflect.Value) any {
	if !v.IsValid() {
		return nil
	}
	if _, err := json.Marshal(v.Interface()); !errors.As(err, new(*json.UnsupportedValueError)) {
		return v.Interface()
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return finite(v.Elem())
	case reflect.Slice, reflect.Array:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = finite(v.Index(i))
		}
		return list
	case reflect.Map:
		object := map[string]any{}
		for key, value := range v.Seq2() {
			object[fmt.Sprint(key)] = finite(value)
		}
		return object
	case reflect.Struct:
		return finiteFields(v)
	default:
		return nil
	}
}

// finiteFields returns a struct's fields under their JSON names.
func finiteFields(v reflect.Value) map[string]any {
	object, promoted := map[string]any{}, map[string]any{}
	for field, value := range v.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous && name == "" && reflect.Indirect(value).Kind() == reflect.Struct:
			maps.Copy(promoted, finiteFields(reflect.Indirect(value)))
		case !field.IsExported(), name == "-", strings.Contains(options, "omit") && value.IsZero():
		case name == "":
			object[field.Name] = finite(value)
		default:
			object[name] = finite(value)
		}
	}
	maps.Copy(promoted, object)
	return promoted
}
