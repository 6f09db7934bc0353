package units

import (
	"slices"
	"testing"
)

func TestFiguresAreWrittenForPeople(t *testing.T) {
	got := []string{Count(-1234567), Count(999), Percent(0.5634), Rate(63_140), Rate(2.4e6), Seconds(0.04), Seconds(125)}
	if want := []string{"-1,234,567", "999", "56.3%", "63.1k", "2.40M", "40ms", "2m5s"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
