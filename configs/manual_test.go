package configs

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sparchess/spar/search"
)

// defaultsByKey returns the default of every key under a table, by its dotted name.
func defaultsByKey(table reflect.Value, prefix string) map[string]reflect.Value {
	keys := map[string]reflect.Value{}
	for field, value := range table.Fields() {
		switch name := field.Tag.Get("toml"); {
		case field.Anonymous:
			maps.Copy(keys, defaultsByKey(value, prefix))
		case name == "" || name == "-" || value.Kind() == reflect.Map:
		case value.Kind() == reflect.Struct:
			maps.Copy(keys, defaultsByKey(value, prefix+name+"."))
		default:
			keys[prefix+name] = value
		}
	}
	return keys
}

func TestManualHasEveryKeyAndNoOther(t *testing.T) {
	page, err := os.ReadFile("../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	keys := defaultsByKey(reflect.ValueOf(Default()), "")
	for _, param := range search.Params() {
		keys["search."+param.Name] = reflect.ValueOf(0)
	}

	var tables []string
	quoted, undocumented := regexp.MustCompile("`\\[?([a-z0-9_.]+)\\]?`"), maps.Clone(keys)
	for line := range strings.Lines(string(page)) {
		if strings.HasPrefix(line, "## ") {
			tables = nil
			for _, name := range quoted.FindAllStringSubmatch(line, -1) {
				tables = append(tables, name[1]+".")
			}
			if tables == nil {
				tables = []string{""}
			}
		}
		if !strings.HasPrefix(line, "| `") {
			continue
		}
		cells := strings.Split(line, "|")
		defaults := strings.Split(strings.TrimSpace(cells[2]), ", ")
		for i, name := range quoted.FindAllStringSubmatch(cells[1], -1) {
			stated := defaults[min(i, len(defaults)-1)]
			for _, table := range tables {
				value, known := keys[table+name[1]]
				if _, err := strconv.ParseFloat(stated, 64); !known {
					t.Errorf("the manual has %s%s, which is no key", table, name[1])
				} else if err == nil && !value.IsZero() && fmt.Sprint(value) != stated {
					t.Errorf("%s%s is %v by default, not %s", table, name[1], value, stated)
				}
				delete(undocumented, table+name[1])
			}
		}
	}
	if len(undocumented) > 0 {
		t.Errorf("docs/configuration.md lacks %v", slices.Sorted(maps.Keys(undocumented)))
	}
}
