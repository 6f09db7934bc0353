package safefile

import (
	"os"
	"testing"
)

func TestReplaceAllChangesEveryFileOrNone(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a", "b"} {
		if err := WriteFile(name, []byte("old")); err != nil {
			t.Fatal(err)
		}
	}
	want := func(text string) {
		t.Helper()
		a, _ := os.ReadFile("a")
		b, _ := os.ReadFile("b")
		entries, _ := os.ReadDir(".")
		if string(a) != text || string(b) != text || len(entries) != 2 {
			t.Errorf("got %q and %q among %v, want %q", a, b, entries, text)
		}
	}
	contents := map[string][]byte{"a": []byte("new"), "b": []byte("new"), "c": []byte("new")}
	if ReplaceAll(contents) == nil {
		t.Error("a missing file is no error")
	}
	want("old")
	delete(contents, "c")
	if err := ReplaceAll(contents); err != nil {
		t.Error(err)
	}
	want("new")
}
