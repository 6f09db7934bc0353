package guess

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

func TestGame(t *testing.T) {
	testenv.Slow(t)
	const (
		kings      = "4k3/8/8/8/8/8/4P3/4K3 b - -"
		rookEnding = "8/8/4k3/8/8/8/8/KR6 w - -"
	)
	for _, c := range []struct{ text, favourite, want string }{
		{kings, "", "chess"},
		{kings, "quangtrung", "chess"},
		{rookEnding, "quangtrung", "quangtrung"},
		{rookEnding, "chess", "chess"},
		{rookEnding, "", "say --variant chess or --variant quangtrung"},
		{"rqbnkbqr/8/pppppppp/8/8/PPPPPPPP/8/RQBKNBQR w - -", "chess", "quangtrung"},
		{"1. e4 e5 2. Nf3 *", "princes", "chess"},
		{"1. e4 e5 2. Nf3 *", "kingofthehill", "kingofthehill"},
		{"1. cd4 *", "chess", "quangtrung"},
		{"bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq -", "chess", "chess+960"},
		{"rnqknr/pppppp/6/6/PPPPPP/RNQKNR w - -", "", "as with --variant losalamos"},
		{"rbsgk/4p/5/P4/KGSBR[-] w 0 1", "", "as with --variant minishogi"},
		{"4k3/8/8/8/8/8/4P3/4K3/Q w - -", "", "as with --variant crazyhouse"},
		{"8/7r/8/8/8/8/8/R7 w - -", "", "antichess or extinction or giveaway"},
		{"1r2k2r/ppp2ppp/8/8/8/8/PPP2PPP/3R2K1 w q -", "chess", "nothing"}, // one stale right
	} {
		favourite, _ := rules.ParseVariant(c.favourite)
		if c.favourite == "" {
			favourite = nil
		}
		got := "nothing"
		if game, err := Text("a", []byte(c.text)).Game(favourite); err != nil {
			got = err.Error()
		} else if game != nil {
			got = fmt.Sprint(game)
		}
		if !strings.HasSuffix(got, c.want) {
			t.Errorf("%s, with the favourite %q: got %s, want %s", c.text, c.favourite, got, c.want)
		}
	}
}
