package pgn_test

import (
	"strings"
	"testing"

	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/rules/pgn"
)

func TestGamesGoByTheirTitles(t *testing.T) {
	for title, want := range map[string]string{
		"King of the Hill": "kingofthehill", "king-of-the-hill": "kingofthehill", "KOTH": "kingofthehill",
		"Los Alamos Chess": "losalamos", "Hoppel-Poppel": "hoppelpoppel", "Quang Trung Chess": "quangtrung",
		"The Prince’s Game": "princes", "Fischer Random Chess": "chess+960", "Chess": "chess", "From Position": "chess",
		"Three-check": "3check", "Racing Kings": "racingkings", "Crazyhouse": "crazyhouse", "Antichess": "antichess",
		"Horde": "horde", "Atomic": "atomic", "Chinese Chess": "xiangqi",
	} {
		tag := `[Variant "` + title + `"]`
		game, err := read(tag + " *")
		if err != nil || game.Start.Variant().String() != want || !strings.Contains(written(game), tag) {
			t.Errorf("%s is not read as %s and kept: %v", title, want, err)
		}
	}
	if _, err := read(`[Variant "Duck Chess"] *`); err == nil {
		t.Error("an unknown game is read")
	}
	text := written(pgn.NewGame(rules.Chess960Start(0, 0), nil, rules.Draw))
	if !strings.Contains(text, `[Variant "fischerandom"]`) {
		t.Errorf("wrote %s", text)
	}
}

func TestAStaleRightNamesNoChess960(t *testing.T) {
	_, err := read(`[FEN "1r2k2r/ppp2ppp/8/8/8/8/PPP2PPP/3R2K1 w q - 0 1"] *`)
	if err == nil || !strings.Contains(err.Error(), "f.pgn:1: ") || !strings.Contains(err.Error(), "stale right") {
		t.Errorf("got %v", err)
	}
}

func TestVariationsAreWrittenBackWhole(t *testing.T) {
	const moves = "1. e4 (1. d4 -- 2. c4 (2. -- e5) 2... e6) ({a remark}) 1... e5 *"
	if got := written(must(read(strings.Replace(moves, "--", "Z0", 1)))); !strings.Contains(got, moves) {
		t.Errorf("wrote %s", got)
	}
	if _, err := read("1. e4 f5 2. d4 (2. Qh5+ -- 3. Qxe8) *"); err == nil || !strings.Contains(err.Error(), "check") {
		t.Errorf("a pass in check gives %v", err)
	}
}

func TestDropsMarksAndChecksAreWrittenBack(t *testing.T) {
	const chess = `[FEN "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR`
	for text, want := range map[string]string{
		`[Variant "Crazyhouse"]` + chess + `/Pp w KQkq - 0 1"] 1.@e4 P@e5 *`:                  "1. P@e4 P@e5 *",
		`[Variant "Three-check"]` + chess + ` w KQkq - 0 1 +1+0"] 1. e4 e5 (1... -- 2. d4) *`: "(1... -- 2. d4) *",
		`[Variant "shogi"] 1. c4 g6 2. Bxh8=+B e6 3.+Bxi9 *`:                                  "3. +Bxi9 *",
	} {
		game, err := read(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := written(game); !strings.Contains(got, want) || written(must(read(got))) != got {
			t.Errorf("wrote %s", got)
		}
	}
}
