package rules_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/gamefile"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

func TestBerolinaPerftIsFairyStockfishs(t *testing.T) {
	if !testenv.Full() {
		t.Skip("it counts 29 million positions; run it with -full")
	}
	checkPerft(t, "testdata/games/berolina.toml", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 5, "29119802")
}

func TestEnPassantOfGameFiles(t *testing.T) {
	testenv.Slow(t)
	compilesManyGames(t)
	for _, c := range []struct{ game, fen, move, field, captures string }{
		{"berolina", "4k3/8/8/8/3p4/8/2P5/4K3 w - -", "c2e4", "d3e4", "d4d3"},
		{"berolina", "4k3/5p2/8/4P3/8/8/8/4K3 b - -", "f7d5", "d5e6", "e5e6"},
		{"berolina", "4k3/8/8/8/5p2/8/2P5/4K3 w - -", "c2e4", "-", ""},
		{"two-pawns", "4k3/8/8/8/3s4/8/4P3/4K3 w - -", "e2e4", "e3", "d4e3"},
		{"two-pawns", "4k3/3s4/8/4P3/8/8/8/4K3 b - -", "d7d5", "d6", "e5d6"},
		{"triple-step", "4k3/8/8/5p2/3p4/8/4P3/4K3 w - -", "e2e5", "e3e4e5", "d4e3 f5e4"},
		{"triple-step", "4k3/8/8/5p2/8/8/4P3/4K3 w - -", "e2e5", "e4", "f5e4"},
		// The only capture would uncover the King.
		{"berolina", "8/8/8/8/k2p3R/8/2P5/4K3 w - -", "c2e4", "-", ""},
	} {
		p := play(t, "testdata/games/"+c.game+".toml", c.fen, c.move).Position()
		field, captures := strings.Fields(p.FEN())[3], sortedText(p.AppendMoves(nil, rules.Noisy))
		if field != c.field || captures != c.captures {
			t.Errorf("%s after %s: the field is %s and the captures %q, want %s and %q", c.game, c.move, field, captures, c.field, c.captures)
		}
	}
}

func TestEnPassantFieldMayLeaveOutItsOnlyVictim(t *testing.T) {
	v := variant(t, "testdata/games/berolina.toml")
	if p, err := v.ParseFEN("4k3/8/8/8/3pP3/8/8/4K3 b - d3"); err != nil || !strings.Contains(p.FEN(), " d3e4 ") {
		t.Errorf("got %v", err)
	}
	const both = "4k3/8/8/8/2PpP3/8/8/4K3 b - "
	for field, want := range map[string]string{"d3": "more than one piece", "d3h4": "no piece", "d3e": "neither - nor a square"} {
		if _, err := v.ParseFEN(both + field); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", field, err, want)
		}
	}
	left, right := position(t, v.ID(), both+"d3c4"), position(t, v.ID(), both+"d3e4")
	if left.Hash() == right.Hash() {
		t.Error("two victims share a hash")
	}
}

func TestEnPassantSurvivesItsFEN(t *testing.T) {
	testenv.Slow(t)
	random := rand.New(rand.NewPCG(5, 6))
	for _, name := range []string{"berolina", "triple-step", "mixed-pawns", "first-leap"} {
		v, offers := variant(t, "testdata/games/"+name+".toml"), 0
		for range 60 {
			for p, ply := v.Start(), 0; ply < 40 && p.Outcome().Result == rules.InPlay; ply++ {
				moves := p.LegalMoves()
				p.Play(moves[random.IntN(len(moves))])
				if fresh, err := v.ParseFEN(p.FEN()); err != nil || fresh != p {
					t.Fatalf("%s: %s does not read back: %v", name, p.FEN(), err)
				}
				if strings.Fields(p.FEN())[3] != "-" {
					offers++
				}
			}
		}
		if offers == 0 {
			t.Errorf("%s had no en passant to test", name)
		}
	}
}

func TestSpellingsOfOneMove(t *testing.T) {
	testenv.Slow(t)
	compilesManyGames(t)
	for short, long := range map[string]string{
		"nZ": "[W-F-F]", "nC": "[W-W-F]", "nH": "[W-W-W]", "nG": "[F-F-F]", "nN": "[W-F]",
		"[F?R]": "F[F-R]", "[W ? F ? B]": "W[W-F][W-F-B]", "[W-F?cF]": "[W-F][W-F-cF]",
	} {
		count := func(moves string) string {
			v := extend(t, "chess", fmt.Sprintf("pieces.knight.moves = %q", moves))
			p := position(t, v.ID(), "rn2k1nr/p1p3p1/2n2p2/1p1P3P/1pN1n2p/5N2/P1P1P1P1/RN2KB1R w KQkq -")
			var lists []string
			for _, m := range p.LegalMoves() {
				next := p
				next.Play(m)
				lists = append(lists, m.String()+": "+sortedText(next.LegalMoves()))
			}
			return strings.Join(lists, "\n")
		}
		if count(short) != count(long) {
			t.Errorf("%s does not move as %s", short, long)
		}
	}
}

func TestUnclearGameFilesAreRefused(t *testing.T) {
	for line, want := range map[string]string{
		`pieces.rook.moves = "fsK"`:                         "as in fsWfsF",
		`pieces.rook.moves = "NmfrK"`:                       "as in mfrWmfrF",
		`pieces.rook.moves = "fhQ2"`:                        "as in fhR2fhB2",
		`pieces.rook.moves = "[flK-R]"`:                     "programs differ on what flK means",
		`pieces.rook.moves = "[F?W-R]"`:                     "write each move in full",
		`pieces.rook.moves = "[pR?R]"`:                      "cannot end on a piece that it passes",
		`pieces.rook.moves = ""`:                            "pieces.rook.moves is empty",
		`pieces.rook.moves = { move = "R", if_empty = "" }`: "if_empty is empty",
		`title = " "`:                                       "title is empty",
		`revision = 3`:                                      "newer than this Spar",
	} {
		_, err := rules.ParseRules("my.toml", []byte(header+"extends = \"chess\"\n"+line))
		if err == nil || !strings.HasPrefix(err.Error(), "my.toml:4: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot  %v\nwant %s", line, err, want)
		}
	}
	if _, err := rules.ParseRules("my.toml", []byte(header+`extends = ""`)); err == nil || !strings.Contains(err.Error(), "extends is empty") {
		t.Errorf("got %v", err)
	}
}

func TestNewMovesTakeANewValue(t *testing.T) {
	testenv.Slow(t)
	compilesManyGames(t)
	for _, c := range []struct {
		parent, lines, piece string
		want                 rules.Centipawns
	}{
		{"chess", `pieces.knight.moves = "Q"`, "knight", 900},
		{"chess", `pieces.knight.moves = "BR"`, "knight", 900},
		{"chess", `pieces.knight = { moves = "Q", value = 350 }`, "knight", 350},
		{"chess", `pieces.queen.moves = "F"`, "queen", 170},
		{"chess", `pieces.rook.moves = "WW"`, "rook", 500},
		{"chess", "revision = 1\n" + `pieces.knight.moves = "Q"`, "knight", 300},
		{"quangtrung", `pieces.rook.moves = "mR[cR-mR]"`, "rook", 400},
		{"princes+shortboat", "", "boat", 400},
	} {
		var got rules.Centipawns
		for _, piece := range extend(t, c.parent, c.lines).Pieces() {
			if piece.Name == c.piece {
				got = piece.Value
			}
		}
		if got != c.want {
			t.Errorf("%s: the %s is worth %d, want %d", c.lines, c.piece, got, c.want)
		}
	}
}

func TestSummaryStatesWhatAFileImplies(t *testing.T) {
	compilesManyGames(t)
	for lines, want := range map[string]string{
		`start = "r2k3r/pppppppp/8/8/8/8/PPPPPPPP/R2K3R w KQkq - 0 1"`: "d1-f1 with h1-e1, d1-b1 with a1-c1",
		`title = "Chess"`:               "Insufficient material draws: the two kings with nothing, one knight or bishops on one colour.",
		`pieces.king.moves = "N"`:       "No lack of material draws.",
		`pieces.pawn.moves = "fmWfceF"`: "A pawn can never take en passant",
	} {
		if got := extend(t, "chess", lines).Info().Summary; !strings.Contains(got, want) {
			t.Errorf("%s: got\n%s\nwhich lacks %s", lines, got, want)
		}
	}
}

// The texts, hashes and counts are those of the last release that knew only revision 1.
func TestRulesSavedUnderRevision1KeepTheirMeaning(t *testing.T) {
	for _, row := range readTable(t, "testdata/revision1/perft.tsv") {
		text, err := os.ReadFile("testdata/revision1/" + row[0] + ".toml")
		if err != nil {
			t.Fatal(err)
		}
		saved := rules.Definition{Rules: string(text), RulesHash: row[1]}
		v, err := saved.Restore(row[0])
		if err != nil || v.Definition() != saved {
			t.Fatalf("%s: %v", row[0], err)
		}
		checkPerft(t, v.ID(), row[2], 3, row[3])
		for _, spelling := range []string{saved.Rules, "revision = 1\n" + saved.Rules} {
			if again, err := rules.ParseRules("text", []byte(spelling)); again != v {
				t.Errorf("%s is another game as text: %v", row[0], err)
			}
		}
	}
}

func TestOnlyChangedRulesChangeTheirHash(t *testing.T) {
	testenv.Slow(t)
	compilesManyGames(t)
	for name, want := range map[string]string{"hoppelpoppel": "4a7eb6", "kingofthehill": "b2cf2f", "knightmate": "a3747f"} {
		if got := variant(t, name).Definition().RulesHash; !strings.HasPrefix(got, want) {
			t.Errorf("%s has the hash %s, but saved work has %s", name, got, want)
		}
	}
	for _, name := range []string{"almost", "menagerie", "seven-kinds", "swappers", "berolina", "lame-zebra", "newzealand"} {
		path := "testdata/games/" + name + ".toml"
		v, former := variant(t, path), variant(t, gamefile.FormerSource(path))
		changed := name == "berolina" || name == "lame-zebra" || name == "newzealand"
		if v != former != changed || gamefile.WasReadAs(v.ID(), former.ID()) != changed {
			t.Errorf("%s is %s, and was %s", name, v.ID(), former.ID())
		}
	}
}

func TestRulesSavedUnderRevision2KeepTheirMeaning(t *testing.T) {
	text, err := os.ReadFile("testdata/revision2.toml")
	if err != nil {
		t.Fatal(err)
	}
	v, err := rules.Definition{Rules: string(text), RulesHash: "fa4010ec2181cf63"}.Restore("berolina")
	if err != nil || v != variant(t, "testdata/games/berolina.toml") {
		t.Errorf("got %v: %v", v, err)
	}
}
