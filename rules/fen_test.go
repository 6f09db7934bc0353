package rules_test

import (
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/perft"
	"github.com/sparchess/spar/rules"
)

func wantError(t *testing.T, err error, fragment string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), fragment) {
		t.Errorf("got error %v, want one with %q", err, fragment)
	}
}

func TestBadFENsNameTheFieldAndCause(t *testing.T) {
	for _, c := range []struct{ variant, fen, want string }{
		{"quangtrung", " ", "it is empty"},
		{"quangtrung", "7k/8/8/8/8/8/8/K7", "1 of the 4 required fields"},
		{"quangtrung", "7k/8/8/8/8/8/8/8/K7 w - -", "board: it has 9 ranks, want 8; is this a princes position?"},
		{"quangtrung", "7k/8/8/9/8/8/8/K7 w - -", "board: rank 5 has 9 files, want 8"},
		{"quangtrung", "7kpppppppppp/8/8/8/8/8/8/K7 w - -", "board: rank 8 has 18 files"},
		{"quangtrung", "7k/8/8/3C4/8/8/8/K7 w - -", "board: rank 5 has 'C'"},
		{"quangtrung", "7k/8/8/3♞4/8/8/8/K7 w - -", "board: rank 5 has '♞'"},
		{"quangtrung", "8/8/8/8/8/8/8/K7 w - -", "White has 0 kings"},
		{"quangtrung", "7k/8/8/8/8/8/8/KK6 w - -", "Black has 2 kings"},
		{"quangtrung", "7k/8/8/8/8/8/3P4/K7 w - -", "pawn on d2"},
		{"quangtrung", "7k/3p4/8/8/8/8/8/K7 w - -", "pawn on d7"},
		{"quangtrung", "3P3k/8/8/8/8/8/8/K7 w - -", "side to move: it already has a pawn on the goal square d8"},
		{"quangtrung", "7k/8/6N1/8/8/8/8/K7 w - -", "side to move: White has just moved but is in check"},
		{"quangtrung", "7k/8/8/8/8/8/8/K7 x - -", `side to move: "x"`},
		{"quangtrung", "7k/8/8/8/8/8/8/K7 w KQ -", "castling: this game has none"},
		{"quangtrung", "7k/8/8/8/8/8/8/K7 w - e3", "en passant: this game has none"},
		{"quangtrung", "7k/8/8/8/8/8/8/K7 w - - -1 1", `halfmove clock: "-1"`},
		{"quangtrung", "7k/8/8/8/8/8/8/K7 w - - 0 99999999999", "move number"},
		{"princes", "P6k/8/8/8/8/8/8/8/K7 w - -", "pawn on a9"},
		{"princes", "7k/8/8/8/8/8/8/8/K1p5 w - -", "pawn on c1"},
		{"princes", "7k/8/8/8/8/8/8/8/K7 w - - 0 1 0", "seventh field"},
		{"princes+sixpoint", "7k/8/8/8/8/8/8/8/K7 w - - 0 1 x", `lead: "x"`},
		{"princes+sixpoint", "7k/8/8/8/8/8/8/8/K7 w - - 0 1 0 0", "8 fields"},
		{"chess", "7k/8/8/8/8/8/8/K1P5 w - -", "pawn on c1"},
		{"chess", "4k3/8/8/8/8/8/8/4K3 w K -", "castling: K needs the king on e1 and a rook on h1"},
		{"chess", "4k3/8/8/8/8/8/8/4K2R w KK -", `castling: "KK"`},
		{"chess", "4k3/8/8/8/8/8/8/4K3 w - e6", "en passant: no pawn has just passed e6"},
		{"chess", "4k3/8/8/8/8/8/8/4K3 w - a1", "en passant: no pawn has just passed a1"},
		{"chess", "4k3/8/8/8/8/8/8/4K3 w - e9", `en passant: "e9"`},
	} {
		_, err := variant(t, c.variant).ParseFEN(c.fen)
		wantError(t, err, c.want)
	}
}

func TestFENsAreNormalised(t *testing.T) {
	for _, c := range []struct{ variant, fen, want string }{
		{"quangtrung", "\t7k/8/8/8/8/8/8/K7  b - -\r\n", "7k/8/8/8/8/8/8/K7 b - - 0 1"},
		{"princes+sixpoint", "7k/8/8/8/8/8/8/8/K7 w - - 3 0", "7k/8/8/8/8/8/8/8/K7 w - - 3 1 0"},
		{"chess", "4k3/8/8/4p3/8/8/8/4K3 w - e6", "4k3/8/8/4p3/8/8/8/4K3 w - - 0 1"},
		{"chess", "4k3/8/8/3Pp3/8/8/8/4K3 w - e6", "4k3/8/8/3Pp3/8/8/8/4K3 w - e6 0 1"},
		{"chess", "4k3/8/8/K2Pp2r/8/8/8/8 w - e6", "4k3/8/8/K2Pp2r/8/8/8/8 w - - 0 1"},
	} {
		if p := position(t, c.variant, c.fen); p.FEN() != c.want {
			t.Errorf("%q reads as %q, want %q", c.fen, p.FEN(), c.want)
		}
	}
}

func TestVariantNames(t *testing.T) {
	if v := variant(t, "Princes+sixpoint+doublestep"); v.String() != "princes+doublestep+sixpoint" || v.Base() != variant(t, "princes") {
		t.Errorf("got %s, based on %s", v, v.Base())
	}
	for _, v := range rules.Variants() {
		if start := v.Start(); variant(t, v.String()) != v || start.Variant() != v {
			t.Errorf("%s does not find itself", v)
		}
	}
	for name, want := range map[string]string{
		"janggi":           "the games are quangtrung, princes, chess",
		"princes+fast":     "it has +doublestep, +shortboat, +sixpoint",
		"quangtrung+sixpo": "quangtrung has no options",
	} {
		_, err := rules.ParseVariant(name)
		wantError(t, err, want)
	}
}

func TestRelativeMapsOneArmyOntoTheOther(t *testing.T) {
	for _, v := range rules.Variants() {
		start := v.Start()
		for s := range start.Occupied().All() {
			piece := start.At(s)
			if twin := start.At(v.Relative(rules.Second, s)); twin != rules.PieceOf(piece.Side().Other(), piece.Kind()) {
				t.Errorf("%s: the piece on %s has no twin", v, s)
			}
		}
	}
}

func FuzzParseFEN(f *testing.F) {
	variants := rules.Variants()
	for i, v := range variants {
		start := v.Start()
		f.Add(uint8(i), start.FEN(), start.SAN(start.LegalMoves()[0]))
	}
	f.Add(uint8(len(variants)-1), "r3k2r/1P6/8/3Pp3/8/8/8/R3K2R w KQkq e6 0 1", "bxa8=Q+")
	f.Fuzz(func(t *testing.T, index uint8, fen, move string) {
		v := variants[int(index)%len(variants)]
		p, err := v.ParseFEN(fen)
		if err != nil {
			return
		}
		if again, err := v.ParseFEN(p.FEN()); err != nil || again != p {
			t.Fatalf("%q is written as %q, which reads differently: %v", fen, p.FEN(), err)
		}
		if m, err := p.ParseSAN(move); err == nil {
			if err := rules.NewGame(p).Play(m); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := perft.Count(t.Context(), p, 2); err != nil {
			t.Fatal(err)
		}
	})
}

func TestWithoutGivesOnlyValidPositions(t *testing.T) {
	chess, _ := rules.ParseVariant("chess")
	p, err := chess.ParseFEN("4k3/4n3/8/8/8/8/4R3/4K2R w K - 3 9")
	if err != nil {
		t.Fatal(err)
	}
	want, _ := chess.ParseFEN("4k3/4n3/8/8/8/8/4R3/4K3 w - - 3 9")
	if got, err := p.Without(rules.SquareAt(7, 0), rules.SquareAt(0, 0)); err != nil || got != want {
		t.Errorf("without h1: %s, %v; want %s", got.FEN(), err, want.FEN())
	}
	for square, cause := range map[rules.Square]string{rules.SquareAt(4, 6): "is in check", rules.SquareAt(4, 0): "0 kings"} {
		if _, err := p.Without(square); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("without %s: %v, want %q", square, err, cause)
		}
	}
}
