package search_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

func newGame(t testing.TB, name, fen, moves string) *rules.Game {
	t.Helper()
	v, err := rules.ParseVariant(name)
	if err != nil {
		t.Fatal(err)
	}
	start := v.Start()
	if fen != "" {
		if start, err = v.ParseFEN(fen); err != nil {
			t.Fatal(err)
		}
	}
	game := rules.NewGame(start)
	for text := range strings.FieldsSeq(moves) {
		m, err := game.Position().ParseSAN(text)
		if err != nil || game.Play(m) != nil {
			t.Fatal(err)
		}
	}
	return game
}

func searcherFor(game *rules.Game) *search.Searcher {
	return search.New(eval.Material(game.Position().Variant()), search.Options{TableBytes: 1 << 20})
}

// exactScore is the search's slow twin: plain minimax that knows only wins and losses.
func exactScore(p rules.Position, height, depth int) eval.Score {
	moves := p.LegalMoves()
	switch {
	case len(moves) == 0 && p.Outcome().Result == rules.WinFor(p.Turn()):
		return eval.WinIn(height)
	case len(moves) == 0 && p.Outcome().Result != rules.Draw:
		return eval.LossIn(height)
	case len(moves) == 0 || height == depth:
		return 0
	}
	best := -eval.Mate
	for _, m := range moves {
		next := p
		next.Play(m)
		best = max(best, -exactScore(next, height+1, depth))
	}
	return best
}

// Random games are played to their end, and the positions just before it are
// solved by minimax. The search must give each the same distance.
func TestFindsEachKindOfWinAtTheRightDistance(t *testing.T) {
	testenv.Slow(t)
	for _, c := range []struct {
		variant, fen string
		ending       rules.Termination
	}{
		{"quangtrung", "7k/8/8/8/8/8/8/KQQR4 w - -", rules.Checkmate},
		{"quangtrung", "7k/8/8/8/8/8/8/KBN5 w - -", rules.Stalemate},
		{"quangtrung", "n6k/8/8/2P1P3/3p4/8/8/K6R w - -", rules.Pawnmate},
		{"princes", "7k/8/8/8/8/8/8/8/KNNGB3 w - -", rules.Checkmate},
		{"princes", "7k/8/8/8/8/8/8/8/KNNG4 w - -", rules.Stalemate},
		{"princes+sixpoint", "2n1g2k/8/2ppp3/8/8/8/2PP4/8/KN1B4 w - - 0 1 3", rules.SixPoint},
		{"chess", "7k/8/8/8/8/8/1R6/KR6 w - -", rules.Checkmate},
	} {
		t.Run(c.variant+" "+string(c.ending), func(t *testing.T) {
			random := rand.New(rand.NewPCG(3, 4))
			s := searcherFor(newGame(t, c.variant, c.fen, ""))
			distances := map[int]int{}
			for games := 0; distances[1] < 3 || distances[2] < 3 || distances[3] < 3; games++ {
				if games > 5000 {
					t.Fatalf("too few wins to test: %v", distances)
				}
				game := newGame(t, c.variant, c.fen, "")
				for game.Outcome().Result == rules.InPlay && len(game.Moves()) < 200 {
					moves := game.Position().LegalMoves()
					_ = game.Play(moves[random.IntN(len(moves))])
				}
				for back := 0; back < 3 && (back > 0 || game.Outcome().Termination == c.ending) && game.Undo(); back++ {
					want := exactScore(*game.Position(), 0, 3)
					if !want.IsDecisive() {
						continue
					}
					distances[want.Plies()]++
					s.Reset()
					if got := s.Search(t.Context(), rules.NewGame(*game.Position()), search.Limits{Depth: 4}, nil); got.Score != want {
						t.Fatalf("%s: got %d, want %d", game.Position().FEN(), got.Score, want)
					}
				}
			}
		})
	}
}

func TestFindsAWinThatNeedsZugzwang(t *testing.T) {
	game := newGame(t, "chess", "kbK5/pp6/1P6/8/8/8/8/R7 w - -", "")
	if got := searcherFor(game).Search(t.Context(), game, search.Limits{Depth: 6}, nil); got.Move.String() != "a1a6" || got.Score != eval.WinIn(3) {
		t.Errorf("got %s scoring %d", got.Move, got.Score)
	}
}

func TestALongMateIsPlayedOutOnTime(t *testing.T) {
	testenv.Slow(t)
	game := newGame(t, "chess", "8/8/8/3k4/8/8/1R6/KR6 w - -", "")
	s := searcherFor(game)
	promised := 0
	for game.Outcome().Result == rules.InPlay && len(game.Moves()) < 60 {
		found := s.Search(t.Context(), game, search.NodeBudget(100_000), nil)
		if promised == 0 && found.Score.IsDecisive() {
			promised = len(game.Moves()) + found.Score.Plies()
		}
		if err := game.Play(found.Move); err != nil {
			t.Fatal(err)
		}
	}
	if game.Outcome().Termination != rules.Checkmate || len(game.Moves()) > promised {
		t.Errorf("%v after %d plies; mate was promised by ply %d", game.Outcome(), len(game.Moves()), promised)
	}
}

func TestTheLoserTakesARepetition(t *testing.T) {
	game := newGame(t, "quangtrung", "n6k/8/8/8/8/8/8/KQQ4N w - -", "h1g3 a8b6 g3h1 b6a8 h1g3 a8b6 g3h1")
	if got := searcherFor(game).Search(t.Context(), game, search.Limits{Depth: 6}, nil); got.Move.String() != "b6a8" || got.Score != 0 {
		t.Errorf("got %s scoring %d, want b6a8 scoring 0", got.Move, got.Score)
	}
}

func TestAnEndedGameHasNoMove(t *testing.T) {
	game := newGame(t, "quangtrung", "k7/1B6/8/8/8/8/8/7K b - -", "")
	if got := searcherFor(game).Search(t.Context(), game, search.Limits{Depth: 3}, nil); got.Move != rules.NoMove || got.Score != eval.LossIn(0) {
		t.Errorf("got %+v", got)
	}
}

func TestLimits(t *testing.T) {
	game := newGame(t, "princes", "", "")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		name   string
		ctx    context.Context
		limits search.Limits
		holds  func(search.Result) bool
	}{
		{"depth", t.Context(), search.Limits{Depth: 5}, func(r search.Result) bool { return r.Depth == 5 }},
		{"hard nodes", t.Context(), search.Limits{HardNodes: 3000}, func(r search.Result) bool { return r.Nodes == 3000 }},
		{"one node", t.Context(), search.Limits{HardNodes: 1}, func(r search.Result) bool { return r.Nodes == 1 }},
		{"soft nodes", t.Context(), search.Limits{SoftNodes: 3000}, func(r search.Result) bool { return r.Nodes >= 3000 && r.Nodes < 30000 }},
		{"move time", t.Context(), search.Limits{MoveTime: 1}, func(r search.Result) bool { return r.Nodes < 1000 }},
		{"spent clock", t.Context(), search.Limits{Clock: search.Clock{Remaining: -5}}, func(r search.Result) bool { return r.Nodes < 1000 }},
		{"cancelled", cancelled, search.Limits{}, func(r search.Result) bool { return r.Nodes < 1000 }},
	} {
		got := searcherFor(game).Search(c.ctx, game, c.limits, nil)
		if !c.holds(got) || !slices.Contains(game.Position().LegalMoves(), got.Move) {
			t.Errorf("%s: got %+v", c.name, got)
		}
	}
}

func TestLinesAreLegalDistinctAndOrdered(t *testing.T) {
	game := newGame(t, "chess", "", "e4 d5")
	allowed := game.Position().LegalMoves()[:9]
	got := searcherFor(game).Search(t.Context(), game, search.Limits{Depth: 8, MultiPV: 4, Moves: allowed}, nil)
	heads := map[rules.Move]bool{}
	for i, line := range got.Lines {
		heads[line.Moves[0]] = true
		if !slices.Contains(allowed, line.Moves[0]) || i > 0 && line.Score > got.Lines[i-1].Score {
			t.Errorf("line %d is out of place: %v", i, got.Lines)
		}
		replay := rules.NewGame(*game.Position())
		for _, m := range line.Moves {
			if err := replay.Play(m); err != nil {
				t.Fatal(err)
			}
		}
	}
	if len(heads) != 4 {
		t.Errorf("got %v, want four different lines", got.Lines)
	}
}

func TestResetRepeatsASearchWithoutAllocating(t *testing.T) {
	for _, name := range []string{"quangtrung", "princes+sixpoint", "chess"} {
		game := newGame(t, name, "", "")
		s := searcherFor(game)
		first := s.Search(t.Context(), game, search.NodeBudget(20000), nil)
		allocations := testing.AllocsPerRun(2, func() {
			s.Reset()
			if again := s.Search(t.Context(), game, search.NodeBudget(20000), nil); again.Nodes != first.Nodes || again.Move != first.Move {
				t.Errorf("%s: %d nodes, then %d", name, first.Nodes, again.Nodes)
			}
		})
		if allocations != 0 {
			t.Errorf("%s: %v allocations a search", name, allocations)
		}
	}
}

func TestResolvePlaysOutAnExchange(t *testing.T) {
	game := newGame(t, "chess", "7k/8/4p3/3r4/8/4N3/8/K7 w - -", "")
	leaf, score, ok := search.New(eval.Material(game.Position().Variant()), search.Options{}).Resolve(game.Position())
	if want := "7k/8/8/3p4/8/8/8/K7 w - - 0 2"; !ok || leaf.FEN() != want || score != -100 {
		t.Errorf("got %s scoring %d, want %s scoring -100", leaf.FEN(), score, want)
	}
}

func TestParams(t *testing.T) {
	game := newGame(t, "chess", "", "")
	for name, value := range map[string]string{"no_such": "1", "razor_margin": "-1", "Hash": "0", "delta_margin": "1.5"} {
		if _, err := search.ParseOptions(map[string]string{name: value}); err == nil {
			t.Errorf("%s = %s was taken", name, value)
		}
	}
	usual := searcherFor(game).Search(t.Context(), game, search.Limits{Depth: 8}, nil)
	options, err := search.ParseOptions(map[string]string{"Reduction_Divisor": "1000", "measured_share": "50"})
	if err != nil {
		t.Fatal(err)
	}
	timid := search.New(eval.Material(game.Position().Variant()), options)
	if got := timid.Search(t.Context(), game, search.Limits{Depth: 8}, nil); got.Nodes <= usual.Nodes {
		t.Errorf("smaller reductions took %d nodes, against %d", got.Nodes, usual.Nodes)
	}
}

func Example() {
	variant, err := rules.ParseVariant("quangtrung")
	if err != nil {
		log.Fatal(err)
	}
	position, err := variant.ParseFEN("7k/8/3P4/3N4/8/8/8/K7 w - - 0 1")
	if err != nil {
		log.Fatal(err)
	}
	searcher := search.New(eval.Material(variant), search.Options{})
	found := searcher.Search(context.Background(), rules.NewGame(position), search.Limits{Depth: 6}, nil)
	fmt.Println(found.Move, "wins in", found.Score.Plies(), "plies")
	// Output: d6d7 wins in 3 plies
}
