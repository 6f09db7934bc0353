package rules_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sparchess/spar/internal/testenv"
	"github.com/sparchess/spar/rules"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil { // the command line can still choose another
		panic(err)
	}
	flag.Parse()
	if testing.Short() {
		_ = flag.Set("rapid.checks", "50") // the flag exists, and rapid takes a fifth of it
	}
	m.Run()
}

// scatter draws a valid position with arbitrary armies, which meets pins, checks
// and promotions far more often than play from the start does.
func scatter(t *rapid.T, v *rules.Variant) rules.Position {
	for {
		var squares []rules.Square
		for s := range rules.SquareAt(0, v.Ranks()) {
			if s.File() < v.Files() {
				squares = append(squares, s)
			}
		}
		board := []byte(strings.Repeat("1", rules.NarrowFiles*v.Ranks()))
		for i, s := range rapid.Permutation(squares).Draw(t, "squares")[:rapid.IntRange(4, len(squares)*2/5+1).Draw(t, "pieces")] {
			side, kind := rules.Side(i%2), rules.Royal
			if i >= 2 {
				kind = rapid.SampledFrom(v.Pieces()[:len(v.Pieces())-1]).Draw(t, "kind").Kind
			}
			if v.CanStand(kind, v.Relative(side, s)) {
				board[s] = v.Letter(rules.PieceOf(side, kind))[0]
			}
		}
		var ranks []string
		for rank := range slices.Chunk(board, rules.NarrowFiles) {
			ranks = slices.Insert(ranks, 0, string(rank[:v.Files()]))
		}
		fen := strings.Join(ranks, "/") + rapid.SampledFrom([]string{" w", " b"}).Draw(t, "turn") + " - - 0 1"
		if v.Info().HasLead {
			fen += fmt.Sprint(" ", rapid.IntRange(-8, 8).Draw(t, "lead"))
		}
		if p, err := v.ParseFEN(fen); err == nil {
			return p
		}
	}
}

// forPositions runs check on the positions of random games in each variant.
func forPositions(t *testing.T, names []string, plies int, check func(t *rapid.T, p *rules.Position)) {
	t.Helper()
	for _, name := range names {
		v := variant(t, name)
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			p := v.Start()
			if rapid.IntRange(0, 3).Draw(t, "start") > 0 {
				p = scatter(t, v)
			}
			for range plies {
				check(t, &p)
				moves := p.LegalMoves()
				if len(moves) == 0 {
					return
				}
				p.Play(moves[rapid.IntRange(0, 1<<20).Draw(t, "move")*7919%len(moves)])
			}
		}))
	}
}

var (
	ownGames = []string{"quangtrung", "princes", "princes+sixpoint", "princes+doublestep+shortboat"}
	allGames = slices.Concat([]string{"chess"}, ownGames, oddGames)
	// Each of these files has rules that meet awkwardly.
	oddGames = []string{"testdata/games/menagerie.toml", "testdata/games/swappers.toml", "testdata/games/pawnless.toml"}
)

func TestGeneratorMatchesTheNaiveOne(t *testing.T) {
	testenv.Slow(t)
	forPositions(t, ownGames, 4, func(t *rapid.T, p *rules.Position) {
		naive := naiveFrom(p)
		if got, want := sortedText(p.LegalMoves()), naive.legalMoves(); got != want {
			t.Fatalf("%s\ngot  %s\nwant %s", p.FEN(), got, want)
		}
		if p.InCheck() != naive.inCheck() {
			t.Fatalf("%s: InCheck is %v", p.FEN(), p.InCheck())
		}
	})
}

func TestIncrementalStateMatchesAFreshParse(t *testing.T) {
	testenv.Slow(t)
	forPositions(t, allGames, 80, func(t *rapid.T, p *rules.Position) {
		fresh, err := p.Variant().ParseFEN(p.FEN())
		if err != nil || fresh != *p {
			t.Fatalf("%s: %v\nplayed %+v\nparsed %+v", p.FEN(), err, *p, fresh)
		}
	})
}

func TestClassesSplitTheMoves(t *testing.T) {
	testenv.Slow(t)
	forPositions(t, allGames, 30, func(t *rapid.T, p *rules.Position) {
		noisy, quiet := p.AppendMoves(nil, rules.Noisy), p.AppendMoves(nil, rules.Quiet)
		if got, want := sortedText(slices.Concat(noisy, quiet)), sortedText(p.LegalMoves()); got != want {
			t.Fatalf("%s\ngot  %s\nwant %s", p.FEN(), got, want)
		}
		if got, want := p.KeepChecks(p.AppendMoves(nil, rules.Quiet|rules.NonRoyal)), p.KeepChecks(slices.Clone(quiet)); !slices.Equal(got, want) {
			t.Fatalf("%s: the checks are %v, want %v", p.FEN(), got, want)
		}
		for _, m := range p.LegalMoves() {
			isNoisy := m.IsCapture() || m.IsPromotion() || p.ThreatensToWin(m)
			if isNoisy != slices.Contains(noisy, m) {
				t.Fatalf("%s: %s is in the wrong class", p.FEN(), m)
			}
		}
	})
}

func TestMovesSurviveBothNotations(t *testing.T) {
	testenv.Slow(t)
	forPositions(t, allGames, 10, func(t *rapid.T, p *rules.Position) {
		for _, m := range p.LegalMoves() {
			if got, err := p.ParseMove(m.String()); got != m {
				t.Fatalf("%s: %s reads as %s: %v", p.FEN(), m, got, err)
			}
			if got, err := p.ParseSAN(p.SAN(m)); got != m {
				t.Fatalf("%s: %s is %s, which reads as %s: %v", p.FEN(), m, p.SAN(m), got, err)
			}
		}
	})
}

func TestHashesTellPositionsApart(t *testing.T) {
	testenv.Slow(t)
	seen := map[string]string{}
	forPositions(t, allGames, 40, func(t *rapid.T, p *rules.Position) {
		fields := strings.Fields(p.FEN())
		identity := strings.Join(slices.Delete(fields, 4, 6), " ")
		key := fmt.Sprint(p.Variant(), p.Hash())
		if other, ok := seen[key]; ok && other != identity {
			t.Fatalf("%s and %s share a hash", identity, other)
		}
		seen[key] = identity
	})
}

func TestDifferencesCountsSquareBySquare(t *testing.T) {
	testenv.Slow(t)
	forPositions(t, allGames, 40, func(t *rapid.T, p *rules.Position) {
		start, want := p.Variant().Start(), 0
		for s := range rules.SquareAt(0, p.Variant().Ranks()) {
			if p.At(s) != start.At(s) {
				want++
			}
		}
		if got := p.Differences(&start); got != want {
			t.Fatalf("%s differs from the start on %d squares, want %d", p.FEN(), got, want)
		}
	})
}
