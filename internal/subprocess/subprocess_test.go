package subprocess

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestOnlyQuotesAreSpecialInACommand(t *testing.T) {
	got, err := Split(`make  'A=b c' C:\x"y z" $HOME ''`)
	if want := []string{"make", "A=b c", `C:\xy z`, "$HOME", ""}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := Split(`make 'open`); err == nil {
		t.Errorf("an open quote gave %q", got)
	}
}

func TestAProgramIsLookedForInItsFolderFirst(t *testing.T) {
	own, installed := t.TempDir(), t.TempDir()
	t.Setenv("PATH", installed)
	for _, path := range []string{own + "/both.exe", installed + "/both.exe", installed + "/other.exe"} {
		if err := os.WriteFile(path, nil, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for name, dir := range map[string]string{"both.exe": own, "other.exe": installed} {
		if got, err := Find(own, name); err != nil || got != filepath.Join(dir, name) {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}
