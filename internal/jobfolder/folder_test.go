package jobfolder

import (
	"errors"
	"strings"
	"testing"
)

type settings struct {
	Seed   uint64 `json:"seed"`
	Games  int    `json:"games"`
	Search struct {
		Note string `json:"note,omitempty"`
	} `json:"search"`
}

func TestCompare(t *testing.T) {
	saved := settings{Seed: 1<<63 + 1, Games: 10}
	for want, change := range map[string]func(*settings){
		"": func(s *settings) { s.Games = 20 },
		"seed = 9223372036854775809, not 9223372036854775810": func(s *settings) { s.Seed++ },
		`search.note = (unset), not "x"`:                      func(s *settings) { s.Search.Note = "x" },
	} {
		wanted := saved
		change(&wanted)
		err := (&Folder{Resumed: true}).Compare(saved, wanted, "games")
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEachBuildThatPlaysDifferentlyIsRecordedWithAWarning(t *testing.T) {
	dir := t.TempDir()
	for i, step := range []struct {
		build   Build
		warning string
		builds  int
	}{
		{Build{Signature: "a"}, "", 1},
		{Build{Version: "v2", Signature: "a"}, "", 1},
		{Build{Signature: "b"}, "this spar (b) plays differently from the one before (a)", 2},
	} {
		f, err := Study.Open(dir, nil)
		if err != nil {
			t.Fatal(err)
		}
		warned := ""
		err = errors.Join(f.Record(step.build, func(message string) { warned = message }), f.Save(settings{}))
		f.Close()
		builds, _ := Builds(dir)
		if err != nil || len(builds) != step.builds || (warned == "") != (step.warning == "") || !strings.Contains(warned, step.warning) {
			t.Errorf("step %d: error %v, warning %q, builds %v", i, err, warned, builds)
		}
	}
}

func TestNoJobBeginsInAnothersFolder(t *testing.T) {
	for _, first := range kinds {
		f, err := first.Open(t.TempDir(), nil)
		if err != nil {
			t.Fatal(err)
		}
		if err := f.Save(settings{Seed: 7}); err != nil {
			t.Fatal(err)
		}
		f.Close()
		for _, second := range kinds {
			var saved settings
			again, err := second.Open(f.Dir, &saved)
			if (err == nil) != (first == second) {
				t.Fatalf("a %s after a %s: %v", second.name, first.name, err)
			}
			if err == nil {
				if again.Close(); again.Seed(nil, saved.Seed) != 7 {
					t.Errorf("a %s lost its seed", first.name)
				}
			}
		}
	}
}
