package sniff

import "testing"

const kings = "4k3/8/8/8/8/8/4P3/4K3 b - -"

func TestPGNIsToldFromPositions(t *testing.T) {
	for head, want := range map[string][2]Format{ // under another name, and as .pgn
		"[Event \"a\"]\n":                         {PGN, PGN},
		"My games\r\r[FEN \"" + kings + "\"]\r":   {PGN, PGN},
		"% " + kings + "\n1.e4 e5\n":              {PGN, PGN},
		"e4 e5\n":                                 {"", PGN},
		"1. i4 j7\n":                              {PGN, PGN},
		"1. N@f3 e5\n":                            {PGN, PGN},
		"From https://a.org/b/c/d/e\n1. e4\n":     {PGN, PGN},
		"rbsgk/4+p/5/P4/KGSBR[] w - -":            {},
		kings:                                     {},
		"1. Openings\n" + kings:                   {},
		"fen,pgn\n" + kings + ",\"\n[Event \"\"a": {},
	} {
		got := [2]Format{ByContent([]byte(head), ".txt"), ByContent([]byte(head), ".pgn")}
		if got != want {
			t.Errorf("%q: got %q, want %q", head, got, want)
		}
	}
}

func TestAMarkOutranksAnEnding(t *testing.T) {
	for _, c := range []struct {
		head, name string
		want       Format
	}{
		{"\x1f\x8b", "a.pgn", Gzip},
		{"PAR1", "a.csv", Parquet},
		{"BINP", "a.binpack", Binpack},
		{"BINP\x00", "a.bin", Binpack},
		{"\xff\xff\x00", "a.BINPACK.zst", Viri},
		{"\xff\xff\x00", "a.bin", "binary"},
		{`{"fen": 1}`, "a.pgn", "json"},
	} {
		if got := ByContent([]byte(c.head), Ending(c.name)); got != c.want {
			t.Errorf("%q in %s is %q, want %q", c.head, c.name, got, c.want)
		}
	}
}

func TestEveryMarkFitsInMagicBytes(t *testing.T) {
	for _, e := range formats {
		for _, magic := range e.magics {
			if got := ByContent([]byte(magic), ""); got != e.format || len(magic) > MagicBytes {
				t.Errorf("%q is %q, want %q", magic, got, e.format)
			}
		}
	}
}
