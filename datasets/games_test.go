package datasets

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/testenv"
)

func TestScatteredGamesAreBroughtTogether(t *testing.T) {
	const games = 5
	rows := playedRows(games)
	path := fileOf(t, CSV, shuffled(rows, 1))
	dir := t.TempDir()
	for range 2 {
		if result := must(importInto(t, dir, ReadOptions{}, path)); result.Games != games || result.GamesUnknown {
			t.Errorf("got %+v", result)
		}
	}
	wantRows(t, readRows(t, dir), rows)

	piped := ReadOptions{Stdin: strings.NewReader(exported(t, ExportSettings{Format: CSV}, path))}
	rescored := must(Rescore(t.Context(), open(t, piped, "-"), held(t, t.TempDir()), byMaterial, JobOptions{}))
	stats := must(Summarize(t.Context(), open(t, ReadOptions{}, path), JobOptions{}))
	if rescored.Games != games || stats.Games != games || must(verify(t, path)).Games != games {
		t.Errorf("rescored %+v, and counted %+v", rescored, stats)
	}
}

func TestJoinedTablesKeepTheirGamesApart(t *testing.T) {
	rows := playedRows(6)
	for i := range rows {
		rows[i].Game %= 3
	}
	if result := must(importInto(t, t.TempDir(), ReadOptions{}, fileOf(t, CSV, rows))); result.Games != 6 {
		t.Errorf("got %+v, want 6 games", result)
	}
}

func TestUnknownGamesStayUnknown(t *testing.T) {
	testenv.Slow(t)
	skipIfShort(t)
	rows := playedRows(12)
	quiet := slices.DeleteFunc(slices.Clone(rows), func(row Row) bool { return !row.Quiet })
	sparse := slices.DeleteFunc(slices.Clone(rows), func(row Row) bool { return row.Ply%30 > 5 })
	for _, c := range []struct {
		name    string
		format  ExportFormat
		rows    []Row
		unknown bool
	}{
		{"lines in order", Text, rows, false},
		{"quiet lines in order", Text, quiet, false},
		{"a shuffled table", CSV, shuffled(rows, 1), false},
		{"games", Viri, rows, false},
		{"shuffled lines", Text, shuffled(rows, 1), true},
		{"lines with long gaps", Text, sparse, true},
		{"games that a filter has split", Viri, quiet, true},
		{"bulletformat", Bullet, rows, true},
	} {
		path, dir := fileOf(t, c.format, c.rows), t.TempDir()
		result := must(importInto(t, dir, ReadOptions{}, path))
		kept := fmt.Sprint(must(jobfolder.ReadWarnings(dir)))
		if result.GamesUnknown != c.unknown || strings.Contains(kept, "no intervals") != c.unknown {
			t.Errorf("%s: got %+v, and the folder keeps %s", c.name, result, kept)
		}
		for _, input := range []string{path, dir, writeFile(t, "a.csv", exported(t, ExportSettings{Format: CSV}, dir))} {
			src := open(t, ReadOptions{}, input)
			_, _, err := scanAll(t, src, ScanOptions{Keep: func(row *Row) bool { return row.Ply == 20 }})
			if reason := src.UnknownGames(); err != nil || (reason != "") != c.unknown {
				t.Errorf("%s, as %s: got %q, %v", c.name, input, reason, err)
			}
		}
	}
}

func TestOneStaleRightIsAnError(t *testing.T) {
	const stale, sound = "1r2k2r/ppp2ppp/8/8/8/8/PPP2PPP/3R2K1 w q - 0 1", "r3k2r/ppp2ppp/8/8/8/8/PPP2PPP/R3K2R w KQkq - 0 1"
	for _, first := range []string{sound, trapFEN} {
		for _, form := range []string{"%s [0.5]\n", "%s c9 \"1/2-1/2\";\n", "fen %s\nresult 0\ne\n"} {
			text := fmt.Sprintf(form, first)
			_, err := tryRows(t, ReadOptions{}, writeFile(t, "a", text+fmt.Sprintf(form, stale)))
			wantError(t, err, fmt.Sprintf("a:%d: ", strings.Count(text, "\n")+1), "stale right", "--variant chess+960")
		}
	}
	for _, text := range []string{
		"bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - [0.5]", strings.Replace(stale, " q ", " b ", 1) + " [0.5]",
	} {
		if got := open(t, ReadOptions{}, writeFile(t, "a", text)).Variant(); !got.Info().Chess960 {
			t.Errorf("%s is read as %s", text, got)
		}
	}
}

func TestAnEndlessBadFileIsRefusedWhenSkipping(t *testing.T) {
	testenv.Slow(t)
	skipIfShort(t)
	sound := exported(t, ExportSettings{Format: Bullet}, writeFile(t, "a.vf", viriExample))
	for _, c := range []struct {
		format           ExportFormat
		head, body, want string
	}{
		{Bullet, "", "\x00", "a long stretch"},
		{Bullet, strings.Repeat(sound, 1000), "\xff", "a long stretch"},
		{Viri, "", "\x00", "a long stretch"},
		{Text, "", "x/y w - - 1\n", "a long stretch"},
		{CSV, "fen,result\n", "x,1\n", "a long stretch"},
		{PGN, "", "1. e5 1-0\n", "a long stretch"},
		{Plain, "fen " + trapFEN + "\n", "x\n", `no closing "e"`},
		{Text, "", "\n", "lines in a row are empty"},
	} {
		body := strings.Repeat(c.body, 1<<15)
		var rest string
		endless := readerFunc(func(p []byte) (int, error) {
			if rest == "" {
				rest = body
			}
			n := copy(p, rest)
			rest = rest[n:]
			return n, nil
		})
		options := ReadOptions{Variant: chess, Format: c.format, SkipInvalid: true, Stdin: io.MultiReader(strings.NewReader(c.head), endless)}
		_, err := tryRows(t, options, "-")
		wantError(t, err, c.want)
	}
}
