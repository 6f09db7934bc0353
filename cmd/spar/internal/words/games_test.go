package words

import (
	"strings"
	"testing"

	"github.com/sparchess/spar/rules"
)

// played returns a game after some moves. It is a shipped game's name, or the keys of a game file.
func played(t *testing.T, game, fen, moves string) *rules.Game {
	t.Helper()
	variant, err := rules.ParseVariant(game)
	if strings.Contains(game, "=") {
		variant, err = rules.ParseRules("test", []byte("format = 1\nname = \"test\"\nextends = \"losalamos\"\n"+game))
	}
	if err != nil {
		t.Fatal(err)
	}
	start := variant.Start()
	if fen != "" {
		start = *position(t, variant.ID(), fen)
	}
	g := rules.NewGame(start)
	for text := range strings.FieldsSeq(moves) {
		move, err := g.Position().ParseMove(text)
		if err == nil {
			err = g.Play(move)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return g
}

func TestWordsFollowEachGamesRules(t *testing.T) {
	const (
		race = "8/k6K/8/8/8/8/8/8 w - - 0 1"
		bare = "8/8/8/3k4/2R5/8/8/K7 b - - 0 1"
		hill = "5k/6/6/6/6/K5 w - - 0 1"
		held = `endings.goal = { piece = "king", on = "2", held = true, name = "hill" }`
	)
	for _, c := range []struct{ game, fen, moves, want string }{
		{"minishogi", "", strings.Repeat("e1e2 a5a4 e2e1 a4a5 ", 3), "four times, which in this game loses for Sente."},
		{
			"minixiangqi", "3k3/R6/7/7/7/7/2K4 w - - 0 1", strings.Repeat("a6a7 d7d6 a7a6 d6d7 ", 2),
			"three times, and Red loses for giving check all the while.",
		},
		{"3check", "k7/8/8/8/8/8/8/KR6 w - - 1+3 0 1", "b1b2 a8a7 b2a2", "White has given the last of the checks"},
		{"atomic", "", "g1f3 a7a6 f3e5 a6a5 e5f7", "Black's king has been blown up."},
		{"antichess", "", "e2e4 d7d5", "White to move. White must capture."},
		{"antichess", "8/8/8/8/8/8/p7/R7 w - - 0 1", "a1a2", "Black has no piece left, which in this game wins."},
		{"extinction", "", "e2e4 e7e5 d1h5 d8h4 h5h4", "Black has no queen left, which in this game loses."},
		{"shatranj", bare, "", "Black is down to 1 piece, which ends the game unless this move leaves White fewer than 2."},
		{"shatranj", bare, "d5d6", "Bare-king: Black is down to 1 piece, which in this game loses."},
		{"racingkings", race, "h7h8", "The king on h8 has reached its goal. Black has this move to draw by arriving too."},
		{"racingkings", race, "h7h8 a7a8", "Race: both sides have reached their goal, which draws."},
		{"racingkings", race, "h7h8 a7a6", "the king on h8 has reached its goal, and Black's reply has not answered that."},
		{"racingkings", race, "h7h6 a7a8", "Race: the king on a8 has reached its goal."},
		{held, hill, "a1a2", "The king on a2 has reached its goal, which wins if that is still so after this move."},
		{held, hill, "a1a2 f6e6", "Hill: the king on a2 has reached its goal, and Black's reply"},
		{`endings.checkmate = "win"`, "k5/2K3/6/6/6/1R4 w - - 0 1", "b1a1", "In this game, being mated wins."},
	} {
		game := played(t, c.game, c.fen, c.moves)
		got := Status(game.Position())
		if outcome := game.Outcome(); outcome.Result != rules.InPlay {
			got = Ending(game.Position(), outcome)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s after %s: got %q, want %q", c.game, c.moves, got, c.want)
		}
	}
}

func TestBoardShowsWhatEachGameAdds(t *testing.T) {
	for _, c := range []struct{ game, fen, moves, want string }{
		{"minishogi", "4k/5/1+r3/5/K4[PPS] w - - 0 1", "P@c2", `    Gote: nothing in hand
 5   .   .   .   .   k
 4   .   .   .   .   .
 3   .  +r   .   .   .
 2   .   . [ P]  .   .
 1   K   .   .   .   .
     a   b   c   d   e
    Sente: S P in hand
`},
		{"xiangqi", "", "", "10  r  n  b  a  k  a  b  n  r\n 9  .  .  .  :  :  :  .  .  .\n"},
		{"xiangqi", "", "", "~~~ river\n 5 "},
		{"3check", "", "e2e4 f7f6 d1h5", "White: 2 checks to win"},
		{"atomic", "", "g1f3 a7a6 f3e5 a6a5 e5f7", " 8  r  n  b  q  x  x  x  r\n 7  .  p  p  p  p [x] p  p\n"},
	} {
		if got := (Board{}).DrawGame(played(t, c.game, c.fen, c.moves)); !strings.Contains(got, c.want) {
			t.Errorf("%s: no %q in\n%s", c.game, c.want, got)
		}
	}
}
