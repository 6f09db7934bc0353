package page

import (
	"slices"
	"testing"
)

func TestWarningsShowOnceAndWithoutTheirFolders(t *testing.T) {
	p := new(Page)
	p.headline("Elo", "+1", "", "2 games were forfeited")
	p.warn([]string{
		"2 games were forfeited",
		"skipped /home/ada/books/a.epd:3: 8/8/8 w, and (C:\\books\\b.epd), 1/2-1/2",
		"generation 1: too little data",
		"generation 1: too little data",
	})
	want := []string{"skipped a.epd:3: 8/8/8 w, and (b.epd), 1/2-1/2", "generation 1: too little data"}
	if !slices.Equal(p.Warnings, want) {
		t.Errorf("got %q, want %q", p.Warnings, want)
	}
}
