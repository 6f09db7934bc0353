package rules_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

func TestChess960HasEveryLawfulStartOnce(t *testing.T) {
	kingBetweenRooks, seen := regexp.MustCompile(`r.*k.*r`), map[string]bool{}
	for number := range rules.Chess960Starts {
		p := rules.Chess960Start(518, number)
		rank := p.FEN()[:8]
		if seen[rank] || !kingBetweenRooks.MatchString(rank) || (strings.Index(rank, "b")+strings.LastIndex(rank, "b"))%2 == 0 {
			t.Fatalf("start %d is %s", number, rank)
		}
		seen[rank] = true
	}
	if p := rules.Chess960Start(0, 959); p.FEN() != "rkrnnqbb/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1" {
		t.Errorf("starts 0 and 959 are %s", p.FEN())
	}
	if rules.Chess960Start(518, 518) != variant(t, "Chess960").Start() {
		t.Error("start 518 is not the orthodox one")
	}
}

func TestChess960ReadsBothSpellingsOfRights(t *testing.T) {
	const board = "1r1k1rr1/8/8/8/8/8/8/RR1K3R w "
	for given, want := range map[string]string{"KQkq": "KQkq", "HAgb": "KQkq", "bgAH": "KQkq", "HBfb": "KBfq", "KBf": "KBf", "-": "-"} {
		if p := position(t, "chess+960", board+given+" -"); p.FEN() != board+want+" - 0 1" {
			t.Errorf("%s reads as %s", given, p.FEN())
		}
	}
	if inner, outer := position(t, "chess+960", board+"B -"), position(t, "chess+960", board+"A -"); inner.Hash() == outer.Hash() {
		t.Error("rights with different Rooks share a hash")
	}
	for rights, want := range map[string]string{"C": "C needs the king", "AB": "second right", "KH": "second right", "X": "neither"} {
		if _, err := variant(t, "chess+960").ParseFEN(board + rights + " -"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", rights, err, want)
		}
	}
	for _, rights := range []string{"KQkq", "HAgb"} {
		if _, err := variant(t, "chess").ParseFEN(board + rights + " -"); err == nil || !strings.Contains(err.Error(), "chess+960") {
			t.Errorf("%s in chess: got %v, want a hint", rights, err)
		}
	}
}

func TestChess960Castling(t *testing.T) {
	for name, c := range map[string]struct{ rank, rights, typed, coordinates, san, after string }{
		"the King stays":           {"6KR", "H", "O-O", "g1h1", "O-O", "5RK1"},
		"the Rook stays":           {"3RK3", "D", "e1d1", "e1d1", "O-O-O", "2KR4"},
		"they change places":       {"5KR1", "G", "f1g1", "f1g1", "O-O", "5RK1"},
		"long, toward the h-file":  {"RK6", "A", "O-O-O", "b1a1", "O-O-O", "2KR4"},
		"a step is not a castling": {"RK6", "A", "Kc1", "b1c1", "Kc1", "R1K5"},
		"the orthodox spelling":    {"4K2R", "K", "e1g1", "e1h1", "O-O", "5RK1"},
		"the Rook is a shield":     {"qR2K3", "B", "O-O-O", "", "", ""},
		"the Rook's way is barred": {"RK1N4", "A", "O-O-O", "", "", ""},
	} {
		p := position(t, "chess+960", "7k/7p/8/8/8/8/8/"+c.rank+" w "+c.rights+" -")
		m, err := p.ParseSAN(c.typed)
		if err != nil || c.san == "" {
			if (err != nil) != (c.san == "") {
				t.Errorf("%s: got %s, %v", name, m, err)
			}
			continue
		}
		san := p.SAN(m)
		if p.Play(m); m.String() != c.coordinates || san != c.san || !strings.HasSuffix(p.FEN(), "/"+c.after+" b - - 1 1") {
			t.Errorf("%s: %s is %s, and leads to %s", name, m, san, p.FEN())
		}
	}
}

// sparse960 returns a position from a double Chess960 start that has lost many
// of its Pawns and minor pieces, so that castling is near and often contested.
func sparse960(t *testing.T, random *rand.Rand) rules.Position {
	start := rules.Chess960Start(random.IntN(rules.Chess960Starts), random.IntN(rules.Chess960Starts))
	for {
		board, rest, _ := strings.Cut(start.FEN(), " ")
		board = strings.Map(func(r rune) rune {
			if strings.ContainsRune("PNBQpnbq", r) && random.IntN(3) > 0 {
				return '1'
			}
			return r
		}, board)
		p, err := variant(t, "chess+960").ParseFEN(board + " " + rest)
		if err != nil {
			continue
		}
		for range random.IntN(10) {
			if moves := p.LegalMoves(); len(moves) > 0 {
				p.Play(moves[random.IntN(len(moves))])
			}
		}
		return p
	}
}

func TestChess960MovesSurviveTextAndKeepTheState(t *testing.T) {
	random, castlings := rand.New(rand.NewPCG(9, 60)), 0
	for range 500 {
		p := sparse960(t, random)
		for _, m := range p.LegalMoves() {
			byCoordinates, _ := p.ParseMove(m.String())
			bySAN, _ := p.ParseSAN(p.SAN(m))
			after := p
			after.Play(m)
			fresh, err := p.Variant().ParseFEN(after.FEN())
			if byCoordinates != m || bySAN != m || err != nil || fresh != after {
				t.Fatalf("%s in %s: read as %s and %s; led to %s: %v", m, p.FEN(), byCoordinates, bySAN, after.FEN(), err)
			}
			if from, to, ok := m.Partner(); ok {
				if castlings++; after.At(m.To()) != p.At(m.From()) || after.At(to) != p.At(from) {
					t.Fatalf("%s in %s led to %s", m, p.FEN(), after.FEN())
				}
			}
		}
	}
	if castlings < 50 {
		t.Errorf("only %d castlings were tried", castlings)
	}
}

func TestChess960PerftMatchesStockfish(t *testing.T) {
	testenv.Slow(t)
	random := rand.New(rand.NewPCG(96, 0))
	var fens []string
	for range sized(1, 100, 200) {
		p := sparse960(t, random)
		fens = append(fens, p.FEN())
	}
	checkPerftAgainstStockfish(t, "chess+960", "setoption name UCI_Chess960 value true\n", fens)
}
