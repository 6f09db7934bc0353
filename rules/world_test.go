package rules_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sparchess/spar/internal/gamefile"
	"github.com/sparchess/spar/internal/testenv/recorded"
	"github.com/sparchess/spar/rules"
)

func TestShippedGamesPlayAsRecorded(t *testing.T) {
	recorded.Check(t, "testdata/fairy-stockfish.tsv", rules.ParseVariant)
}

func ruled(t *testing.T, text string) *rules.Variant {
	t.Helper()
	v, err := rules.ParseRules("game.toml", []byte("format = 1\nname = 'trial'\n"+text))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestEndingsOfTheWorldsGames(t *testing.T) {
	for _, c := range []struct {
		variant, fen, moves string
		result              rules.Result
		ending              rules.Termination
	}{
		{"3check", "4k3/8/8/8/8/8/8/R3K3 w - - 1+3 0 1", "Ra8+", rules.FirstWins, rules.CheckCount},
		{"3check", "4k3/8/8/8/8/8/8/R3K3 w - - 0 1 +2+0", "Ra8+", rules.FirstWins, rules.CheckCount},
		{"3check", "4k3/8/8/8/8/8/8/4KN2 w - - 3+3 0 1", "", rules.InPlay, ""},
		{"atomic", "3qk3/8/8/8/8/8/4r3/3RK3 w - -", "Rxd8", rules.FirstWins, rules.Explosion},
		{"antichess", "8/8/8/8/8/1p6/P7/8 b - -", "bxa2", rules.FirstWins, "extinction"},
		{"horde", "4k3/8/8/8/8/1p6/P7/8 b - -", "bxa2", rules.SecondWins, "extinction"},
		{"racingkings", "8/k6K/8/8/8/8/8/8 w - -", "Kh8", rules.InPlay, ""},
		{"racingkings", "8/k6K/8/8/8/8/8/8 w - -", "Kh8 Ka8", rules.Draw, "race"},
		{"racingkings", "8/7K/k7/8/8/8/8/8 w - -", "Kh8", rules.FirstWins, "race"},
		{"shatranj", "8/8/8/3k4/3p4/8/3R4/K7 w - -", "Rxd4", rules.InPlay, ""},
		{"shatranj", "8/8/8/3k4/3p4/8/3R4/K7 w - -", "Rxd4 Ke5", rules.FirstWins, "bare-king"},
		{"minishogi", "", strings.Repeat("a1b2 e5d4 b2a1 d4e5 ", 2), rules.InPlay, ""},
		{"minishogi", "", strings.Repeat("a1b2 e5d4 b2a1 d4e5 ", 3), rules.SecondWins, rules.Repetition},
		{"shogi", "", strings.Repeat("e1e2 e9e8 e2e1 e8e9 ", 3), rules.Draw, rules.Repetition},
		{"xiangqi", "4k4/R8/9/9/9/9/9/9/9/3K5 w - -", strings.Repeat("a9a10 e10e9 a10a9 e9e10 ", 2), rules.SecondWins, rules.PerpetualCheck},
		{"xiangqi", "4k4/9/9/9/r8/9/9/9/1C7/3K5 b - -", strings.Repeat("a6b6 b2a2 b6a6 a2b2 ", 2), rules.Draw, rules.Repetition},
	} {
		game := rules.NewGame(position(t, c.variant, c.fen))
		for text := range strings.FieldsSeq(c.moves) {
			m, err := game.Position().ParseSAN(text)
			if err != nil || game.Play(m) != nil {
				t.Fatalf("%s %s: %v", c.variant, c.fen, err)
			}
		}
		if got := game.Outcome(); got != (rules.Outcome{Result: c.result, Termination: c.ending}) {
			t.Errorf("%s %s %s: got %v", c.variant, c.fen, c.moves, got)
		}
	}
}

func TestIllegalMovesOfTheWorldsGamesSayWhy(t *testing.T) {
	for _, c := range [][4]string{
		{"minishogi", "3nk/5/3G1/5/K4[P] w 0 1", "P@e4", "no piece of this game"},
		{"minishogi", "3bk/5/3G1/5/K4[P] w 0 1", "P@e5", "e5 is not empty"},
		{"minishogi", "3rk/3p1/3G1/5/K4[P] w 0 1", "P@e4", "may not be dropped to give mate"},
		{"minishogi", "4k/5/5/P4/K4[P] w 0 1", "P@a3", "no more pawns on that file"},
		{"minishogi", "4k/5/5/5/K4[P] w 0 1", "P@b5", "may not be dropped on b5"},
		{"minishogi", "4k/P4/5/5/K4[] w 0 1", "a4a5", "must become a tokin, as in a4a5+"},
		{"crazyhouse", "", "N@e4", "White has no knight in hand"},
		{"chess", "", "N@e4", "this game has no drops"},
		{"xiangqi", "4k4/9/9/9/9/9/9/9/9/3K5 w - -", "d1e1", "would face each other"},
		{"antichess", "8/8/8/8/8/1p6/P7/7K w - -", "h1h2", "can capture must"},
		{"racingkings", "8/8/8/8/8/k7/7R/7K w - -", "h2h3", "no move may give check"},
		{"atomic", "4k3/8/8/8/8/8/3n4/3RK3 w - -", "d1d2", "blow up its own king"},
		{"3check", "4k3/8/8/8/8/8/8/R3K3 w - - 0 1", "a1a2", "how many each side still needs"},
	} {
		p, err := variant(t, c[0]).Start(), error(nil)
		if c[1] != "" {
			p, err = variant(t, c[0]).ParseFEN(c[1])
		}
		if err == nil {
			_, err = p.ParseMove(c[2])
		}
		if err == nil || !strings.Contains(err.Error(), c[3]) {
			t.Errorf("%q: got %v", c, err)
		}
	}
}

func TestShogiPlayersNotation(t *testing.T) {
	const exchange = "lnsgkgsnl/1r5b1/pppppp1pp/6p2/9/2P6/PP1PPPPPP/1B5R1/LNSGKGSNL b - 3"
	for _, c := range [][4]string{
		{"shogi", exchange, "Bxh8+", "Bxh8=+B"},
		{"shogi", exchange, "Bxh8=", "Bxh8"},
		{"minishogi", "4k/P4/5/5/K4 b - 1", "a5+", "a5=+P"},
		{"minishogi", "4k/R4/5/5/K4 b - 1", "Ra5", "Ra5"},
		{"minishogi", "4k/R4/5/5/K4 b - 1", "Ra5+", "ambiguous move Ra5+: it could be Ra5 or Ra5=+R+"},
		{"minishogi", "4k/5/R4/5/K4 b - 1", "Re3+", "Re3+"},
		{"minishogi", "4k/5/5/5/K4 w 2Pg 6", "G@b2", "G@b2+"},
	} {
		p, err := variant(t, c[0]).ParseFEN(c[1])
		if err != nil {
			t.Fatal(err)
		}
		if m, err := p.ParseSAN(c[2]); err != nil && err.Error() != c[3] || err == nil && p.SAN(m) != c[3] {
			t.Errorf("%q: got %v and %v", c, m, err)
		}
	}
	if p, _ := variant(t, "minishogi").ParseFEN("4k/5/5/5/K4 w 2Pg 6"); p.FEN() != "4k/5/5/5/K4[PPg] b - - 0 3" {
		t.Errorf("got %s", p.FEN())
	}
}

func TestSenselessRulesAreRefusedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"extends = 'chess'\ncheck = 'counted'":                                               ":4: check is counted, so the start must say",
		"extends = '3check'\ncheck = 'allowed'":                                              "counts checks, but the game does not",
		"extends = 'antichess'\ncheck = 'forbidden'":                                         ":4: check is forbidden, but the game has no royal",
		"extends = 'antichess'\nroyals_face = false":                                         ":4: royals_face needs one royal piece",
		"extends = 'chess'\nhands = { captured = false }":                                    ":4: hands.captured is false and the start has nothing",
		"extends = 'chess'\npieces.pawn.drops = { per_file = 1 }":                            ":4: pieces.pawn.drops is set, but the game has no hands",
		"extends = 'chess'\ncaptures = { spares = 'pawn' }":                                  ":4: captures.spares names pieces that explosions spare",
		"extends = 'atomic'\npieces.queen.role = 'royal'\ncastling = ''":                     "needs one royal piece a side or none",
		"extends = 'atomic'\nendings.lead = { wins = 3, points = {} }":                       ":4: endings.lead scores one victim",
		"extends = 'chess'\nendings.extinction = { pieces = 'king' }":                        ":4: endings.extinction.pieces names the king",
		"extends = 'chess'\nendings.goal = { on = 'e4', count = 2 }":                         ":4: endings.goal.count is 2, but",
		"extends = 'chess'\nendings.goal = { on = '8', held = true, unless_matched = true }": "contradict each other",
		"extends = 'chess'\nendings.repetition = { times = 0, result = 'loss' }":             ":4: endings.repetition has times = 0",
		"extends = 'chess'\npieces.knight.letter = '+B'":                                     ":4: pieces.knight.letter is +B, so",
		"extends = 'chess'\npieces.king.limit = 1":                                           ":4: pieces.king.limit limits promotions",
		"extends = 'crazyhouse'\npieces.knight.promotes = { on = '8', to = 'queen' }":        "cannot tell whether a promoted piece",
		"extends = 'shogi'\nhands = { demote = false }":                                      ":4: hands.demote is false",
		"extends = 'chess'\nsymmetry = 'side-by-side'":                                       ":4: symmetry is side-by-side",
		"extends = 'chess'\nstart = '13/k12/K12 w - -'":                                      ":4: start has 13 files, over the limit of 12",
	} {
		_, err := rules.ParseRules("game.toml", []byte("format = 1\nname = 'trial'\n"+text))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// mixtures combine the rules with each other, and with jump captures and swaps.
var mixtures = []string{
	"extends = 'quangtrung'\nhands = { captured = true }",
	"extends = 'quangtrung'\ncaptures = { explode = true, compulsory = true }",
	"extends = 'princes'\nhands = { captured = true, checks = false }\nroyals_face = false",
	"extends = 'princes'\npieces.chariot.role = 'royal'\ncheck = 'forbidden'",
	"extends = 'xiangqi'\nhands = { captured = true }\ncaptures = { explode = true }",
	"extends = 'grand'\npieces.rook.moves = 'mR[cR-mW]'\npieces.queen = { role = 'royal', last = 1 }\nhands = { captured = true }",
}

// eachPosition visits the positions of some random games, with the move that is played in each.
func eachPosition(v *rules.Variant, games int, visit func(p *rules.Position, m rules.Move)) {
	random := rand.New(rand.NewPCG(5, 6))
	for range games {
		p := v.Start()
		for ply := 0; ply < 150 && p.Outcome().Result == rules.InPlay; ply++ {
			moves := p.LegalMoves()
			m := moves[random.IntN(len(moves))]
			visit(&p, m)
			p.Play(m)
		}
	}
}

func allKindsOfGame(t *testing.T) (variants []*rules.Variant) {
	t.Helper()
	for _, name := range gamefile.Examples() {
		variants = append(variants, variant(t, name))
	}
	for _, text := range mixtures {
		variants = append(variants, ruled(t, text))
	}
	return variants
}

// A FEN is judged afresh, so one that reads back shows that the move left no check and no stale state.
func TestEveryMoveLeadsToAPositionThatStandsOnItsOwn(t *testing.T) {
	for _, v := range allKindsOfGame(t) {
		eachPosition(v, sized(1, 1, 10), func(p *rules.Position, _ rules.Move) {
			noisy, quiet := p.AppendMoves(nil, rules.Noisy), p.AppendMoves(nil, rules.Quiet)
			all := slices.Sorted(slices.Values(p.LegalMoves()))
			if !slices.Equal(slices.Sorted(slices.Values(slices.Concat(noisy, quiet))), all) {
				t.Fatalf("%s: the classes do not make up the moves", p.FEN())
			}
			for _, m := range all {
				after := *p
				after.Play(m)
				if read, err := v.ParseFEN(after.FEN()); err != nil || read != after {
					t.Fatalf("%s: after %s, %s is read as another position: %v", p.FEN(), m, after.FEN(), err)
				}
				if isNoisy := m.IsCapture() || m.IsPromotion() || p.ThreatensToWin(m); isNoisy != slices.Contains(noisy, m) {
					t.Fatalf("%s: %s is in the wrong class", p.FEN(), m)
				}
			}
		})
	}
}

func TestAMovesChangeIsTheDifferenceOfTheFacts(t *testing.T) {
	for _, v := range allKindsOfGame(t) {
		eachPosition(v, sized(2, 4, 40), func(p *rules.Position, m rules.Move) {
			after := *p
			after.Play(m)
			change, counts := rules.NewChange().OfMove(p, &after, m), map[rules.Fact]int{}
			for _, fact := range slices.Concat(p.AppendFacts(nil), change.Added) {
				counts[fact]++
			}
			for _, fact := range slices.Concat(after.AppendFacts(nil), change.Removed) {
				counts[fact]--
			}
			for fact, count := range counts {
				if count != 0 {
					t.Fatalf("%s %s: %v is out by %d", p.FEN(), m, fact, count)
				}
			}
		})
	}
}
