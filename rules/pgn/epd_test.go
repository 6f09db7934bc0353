package pgn_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

const kings = "4k3/8/8/8/8/8/4P3/4K3 b - -"

func TestEPDForms(t *testing.T) {
	chess := must(rules.ParseVariant("chess"))
	for line, want := range map[string]string{
		kings:                                          kings,
		kings + " 2 4":                                 kings + " hmvc 2; fmvn 4;",
		kings + " - 2 4":                               kings + " hmvc 2; fmvn 4;",
		kings + " hmvc 2; fmvn 4;":                     kings + " hmvc 2; fmvn 4;",
		kings + " fmvn 4":                              kings + " hmvc 0; fmvn 4;",
		kings + " bm Kd7\aKe7\x00;\x1a":                kings + " bm Kd7 Ke7;",
		kings + " \x1b2 4 id x\x1a":                    kings + ` hmvc 2; fmvn 4; id "x";`,
		kings + " 0 1;D1 5 ;D2 30":                     kings + " D1 5; D2 30;",
		kings + "\tbm Kd7 Ke7;id \"a; b\";c9 1":        kings + ` bm Kd7 Ke7; id "a; b"; c9 "1";`,
		kings + ` - - bm Kd7 +, Ke7 dm 3 id two words`: kings + ` bm Kd7+ Ke7; dm 3; id "two words";`,
		kings + ` pv c5 c4 c1 "bm Kd7" eco "A00"`:      kings + ` pv c5 c4; c1 "bm Kd7 eco A00";`,
		kings + ` eco "A00";`:                          kings + ` eco "A00";`,
	} {
		if epd, err := pgn.ParseEPD(chess, line); err != nil || epd.String() != want {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}

func TestEPDKeepsTheLead(t *testing.T) {
	const line = "b1nkcn1b/1g4g1/pppppppp/8/8/8/PPPPPPPP/1G4G1/B1NCKN1B w - - 0 1 -3 id \"x\";"
	if epd, err := pgn.ParseEPD(must(rules.ParseVariant("princes+sixpoint")), line); err != nil || epd.String() != line {
		t.Errorf("got %v", err)
	}
}

func TestEPDReaderNamesTheLineAndGoesOn(t *testing.T) {
	chess := must(rules.ParseVariant("chess"))
	princes := must(rules.ParseVariant("princes")).Start()
	for _, bad := range []string{"title", princes.FEN(), kings + " 0 1 3", kings + ` id "open`, kings + " hmvc x;", kings + " moves e8e7"} {
		reader := pgn.NewEPDReader("book.epd", strings.NewReader("\uFEFF# remark\r\n\r\n"+bad+"\r\n"+kings), chess)
		if _, err := reader.Read(); !errors.As(err, new(*pgn.Error)) || !strings.HasPrefix(err.Error(), "book.epd:3: ") {
			t.Errorf("%s: got %v", bad, err)
		}
		if epd, err := reader.Read(); err != nil || epd.Line != 4 {
			t.Errorf("after %s: got line %d, %v", bad, epd.Line, err)
		}
		if _, err := reader.Read(); !errors.Is(err, io.EOF) {
			t.Errorf("at the end: got %v", err)
		}
	}
}

// FuzzParseEPD checks that a line which is accepted keeps its position when rewritten.
func FuzzParseEPD(f *testing.F) {
	f.Add(kings + ` hmvc 2; fmvn 4; bm Kd7; c0 "a; b";`)
	for _, variant := range rules.Variants() {
		start := variant.Start()
		f.Add(start.FEN() + " id x")
	}
	f.Fuzz(func(t *testing.T, line string) {
		for _, variant := range rules.Variants() {
			epd, err := pgn.ParseEPD(variant, line)
			if err != nil {
				continue
			}
			if again, err := pgn.ParseEPD(variant, epd.String()); err != nil || again.Position.FEN() != epd.Position.FEN() {
				t.Errorf("%s: %q was rewritten as %q: %v", variant, line, epd.String(), err)
			}
		}
	})
}

func TestDetect(t *testing.T) {
	for head, want := range map[string][2]bool{ // under another name, and as .pgn
		"[Event \"a\"]\n":                       {true, true},
		"My games\r\r[FEN \"" + kings + "\"]\r": {true, true},
		"% " + kings + "\n1.e4 e5\n":            {true, true},
		"e4 e5\n":                               {false, true},
		kings:                                   {false, false},
		"1. Openings\n" + kings:                 {false, false},
		"fen,pgn\n" + kings + ",\"\n[Event \"\"a": {false, false},
	} {
		if got := [2]bool{pgn.Detect([]byte(head), ".txt"), pgn.Detect([]byte(head), ".pgn")}; got != want {
			t.Errorf("%q: got %v, want %v", head, got, want)
		}
	}
}
