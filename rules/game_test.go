package rules_test

import (
	"strings"
	"testing"

	"github.com/sparchess/spar/rules"
)

func play(t *testing.T, name, fen, moves string) *rules.Game {
	t.Helper()
	game := rules.NewGame(position(t, name, fen))
	for text := range strings.FieldsSeq(moves) {
		m, err := game.Position().ParseSAN(text)
		if err == nil {
			err = game.Play(m)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return game
}

func TestEndings(t *testing.T) {
	for _, c := range []struct{ name, variant, fen, moves, want string }{
		{"twice is no draw", "quangtrung", "", "e1g2 d8b7 g2e1 b7d8 e1g2 d8b7 g2e1", "*"},
		{"threefold", "quangtrung", "", "e1g2 d8b7 g2e1 b7d8 e1g2 d8b7 g2e1 b7d8", "1/2-1/2 repetition"},
		{"no fifty-move rule", "quangtrung", "7k/8/8/8/8/8/8/K7 w - - 300 200", "a1b3", "*"},
		{"swaps undo a pawn's move", "princes", "7k/8/8/8/8/8/2P5/8/1K6 w - - 0 1",
			"b1c3 h9g7 c3b1 g7h9 b1c3 h9g7 c3b1 g7h9", "1/2-1/2 repetition"},
		{"six points and no reply", "princes+sixpoint", "6k1/8/8/8/3c4/8/2N5/8/K7 w - - 0 1 0", "c3d5", "1-0 sixpoint"},
		{"mate", "princes+sixpoint", "6k1/8/8/8/8/8/1n6/2n5/K7 w - - 0 1 5", "", "0-1 checkmate"},
		{"six points beat mate", "princes+sixpoint", "6k1/8/8/8/8/8/1n6/2n5/K7 w - - 0 1 6", "", "1-0 sixpoint"},
		{"mate", "chess", "", "f3 e5 g4 Qh4#", "0-1 checkmate"},
		{"stalemate draws", "chess", "7k/8/8/6Q1/8/8/8/K7 w - -", "Qg6", "1/2-1/2 stalemate"},
		{"fifty moves", "chess", "7k/8/8/8/8/8/R7/K7 w - - 99 80", "Rb2", "1/2-1/2 fifty-moves"},
		{"mate beats fifty moves", "chess", "7k/8/6K1/8/8/8/R7/8 w - - 99 80", "Ra8", "1-0 checkmate"},
		{"lone knight", "chess", "7k/8/8/8/8/8/N7/K7 w - -", "", "1/2-1/2 insufficient-material"},
		{"like bishops", "chess", "6bk/8/8/8/8/8/B7/K7 w - -", "", "1/2-1/2 insufficient-material"},
		{"unlike bishops", "chess", "5b1k/8/8/8/8/8/B7/K7 w - -", "", "*"},
		{"two knights", "chess", "7k/8/8/8/8/8/NN6/K7 w - -", "", "*"},
		{"lost rights make a new position", "chess", "4k3/8/8/8/8/8/8/4K2R w K -", "Rh2 Kd8 Rh1 Ke8 Rh2 Kd8 Rh1 Ke8", "*"},
	} {
		outcome := play(t, c.variant, c.fen, c.moves).Outcome()
		if got := strings.TrimSpace(outcome.Result.String() + " " + string(outcome.Termination)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestHalfmoveClock(t *testing.T) {
	for _, c := range []struct {
		variant, fen, move string
		want               int
	}{
		{"quangtrung", "7k/8/8/8/8/3P4/8/K7 w - - 7 9", "d3c4", 0},
		{"princes", "7k/8/8/8/8/8/3P4/8/K7 w - - 7 9", "d3c4", 8},
		{"princes", "7k/3P4/8/8/8/8/8/8/K7 w - - 7 9", "d8d9n", 0},
		{"princes", "3K4/8/2P5/8/8/8/8/8/7k w - - 7 9", "d9c7c", 0},
	} {
		if got := play(t, c.variant, c.fen, c.move).Position().HalfmoveClock(); got != c.want {
			t.Errorf("%s %s: clock %d, want %d", c.fen, c.move, got, c.want)
		}
	}
}

func TestUndo(t *testing.T) {
	game := play(t, "chess", "", "e4 e5")
	reply := game.Moves()[1]
	if !game.Undo() || *game.Position() != *play(t, "chess", "", "e4").Position() || !game.Undo() || game.Undo() {
		t.Errorf("undo left %s", game.Position().FEN())
	}
	if len(game.Moves()) != 0 || len(game.History()) != 0 {
		t.Errorf("the game still has %v", game.Moves())
	}
	wantError(t, game.Play(reply), "illegal move e7e5")
}

func TestSAN(t *testing.T) {
	for _, c := range []struct{ variant, fen, text, want string }{
		{"quangtrung", "", "c3d4", "cd4"},
		{"quangtrung", "7k/8/3p4/8/3R4/8/8/K7 w - -", "Rd7", "Rxd7"},
		{"princes", "3K4/8/2P5/8/8/8/8/8/7k w - -", "Kc7C", "Kc7=C"},
		{"princes+doublestep", "", "a5", "a5"},
		{"chess", "", "Ng1-f3!?", "Nf3"},
		{"chess", "", "E2E4", "e4"},
		{"chess", "r3k2r/8/8/8/8/8/8/R3K2R w KQkq -", "0-0-0", "O-O-O"},
		{"chess", "7k/8/8/8/Q7/8/8/Q2Q3K b - -", "Kg8", "Kg8"},
		{"chess", "6k1/8/8/8/Q7/8/8/Q2Q3K w - -", "a1d4", "Qa1d4"},
		{"chess", "6k1/8/8/R7/8/8/8/R6K w - -", "a1a3", "R1a3"},
		{"chess", "4k3/8/8/3Pp3/8/8/8/4K3 w - e6", "dxe6e.p.", "dxe6"},
		{"chess", "4k3/1P6/8/8/8/8/8/4K3 w - -", "b8q", "b8=Q+"},
	} {
		p := position(t, c.variant, c.fen)
		if m, err := p.ParseSAN(c.text); err != nil || p.SAN(m) != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.text, m, err, c.want)
		}
	}
}

func TestIllegalMovesSayWhy(t *testing.T) {
	for _, c := range []struct{ variant, fen, text, want string }{
		{"quangtrung", "", "hello", "not a quangtrung move"},
		{"quangtrung", "", "d4d5", "there is no piece on d4"},
		{"quangtrung", "", "d6c5", "is White's, and Black is to move"},
		{"quangtrung", "", "d3d4", "the pawn on d3 cannot go to d4. It moves or captures one step diagonally"},
		{"quangtrung", "", "d4", "ambiguous move d4: it could be cd4 or ed4"},
		{"quangtrung", "", "c3d4q", "does not promote"},
		{"quangtrung", "7k/3r4/8/8/8/8/3K4/3N4 w - -", "Nc3", "it would leave the king in check"},
		{"quangtrung", "r2P4/5n2/8/8/8/7k/8/K7 b - -", "f7e5", "the pawn on d8 threatens pawnmate"},
		{"quangtrung", "k7/1B6/8/8/8/8/8/7K b - -", "a8b8", "the game is over by stalemate"},
		{"princes", "7k/3P4/8/8/8/8/8/8/K7 w - -", "d9", "must become a chariot, boat, cannon or knight, as in d8d9c"},
		{"princes", "7k/8/8/8/8/8/8/3C4/K7 w - -", "Cd7", "at most one rank past the river"},
		{"chess", "", "O-O", "cannot castle"},
		{"chess", "", "Nxf3", "captures nothing"},
		{"chess", "", "Nd4", "White has no knight that can go to d4"},
	} {
		p := position(t, c.variant, c.fen)
		_, err := p.ParseSAN(c.text)
		wantError(t, err, c.want)
	}
}

func TestExchanges(t *testing.T) {
	for _, c := range []struct {
		name, variant, fen, move string
		want                     rules.Centipawns
	}{
		{"free pawn", "chess", "7k/8/8/3p4/8/8/3R4/K7 w - -", "Rxd5", 100},
		{"guarded pawn", "chess", "7k/8/4p3/3p4/8/8/3R4/K7 w - -", "Rxd5", -400},
		{"battery", "chess", "3r3k/8/8/3p4/8/8/3R4/K2R4 w - -", "Rxd5", 100},
		{"the king cannot retake", "chess", "8/8/4k3/3p4/8/8/3R4/K2R4 w - -", "Rxd5", 100},
		{"a jump leaves the guard behind", "quangtrung", "7k/8/4p3/3p4/8/8/3R4/K7 w - -", "Rxd6", 100},
		{"the cheaper bishop retakes before the knight", "quangtrung", "7k/5b2/5n2/3p4/4P3/2N5/8/K7 w - -", "Nxd5", -50},
		{"a jump cannot be retaken", "quangtrung", "3r3k/8/8/3p4/4P3/2N5/8/K7 w - -", "Nxd5", -200},
	} {
		p := position(t, c.variant, c.fen)
		m, err := p.ParseSAN(c.move)
		if err != nil || !p.GainsAtLeast(m, c.want) || p.GainsAtLeast(m, c.want+1) {
			t.Errorf("%s: %s does not net exactly %d (%v)", c.name, c.move, c.want, err)
		}
	}
}

func TestOnlyGamesThatScorePointsHaveALead(t *testing.T) {
	for _, v := range rules.Variants() {
		if want := strings.Contains(v.String(), "+sixpoint"); v.Info().HasLead != want {
			t.Errorf("%s has a lead: %t", v, !want)
		}
	}
	if extend(t, "princes", "").Info().HasLead || !extend(t, "chess", "endings.lead = { wins = 3, points = { pawn = 1 } }").Info().HasLead {
		t.Error("a game file's lead does not follow from its rules")
	}
}

func TestAPassCountsTowardTheMoveLimit(t *testing.T) {
	p := position(t, "chess", "4k3/8/8/8/8/8/8/R3K3 w - - 99 80")
	if p.Pass(); p.DrawClaim() != rules.FiftyMoves {
		t.Errorf("the clock is %d", p.HalfmoveClock())
	}
}
