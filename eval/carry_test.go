package eval

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/sparchess/spar/rules"
)

func TestACarriedPieceFollowsItsNominalValue(t *testing.T) {
	path := filepath.Join(t.TempDir(), "strong.toml")
	game := "format = 1\nname = 'strong'\nextends = 'chess'\n[pieces]\nknight = { moves = 'Q', value = 900 }\n"
	if err := os.WriteFile(path, []byte(game), 0o600); err != nil {
		t.Fatal(err)
	}
	strong, err := rules.LoadVariant(path)
	if err != nil {
		t.Fatal(err)
	}
	chess := named(t, "chess")
	loneKnight, loneQueen := "4k3/8/8/8/8/8/8/N3K3 w - - 0 1", "4k3/8/8/8/8/8/8/Q3K3 w - - 0 1"
	for name, w := range map[string]*Weights{"linear": Material(chess), "network": randomNetwork(t, chess)} {
		carried, err := w.For(strong)
		if err != nil {
			t.Fatal(err)
		}
		score := func(fen string) Score {
			p, err := strong.ParseFEN(fen)
			if err != nil {
				t.Fatal(err)
			}
			return NewEvaluator(carried).Evaluate(&p)
		}
		if knight, queen := score(loneKnight), score(loneQueen); knight != queen {
			t.Errorf("%s: a Knight that moves as a Queen scores %d, and the Queen %d", name, knight, queen)
		}
	}
}
