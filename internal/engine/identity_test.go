package engine

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// enter writes files into a new folder, and identifies the engine that a spec describes there.
func enter(t *testing.T, text string, files map[string]string) Identity {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "program"), []byte("#!/bin/sh\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	spec, err := ParseSpec(strings.ReplaceAll(text, "DIR", dir), "dir="+dir+",cmd=program")
	if err != nil {
		t.Fatal(err)
	}
	spec.Pin(t.Context())
	return spec.Identity()
}

func TestAnIdentityHoldsEveryFileButLogs(t *testing.T) {
	files := map[string]string{"a": "1", "b": "2", "a.log": "3", "e.py": "4"}
	for text, want := range map[string][]string{
		"arg=a,option.EvalFile=b":                            {"a", "b"},
		"arg=--net=a,option.Catalog=b":                       {"a", "b"},
		"option.Nets=a" + string(os.PathListSeparator) + "b": {"a", "b"},
		"arg=-c,arg=run-it a 2> b":                           {"a"},
		"arg=--log,arg=a,arg=--logfile=b":                    nil,
		"arg=--no-log,arg=e.py":                              {"e.py"},
		"option.Debug Log File=a,option.WriteLogTo=b":        nil,
		"arg=a.log,option.LogisticNet=b":                     {"b"},
	} {
		if got := slices.Sorted(maps.Keys(enter(t, text, files).Files)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestAPlayerIsWhatPlaysAndNotItsNameOrPlace(t *testing.T) {
	const spec = "arg=DIR/e.py,option.Net=n,option.Hash=8"
	files := map[string]string{"e.py": "1", "n": "2", "m": "2"}
	want := enter(t, spec, files).Player()
	if got := enter(t, "name=x,nodes=5,arg=e.py,option.hash=8,option.Net=DIR/m", files).Player(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, other := range []Identity{
		enter(t, spec, map[string]string{"e.py": "3", "n": "2"}),
		enter(t, spec, map[string]string{"e.py": "1", "n": "3"}),
		enter(t, spec+"0", files),
		enter(t, spec+",arg=-v", files),
		enter(t, spec+",option.Long="+strings.Repeat("x", 300), files),
	} {
		if got := other.Player(); got == want || len(got) > 220 {
			t.Errorf("%+v is %q", other, got)
		}
	}
}

func TestAWrapperScriptHidesNoChange(t *testing.T) {
	for _, line := range []string{"exec ./real", `"$(dirname "$0")/real" "$@" 2>> calls`, "exec real --uci"} {
		dir := t.TempDir()
		t.Setenv("PATH", dir)
		write := func(name, text string) {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		write("run", "#!/bin/sh\n"+line+"\n")
		write("real", "one")
		first := Spec{Command: []string{filepath.Join(dir, "run")}}
		second := first
		first.Pin(t.Context())
		write("calls", "1")
		if err := first.pins.check(t.Context()); err != nil {
			t.Errorf("%s: %v", line, err)
		}
		write("real", "two")
		second.Pin(t.Context())
		if err := first.pins.check(t.Context()); err == nil || first.Identity().Player() == second.Identity().Player() {
			t.Errorf("%s: the change gave %v, and the player is %s", line, err, second.Identity().Player())
		}
	}
}

func TestABuildFileNamesItsInputs(t *testing.T) {
	const makefile = "NET ?= /nets/a.nnue\nFLAGS = -DBOOK=\\\"/books/b\\\" $(DIR)/c\nall:\n\tdate > /tmp/stamp >> '/tmp/count'\n"
	var got []string
	for _, match := range absolutePath.FindAllStringSubmatch(makefile, -1) {
		got = append(got, match[1])
	}
	if want := []string{"/nets/a.nnue", "/books/b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
