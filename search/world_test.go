package search_test

import (
	"math/rand/v2"
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// Each of these breaks something that a chess search assumes.
var unusualGames = []string{
	"antichess", "atomic", "3check", "crazyhouse", "minishogi", "minixiangqi", "extinction", "horde",
	"racingkings", "breakthrough", "shatranj",
}

// eachEndgame visits the last positions of random games that someone wins.
func eachEndgame(t *testing.T, name string, games, plies int, visit func(game *rules.Game)) {
	random := rand.New(rand.NewPCG(3, 4))
	for games > 0 {
		game := newGame(t, name, "", "")
		for game.Outcome().Result == rules.InPlay && len(game.Moves()) < 400 {
			moves := game.Position().LegalMoves()
			_ = game.Play(moves[random.IntN(len(moves))])
		}
		if result := game.Position().Outcome().Result; result != rules.FirstWins && result != rules.SecondWins {
			continue
		}
		for back := 0; back < plies && game.Undo(); back++ {
			if game.Position().HalfmoveClock() < 80 {
				visit(rules.NewGame(*game.Position()))
			}
		}
		games--
	}
}

// winsWithin is plain minimax for one question: whether a side can force a win in so many plies.
func winsWithin(p *rules.Position, side rules.Side, plies int) bool {
	moves := p.LegalMoves()
	if len(moves) == 0 || plies == 0 {
		return len(moves) == 0 && p.Outcome().Result == rules.WinFor(side)
	}
	for _, m := range moves {
		next := *p
		next.Play(m)
		if winsWithin(&next, side, plies-1) == (p.Turn() == side) {
			return p.Turn() == side
		}
	}
	return p.Turn() != side
}

// With few nodes the search does not look for short wins exhaustively, so this tests its pruning:
// it must see the shortest wins, and every win that it claims must be one.
func TestPruningAgreesWithMinimaxInUnusualGames(t *testing.T) {
	testenv.Slow(t)
	for _, name := range unusualGames {
		s, claims := searcherFor(newGame(t, name, "", "")), 0
		eachEndgame(t, name, 8, 4, func(game *rules.Game) {
			p := game.Position()
			s.Reset()
			got := s.Search(t.Context(), game, search.Limits{Depth: 6, SoftNodes: 20_000}, nil).Score
			if want := exactScore(*p, 0, 2); want.IsDecisive() && got != want {
				t.Errorf("%s %s: got %d, want %d", name, p.FEN(), got, want)
			}
			winner := p.Turn()
			if got < 0 {
				winner = winner.Other()
			}
			if got.IsDecisive() && got.Plies() <= 3 {
				if claims++; !winsWithin(p, winner, got.Plies()) {
					t.Errorf("%s %s: %d is claimed, and is not forced", name, p.FEN(), got)
				}
			}
		})
		if claims == 0 {
			t.Errorf("%s: no win was found", name)
		}
	}
}

func TestTheRulesShapeTheSearch(t *testing.T) {
	for _, c := range []struct {
		about, variant, fen, moves string
		depth                      int
		holds                      func(search.Result) bool
	}{
		{"no standing pat on a compulsory capture", "antichess", "8/8/8/8/8/8/r7/1R6 w - -", "", 1,
			func(r search.Result) bool { return r.Score == eval.WinIn(2) }},
		{"an explosion is worth all that it takes", "atomic", "k7/8/8/3qpr2/3p4/5N2/8/K7 w - -", "", 1,
			func(r search.Result) bool { return r.Move.String() == "f3e5" && r.Score > -200 }},
		{"a check is answered by a drop", "crazyhouse", "6k1/5ppp/8/8/8/8/8/R5K1[n] w - -", "", 3,
			func(r search.Result) bool { return !r.Score.IsDecisive() }},
		{"a perpetual check is no draw", "xiangqi", "4k4/R8/9/9/9/9/9/7rr/9/3K5 w - -", "a9a10 e10e9 a10a9 e9e10 a9a10 e10e9", 4,
			func(r search.Result) bool { return r.Score < -500 }},
		{"a repetition that wins is taken", "minishogi", "", "a1b2 e5d4 b2a1 d4e5 a1b2 e5d4 b2a1 d4e5 a1b2 e5d4 b2a1", 2,
			func(r search.Result) bool { return r.Move.String() == "d4e5" && r.Score == eval.WinIn(1) }},
	} {
		game := newGame(t, c.variant, c.fen, c.moves)
		if got := searcherFor(game).Search(t.Context(), game, search.Limits{Depth: c.depth}, nil); !c.holds(got) {
			t.Errorf("%s: got %s scoring %d", c.about, got.Move, got.Score)
		}
	}
}

func TestNothingAllocatesInUnusualGames(t *testing.T) {
	for _, name := range unusualGames {
		game := newGame(t, name, "", "")
		s := searcherFor(game)
		for range 30 {
			if m := s.Search(t.Context(), game, search.NodeBudget(100), nil).Move; m != rules.NoMove {
				_ = game.Play(m)
			}
		}
		ctx := t.Context()
		if n := testing.AllocsPerRun(1, func() { s.Search(ctx, game, search.NodeBudget(3000), nil) }); n > 0 {
			t.Errorf("%s: %v allocations", name, n)
		}
	}
}
