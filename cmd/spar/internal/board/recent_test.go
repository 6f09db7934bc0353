package board

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sparchess/spar/cmd/spar/internal/play"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

func keepText(t *testing.T, s recentGames, lastID, text string) string {
	t.Helper()
	id, err := s.keep(t.Context(), openGame{ID: lastID, Record: *readText(t, "board=chess", text).Record})
	if err != nil {
		t.Fatal(err)
	}
	return id
}

func TestAFrozenRecentGameOpensAndIsKeptAlike(t *testing.T) {
	const id = "0123456789abcdef.pgn"
	frozen, fresh := recentGames{filepath.Join("testdata", "recent")}, recentGames{t.TempDir()}
	game, err := frozen.reopen(t.Context(), id)
	if r := game.Record; err != nil || len(r.Nodes) != 4 || r.Last != 2 || !r.Nodes[2].Given || game.Seating != (playMode{play.Players{0, 4}, true, true}) {
		t.Fatalf("got %+v, %v", game, err)
	}
	again, err := fresh.keep(t.Context(), game)
	want, _ := os.ReadFile(filepath.Join(frozen.dir, id))
	got, _ := os.ReadFile(filepath.Join(fresh.dir, again))
	if err != nil || oneLine(string(got)) != oneLine(string(want)) {
		t.Errorf("got %v:\n%s", err, got)
	}
}

func TestTwoTabsOfOneGameBothKeepTheirMoves(t *testing.T) {
	s := recentGames{t.TempDir()}
	shared := keepText(t, s, "", "1. e4 *")
	keepText(t, s, shared, "1. e4 e5 *")
	keepText(t, s, shared, "1. e4 c5 *")
	entries, err := s.list(t.Context(), struct{}{})
	if all := fmt.Sprint(entries); err != nil || len(entries) != 2 || !strings.Contains(all, "e4 e5") || !strings.Contains(all, "e4 c5") {
		t.Errorf("got %v, %v", entries, err)
	}
}

func TestARecentGameKeepsItsRules(t *testing.T) {
	variant, err := rules.ParseRules("mine.toml", []byte("format = 1\nname = \"mine\"\nextends = \"chess\"\n"))
	if err != nil {
		t.Fatal(err)
	}
	s := recentGames{t.TempDir()}
	r, _ := newRecord(&pgn.Game{Start: variant.Start()})
	id, _ := s.keep(t.Context(), openGame{Record: r})
	if _, l, err := s.load(id); err != nil || l.Definition != variant.Definition() {
		t.Errorf("got %+v, %v", l, err)
	}
}

func TestOnlyTheOldestOwnFilesAreRemoved(t *testing.T) {
	s := recentGames{t.TempDir()}
	name := func(age int) string { return fmt.Sprintf("%016x.pgn", age) }
	put := func(name, content string, age int) {
		path, then := filepath.Join(s.dir, name), time.Now().Add(-time.Duration(age)*time.Hour)
		if os.WriteFile(path, []byte(content), 0o600) != nil || os.Chtimes(path, then, then) != nil {
			t.Fatal("cannot write ", path)
		}
	}
	put("mine.pgn", "1. e4 *", 2*maxRecent)
	for age := 1; age <= maxRecent; age++ {
		put(name(age), labelMark+`{"format":2}`, age)
	}
	newest := keepText(t, s, "mine.pgn", "1. d4 *")
	entries, err := s.list(t.Context(), struct{}{})
	if err != nil || len(entries) != maxRecent || entries[0].ID != newest || entries[maxRecent-1].ID != name(maxRecent-1) {
		t.Fatalf("got %d games, %v", len(entries), err)
	}
	if !strings.Contains(entries[1].Detail, "a newer Spar") {
		t.Errorf("a newer format is listed as %q", entries[1])
	}
	if _, err := os.Stat(filepath.Join(s.dir, "mine.pgn")); err != nil {
		t.Error(err)
	}
	if _, err := s.reopen(t.Context(), "mine.pgn"); err == nil || !strings.Contains(err.Error(), "no recent game") {
		t.Errorf("got %v", err)
	}
}
