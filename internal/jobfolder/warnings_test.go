package jobfolder

import (
	"fmt"
	"slices"
	"testing"
)

func wantKept(t *testing.T, dir string, want ...string) {
	t.Helper()
	got, err := ReadWarnings(dir)
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("kept %q (%v), want %q", got, err, want)
	}
}

func keepIn(t *testing.T, w *Warnings, dir string) {
	t.Helper()
	if err := w.KeepIn(dir); err != nil {
		t.Fatal(err)
	}
}

func TestWarningsAreToldOnceAndOutliveTheirRun(t *testing.T) {
	dir := t.TempDir()
	var told []string
	first := NewWarnings(func(text string) { told = append(told, text) }, "other weights")
	first.Add("skipped an opening")
	first.Add("skipped an opening")
	first.Add("")
	wantKept(t, dir)
	keepIn(t, first, dir)
	first.Set("forfeits", "1 forfeit")
	first.Set("data", "too little data")
	if want := []string{"skipped an opening", "1 forfeit", "too little data"}; !slices.Equal(told, want) {
		t.Errorf("told %q, want %q", told, want)
	}
	wantKept(t, dir, "other weights", "skipped an opening", "1 forfeit", "too little data")

	second := NewWarnings(nil, "other weights")
	second.Set("data", "")
	keepIn(t, second, dir)
	second.Set("forfeits", "2 forfeits")
	wantKept(t, dir, "other weights", "skipped an opening", "2 forfeits")
}

func TestAFloodOfWarningsLeavesRoomForTheirSum(t *testing.T) {
	dir := t.TempDir()
	w := NewWarnings(nil)
	for game := range 3 * mostWarnings {
		w.Add(fmt.Sprintf("game %d was forfeited", game))
	}
	keepIn(t, w, dir)
	w.Set("forfeits", "300 forfeits")
	got, err := ReadWarnings(dir)
	if err != nil || len(got) != mostWarnings+2 || got[mostWarnings] != "300 forfeits" {
		t.Errorf("kept %d warnings (%v), ending in %q", len(got), err, got[len(got)-2:])
	}
}

func TestANewJobForgetsTheWarningsOfADeletedOne(t *testing.T) {
	dir := t.TempDir()
	keepIn(t, NewWarnings(nil, "old"), dir)
	folder, err := Tournament.Open(dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer folder.Close()
	wantKept(t, dir)
}
