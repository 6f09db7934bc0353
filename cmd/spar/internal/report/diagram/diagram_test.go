package diagram

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/rules"
)

func position(t *testing.T, game, fen string) *rules.Position {
	t.Helper()
	variant, err := rules.ParseVariant(game)
	if err != nil {
		t.Fatal(err)
	}
	p, err := variant.ParseFEN(fen)
	if err != nil {
		t.Fatal(err)
	}
	return &p
}

func TestPlies(t *testing.T) {
	for _, c := range []struct{ game, fen, move, want string }{
		{
			"princes", "k7/8/8/8/8/8/3p4/8/3C3K w - -", "d1d5",
			`"move":"1. Cxd5","story":"Chariot from d1 to d5, taking the pawn on d3.",` +
				`"steps":[{"from":3,"to":35}],"victim":19,"taken":"p"}`,
		},
		{
			"princes+sixpoint", "k7/8/8/8/8/8/2Pp4/8/3K4 w - - 0 1 2", "d1c3",
			`Red leads by 2.","steps":[{"from":3,"to":18},{"from":18,"to":3}]}`,
		},
		// The script numbers only the squares of a narrow board.
		{"losalamos", "k5/6/6/6/1R4/5K w - -", "b2a2", `"alarms":[30],"steps":[{"from":7,"to":6}]}`},
	} {
		p := position(t, c.game, c.fen)
		move, err := p.ParseMove(c.move)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := json.Marshal(After(p, move)); err != nil || !strings.HasSuffix(string(got), c.want) {
			t.Errorf("%s: got %s, %v", c.move, got, err)
		}
	}
}

func TestANullMovePassesTheTurn(t *testing.T) {
	ply := After(position(t, "chess", "k7/8/8/8/8/8/8/K7 b - - 0 9"), rules.NoMove)
	if ply.Move != "9... --" || !strings.Contains(ply.FEN, " w ") || ply.Steps != nil {
		t.Errorf("got %+v", ply)
	}
}

func TestLayoutMarksRiverAndGoals(t *testing.T) {
	for _, c := range []struct {
		game, terrain string
		first         int
		order         string
	}{{"princes", "river", 32, "KCBGNP"}, {"quangtrung", "goal", 2, "KQRBNP"}} {
		variant, err := rules.ParseVariant(c.game)
		if err != nil {
			t.Fatal(err)
		}
		layout := NewLayout(variant)
		if slices.Index(layout.Terrain, c.terrain) != c.first || strings.Join(layout.Order, "") != c.order || !layout.Pieces["K"].Royal {
			t.Errorf("%s: got %+v", c.game, layout)
		}
	}
}
