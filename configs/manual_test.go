package configs

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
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

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("../docs/*.md")
	link, heading := regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`), regexp.MustCompile(`(?m)^#+ (.*)`)
	anchorOf := func(title string) string {
		return strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(title), ""), " ", "-")
	}
	for _, page := range append(pages, "../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range link.FindAllStringSubmatch(string(text), -1) {
			path := filepath.Join(filepath.Dir(page), cmp.Or(match[1], filepath.Base(page)))
			_, err := os.Stat(path)
			target, _ := os.ReadFile(path)
			isTarget := func(title []string) bool { return anchorOf(title[1]) == match[2] }
			if err != nil || match[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(string(target), -1), isTarget) {
				t.Errorf("%s has the dead link %s", page, match[0])
			}
		}
	}
}
