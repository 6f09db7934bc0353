package play

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

// newGame returns the settings of a game at level 1, in which the person is to move.
func newGame(t *testing.T, name, fen string) Settings {
	t.Helper()
	variant, err := rules.ParseVariant(name)
	if err != nil {
		t.Fatal(err)
	}
	start := variant.Start()
	if fen != "" {
		if start, err = variant.ParseFEN(fen); err != nil {
			t.Fatal(err)
		}
	}
	return Settings{Game: rules.NewGame(start), Human: start.Turn(), Level: 1}
}

// converse types lines into a game against material, and returns all that was said.
func converse(t *testing.T, settings Settings, typed string) string {
	t.Helper()
	settings.Engine, settings.Seed = Opponent(eval.Material(settings.Game.Position().Variant()), nil), 1
	var said strings.Builder
	if _, err := Run(t.Context(), settings, strings.NewReader(typed), &said); err != nil {
		t.Fatal(err)
	}
	return said.String()
}

func wantText(t *testing.T, text string, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(text, fragment) {
			t.Errorf("no %q in:\n%s", fragment, text)
		}
	}
}

func TestTheEngineTakesItsMateAtEveryLevel(t *testing.T) {
	testenv.Slow(t)
	for _, level := range []int{1, 3, 6} {
		settings := newGame(t, "chess", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
		settings.Human, settings.Level = rules.Second, level
		wantText(t, converse(t, settings, ""), "White wins, 1-0.")
	}
}

func TestARefusedLineIsExplainedAndChangesNothing(t *testing.T) {
	settings := newGame(t, "quangtrung", "")
	said := converse(t, settings, "c3c4\nc6d5\nundo\nmoves d4\nmoves c3\nrules\nlevel 9\n")
	if moves := settings.Game.Moves(); len(moves) > 0 {
		t.Errorf("moves were made: %v", moves)
	}
	wantText(t, said, "the pawn on c3 cannot go to c4", "Black is to move", "no move to take back",
		`no piece can move from "d4"`, "c3 pawn     cb4 cd4", "pawnmate", "from 1 to 8")
}

func TestCheckAndALeadAreTold(t *testing.T) {
	said := converse(t, newGame(t, "princes+sixpoint", "k7/2p5/1N6/8/8/8/8/8/7K b - - 0 1 6"), "")
	wantText(t, said, "Black to move. Black is in check. Red leads by 6, and wins unless a capture cuts that lead now.\n")
}

func TestAGameIsSavedToItsOwnFileUnderAnyName(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Chdir(home)
	said := converse(t, newGame(t, "quangtrung", ""), "save ~/game.pgn\nsave game.pgn\nsave ./game.pgn\n")
	wantText(t, said, "Saved "+filepath.Join(home, "game.pgn"), "Saved game.pgn", "Saved ./game.pgn")
}

func TestLineTakesMovesAsPeoplePasteThem(t *testing.T) {
	game := newGame(t, "chess", "").Game
	err := Line(game, "1.e4, e7e5 2. Nf3 2...Ke3")
	if len(game.Moves()) != 3 || err == nil || !strings.HasPrefix(err.Error(), "ply 4: illegal move Ke3") {
		t.Errorf("played %v, and then %v", game.Moves(), err)
	}
}

func TestSavingKeepsALoadedGame(t *testing.T) {
	const (
		foreign = `[Event "Open"] [Site "?"] [Date "????.??.??"] [Round "?"] [White "Anna"] [Black "?"] `
		own     = `[Event "spar play"] [Site "?"] [Date "2020.01.02"] [Round "?"] [White "Human"] [Black "Spar level 1"] `
		moves   = "{First} 1. e4 $1 (1. d4 --) 1... e5 {Last}"
		won     = `[Result "1-0"] [Termination "time forfeit"] ` + moves
		going   = `[Result "*"] ` + moves
	)
	for _, c := range []struct{ name, game, typed, want string }{
		{"untouched", foreign + won + " 1-0", "", foreign + won + " 1-0"},
		{"undone", foreign + won + " 1-0", "undo\n", foreign + won + " 1-0"},
		{"resigned", foreign + won + " 1-0", "resign\n", foreign + won + " 1-0"},
		{"past its end", foreign + won + " 1-0", "Nf3\n", foreign + won + " (1... e5 2. Nf3 "},
		{"another line", foreign + going + " *", "undo\nc4\n", foreign + `[Result "*"] {First} 1. e4 $1 (1. d4 --) (1. c4 `},
		{"played on", foreign + going + " *", "Nf3\n", foreign + going + " 2. Nf3 "},
		{"one's own, played otherwise", own + going + " *", "undo\nc4\n", own + `[Result "*"] {First} 1. c4 (1. e4 $1 (1. d4 --) 1... e5 {Last})`},
	} {
		loaded, saved := filepath.Join(t.TempDir(), "in.pgn"), filepath.Join(t.TempDir(), "out.pgn")
		if err := os.WriteFile(loaded, []byte(c.game), 0o600); err != nil {
			t.Fatal(err)
		}
		settings, err := Load(loaded, nil)
		if err != nil {
			t.Fatal(err)
		}
		settings.Level = 1
		said := converse(t, settings, c.typed+"save "+saved+"\n")
		content, _ := os.ReadFile(saved) // a missing file fails below
		if got := strings.Join(strings.Fields(string(content)), " "); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: saved %s", c.name, got)
		}
		if strings.Contains(c.game, "1-0") {
			wantText(t, said, "This game ended 1-0. Black ran out of time.")
		}
	}
}

func TestATypedPlusPromotesUnlessItCouldBeCheck(t *testing.T) {
	shogi, err := rules.ParseVariant("shogi")
	if err != nil {
		t.Fatal(err)
	}
	position, err := shogi.ParseFEN("4k4/9/4P4/2P6/9/9/9/9/4K4[G] w - - 0 1")
	if err != nil {
		t.Fatal(err)
	}
	for typed, want := range map[string]string{"c7": "c6c7", "c7+": "c6c7+", "e8": "e7e8", "g@a1+": "G@a1"} {
		if move, err := ParseTyped(&position, typed); err != nil || move.String() != want {
			t.Errorf("%s is %s, %v", typed, move, err)
		}
	}
	if move, err := ParseTyped(&position, "e8+"); err == nil {
		t.Errorf("e8+ is %s", move)
	}
}
