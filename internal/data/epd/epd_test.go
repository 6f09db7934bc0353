package epd

import (
	"errors"
	"strings"
	"testing"

	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

const kings = "4k3/8/8/8/8/8/4P3/4K3 b - -"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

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
		if record, err := Parse(chess, line); err != nil || record.String() != want {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}

func TestEPDKeepsTheLead(t *testing.T) {
	const line = "b1nkcn1b/1g4g1/pppppppp/8/8/8/PPPPPPPP/1G4G1/B1NCKN1B w - - 0 1 -3 id \"x\";"
	record, err := Parse(must(rules.ParseVariant("princes+sixpoint")), line)
	if err != nil || record.String() != line {
		t.Errorf("got %v", err)
	}
}

func TestABadLineIsNamedAndTheNextFollows(t *testing.T) {
	chess := must(rules.ParseVariant("chess"))
	princes := must(rules.ParseVariant("princes")).Start()
	for _, bad := range []string{
		"title", princes.FEN(), kings + " 0 1 3", kings + ` id "open`, kings + " hmvc x;", kings + " moves e8e7",
	} {
		text := "\uFEFF# remark\r\n\r\n" + bad + "\r\n" + kings
		var errs []error
		var last Record
		for record, err := range Records("book.epd", strings.NewReader(text), chess) {
			errs, last = append(errs, err), record
		}
		if len(errs) != 2 || errs[1] != nil || last.Line != 4 {
			t.Fatalf("%s: got %v, up to line %d", bad, errs, last.Line)
		}
		if !errors.As(errs[0], new(*pgn.Error)) || !strings.HasPrefix(errs[0].Error(), "book.epd:3: ") {
			t.Errorf("%s: got %v", bad, errs[0])
		}
	}
}

// FuzzParse checks that a line which is accepted keeps its position when rewritten.
func FuzzParse(f *testing.F) {
	f.Add(kings + ` hmvc 2; fmvn 4; bm Kd7; c0 "a; b";`)
	for _, variant := range rules.Variants() {
		start := variant.Start()
		f.Add(start.FEN() + " id x")
	}
	f.Fuzz(func(t *testing.T, line string) {
		for _, variant := range rules.Variants() {
			record, err := Parse(variant, line)
			if err != nil {
				continue
			}
			again, err := Parse(variant, record.String())
			if err != nil || again.Position.FEN() != record.Position.FEN() {
				t.Errorf("%s: %q was rewritten as %q: %v", variant, line, record.String(), err)
			}
		}
	})
}

func TestChecksBelongToThePosition(t *testing.T) {
	const board, want = "4k3/8/8/8/8/8/4P3/4K3 b - - ", "2+3 hmvc 5; fmvn 9; bm Kd7;"
	variant, _ := rules.ParseVariant("3check")
	for _, rest := range []string{want, "2+3 5 9 bm Kd7;", "5 9 +1+0 bm Kd7", "+1+0 hmvc 5; fmvn 9; bm Kd7;"} {
		record, err := Parse(variant, board+rest)
		if err != nil || record.String() != board+want {
			t.Errorf("%s: got %+v and %v", rest, record.Operations, err)
		}
	}
}
